//! Robot pilots for XPilot.
//!
//! A [`Robot`] knows the map and its rules, through a [`Chart`]. Beyond that it has what any pilot
//! has: it sees a [`View`](xpilot_pilot::View) and answers with an [`Input`](xpilot_pilot::Input).

mod character;
mod chart;
mod combat;
mod helm;
mod navigator;
mod robot;
mod route;

pub use character::Character;
pub use chart::Chart;
pub use robot::Robot;
