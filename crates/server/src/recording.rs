//! What goes into a recording: the world's commands, and what everyone was told.

use std::time::{Duration, Instant};

use xpilot_replay::Recorder;
use xpilot_sim::{Command, World};

/// With the wait for the next tick and the writing, nothing is a second old before it is in the file.
const TAKE_TIME: Duration = Duration::from_millis(900);

pub(crate) struct OptionalRecorder {
    /// While the game is being recorded.
    pub(crate) recorder: Option<Recorder>,
    next_cut: Instant,
}

impl OptionalRecorder {
    pub(crate) fn new(now: Instant, world: Option<&World>) -> Self {
        let (recorder, next_cut) = (world.map(Recorder::new), now + TAKE_TIME);
        Self { recorder, next_cut }
    }

    pub(crate) fn note(&mut self, note: impl FnOnce(&mut Recorder)) {
        self.recorder.as_mut().map(note);
    }

    pub(crate) fn step(&mut self, world: &mut World, commands: &[Command]) {
        match &mut self.recorder {
            Some(recorder) => recorder.step(world, commands),
            None => world.step(commands),
        };
    }

    pub(crate) fn cut_if_due(&mut self, now: Instant, world: &World) {
        if now >= self.next_cut {
            self.next_cut = now + TAKE_TIME;
            self.note(|recorder| recorder.cut(world));
        }
    }
}
