//! Whose side things are on.

use xpilot_formats::map::Team;
use xpilot_pilot::PilotId;

use crate::World;
use crate::arena::Arena;
use crate::pilot::{Kind, Pilot};

/// Who fired or dropped something. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    team: Option<Team>,
    alliance: Option<u8>,
    master: PilotId,
}

impl Allegiance {
    /// Team mates, allies, and a pilot with its tanks.
    #[inline]
    pub(crate) fn is_shared_by(self, other: Self, arena: &Arena) -> bool {
        arena.are_friends(self.team, other.team)
            || (self.alliance.is_some() && self.alliance == other.alliance)
            || self.master == other.master
    }
}

impl Pilot {
    pub(crate) fn allegiance(&self) -> Allegiance {
        Allegiance {
            team: self.team,
            alliance: self.alliance,
            master: self.master(),
        }
    }

    pub(crate) fn is_on_its_own(&self) -> bool {
        self.team.is_none() && self.alliance.is_none() && self.master() == self.id
    }

    pub(crate) fn as_owner(&self) -> Owner {
        Owner {
            pilot: Some(self.id),
            team: self.team,
            cannon: false,
        }
    }

    /// A tank answers to the pilot who released it.
    pub(crate) fn master(&self) -> PilotId {
        match self.kind {
            Kind::Tank { master } => master,
            Kind::Human | Kind::Robot => self.id,
        }
    }
}

impl World {
    pub(crate) fn are_friends(&self, a: &Pilot, b: &Pilot) -> bool {
        a.allegiance().is_shared_by(b.allegiance(), &self.arena)
    }

    pub(crate) fn pilot_of(&self, owner: Owner) -> Option<&Pilot> {
        self.pilots.by_id(owner.pilot?)
    }

    /// Whether `owner` is `pilot`, or on the same side.
    pub(crate) fn sides_with(&self, pilot: &Pilot, owner: Owner) -> bool {
        match self.pilot_of(owner) {
            Some(other) => self.are_friends(pilot, other),
            None => self.arena.are_friends(pilot.team, owner.team),
        }
    }

    /// Whether something of `owner`'s passes through `pilot`'s ship.
    pub(crate) fn spares(&self, pilot: &Pilot, owner: Owner) -> bool {
        let rules = &self.arena.rules;
        if owner.pilot == Some(pilot.id) {
            return rules.self_immunity;
        }
        let other = self.pilot_of(owner);
        let allied =
            pilot.alliance.is_some() && other.is_some_and(|other| other.alliance == pilot.alliance);
        (rules.team_immunity && (allied || self.arena.are_friends(pilot.team, owner.team)))
            || other.is_some_and(Pilot::is_paused)
    }
}
