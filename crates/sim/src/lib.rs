//! XPilot's world: flight, combat and scores, repeatable from a seed.

mod command;
mod event;

pub use command::{Command, Entrant};
pub use event::{Cause, Crash, Event, Obstacle, Reason};
