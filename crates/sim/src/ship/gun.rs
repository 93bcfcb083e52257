//! The plain gun, with its wide-angle and rear shots.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::options::Rules;
use xpilot_pilot::Item;

use super::{HIT_RADIUS, Ship};
use crate::body::Body;
use crate::fuel::Fuel;
use crate::objects::{MAX_SHOTS, Shot, ShotKind};
use crate::pilot::Seat;
use crate::{World, clicks};

const SHOT_COST: Fuel = 51;
/// Steps between neighbouring shots of a volley, before the spread modifier.
const SPREAD: i32 = 3;

impl Ship {
    pub(super) fn reload(&mut self, tick: u32, rules: &Rules) {
        self.gun_ready = tick.saturating_add_signed(rules.fire_repeat_rate);
    }
}

/// Guns take turns; `None` where the shape has none.
fn in_turn(guns: &[IVec2], turn: i32) -> Option<IVec2> {
    (turn as usize)
        .checked_rem(guns.len())
        .map(|index| guns[index])
}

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
        let ship = &mut self.pilots[seat].ship;
        if self.tick < ship.gun_ready || self.round.is_delayed() {
            return;
        }
        ship.reload(self.tick, &self.arena.rules);
        let (shape, items) = (Arc::clone(&ship.shape), ship.items);

        let spread = SPREAD - i32::from(self.pilots[seat].modifiers.spread);

        self.fire_shot(seat, shape.main_gun(), 0);

        let main_gun_too = usize::from(self.arena.rules.wide_shots_use_main_gun);
        for pair in 0..i32::from(items[Item::WideAngle]) {
            for (guns, side) in [(shape.left_guns(), 1), (shape.right_guns(), -1)] {
                let turn = pair as usize % (guns.len() + main_gun_too).max(1);
                let gun = guns.get(turn).copied().unwrap_or(shape.main_gun());
                self.fire_shot(seat, gun, side * (pair + 1) * spread);
            }
        }

        let rear = i32::from(items[Item::RearShot]);
        for shot in 0..rear {
            let fan = rear - 1 - 2 * shot;
            let gun = match fan {
                1.. => in_turn(shape.right_rear_guns(), rear / 2 - 1 - shot),
                0 => None,
                _ => in_turn(shape.left_rear_guns(), shot - (rear + 1) / 2),
            };
            self.fire_shot(seat, gun.unwrap_or(IVec2::ZERO), 64 + fan * spread / 2);
        }
    }

    /// One shot from a point of the shape, `steps` to the left of the heading.
    fn fire_shot(&mut self, seat: Seat, gun: IVec2, steps: i32) {
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let (owner, ship) = (pilot.as_owner(), &mut pilot.ship);
        let room = pilot.shots_in_flight < rules.max_player_shots && self.shots.len() < MAX_SHOTS;
        if ship.shield || ship.phasing.on || ship.fuel <= SHOT_COST || !room {
            return;
        }
        let Some(muzzle) = clicks::beside(
            self.arena.grid(),
            ship.body.position,
            ship.heading.rotate(gun),
        ) else {
            return;
        };
        let launch = (ship.heading + steps).unit() * rules.shot_speed;
        let body = Body::new(muzzle, ship.body.velocity + launch, rules.shot_mass);
        // Long enough to cross its own ship.
        let fuse = (2.0 * HIT_RADIUS / rules.shot_speed.abs() + 1.0) as i32;
        self.shots
            .push(Shot::new(ShotKind::Gun, body, rules.shot_life, fuse, owner));
        ship.body.velocity -= launch * (rules.shot_mass / ship.body.mass);
        ship.burn(SHOT_COST);
        pilot.shots_in_flight += 1;
    }
}
