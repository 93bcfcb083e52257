//! The sound device. Without one the game is silent, and plays again once there is one.

#[cfg(not(target_os = "linux"))]
mod native;
#[cfg(target_os = "linux")]
mod pulse;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use xpilot_cockpit::sound::{Cue, Mixer};

#[cfg(not(target_os = "linux"))]
use native::play;
#[cfg(target_os = "linux")]
use pulse::play;

/// Cues beyond this wait for no device, so a stuck one never holds up the game.
const BACKLOG: usize = 128;
/// How long a device that has failed is left alone.
const RETRY: Duration = Duration::from_secs(1);

type Failure = Box<dyn std::error::Error>;

/// Plays on a thread of its own, until it is dropped.
pub(crate) struct Speaker {
    cues: SyncSender<Cue>,
    feed: Arc<Feed>,
    volume: f32,
    muted: bool,
}

impl Speaker {
    /// Returns at once.
    pub(crate) fn open() -> Self {
        Self::start(play)
    }

    /// `play` feeds a device until that fails or the speaker is dropped.
    fn start(play: impl Fn(&Arc<Feed>) -> Result<(), Failure> + Send + 'static) -> Self {
        let (sender, cues) = mpsc::sync_channel(BACKLOG);
        let feed = Arc::new(Feed {
            cues: Mutex::new(cues),
            level: AtomicU32::new(1f32.to_bits()),
            fault: Mutex::default(),
        });
        let shared = Arc::clone(&feed);
        let keep_playing = move || {
            while let Err(cause) = play(&shared) {
                *lock(&shared.fault) = Some(cause.to_string());
                thread::sleep(RETRY);
                if !shared.take_cues(drop) {
                    break;
                }
            }
        };
        let thread = thread::Builder::new().name("speaker".to_owned());
        if let Err(cause) = thread.spawn(keep_playing) {
            *lock(&feed.fault) = Some(cause.to_string());
        }
        Self {
            cues: sender,
            feed,
            volume: 1.0,
            muted: false,
        }
    }

    /// Why there is no sound at present.
    pub(crate) fn fault(&self) -> Option<String> {
        lock(&self.feed.fault).clone()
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
        self.feed.level.store(level.to_bits(), Ordering::Relaxed);
    }
}

/// The device's end of a [`Speaker`].
struct Feed {
    /// Only the device that is playing takes this lock.
    cues: Mutex<Receiver<Cue>>,
    /// The bits of an `f32`.
    level: AtomicU32,
    fault: Mutex<Option<String>>,
}

impl Feed {
    /// For a device that has opened. What was cued meanwhile is dropped, since it would all sound at once.
    fn start(&self, rate: u32) -> Mixer {
        let mixer = Mixer::new(rate);
        self.take_cues(drop);
        *lock(&self.fault) = None;
        mixer
    }

    /// Tells whether the speaker is still there.
    fn update(&self, mixer: &mut Mixer) -> bool {
        mixer.set_volume(f32::from_bits(self.level.load(Ordering::Relaxed)));
        self.take_cues(|cue| mixer.play(cue))
    }

    /// Tells whether the speaker is still there.
    fn take_cues(&self, mut take: impl FnMut(Cue)) -> bool {
        let cues = lock(&self.cues);
        loop {
            match cues.try_recv() {
                Ok(cue) => take(cue),
                Err(end) => return end == TryRecvError::Empty,
            }
        }
    }
}

/// Neither value can be left half changed.
fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}
