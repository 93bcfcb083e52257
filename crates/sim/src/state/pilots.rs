//! Everyone in the game, and how they stand to each other.

use std::ops::{Deref, DerefMut, Range};

use serde::{Deserialize, Serialize};
use xpilot_formats::map::Team;
use xpilot_pilot::PilotId;

use super::owner::Owner;
use super::pilot::{Pilot, PilotKind};
use super::reuse::clone_by_field;
use crate::ruleset::Ruleset;

/// A place in the order of [`Pilots`]. It changes when someone leaves, so only ids are stored.
pub(crate) type Seat = usize;

const NO_SEAT: u16 = u16::MAX;

/// The pilots in the order they joined, which is the order they move in.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pilots {
    list: Vec<Pilot>,
    /// By id.
    #[serde(skip)]
    seats: Vec<u16>,
    /// By the seat of the ship, and then of the observer. They count only while that is cloaked.
    pub(crate) glimpses: Vec<Vec<Glimpse>>,
    /// Ticks until the round begins and ships can move.
    pub(crate) held_for: i32,
    pub(crate) shares_bases: bool,
    /// Who is "it", under `tagGame`.
    pub(crate) tagged: Option<PilotId>,
    pub(crate) team_scores: [f32; Team::COUNT],
}

clone_by_field! { Pilots { list, seats, glimpses, held_for, shares_bases, tagged, team_scores } }

/// Whether one observer can make out a cloaked ship just now.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Glimpse {
    /// `None` once that pilot has left.
    pub(crate) observer: Option<PilotId>,
    pub(crate) seen: bool,
    pub(crate) drawn_at: u32,
    /// The observer's sensors and the ship's cloaks at that draw.
    pub(crate) odds: (u8, u8),
}

impl Pilots {
    #[inline]
    pub(crate) fn find(&self, id: impl Into<Option<PilotId>>) -> Option<Seat> {
        let seat = *self.seats.get(usize::from(id.into()?.0))?;
        (seat != NO_SEAT).then_some(seat.into())
    }

    #[inline]
    pub(crate) fn by_id(&self, id: impl Into<Option<PilotId>>) -> Option<&Pilot> {
        self.find(id).map(|seat| &self.list[seat])
    }

    pub(crate) fn seats(&self) -> Range<Seat> {
        0..self.list.len()
    }

    pub(crate) fn seats_where(&self, is_meant: impl Fn(&Pilot) -> bool) -> Vec<Seat> {
        Vec::from_iter(self.seats().filter(|&seat| is_meant(&self.list[seat])))
    }

    pub(crate) fn count(&self, counts: impl Fn(&Pilot) -> bool) -> usize {
        self.list.iter().filter(|pilot| counts(pilot)).count()
    }

    pub(crate) fn ids(&self, seats: &[Seat]) -> Vec<PilotId> {
        seats.iter().map(|&seat| self.list[seat].id).collect()
    }

    pub(crate) fn flying(&self) -> impl Iterator<Item = &Pilot> + Clone {
        self.list.iter().filter(|pilot| pilot.is_flying())
    }

    /// Those who count towards the round's end, in or out of it.
    pub(crate) fn contenders(&self) -> impl Iterator<Item = &Pilot> + Clone {
        (self.list.iter()).filter(|pilot| !pilot.is_tank() && !pilot.is_paused())
    }

    pub(crate) fn humans(&self) -> usize {
        self.count(|pilot| pilot.kind == PilotKind::Human)
    }

    pub(crate) fn add(&mut self, pilot: Pilot) -> Seat {
        self.list.push(pilot);
        self.glimpses.push(Vec::new());
        self.reseat_from(self.list.len() - 1);
        self.list.len() - 1
    }

    pub(crate) fn remove(&mut self, seat: Seat) -> Pilot {
        let gone = self.list.remove(seat);
        self.glimpses.remove(seat);
        self.seats[usize::from(gone.id.0)] = NO_SEAT;
        self.reseat_from(seat);
        gone
    }

    pub(crate) fn reseat_from(&mut self, first: Seat) {
        for (seat, pilot) in self.list.iter().enumerate().skip(first) {
            let id = usize::from(pilot.id.0);
            self.seats.resize(self.seats.len().max(id + 1), NO_SEAT);
            self.seats[id] = seat as u16;
        }
    }

    pub(crate) fn are_held(&self) -> bool {
        self.held_for > 0
    }

    /// Nothing touches a ship before the round has begun.
    #[inline]
    pub(crate) fn can_be_hit(&self, seat: Seat) -> bool {
        self.list[seat].is_solid() && !self.are_held()
    }

    /// Whether lives are limited and one of those who `count` has lost one.
    pub(crate) fn are_under_way(&self, rules: &Ruleset, counts: impl Fn(&Pilot) -> bool) -> bool {
        rules.limited_lives && (self.contenders()).any(|it| counts(it) && it.round_deaths > 0)
    }

    /// Whether `owner` is `pilot`, or on the same side.
    pub(crate) fn sides_with(&self, rules: &Ruleset, pilot: &Pilot, owner: Owner) -> bool {
        match self.by_id(owner.pilot) {
            Some(other) => pilot.is_friend_of(other, rules),
            None => rules.are_friends(pilot.team, owner.team),
        }
    }

    /// Whether something of `owner`'s passes through `pilot`'s ship.
    pub(crate) fn spares(&self, rules: &Ruleset, pilot: &Pilot, owner: Owner) -> bool {
        if owner.pilot == Some(pilot.id) {
            return rules.self_immunity;
        }
        let other = self.by_id(owner.pilot);
        let allied =
            pilot.alliance.is_some() && other.is_some_and(|other| other.alliance == pilot.alliance);
        (rules.team_immunity && (allied || rules.are_friends(pilot.team, owner.team)))
            || other.is_some_and(Pilot::is_paused)
    }

    /// Whether `observer` can make out the `other` ship, wherever it is.
    pub(crate) fn sees(&self, rules: &Ruleset, observer: Seat, other: Seat) -> bool {
        let (eyes, pilot) = (&self.list[observer], &self.list[other]);
        if !pilot.ship.cloak || pilot.ship.exposed > 0 || eyes.is_friend_of(pilot, rules) {
            return true;
        }
        // An observer's one glimpse is at its seat, unless the seats have moved up since.
        let glimpses = &self.glimpses[other];
        (glimpses.get(observer).into_iter().chain(glimpses))
            .find(|glimpse| glimpse.observer == Some(eyes.id))
            .is_some_and(|glimpse| glimpse.seen)
    }

    /// The ship that a pilot's compass is set to.
    pub(crate) fn locked_by(&self, seat: Seat) -> Option<Seat> {
        self.find(self.list[seat].lock)
    }
}

impl Deref for Pilots {
    type Target = [Pilot];

    #[inline]
    fn deref(&self) -> &[Pilot] {
        &self.list
    }
}

impl DerefMut for Pilots {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Pilot] {
        &mut self.list
    }
}
