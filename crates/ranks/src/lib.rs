//! A server's rankings: each pilot's rating and totals, and the fastest laps of each course.
//!
//! [`Rankings`] holds them in memory, and writes what has changed to its file in one transaction.
//! Its methods may wait for the disk or go through every record, so keep it off the game's thread.

mod file;
mod laps;
mod rankings;
mod record;

pub use file::FileError;
pub use laps::Lap;
pub use rankings::{Board, Deed, MAX_PILOTS, Pilot, Rankings};
pub use record::{Day, Row};
pub use xpilot_formats::map::MapId;
