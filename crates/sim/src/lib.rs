//! XPilot's world: flight, weapons, items, rounds and scores, repeatable from a seed.
//!
//! [`World::step`] takes one step's [`Command`]s and gives typed [`Event`]s; [`World::view`] tells
//! what one pilot sees. There is no clock, no I/O and no platform maths in here, so a seed, a map,
//! its rules and the commands give the same game on every machine.

mod arena;
mod arms;
mod bases;
mod cannons;
mod career;
mod collisions;
mod command;
mod digest;
mod event;
mod fixtures;
mod fuel;
mod items;
mod life;
mod lock;
mod modes;
mod neighbours;
mod objects;
mod owner;
mod picks;
mod pilot;
mod random;
mod score;
mod ship;
mod terrain;
mod view;
mod world;
mod wormholes;

pub use career::Career;
pub use command::{Command, Diplomacy, Entrant, Placement, Thing};
pub use event::{
    AllianceNews, Cause, Crash, Deadliest, Denial, Event, Obstacle, Outcome, Reason, Victory,
    Weapon, WeaponKind,
};
pub use ship::{ShipState, TANK_IDS};
pub use world::World;
