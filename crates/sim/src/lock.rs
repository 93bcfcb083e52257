//! Choosing the ship that the compass points to, and whether it can be made out.

use xpilot_formats::map::BLOCK;
use xpilot_pilot::{Item, Key, Viewport};

use crate::World;
use crate::fuel::in_units;
use crate::items::initial_fuel;
use crate::pilot::{Pilot, Seat};

/// The least sensor range in pixels, unless the rules give one.
const SENSOR_RANGE: f32 = 1000.0;

impl World {
    pub(crate) fn lock_closest(&mut self, seat: Seat) {
        self.lock_on(seat, self.closest_beyond(seat, None));
    }

    pub(crate) fn lock_next_closest(&mut self, seat: Seat) {
        self.lock_on(
            seat,
            self.closest_beyond(seat, self.locked(seat))
                .or_else(|| self.closest_beyond(seat, None)),
        );
    }

    /// Steps through everyone who is in the round, team mates too.
    pub(crate) fn lock_neighbour(&mut self, seat: Seat, step: isize) {
        let Some(locked) = self.locked(seat) else {
            return self.lock_closest(seat);
        };
        let count = self.pilots.len() as isize;
        let mut round = (1..count).map(|n| (locked as isize + n * step).rem_euclid(count) as Seat);
        let in_round = |pilot: &Pilot| !pilot.is_paused() && pilot.bench.is_none();
        self.lock_on(
            seat,
            round.find(|&other| in_round(&self.pilots[other]) && self.may_lock(seat, other)),
        );
    }

    /// Recalls a stored lock; with the reprogram key held, stores the present one.
    pub(crate) fn use_stored_lock(&mut self, seat: Seat, bank: usize) {
        let pilot = &mut self.pilots[seat];
        if pilot.keys.contains(Key::Reprogram) {
            pilot.stored_locks[bank] = pilot.lock;
        } else {
            let stored = pilot.stored_locks[bank].and_then(|id| self.pilots.find(id));
            self.lock_on(seat, stored.filter(|&other| self.may_lock(seat, other)));
        }
    }

    /// In pixels. It grows with fuel and sensors.
    pub(crate) fn sensor_range(&self, pilot: &Pilot) -> f32 {
        let rules = &self.arena.rules;
        let pixels = |blocks: f32, otherwise| {
            if blocks > 0.0 {
                blocks * BLOCK as f32
            } else {
                otherwise
            }
        };
        let least = pixels(rules.min_visibility_distance, SENSOR_RANGE);
        let gain = |sensors: u8| 1.0 + f32::from(sensors) / 4.0;
        let per_unit = match initial_fuel(rules) {
            ..=0 => 2.5,
            fuel => least / in_units(fuel) / gain(self.arena.supplies.of(Item::Sensor).initial),
        };
        let range = per_unit * in_units(pilot.ship.fuel) * gain(pilot.ship.items[Item::Sensor]);
        range
            .max(least)
            .min(pixels(rules.max_visibility_distance, self.arena.diagonal))
    }

    pub(crate) fn locked(&self, seat: Seat) -> Option<Seat> {
        self.pilots.find(self.pilots[seat].lock?)
    }

    /// The locked ship, unless a cloak or the distance hides it.
    pub(crate) fn lock_for_missile(&self, seat: Seat) -> Option<Seat> {
        let pilot = &self.pilots[seat];
        self.locked(seat).filter(|&other| {
            let other = &self.pilots[other];
            let distance = || {
                pilot
                    .ship
                    .craft
                    .body
                    .offset_to(&other.ship.craft.body, self.arena.extent())
                    .length()
            };
            self.sees(pilot, other)
                && (!self.arena.rules.limited_visibility || distance() <= self.sensor_range(pilot))
        })
    }

    /// The locked ship, if the HUD shows where it is. A ship that the radar leaves out must be within
    /// the largest classic view, whatever the pilot's window, so that the game does not depend on it.
    pub(crate) fn shown_lock(&self, seat: Seat) -> Option<Seat> {
        let ship = &self.pilots[seat].ship;
        self.lock_for_missile(seat).filter(|&other| {
            let other = &self.pilots[other];
            let in_sight = ship
                .craft
                .body
                .offset_to(&other.ship.craft.body, self.arena.extent())
                .abs()
                .max_element()
                < (Viewport::MAX_SIDE / 2) as f32;
            ship.compass && other.is_flying() && (self.arena.rules.players_on_radar || in_sight)
        })
    }

    fn lock_on(&mut self, seat: Seat, other: Option<Seat>) {
        if let Some(other) = other {
            self.pilots[seat].lock = Some(self.pilots[other].id);
        }
    }

    /// Without `lockOtherTeam`, one who is out of play cannot spy for a team mate who is still in it.
    fn is_bound_to_team(&self, pilot: &Pilot) -> bool {
        let in_play = |mate: &Pilot| {
            mate.id != pilot.id
                && self.are_friends(pilot, mate)
                && !mate.is_tank()
                && !mate.is_paused()
                && mate.bench.is_none()
        };
        !self.arena.rules.lock_other_team && !pilot.is_flying() && self.pilots.iter().any(in_play)
    }

    pub(crate) fn may_lock(&self, seat: Seat, other: Seat) -> bool {
        let pilot = &self.pilots[seat];
        other != seat
            && (self.are_friends(pilot, &self.pilots[other]) || !self.is_bound_to_team(pilot))
    }

    /// The nearest foe, or the nearest friend for one who may lock nothing else.
    fn closest_beyond(&self, seat: Seat, nearer: Option<Seat>) -> Option<Seat> {
        let pilot = &self.pilots[seat];
        let rank = |other: Seat| {
            let offset = pilot
                .ship
                .craft
                .body
                .offset_to(&self.pilots[other].ship.craft.body, self.arena.extent());
            (offset.as_i64vec2().length_squared(), other)
        };
        let wants_friend = self.is_bound_to_team(pilot);
        let eligible = |&other: &Seat| {
            other != seat
                && self.pilots[other].is_flying()
                && self.are_friends(pilot, &self.pilots[other]) == wants_friend
        };
        (0..self.pilots.len())
            .filter(eligible)
            .map(rank)
            .filter(|&other| Some(other) > nearer.map(rank))
            .min()
            .map(|(_, other)| other)
    }
}
