//! All that a step changes. It is plain data, with methods that keep to their own part.

mod bump;
mod charge;
mod fixtures;
mod objects;
mod owner;
mod pilot;
mod pilots;
mod reuse;
mod round;
mod ship;
mod shot;
mod spark;
mod sparks;
mod tanks;
mod warhead;
mod whole;
mod wormholes;

pub(crate) use bump::Bump;
pub(crate) use charge::CHARGE_SECONDS;
pub(crate) use fixtures::{Cannon, CannonBeam, Fixtures, Target};
pub(crate) use objects::{Asteroid, Ball, EcmRing, Effects, Objects, Pack, Pulse, Theft, Thief};
pub(crate) use owner::{Allegiance, Owner};
pub use owner::{ObjectId, TANK_IDS};
pub(crate) use pilot::{Bench, Home, Pilot, PilotKind, Presence, Progress, Shoves};
pub(crate) use pilots::{Glimpse, Pilots, Seat};
pub(crate) use round::Round;
pub(crate) use ship::{HIT_RADIUS, Pull, Shape, Ship};
pub(crate) use shot::{Shot, ShotKind};
pub(crate) use spark::{Spark, SparkKind};
pub(crate) use sparks::{SparkQuad, Sparks};
pub(crate) use tanks::{MAIN_TANK, SPARE_TANK};
pub(crate) use warhead::{Confusion, Guidance, Kick, Warhead};
pub(crate) use whole::{Entities, WorldState};
pub(crate) use wormholes::{Entrance, Wormholes};
