//! Sound: what each tick sounds like, the samples of each sound, and a mixer for them.

mod ears;
mod mixer;
mod recipes;
mod synth;

pub use ears::Ears;
pub use mixer::Mixer;

/// Samples in a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// In seconds: a loop that gets no cue for this long fades out.
pub const LOOP_HOLD: f32 = 0.3;

macro_rules! sounds {
    ($($(#[$doc:meta])* $sound:ident,)*) => {
        /// `sound as usize` is its place in [`Sound::ALL`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Sound {
            $($(#[$doc])* $sound,)*
        }

        impl Sound {
            pub const ALL: &[Self] = &[$(Self::$sound,)*];
        }
    };
}

sounds! {
    Thrust,
    Refuel,
    Shot,
    Missile,
    Laser,
    Mine,
    Ecm,
    /// A shot on a shield, or on armor.
    Hit,
    Bounce,
    /// Of a ship.
    Explosion,
    /// Of anything else.
    Blast,
    /// An item or a ball.
    Pickup,
    Score,
    Loss,
    /// A new ship, a wormhole or a hyperjump.
    Warp,
    Checkpoint,
    /// Each second of a countdown.
    Count,
    LowFuel,
    Talk,
}

impl Sound {
    /// A loop has one voice, whose volume glides to that of its latest cue.
    pub fn is_loop(self) -> bool {
        matches!(self, Self::Thrust | Self::Refuel)
    }

    /// Mono, from -1 to 1. They are made anew by each call.
    pub fn samples(self) -> Vec<f32> {
        recipes::make(self)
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

/// At full volume, from straight ahead.
impl From<Sound> for Cue {
    fn from(sound: Sound) -> Self {
        Self {
            sound,
            volume: 1.0,
            pan: 0.0,
        }
    }
}
