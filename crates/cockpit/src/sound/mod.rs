//! Sound: what each tick sounds like, and the samples of each sound.

use std::f32::consts::TAU;

use xpilot_client::Game;

/// Samples in a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// In seconds: a loop that gets no cue for this long fades out.
pub const LOOP_HOLD: f32 = 0.3;

/// `sound as usize` is its place in [`Sound::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sound {
    Thrust,
}

impl Sound {
    pub const ALL: &[Self] = &[Self::Thrust];

    /// A loop has one voice, whose volume glides to that of its latest cue.
    pub fn is_loop(self) -> bool {
        self == Self::Thrust
    }

    /// Mono, from -1 to 1. They are made anew by each call.
    pub fn samples(self) -> Vec<f32> {
        let hum = |at: u32| (TAU * 60.0 * at as f32 / SAMPLE_RATE as f32).sin() * 0.3;
        (0..SAMPLE_RATE).map(hum).collect()
    }
}

/// A sound to play now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    pub sound: Sound,
    /// A gain from 0 to 1. A loop ends with a cue of 0.
    pub volume: f32,
    /// From -1, left, to 1, with equal power throughout.
    pub pan: f32,
}

/// Finds the sounds in successive views.
#[derive(Default)]
pub(crate) struct Ears {
    thrusting: bool,
    cues: Vec<Cue>,
}

impl Ears {
    pub(crate) fn listen(&mut self, game: &Game) {
        let thrusting = game.view.hud.thrusting;
        self.cues.clear();
        if std::mem::replace(&mut self.thrusting, thrusting) || thrusting {
            self.cues.push(Cue {
                sound: Sound::Thrust,
                volume: f32::from(u8::from(thrusting)),
                pan: 0.0,
            });
        }
    }

    pub(crate) fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }
}
