//! Tractor and pressor beams. They pass through walls.

use glam::Vec2;
use xpilot_pilot::{Heading, Item};

use crate::fuel;
use crate::now::Now;
use crate::pilots::lock;
use crate::state::{Pilots, Pull, Seat};

/// Units a tick, at no distance.
const COST: f32 = 1.5;

/// In pixels.
pub(crate) fn range(beams: u8) -> f32 {
    200.0 + 50.0 * f32::from(beams)
}

/// The force on something `gap` from the beam's source, and the share of full strength that it is.
/// `None` beyond its range.
pub(crate) fn force(pull: Pull, beams: u8, gap: Vec2) -> Option<(Vec2, f32)> {
    let (distance, range) = (gap.length(), range(beams));
    let strength = 1.0 - distance / (2.0 * range);
    let away = Heading::towards(gap).unit() * (40.0 + 20.0 * f32::from(beams)) * strength;
    let force = if pull == Pull::Pressor { away } else { -away };
    (beams > 0 && distance < range).then_some((force, strength))
}

/// A beam that cannot hold switches off, and needs a new key press.
pub(crate) fn work(now: &Now, pilots: &mut Pilots, seat: Seat) {
    if let Some(pull) = pilots[seat].ship.tractor.take()
        && let Some(other) = lock::shown(now.stage, now.rules, pilots, seat)
        && pilots.can_be_hit(seat)
        && pilots.can_be_hit(other)
        && let gap = lock::gap(now.stage, pilots, seat, other)
        && let Ok([user, victim]) = pilots.get_disjoint_mut([seat, other])
        && let Some((force, strength)) = force(pull, user.ship.items[Item::TractorBeam], gap)
        && let cost = now.step.part(fuel::units(COST * strength))
        && user.ship.fuel >= cost
    {
        let impulse = force * now.rules.pace.share();
        user.ship.tractor = Some(pull);
        user.ship.burn(cost);
        user.ship.craft.body.velocity -= impulse / user.body().mass;
        victim.ship.craft.body.velocity += impulse / victim.body().mass;
        if now.step.is_first() {
            user.shoves.record(victim.id, now.tick);
            victim.shoves.record(user.id, now.tick);
        }
    }
}
