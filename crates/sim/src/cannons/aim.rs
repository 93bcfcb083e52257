//! Whom a cannon fires at, and how well.

use glam::Vec2;
use xpilot_formats::map::{Post, centre_of};
use xpilot_pilot::{Heading, Item};

use super::SECTOR;
use crate::World;
use crate::pilot::Seat;

/// Pixels within which it notices ships, and how many more each sensor gives.
const SIGHT: f32 = 500.0;
const SENSOR_SIGHT: f32 = 70.0;

impl World {
    /// A ship, and the direction to fire in, for a weapon of this `range` and `speed`.
    pub(super) fn aim_cannon(
        &mut self,
        index: usize,
        range: f32,
        speed: f32,
    ) -> Option<(Seat, Heading)> {
        let post = self.arena.map().cannons()[index];
        let (facing, smartness) = (
            Heading::from(post.facing),
            self.arena.rules.cannon_smartness,
        );
        let mut best: Option<(f32, Seat, Vec2)> = None;
        for seat in 0..self.pilots.len() {
            let Some(gap) = self.notice(index, post, seat) else {
                continue;
            };
            let ship = &self.pilots[seat].ship;
            let ticks = (gap.length() / speed).trunc();
            let expected = if smartness >= 3 && ticks.is_finite() {
                gap + ship.craft.body.velocity * ticks + ship.craft.acceleration * ticks * ticks
            } else {
                gap
            };
            let worth_it = match smartness {
                ..=0 => true,
                1 | 2 => gap.length() < range,
                _ => {
                    !ship.phasing.on
                        && expected.length() < range
                        && facing.turn_to(Heading::towards(expected)).abs() <= SECTOR
                }
            };
            if worth_it && best.is_none_or(|(nearest, ..)| gap.length() < nearest) {
                best = Some((gap.length(), seat, expected));
            }
        }
        let (_, seat, gap) = best?;
        let bearing = facing.turn_to(Heading::towards(gap));
        let turn = match smartness {
            ..=0 => 0,
            1 => self.random.between(-SECTOR as f32..SECTOR as f32) as i32,
            2 if bearing.abs() > SECTOR => {
                (SECTOR + 3) * bearing.signum() + self.random.int(-3..=3)
            }
            2 => bearing + self.random.int(-3..=3),
            _ => bearing,
        };
        Some((seat, facing + turn))
    }

    /// The way to a ship that the cannon notices. Walls hide nothing.
    fn notice(&mut self, index: usize, post: Post, seat: Seat) -> Option<Vec2> {
        let (pilot, sensors) = (&self.pilots[seat], self.cannons[index].items[Item::Sensor]);
        let gap = self
            .arena
            .grid()
            .offset(centre_of(post.cell), pilot.ship.craft.body.pixel());
        let sight = SIGHT + SENSOR_SIGHT * f32::from(sensors);
        if gap.length_squared() > sight * sight
            || !pilot.is_flying()
            || self.round.is_delayed()
            || self.arena.are_friends(pilot.team, post.team)
        {
            return None;
        }
        let ship = &pilot.ship;
        let hidden = ship.cloak
            && ship.exposed == 0
            && self.random.int(0..=ship.items[Item::Cloak].into())
                > self.random.int(0..=sensors.into());
        (!hidden).then_some(gap)
    }
}
