//! XPilot as tasks for learning.
//!
//! A [`Setup`] is a [`Task`] on a map, and a [`Batch`] steps many games of it at once. An
//! [`Observer`] turns a pilot's view into numbers, and a [`Helm`] turns an [`Action`] into keys.
//! Those two need no world, so they serve a pilot on a live server just as well. A [`Goal`] tells
//! success from failure, and knows nothing of numbers or rewards.

mod batch;
mod course;
mod dice;
mod feelers;
mod game;
mod helm;
mod observer;
mod saved;
mod setup;
mod start;
mod task;
mod workers;

pub use batch::{Batch, BatchError};
pub use game::Report;
pub use helm::{Action, ActionError, HANDLING, Helm, VIEWPORT};
pub use observer::{OBSERVATION_LEN, OBSERVATION_PARTS, Observation, Observer};
pub use saved::LoadError;
pub use setup::{Settings, Setup, SetupError};
pub use task::{Task, UnknownTask};
pub use xpilot_goals::{Goal, Verdict};
