//! Tractor and pressor beams. They pass through walls.

use glam::Vec2;
use xpilot_pilot::{Heading, Item};

use crate::pilot::Seat;
use crate::{World, fuel};

/// Units a tick, at no distance.
const COST: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pull {
    Tractor,
    Pressor,
}

/// In pixels.
pub(crate) fn tractor_range(beams: u8) -> f32 {
    200.0 + 50.0 * f32::from(beams)
}

impl Pull {
    /// The force on something `gap` from the beam's source, and the share of full strength that it
    /// is. `None` beyond its range.
    pub(crate) fn force(self, beams: u8, gap: Vec2) -> Option<(Vec2, f32)> {
        let (distance, range) = (gap.length(), tractor_range(beams));
        let strength = 1.0 - distance / (2.0 * range);
        let away = Heading::towards(gap).unit() * (40.0 + 20.0 * f32::from(beams)) * strength;
        (beams > 0 && distance < range)
            .then_some((if self == Self::Pressor { away } else { -away }, strength))
    }
}

impl World {
    /// A beam that cannot hold switches off, and needs a new key press.
    pub(crate) fn work_tractor(&mut self, seat: Seat) {
        let Some(pull) = self.pilots[seat].ship.tractor.take() else {
            return;
        };
        let Some(other) = self.shown_lock(seat).filter(|&other| {
            self.can_be_hit(&self.pilots[seat]) && self.can_be_hit(&self.pilots[other])
        }) else {
            return;
        };
        let Ok([user, victim]) = self.pilots.get_disjoint_mut([seat, other]) else {
            return;
        };
        let gap = user
            .ship
            .craft
            .body
            .offset_to(&victim.ship.craft.body, self.arena.extent());
        let Some((force, strength)) = pull.force(user.ship.items[Item::TractorBeam], gap) else {
            return;
        };
        let (force, cost) = (
            force * self.arena.pace.share(),
            self.step.part(fuel::units(COST * strength)),
        );
        if user.ship.fuel >= cost {
            user.ship.tractor = Some(pull);
            user.ship.burn(cost);
            user.ship.craft.body.velocity -= force / user.ship.craft.body.mass;
            victim.ship.craft.body.velocity += force / victim.ship.craft.body.mass;
            if self.step.is_first() {
                user.shoves.record(victim.id, self.tick);
                victim.shoves.record(user.id, self.tick);
            }
        }
    }
}
