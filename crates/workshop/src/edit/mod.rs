//! Changes to a ship or a map, which can be undone.

mod history;
pub mod map;
pub mod ship;

pub use history::History;
