//! The systems of things in flight that are no weapons, and of what any object does to the map.

pub(crate) mod asteroids;
pub(crate) mod balls;
pub(crate) mod burst;
pub(crate) mod damage;
mod goals;
pub(crate) mod packs;
pub(crate) mod sparks;
pub(crate) mod walls;
