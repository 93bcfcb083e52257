//! The systems of ships: how they fly, what they carry and meet, and how they come and go.

mod autopilot;
pub(crate) mod cargo;
pub(crate) mod collisions;
pub(crate) mod death;
pub(crate) mod devices;
pub(crate) mod flight;
pub(crate) mod leaving;
pub(crate) mod life;
pub(crate) mod pause;
pub(crate) mod refuel;
pub(crate) mod tanks;
mod walls;
