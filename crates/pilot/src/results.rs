//! How a contest has ended, and how a ship was lost.

use xpilot_formats::map::Team;

use crate::{PilotId, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    Round,
    Race,
    /// All the rounds or races since the scores were last at 0.
    Game,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Winner {
    Nobody,
    /// With the nick, since the pilot may leave.
    Pilot(PilotId, String),
    Team(Team),
    Robots,
}

/// What one pilot did in a contest.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub pilot: PilotId,
    pub nick: String,
    pub team: Option<Team>,
    /// As the score list had it at the end.
    pub score: f32,
    pub kills: u32,
    pub deaths: u32,
    /// From the plain gun.
    pub shots: u32,
    /// Those of them that met another's ship, shielded or not.
    pub hits: u32,
}

impl Tally {
    /// From 0 to 1. `None` for a pilot who has not fired.
    pub fn accuracy(&self) -> Option<f32> {
        (self.shots > 0).then(|| (self.hits as f32 / self.shots as f32).min(1.0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub contest: Contest,
    pub winner: Winner,
    /// By falling score. An original server gives none.
    pub tallies: Vec<Tally>,
    /// The [`View::tick`](crate::View::tick) at which they arrived.
    pub tick: u32,
}

impl Results {
    pub const MAX_TALLIES: usize = 100;

    /// Whether the player has won, alone or with their team.
    pub fn is_won_by(&self, player: &Player) -> bool {
        match self.winner {
            Winner::Pilot(id, _) => id == player.id,
            Winner::Team(team) => Some(team) == player.team,
            Winner::Nobody | Winner::Robots => false,
        }
    }
}

/// What has destroyed the pilot's own ship.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Death {
    /// It may be the pilot.
    pub killer: Option<PilotId>,
    /// It can follow "killed by", as in `a smart missile`.
    pub cause: String,
    /// The [`View::tick`](crate::View::tick) at which it arrived.
    pub tick: u32,
}
