//! Whom a cannon fires at, and how well.

use glam::Vec2;
use xpilot_formats::map::Post;
use xpilot_motion::clicks;
use xpilot_pilot::{Heading, Item};

use crate::now::Now;
use crate::state::{Cannon, Pilot, Pilots, Seat};

/// Pixels within which it notices ships, and how many more each sensor gives.
const SIGHT: f32 = 500.0;
const SENSOR_SIGHT: f32 = 70.0;
const SECTOR: i32 = Cannon::SECTOR;

/// A ship, and the direction to fire in, for a weapon of this `range` and `speed`.
pub(super) fn aim(
    now: &mut Now,
    pilots: &Pilots,
    (post, smartness): (Post, i32),
    sensors: u8,
    (range, speed): (f32, f32),
) -> Option<(Seat, Heading)> {
    let facing = Heading::new(post.direction.into());
    let mut best: Option<(f32, Seat, Vec2)> = None;
    for seat in pilots.seats().take_while(|_| !pilots.are_held()) {
        let Some(gap) = notice(now, &pilots[seat], post, sensors) else {
            continue;
        };
        let ship = &pilots[seat].ship;
        let ticks = (gap.length() / speed).trunc();
        let expected = if smartness >= 3 && ticks.is_finite() {
            gap + ship.craft.body.velocity * ticks + ship.craft.acceleration * ticks * ticks
        } else {
            gap
        };
        let worth_it = match smartness {
            ..=0 => true,
            1 if now.rules.survival_score != 0.0 => true,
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
        1 => now.random.between(-SECTOR as f32..SECTOR as f32) as i32,
        2 if bearing.abs() > SECTOR => (SECTOR + 3) * bearing.signum() + now.random.int(-3..=3),
        2 => bearing + now.random.int(-3..=3),
        _ => bearing,
    };
    Some((seat, facing + turn))
}

/// The way to a ship that the cannon notices. Walls hide nothing.
fn notice(now: &mut Now, pilot: &Pilot, post: Post, sensors: u8) -> Option<Vec2> {
    let gap = (now.extent()).offset(clicks::to_pixels(post.position), pilot.body().pixel());
    let (ship, sight) = (&pilot.ship, SIGHT + SENSOR_SIGHT * f32::from(sensors));
    // Where surviving scores, there is no getting out of its sight.
    let is_far = gap.length_squared() > sight * sight && now.rules.survival_score == 0.0;
    if is_far || !pilot.is_flying() || now.rules.are_friends(pilot.team, post.team) {
        return None;
    }
    let mut roll = |items: u8| now.random.int(0..=items.into());
    let hidden = ship.cloak && ship.exposed == 0 && roll(ship.items[Item::Cloak]) > roll(sensors);
    (!hidden).then_some(gap)
}
