//! Robot pilots for XPilot.
//!
//! A [`Robot`] knows the map and its rules, through a [`Chart`]. Beyond that it has what any pilot
//! has: it sees a [`View`](xpilot_pilot::View) and answers with an [`Input`](xpilot_pilot::Input).

mod aim;
mod character;
mod driver;
mod duel;
mod errands;
mod items;
mod keys;
mod lag;
mod map;
mod mind;
mod mood;
mod navigator;
mod plan;
mod race;
mod robot;
mod run_up;
mod safety;
mod saved;
mod senses;
mod ship;
mod stranding;
mod team_play;
mod threats;
mod towing;

pub use character::Character;
pub use map::Chart;
pub use robot::Robot;
pub use saved::LoadError;
