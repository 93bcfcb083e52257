//! Who is in the game, and what a pilot is told about it.

use std::fmt;
use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::Ship;
use xpilot_formats::map::Team;

/// Names a ship for as long as it is in the game. Servers number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PilotId(pub u16);

impl PilotId {
    /// No ship has it.
    pub const NOBODY: Self = Self(u16::MAX);
}

impl fmt::Display for PilotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The mark before a name in the score list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    #[default]
    Playing,
    Robot,
    Tank,
    Paused,
    /// Out of lives until the next round.
    Dead,
    /// Arrived too late for this round.
    Waiting,
}

impl Status {
    const ALL: [Self; 6] = [
        Self::Playing,
        Self::Robot,
        Self::Tank,
        Self::Paused,
        Self::Dead,
        Self::Waiting,
    ];

    pub fn mark(self) -> char {
        match self {
            Self::Playing => ' ',
            Self::Robot => 'R',
            Self::Tank => 'T',
            Self::Paused => 'P',
            Self::Dead => 'D',
            Self::Waiting => 'W',
        }
    }

    pub fn from_mark(mark: char) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.mark() == mark)
    }
}

/// How a pilot is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    pub status: Status,
    pub score: f32,
    /// Lives left where they are limited; otherwise it counts deaths upward.
    pub lives: i16,
    /// An index into the map's bases.
    pub base: Option<u16>,
    /// From 0 to 9. A client learns it only where alliances are announced.
    pub alliance: Option<u8>,
    /// In the same alliance as the client that holds this, announced or not; its own row too.
    pub allied: bool,
    /// In a race, from 1 once the start has been passed.
    pub lap: u16,
    /// In a race, the last one passed, as an index into the map's checkpoints.
    pub checkpoint: u8,
}

/// A row of the score list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    pub id: PilotId,
    pub nick: String,
    pub user: String,
    pub host: String,
    pub team: Option<Team>,
    pub ship: Arc<Ship>,
    pub standing: Standing,
}

impl Player {
    pub fn new(id: PilotId, nick: impl Into<String>, team: Option<Team>, ship: Arc<Ship>) -> Self {
        Self {
            id,
            nick: nick.into(),
            user: String::new(),
            host: String::new(),
            team,
            ship,
            standing: Standing::default(),
        }
    }
}

/// A line of chat or news.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub text: String,
    /// The [`View::tick`](crate::View::tick) at which it arrived.
    pub tick: u32,
}

impl Message {
    /// Whether it belongs with the chat rather than the news. The protocol marks this by form alone.
    pub fn is_talk(&self) -> bool {
        self.text.ends_with(']') || self.text.starts_with(" <")
    }
}

/// Points that the pilot has just won or lost.
#[derive(Clone, Debug, PartialEq)]
pub struct Award {
    pub points: f32,
    /// The block where it happened.
    pub cell: IVec2,
    /// The other pilot's nick, or the cause.
    pub label: String,
    /// The [`View::tick`](crate::View::tick) at which it arrived.
    pub tick: u32,
}
