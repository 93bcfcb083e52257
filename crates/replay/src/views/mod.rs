//! A pilot's own recording. A client has no world to play again, so it stores what it was shown.
//!
//! Each block can be played with nothing but the map before it, so a seek reads only two blocks.

mod playback;
mod privacy;
mod writer;

use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::map::Team;
use xpilot_pilot::{Award, Message, PilotId, Player, View};

pub use playback::ViewPlayback;
pub use writer::ViewWriter;

/// All that one pilot is shown at one tick.
#[derive(Clone, Debug)]
pub struct Sight {
    /// Another allocation means another map.
    pub map: Arc<Map>,
    /// Ticks a second.
    pub fps: u16,
    pub limited_lives: bool,
    pub me: PilotId,
    pub players: Arc<Vec<Player>>,
    pub team_scores: Vec<(Team, f32)>,
    pub view: View,
    /// Oldest first, as are the awards.
    pub messages: Vec<Message>,
    pub awards: Vec<Award>,
}
