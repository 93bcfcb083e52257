//! The ways a game is won: rounds and races, and who takes part in them.

pub(crate) mod joining;
mod outcome;
pub(crate) mod race;
pub(crate) mod round;
