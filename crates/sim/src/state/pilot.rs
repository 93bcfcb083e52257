//! One pilot, and what outlasts its ship.

use glam::IVec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::map::Team;
use xpilot_motion::Body;
use xpilot_pilot::{Handling, Heading, Item, Keys, Modifiers, PilotId, Standing, Status};

use super::owner::{Allegiance, Owner};
use super::ship::{Shape, Ship};
use crate::exact::Gunnery;
use crate::ruleset::Ruleset;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PilotKind {
    Human,
    Robot,
    /// A released fuel tank, which flies with nobody in it.
    Tank {
        master: PilotId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    Flying,
    /// Died in this step, and explodes at its end.
    Killed,
    /// Gliding home after a death. One who is benched stays there.
    Returning {
        ticks_left: i32,
    },
    Paused {
        ticks_left: i32,
    },
}

/// Why a pilot is out until the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Bench {
    /// Out of lives, or past the finish.
    Dead,
    /// Came too late.
    Waiting,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pilot {
    pub(crate) id: PilotId,
    pub(crate) kind: PilotKind,
    pub(crate) team: Option<Team>,
    pub(crate) alliance: Option<u8>,
    pub(crate) invited: Option<PilotId>,
    pub(crate) home: Home,
    pub(crate) presence: Presence,
    pub(crate) bench: Option<Bench>,
    pub(crate) ship: Ship,
    /// What its next ship looks like, if not like this one.
    pub(crate) next_shape: Option<Shape>,

    /// The keys in force.
    pub(crate) keys: Keys,
    /// Those of them that were pressed in this step, and those already let go again.
    pub(crate) just_pressed: Keys,
    pub(crate) tapped: Keys,
    /// The last tick in which a key other than the shield changed.
    pub(crate) last_active: u32,
    pub(crate) handling: Handling,
    pub(crate) spare_handling: Handling,
    pub(crate) modifiers: Modifiers,
    pub(crate) banks: [Modifiers; Modifiers::BANKS],
    pub(crate) lock: Option<PilotId>,
    pub(crate) stored_locks: [Option<PilotId>; 4],
    pub(crate) selected_item: Option<Item>,
    pub(crate) selection_shows_until: u32,

    /// From the plain gun.
    pub(crate) shots_in_flight: i32,
    pub(crate) shoves: Shoves,
    pub(crate) score: f32,
    /// Counts down where lives are limited, and otherwise up.
    pub(crate) lives: i16,
    pub(crate) round_kills: u16,
    pub(crate) round_deaths: u16,
    pub(crate) progress: Progress,
    /// The game does not depend on it, so a snapshot's bytes leave it out.
    #[serde(skip)]
    pub(crate) gunnery: Gunnery,
}

impl Pilot {
    pub(crate) fn new(
        id: PilotId,
        kind: PilotKind,
        team: Option<Team>,
        home: Home,
        ship: Ship,
    ) -> Self {
        Self {
            id,
            kind,
            team,
            alliance: None,
            invited: None,
            home,
            presence: Presence::Flying,
            bench: None,
            ship,
            next_shape: None,
            keys: Keys::NONE,
            just_pressed: Keys::NONE,
            tapped: Keys::NONE,
            last_active: 0,
            handling: Handling::default(),
            spare_handling: Handling::SPARE,
            modifiers: Modifiers::default(),
            banks: Default::default(),
            lock: None,
            stored_locks: Default::default(),
            selected_item: None,
            selection_shows_until: 0,
            shots_in_flight: 0,
            shoves: Shoves::default(),
            score: 0.0,
            lives: 0,
            round_kills: 0,
            round_deaths: 0,
            progress: Progress::default(),
            gunnery: Gunnery::default(),
        }
    }

    #[inline]
    pub(crate) fn is_flying(&self) -> bool {
        self.presence == Presence::Flying
    }

    /// Flying, and not phased out of the world.
    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.is_flying() && !self.ship.phasing.on
    }

    pub(crate) fn is_paused(&self) -> bool {
        matches!(self.presence, Presence::Paused { .. })
    }

    pub(crate) fn is_tank(&self) -> bool {
        matches!(self.kind, PilotKind::Tank { .. })
    }

    #[inline]
    pub(crate) fn body(&self) -> &Body {
        &self.ship.craft.body
    }

    #[inline]
    pub(crate) fn body_mut(&mut self) -> &mut Body {
        &mut self.ship.craft.body
    }

    /// Paused for longer than the least.
    pub(crate) fn has_settled(&self) -> bool {
        self.presence == Presence::Paused { ticks_left: 0 }
    }

    pub(crate) fn shares_in_team_result(&self) -> bool {
        let newcomer = self.bench == Some(Bench::Waiting) && self.score == 0.0;
        !(self.is_tank() || self.has_settled() || newcomer)
    }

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
            PilotKind::Tank { master } => master,
            PilotKind::Human | PilotKind::Robot => self.id,
        }
    }

    pub(crate) fn is_friend_of(&self, other: &Self, rules: &Ruleset) -> bool {
        self.allegiance().is_shared_by(other.allegiance(), rules)
    }

    /// The autopilot's settings while it flies, and otherwise the pilot's.
    pub(crate) fn handling_in_force(&self) -> Handling {
        self.ship.autopilot.unwrap_or(self.handling)
    }

    pub(crate) fn standing(&self, checkpoints: usize) -> Standing {
        let mut standing = Standing::default();
        standing.status = match (self.bench, self.kind) {
            _ if self.is_paused() => Status::Paused,
            (Some(Bench::Dead), _) => Status::Dead,
            (Some(Bench::Waiting), _) => Status::Waiting,
            (None, PilotKind::Human) => Status::Playing,
            (None, PilotKind::Robot) => Status::Robot,
            (None, PilotKind::Tank { .. }) => Status::Tank,
        };
        standing.score = self.score;
        standing.lives = self.lives;
        standing.base = self.home.base;
        standing.alliance = self.alliance;
        if self.progress.lap > 0 {
            standing.lap = self.progress.lap;
            standing.checkpoint = self
                .progress
                .next
                .checked_sub(1)
                .unwrap_or(checkpoints as u8 - 1);
        }
        standing
    }
}

