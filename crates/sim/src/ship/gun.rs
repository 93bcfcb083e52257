//! The plain gun, with its wide-angle and rear shots.

use std::sync::Arc;

use xpilot_motion::{Barrel, volley};

use super::HIT_RADIUS;
use crate::World;
use crate::fuel::Fuel;
use crate::objects::{MAX_SHOTS, Shot, ShotKind};
use crate::pilot::Seat;

const SHOT_COST: Fuel = 51;

impl World {
    pub(crate) fn repeat_fire(&mut self) {
        for seat in 0..self.pilots.len() {
            let pilot = &self.pilots[seat];
            if pilot.ship.firing && pilot.is_flying() && self.arena.rules.fire_repeat_rate > 0 {
                self.fire_volley(seat);
            }
        }
    }

    pub(super) fn fire_volley(&mut self, seat: Seat) {
        let rules = &self.arena.rules;
        if self.steps() < self.pilots[seat].ship.gun_ready || self.round.is_delayed() {
            return;
        }
        self.pilots[seat].ship.gun_ready = self.after(rules.fire_repeat_rate);
        let pilot = &self.pilots[seat];
        let (shape, spread) = (Arc::clone(&pilot.ship.shape), pilot.modifiers.spread);
        for barrel in volley(
            &shape,
            &pilot.ship.items,
            spread,
            rules.wide_shots_use_main_gun,
        ) {
            self.fire_shot(seat, barrel);
        }
    }

    fn fire_shot(&mut self, seat: Seat, barrel: Barrel) {
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let (owner, ship) = (pilot.as_owner(), &mut pilot.ship);
        let room = pilot.shots_in_flight < rules.max_player_shots && self.shots.len() < MAX_SHOTS;
        if ship.shield || ship.phasing.on || ship.fuel <= SHOT_COST || !room {
            return;
        }
        let Some(body) = ship
            .craft
            .shoot(barrel, &self.arena.physics, self.arena.extent())
        else {
            return;
        };
        // Long enough to cross its own ship.
        let fuse = (2.0 * HIT_RADIUS / rules.shot_speed.abs() + 1.0) as i32;
        self.shots.push(Shot::new(
            ShotKind::Gun,
            body,
            rules.shot_life,
            fuse,
            owner,
            self.arena.pace,
        ));
        ship.burn(SHOT_COST);
        pilot.shots_in_flight += 1;
    }
}
