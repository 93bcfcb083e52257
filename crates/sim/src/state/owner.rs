//! Which thing is which, and whose side it is on.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xpilot_formats::map::Team;
use xpilot_pilot::PilotId;

use crate::ruleset::Ruleset;

/// The ids that released tanks get, and so how many there can be. Give pilots others.
pub const TANK_IDS: Range<u16> = 4000..4016;

/// Names an object for as long as it lasts. They rise through a game, so none is used twice.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ObjectId(pub u64);

impl ObjectId {
    /// Moves on to the next id, and gives that.
    #[inline]
    pub(crate) fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

/// Who fired or dropped something. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub(crate) pilot: Option<PilotId>,
    pub(crate) team: Option<Team>,
    pub(crate) cannon: bool,
}

impl Owner {
    pub(crate) fn cannon(team: Option<Team>) -> Self {
        Self {
            pilot: None,
            team,
            cannon: true,
        }
    }
}

/// All that makes two pilots friends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allegiance {
    pub(super) team: Option<Team>,
    pub(super) alliance: Option<u8>,
    pub(super) master: PilotId,
}

impl Allegiance {
    /// Team mates, allies, and a pilot with its tanks.
    #[inline]
    pub(crate) fn is_shared_by(self, other: Self, rules: &Ruleset) -> bool {
        rules.are_friends(self.team, other.team)
            || (self.alliance.is_some() && self.alliance == other.alliance)
            || self.master == other.master
    }
}
