//! A server's rankings: each pilot's rating and totals, and the fastest laps of each course.
//!
//! [`Rankings`] holds them in memory, and writes what has changed to its file in one transaction.
//! Its methods may wait for the disk or go through every record, so keep it off the game's thread.

mod course;
mod file;
mod rankings;
mod record;

pub use course::{Course, Lap};
pub use file::FileError;
pub use rankings::{Board, Deed, MAX_PILOTS, Pilot, Rankings};
pub use record::{Day, Row};
