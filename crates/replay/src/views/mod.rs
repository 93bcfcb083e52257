//! A pilot's own recording. A client has no world to play again, so it stores what it was shown.
//!
//! Each block can be played with nothing but the map before it, so a seek reads only two blocks.

mod playback;
mod privacy;
mod writer;

pub use playback::ViewPlayback;
pub use writer::ViewWriter;
