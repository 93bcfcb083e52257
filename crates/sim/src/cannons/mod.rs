//! The systems of the map's cannons.

mod aim;
mod fire;
mod work;

pub(crate) use work::work;
