//! Frames: one datagram for a pilot after each tick, or each step, holding a [`View`](xpilot_pilot::View).
//!
//! ```text
//! START(i32 frame, i32 key sequence), [STEP], [OWN_SHIP], SELF, what is in sight,
//! END(i32 frame), [RELIABLE]
//! ```
//!
//! Each subject has a file that both writes and reads it.

mod bodies;
mod fixtures;
mod hud;
mod motion;
mod particles;
mod prediction;
mod radar;
mod read;
mod write;

pub use prediction::{ExactShip, Omitted, Pong, Receipt};
pub use read::{Downlink, Frame};
pub use write::{FrameWriter, write_quit, write_rejoin};
