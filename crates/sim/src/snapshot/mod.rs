//! A game at one moment, in memory and as bytes.

mod bytes;
mod check;

pub(crate) use bytes::read;
pub use bytes::{Snapshot, SnapshotError};
