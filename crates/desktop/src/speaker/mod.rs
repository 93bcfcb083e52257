//! The sound device. Without one the game is silent, and that is no error.

#[cfg(not(target_os = "linux"))]
mod native;
#[cfg(target_os = "linux")]
mod pulse;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::thread;

use xpilot_cockpit::sound::{Cue, Mixer};

#[cfg(not(target_os = "linux"))]
use native::play;
#[cfg(target_os = "linux")]
use pulse::play;

/// Cues beyond this wait for no device, so a stuck one never holds up the game.
const BACKLOG: usize = 128;

type Failure = Box<dyn std::error::Error>;

/// Plays on a thread of its own, until it is dropped.
pub(crate) struct Speaker {
    cues: SyncSender<Cue>,
    /// The bits of an `f32`.
    level: Arc<AtomicU32>,
    volume: f32,
    muted: bool,
}

impl Speaker {
    /// Returns at once.
    pub(crate) fn open() -> Self {
        let (sender, cues) = mpsc::sync_channel(BACKLOG);
        let level = Arc::new(AtomicU32::new(1f32.to_bits()));
        let feed = Feed {
            cues,
            level: level.clone(),
        };
        let silent = |cause: Failure| tracing::debug!("no sound: {cause}");
        let thread = thread::Builder::new().name("speaker".to_owned());
        if let Err(cause) = thread.spawn(move || play(feed).unwrap_or_else(silent)) {
            silent(cause.into());
        }
        Self {
            cues: sender,
            level,
            volume: 1.0,
            muted: false,
        }
    }

    pub(crate) fn play(&self, cues: &[Cue]) {
        for &cue in cues {
            // It fails when there is no device, or none that keeps up.
            let _ = self.cues.try_send(cue);
        }
    }

    /// From 0 to 1.
    pub(crate) fn set_volume(&mut self, volume: f32) {
        self.volume = volume;
        self.set_muted(self.muted);
    }

    pub(crate) fn set_muted(&mut self, muted: bool) {
        self.muted = muted;
        let level = if muted { 0.0 } else { self.volume };
        self.level.store(level.to_bits(), Ordering::Relaxed);
    }
}

/// The device's end of a [`Speaker`].
struct Feed {
    cues: Receiver<Cue>,
    level: Arc<AtomicU32>,
}

impl Feed {
    /// What was cued while the device opened is dropped, since it would all sound at once.
    fn start(&self, rate: u32) -> Mixer {
        let mixer = Mixer::new(rate);
        self.cues.try_iter().for_each(drop);
        mixer
    }

    /// Tells whether the speaker is still there.
    fn update(&self, mixer: &mut Mixer) -> bool {
        mixer.set_volume(f32::from_bits(self.level.load(Ordering::Relaxed)));
        loop {
            match self.cues.try_recv() {
                Ok(cue) => mixer.play(cue),
                Err(end) => return end == TryRecvError::Empty,
            }
        }
    }
}
