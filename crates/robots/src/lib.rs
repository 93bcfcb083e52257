//! Robot pilots for XPilot.
//!
//! A [`Robot`] knows the map and its rules, through a [`Chart`]. Beyond that it has what any pilot
//! has: it sees a [`View`](xpilot_pilot::View) and answers with an [`Input`](xpilot_pilot::Input).

mod aim;
mod character;
mod chart;
mod cockpit;
mod craft;
mod duel;
mod errands;
mod gear;
mod hands;
mod hazard;
mod helm;
mod lag;
mod mind;
mod mood;
mod navigator;
mod race;
mod robot;
mod route;
mod senses;
mod squad;
mod terrain;
mod threats;
mod towing;

pub use character::Character;
pub use chart::Chart;
pub use robot::Robot;
