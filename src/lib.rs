//! What the programs in `src/bin` share. This is no library for others: use the `xpilot-*` crates.
#![doc(hidden)]

pub mod files;
pub mod report;
pub mod ship_tool;
pub mod ships;