/// Where a pilot appears.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Home {
    /// In clicks.
    pub(crate) position: IVec2,
    pub(crate) facing: Heading,
    /// `None` for a tank, for one who has given it up for a pause, and for a guest, who appears in
    /// open space near somebody's base.
    pub(crate) base: Option<u16>,
}

/// How far a pilot has come in this race. Times are ticks spent flying.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// 0 until the start is first passed.
    pub(crate) lap: u16,
    /// An index into the map's checkpoints.
    pub(crate) next: u8,
    /// The position of the last checkpoint passed and the heading there, where a new ship appears.
    pub(crate) last_passed: Option<(IVec2, Heading)>,
    /// It has been out of the start's reach in this lap. Without that, a course that lies within one
    /// circle would be run standing still, race after race.
    pub(crate) left_start: bool,
    pub(crate) clock: u32,
    pub(crate) lap_began: u32,
    pub(crate) best_lap: Option<u32>,
}

/// Who last pushed a ship, and when; the newest last.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shoves([Option<(PilotId, u32)>; 4]);

impl Shoves {
    /// A crash this soon after a shove is credited to the pusher.
    const TICKS: u32 = 20;

    pub(crate) fn record(&mut self, pusher: PilotId, tick: u32) {
        self.0.rotate_left(1);
        self.0[3] = Some((pusher, tick));
    }

    pub(crate) fn forget(&mut self, pusher: PilotId) {
        for shove in &mut self.0 {
            shove.take_if(|&mut (id, _)| id == pusher);
        }
    }

    pub(crate) fn recent(self, tick: u32) -> impl Iterator<Item = PilotId> + Clone {
        let all = self.0.into_iter().flatten();
        all.filter_map(move |(id, when)| (tick <= when.saturating_add(Self::TICKS)).then_some(id))
    }
}
