//! How things fly in XPilot. The world, the robots' forecasts and a client's prediction all call
//! this crate, so they cannot disagree.
//!
//! A [`Craft`], its [`FlightControls`], the [`Physics`], a [`Step`](xpilot_pilot::Step) and a [`Geometry`]
//! go in. The craft's next state and what it touched come out. Nothing here knows of pilots, fuel or
//! scores, so the caller decides what a [`Touch`] costs. There is no clock, no chance and no
//! platform maths, so the same inputs give the same bits on every machine.
//!
//! ```
//! use xpilot_formats::{Ship, Source, map, options::Layers};
//! use xpilot_motion::{Craft, FlightControls, Physics, Space, Trails, clicks};
//! use xpilot_pilot::{Heading, Step};
//!
//! let text = "gravity: 0\nmapData: \\multiline: End\n_  x\n   x\n   x\nEnd\n";
//! let loaded = map::load(&Source::new("box.xp", text), &Layers::default());
//! let (space, physics) = (Space::new(loaded.map.unwrap().into()), Physics::new(&loaded.rules));
//! let (shape, walls) = (Ship::default(), space.walls(|_| true));
//! let start = clicks::from_pixels([20.0, 50.0].into());
//! let mut craft = Craft::new(&shape, start, Heading::new(0), 20.0);
//! let controls = FlightControls { thrusting: true, ..FlightControls::default() };
//! let mut trails = Trails::default();
//! let first_touch = (0..20).find_map(|_| {
//!     craft.fly(&shape, &controls, &physics, Step::WHOLE, &walls, &mut trails).pop()
//! });
//! assert_eq!(first_touch.unwrap().surface, xpilot_motion::Surface::Wall);
//! assert!(craft.body.velocity.x < 0.0);
//! ```

#![warn(clippy::wildcard_enum_match_arm)]

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "few kinds of block are solid"
)]
mod blocks;
mod body;
pub mod clicks;
mod contact;
mod craft;
mod exhaust;
mod free_flight;
mod geometry;
mod gun;
mod object;
mod open_space;
mod outline;
mod passage;
mod physics;
mod polygons;
pub mod quad;
mod rebound;
mod space;
mod trail;
mod turning;

pub use body::{Body, MAX_SPEED};
pub use contact::{Contact, Part, Surface};
pub use craft::{Bounce, Craft, FlightControls, Touch};
pub use exhaust::Exhaust;
pub use free_flight::{FreeFlight, Mover};
pub use geometry::{Friction, Geometry, Surroundings};
pub use gun::reload;
pub use object::{Journey, Reaction};
pub use outline::Outline;
pub use passage::Passage;
pub use physics::{MOST_AFTERBURNERS, Movement, Physics};
pub use space::{Space, Walls};
pub use trail::{Sweep, Tracer, Trail, Trails};
