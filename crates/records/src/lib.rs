//! What a pilot has achieved: medals, and each map's best lap and results.
//!
//! This crate opens no file. [`Records::read`] and [`Records::write`] take and give text, which the
//! window keeps in a file and the page in the browser. To save, read what is stored at that moment,
//! [add](Records::add) only what is new, and write. Then two windows lose nothing of each other's.

mod ghost;
mod records;
mod stored;

pub use ghost::{Ghost, Pose};
pub use records::{Lap, MapRecord, Records, Totals};
pub use stored::ReadError;
pub use xpilot_formats::map::MapId;
