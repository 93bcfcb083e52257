//! The robots in a game, and what they make of it.

mod banter;
mod cast;
mod level;
mod members;
mod rivalry;
mod seats;

pub(crate) use self::members::Robots;
pub(crate) use self::rivalry::Rivalry;
pub(crate) use self::seats::MAKES_ROOM;
