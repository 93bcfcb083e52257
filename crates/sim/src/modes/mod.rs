//! The ways a game is won: rounds, races and treasures, and who is on whose side.

mod alliance;
mod orders;
mod outcome;
mod pause;
mod race;
mod round;
mod treasure;

pub(crate) use race::Progress;
pub(crate) use round::Round;
