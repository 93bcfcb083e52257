//! Frames: one datagram per pilot per tick, holding a [`View`](xpilot_pilot::View).
//!
//! ```text
//! START(i32 frame, i32 key sequence), SELF, what is in sight, END(i32 frame), [RELIABLE]
//! ```
//!
//! Each subject has a file that both writes and reads it.

mod bodies;
mod fixtures;
mod hud;
mod motion;
mod particles;
mod radar;
mod read;
mod write;

pub use read::{Downlink, Frame};
pub use write::{FrameWriter, write_quit, write_rejoin};
