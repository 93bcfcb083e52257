//! What ends an attempt.

use xpilot_sim::{Cause, Obstacle};

use crate::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mishap {
    Crashed,
    TouchedTreasure,
    Shot,
    /// In any other way.
    Destroyed,
    OutOfFuel,
    /// A goal that cannot be met twice was met without the key that the exercise teaches.
    WrongMeans,
    /// The race or the ball has gone to another.
    Beaten,
}

impl Mishap {
    pub(crate) fn of(cause: &Cause) -> Self {
        match cause {
            Cause::Crash { obstacle, .. } => match obstacle {
                Obstacle::Treasure => Self::TouchedTreasure,
                _ => Self::Crashed,
            },
            Cause::Shot { .. } | Cause::Weapon { .. } | Cause::CannonFire { .. } => Self::Shot,
            _ => Self::Destroyed,
        }
    }

    pub fn words(self) -> Words {
        Words::new(match self {
            Self::Crashed => "You crashed. Come in more slowly this time",
            Self::TouchedTreasure => "A treasure destroys a ship that touches it. Keep clear",
            Self::Shot => "You were shot. Shield or dodge, and try again",
            Self::Destroyed => "Your ship is lost. Try again",
            Self::OutOfFuel => "You ran out of fuel. Try again",
            Self::WrongMeans => "That was not the way to do it. Try again",
            Self::Beaten => "You were beaten to it. Try again",
        })
    }
}
