//! Items, weapons, asteroids and cannons.

mod asteroids;
mod blasts;
mod cannons;
mod cargo;
mod devices;
mod ecm;
mod guidance;
mod kit;
mod lasers;
mod melee;
mod mines;
mod missiles;
mod modifiers;
mod packs;
mod racks;
mod tanks;
mod thieves;

pub(crate) use melee::plenty;
