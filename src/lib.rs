//! What the programs in `src/bin` and the Python package share. This is no library for others: use the `xpilot-*` crates.
#![doc(hidden)]

mod files;
pub mod flags;
pub mod host;
mod lessons;
pub mod map_tool;
pub mod mapmapper;
pub mod maps;
pub mod owner_key;
mod pictures;
pub mod play;
pub mod replay_tool;
pub mod report;
pub mod server_tool;
pub mod ship_tool;
pub mod ships;
pub mod signals;
pub mod usage;
pub mod web;
