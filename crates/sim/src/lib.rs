//! XPilot's world: flight, weapons, items, rounds and scores, repeatable from a seed.
//!
//! [`World::step`] takes one step's [`Command`]s and gives typed [`Event`]s; [`World::view`] tells
//! what one pilot sees. There is no clock, no I/O and no platform maths in here, so a seed, a map,
//! its rules and the commands give the same game on every machine.

#![warn(clippy::wildcard_enum_match_arm)]

// No module imports from a later group, and none in a circle. First come words and tools.
mod command;
mod event;
mod fuel;
mod picks;
mod plot;
mod random;
mod rejection;

// The data: what never changes, the rules in force, what a step changes, and its working space.
mod edition;
mod now;
mod places;
mod ruleset;
mod scratch;
mod sites;
mod stage;
mod state;
mod supplies;

// The systems. Each is a function of the parts of that data which it needs.
mod arms;
mod cannons;
mod keys;
mod modes;
mod objects;
mod orders;
mod pilots;
mod ships;
mod step;

// What is read from the state, and the public face.
mod digest;
mod exact;
mod snapshot;
mod view;
mod world;

pub use command::{Career, Command, Diplomacy, Entrant, Placement, Thing};
pub use event::{
    AllianceNews, Cause, Crash, Deadliest, Denial, Event, Obstacle, Outcome, Reason, Victory,
    Weapon, WeaponKind,
};
pub use exact::{Gunnery, ObjectClass, ObjectState, ShipState};
pub use rejection::{Rejection, RuleError};
pub use snapshot::{Snapshot, SnapshotError};
pub use state::{ObjectId, TANK_IDS};
pub use world::World;
