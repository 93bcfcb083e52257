//! Everyone in the game.

use std::ops::{Deref, DerefMut};

use xpilot_formats::map::Team;
use xpilot_pilot::{Handling, Keys, PilotId, Standing, Status};

use crate::bases::Home;
use crate::score::Shoves;
use crate::ship::Ship;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum State {
    Flying,
    /// Died in this tick, and explodes at its end.
    Killed,
    /// Gliding home after a death.
    Returning {
        ticks_left: i32,
    },
    Paused {
        ticks_left: i32,
    },
}

/// What outlasts a life.
#[derive(Clone, Debug)]
pub(crate) struct Pilot {
    pub(crate) id: PilotId,
    pub(crate) robot: bool,
    pub(crate) team: Option<Team>,
    pub(crate) home: Home,
    pub(crate) state: State,
    pub(crate) ship: Ship,
    pub(crate) keys: Keys,
    pub(crate) handling: Handling,
    pub(crate) spare_handling: Handling,
    pub(crate) lock: Option<PilotId>,
    pub(crate) shots_in_flight: i32,
    pub(crate) shoves: Shoves,
    pub(crate) score: f32,
    pub(crate) deaths: i16,
}

impl Pilot {
    #[inline]
    pub(crate) fn is_flying(&self) -> bool {
        self.state == State::Flying
    }

    pub(crate) fn is_paused(&self) -> bool {
        matches!(self.state, State::Paused { .. })
    }

    /// The autopilot's settings while it flies, and otherwise the pilot's.
    pub(crate) fn handling_in_force(&self) -> Handling {
        self.ship.autopilot.unwrap_or(self.handling)
    }

    pub(crate) fn standing(&self) -> Standing {
        let mut standing = Standing::default();
        standing.status = match self.state {
            State::Paused { .. } => Status::Paused,
            _ if self.robot => Status::Robot,
            _ => Status::Playing,
        };
        standing.score = self.score;
        standing.lives = self.deaths;
        standing.base = self.home.base;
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
