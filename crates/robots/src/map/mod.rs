//! All that robots know of walls. Only this module knows that they are made of blocks; the others
//! ask it about places in pixels.

mod caves;
mod cells;
mod chart;
mod costs;
mod obstacles;
mod route;
mod search;

pub(crate) use cells::{BLOCK_SIDE, HALF_BLOCK, rounded};
pub use chart::Chart;
pub(crate) use obstacles::Obstacles;
pub(crate) use route::Route;
pub(crate) use search::{Goal, MOST_GOALS};
