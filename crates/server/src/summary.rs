//! How a server is doing, for pages and metrics.

use std::sync::Arc;
use std::time::Duration;

use xpilot_formats::map::Team;
use xpilot_formats::{Map, Ship};
use xpilot_pilot::{Pace, Player, Tally};
use xpilot_ranks::Board;
use xpilot_wire::secret::Password;

use crate::ships::ShipPolicy;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// Its name and author are as the map's file has them, control characters and all.
    pub map: Arc<Map>,
    /// The ticks in a second, rounded, as original clients are told.
    pub fps: u16,
    pub ticks_per_second: f32,
    pub pace: Pace,
    /// How many ships the game has room for.
    pub seats: usize,
    /// People and robots, by falling score.
    pub players: Vec<Player>,
    /// What each has done in the game so far, by falling score.
    pub tallies: Vec<Tally>,
    /// How many of the players are people.
    pub people: usize,
    /// How many wait in the queue.
    pub waiting: usize,
    pub spectators: usize,
    /// Whether one more spectator would be let in.
    pub can_watch: bool,
    /// Whether a newcomer would have to wait. Robots and paused pilots give way, so they do not count.
    pub is_full: bool,
    /// Those that have a seat for a newcomer. There are none outside team play.
    pub open_teams: Vec<Team>,
    /// Whether a newcomer may leave the choice of team to the server.
    pub assigns_teams: bool,
    /// Whether paused pilots may follow any ship.
    pub allows_viewing: bool,
    pub is_locked: bool,
    /// Whether it takes a password to join. Strangers are then to see no names, nor the message of the day.
    pub is_private: bool,
    /// That password, for a game that is to follow this one. Show it to nobody.
    pub join_password: Option<Password>,
    /// The message of the day, in printable lines.
    pub motd: Arc<str>,
    /// If the server keeps rankings. The laps are those of this map.
    pub ranking: Option<Arc<Board>>,
    /// Whether a solo game stands still.
    pub is_paused: bool,
    pub is_shutting_down: bool,
    pub counts: Counts,
    /// All 0 from a [`Core`](crate::Core), which has no clock.
    pub tick_times: TickTimes,
    pub(crate) ships: ShipPolicy,
}

impl Summary {
    /// A sentence on why a pilot who brought this ship would fly another, if that is so.
    pub fn objection_to(&self, ship: &Ship) -> Option<String> {
        self.ships.issue(Some(&ship.to_wire().concat())).1
    }
}

/// Since the server started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Those in which the game stood still too.
    pub ticks: u64,
    pub datagrams_in: u64,
    pub datagrams_out: u64,
    pub bytes_out: u64,
    /// Datagrams that got no answer, because of `denyHosts` or a limit.
    pub ignored: u64,
    pub joins: u64,
    pub refusals: u64,
}

/// What ticks have taken, with all their steps and the sending of their frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickTimes {
    pub last: Duration,
    pub longest: Duration,
    pub total: Duration,
    /// Of the last thousand.
    pub median: Duration,
    /// Of the same.
    pub percentile_99: Duration,
}
