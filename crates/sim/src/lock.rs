//! Choosing the ship that the compass points to.

use crate::World;
use crate::pilot::Seat;

impl World {
    pub(crate) fn lock_closest(&mut self, seat: Seat) {
        self.lock_on(seat, self.closest_foe_beyond(seat, None));
    }

    pub(crate) fn lock_next_closest(&mut self, seat: Seat) {
        let locked = self.pilots[seat].lock.and_then(|id| self.pilots.find(id));
        self.lock_on(
            seat,
            self.closest_foe_beyond(seat, locked)
                .or_else(|| self.closest_foe_beyond(seat, None)),
        );
    }

    /// Steps through everyone who is not paused, team mates too.
    pub(crate) fn lock_neighbour(&mut self, seat: Seat, step: isize) {
        let Some(locked) = self.pilots[seat].lock.and_then(|id| self.pilots.find(id)) else {
            return self.lock_closest(seat);
        };
        let count = self.pilots.len() as isize;
        let mut round = (1..count).map(|n| (locked as isize + n * step).rem_euclid(count) as Seat);
        self.lock_on(
            seat,
            round.find(|&other| other != seat && !self.pilots[other].is_paused()),
        );
    }

    fn lock_on(&mut self, seat: Seat, other: Option<Seat>) {
        if let Some(other) = other {
            self.pilots[seat].lock = Some(self.pilots[other].id);
        }
    }

    fn closest_foe_beyond(&self, seat: Seat, nearer: Option<Seat>) -> Option<Seat> {
        let pilot = &self.pilots[seat];
        let rank = |other: Seat| {
            let offset = pilot
                .ship
                .body
                .offset_to(&self.pilots[other].ship.body, self.arena.grid());
            (offset.as_i64vec2().length_squared(), other)
        };
        let is_foe = |&other: &Seat| {
            other != seat
                && self.pilots[other].is_flying()
                && !self.arena.are_friends(pilot.team, self.pilots[other].team)
        };
        (0..self.pilots.len())
            .filter(is_foe)
            .map(rank)
            .filter(|&other| Some(other) > nearer.map(rank))
            .min()
            .map(|(_, other)| other)
    }
}
