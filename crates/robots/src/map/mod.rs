//! All that robots know of walls. Only this module knows what they are made of; the others ask it
//! about places in pixels.
//!
//! Every map is cut into [`cells`], over which routes are searched. In open space a cell says all
//! there is to know. Beside a wall the question goes on to the map's [`walls`].

mod blocks;
mod caves;
mod cells;
mod chart;
mod costs;
mod edges;
mod obstacles;
mod passages;
mod places;
mod polygons;
mod route;
mod search;
mod walls;

pub(crate) use cells::{BLOCK_SIDE, HALF_BLOCK, rounded};
pub use chart::Chart;
pub(crate) use obstacles::Obstacles;
pub(crate) use places::BallTarget;
pub(crate) use route::Route;
pub(crate) use search::{Goal, MOST_GOALS};
