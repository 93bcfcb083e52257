//! XPilot's world: flight, combat and scores, repeatable from a seed.
//!
//! [`World::step`] takes one tick's [`Command`]s and gives typed [`Event`]s; [`World::view`] tells
//! what one pilot sees. There is no clock, no I/O and no platform maths in here, so a seed, a map,
//! its rules and the commands give the same game on every machine.

mod arena;
mod bases;
mod body;
mod clicks;
mod collisions;
mod command;
mod digest;
mod event;
mod fixtures;
mod fuel;
mod lock;
mod neighbours;
mod objects;
mod pilot;
mod random;
mod score;
mod ship;
mod trail;
mod view;
mod walls;
mod world;
mod wormholes;

pub use command::{Command, Entrant, Placement};
pub use event::{Cause, Crash, Event, Obstacle, Reason};
pub use world::World;
