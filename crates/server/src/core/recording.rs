//! What goes into a recording: the world's commands, and what everyone was told.

use std::time::{Duration, Instant};

use xpilot_replay::{Recorder, Take};
use xpilot_sim::World;

use super::Core;
use crate::chat::Audience;

/// With the wait for the next tick and the writing, nothing is a second old before it is in the file.
const TAKE_TIME: Duration = Duration::from_millis(900);

pub(super) struct Tape {
    pub(super) recorder: Recorder,
    next_cut: Instant,
}

impl Tape {
    pub(super) fn new(now: Instant, world: &World) -> Self {
        Self {
            recorder: Recorder::new(world),
            next_cut: now + TAKE_TIME,
        }
    }
}

impl Core {
    /// The next piece of the recording, if `recordFile` is set. Give each to one
    /// [`Writer`](xpilot_replay::Writer), or call [`handle_lost_recording`](Self::handle_lost_recording).
    pub fn poll_take(&mut self) -> Option<Take> {
        self.tape.as_mut()?.recorder.poll_take()
    }

    /// Stops recording, and tells the pilots.
    pub fn handle_lost_recording(&mut self) {
        if self.tape.take().is_some() {
            self.announce("The recording has stopped, since its file cannot be written.");
        }
    }

    pub(super) fn record(&mut self, note: impl FnOnce(&mut Recorder, &World)) {
        if let Some(tape) = &mut self.tape {
            note(&mut tape.recorder, &self.world);
        }
    }

    /// What is said to a team or to one pilot is private.
    pub(super) fn record_line(&mut self, audience: Audience, text: &str) {
        if audience == Audience::Everyone {
            self.record(|recorder, _| recorder.say(text));
        }
    }

    pub(super) fn tend_tape(&mut self, now: Instant) {
        if let Some(tape) = self.tape.as_mut().filter(|tape| now >= tape.next_cut) {
            tape.next_cut = now + TAKE_TIME;
            tape.recorder.cut(&self.world);
        }
    }
}
