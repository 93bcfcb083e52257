//! Everyone in the game.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use xpilot_formats::Ship as Shape;
use xpilot_formats::map::Team;
use xpilot_pilot::{Handling, Item, Keys, Modifiers, PilotId, Standing, Status};

use crate::bases::Home;
use crate::modes::Progress;
use crate::score::Shoves;
use crate::ship::Ship;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Human,
    Robot,
    /// A released fuel tank, which flies with nobody in it.
    Tank {
        master: PilotId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum State {
    Flying,
    /// Died in this tick, and explodes at its end.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bench {
    /// Out of lives, or past the finish.
    Dead,
    /// Came too late.
    Waiting,
}

/// What outlasts a life.
#[derive(Clone, Debug)]
pub(crate) struct Pilot {
    pub(crate) id: PilotId,
    pub(crate) kind: Kind,
    pub(crate) team: Option<Team>,
    pub(crate) alliance: Option<u8>,
    pub(crate) invited: Option<PilotId>,
    pub(crate) home: Home,
    pub(crate) state: State,
    pub(crate) bench: Option<Bench>,
    pub(crate) ship: Ship,
    /// What its next ship looks like, if not like this one.
    pub(crate) next_shape: Option<Arc<Shape>>,

    /// The keys in force.
    pub(crate) keys: Keys,
    /// Those of them that were pressed in this tick, and those already let go again.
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
}

impl Pilot {
    pub(crate) fn new(id: PilotId, kind: Kind, team: Option<Team>, home: Home, ship: Ship) -> Self {
        Self {
            id,
            kind,
            team,
            alliance: None,
            invited: None,
            home,
            state: State::Flying,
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
        }
    }

    #[inline]
    pub(crate) fn is_flying(&self) -> bool {
        self.state == State::Flying
    }

    /// Flying, and not phased out of the world.
    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.is_flying() && !self.ship.phasing.on
    }

    pub(crate) fn is_paused(&self) -> bool {
        matches!(self.state, State::Paused { .. })
    }

    pub(crate) fn is_tank(&self) -> bool {
        matches!(self.kind, Kind::Tank { .. })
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
            (None, Kind::Human) => Status::Playing,
            (None, Kind::Robot) => Status::Robot,
            (None, Kind::Tank { .. }) => Status::Tank,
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

/// The pilots in the order they joined, which is the order they move in.
///
/// A *seat* is a place in that order. It changes when someone leaves, so only ids are stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pilots {
    list: Vec<Pilot>,
    /// By id.
    seats: Vec<Option<u16>>,
}

pub(crate) type Seat = usize;

impl Pilots {
    #[inline]
    pub(crate) fn find(&self, id: PilotId) -> Option<Seat> {
        self.seats
            .get(usize::from(id.0))
            .copied()
            .flatten()
            .map(Seat::from)
    }

    #[inline]
    pub(crate) fn by_id(&self, id: PilotId) -> Option<&Pilot> {
        self.find(id).map(|seat| &self.list[seat])
    }

    pub(crate) fn flying(&self) -> impl Iterator<Item = &Pilot> + Clone {
        self.list.iter().filter(|pilot| pilot.is_flying())
    }

    pub(crate) fn add(&mut self, pilot: Pilot) {
        let id = usize::from(pilot.id.0);
        self.seats.resize(self.seats.len().max(id + 1), None);
        self.seats[id] = Some(self.list.len() as u16);
        self.list.push(pilot);
    }

    pub(crate) fn remove(&mut self, seat: Seat) {
        let gone = self.list.remove(seat);
        self.seats[usize::from(gone.id.0)] = None;
        for (seat, pilot) in self.list.iter().enumerate().skip(seat) {
            self.seats[usize::from(pilot.id.0)] = Some(seat as u16);
        }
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
