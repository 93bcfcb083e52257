//! A view, with the rest of the game round it.

use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::map::Team;

use crate::{Award, Message, PilotId, Player, View};

/// All that one pilot is shown at one moment, by a server or from a recording.
#[derive(Clone, Debug)]
pub struct GameView {
    /// Another allocation means another map.
    pub map: Arc<Map>,
    /// Ticks a second, such as 14 or 12.5.
    pub tick_rate: f32,
    pub limited_lives: bool,
    pub me: PilotId,
    /// In order of arrival. From a client, it is the same allocation until something in it changes.
    pub players: Arc<Vec<Player>>,
    /// By team number.
    pub team_scores: Vec<(Team, f32)>,
    pub view: View,
    /// The most recent, oldest first, as are the awards.
    pub messages: Vec<Message>,
    pub awards: Vec<Award>,
}
