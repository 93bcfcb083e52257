//! Packs: where they appear, and how they drift.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Site};
use xpilot_motion::{Body, Trails, clicks};
use xpilot_pilot::Item;

use super::walls::{WallRules, fall};
use crate::now::Now;
use crate::state::{Fixtures, Objects, Pack};

const MASS: f32 = 10.0;
/// In the whole world, whatever the density.
const MAX_PACKS: usize = 8192;
const PLACING_TRIES: usize = 8;
/// Seconds that a stale pack of mines or missiles lasts before it arms itself.
const ROGUE_SECONDS: i32 = 2;

/// A random point that `fits`: with this `chance` within `radius` blocks of one of the
/// `concentrators`, and otherwise anywhere.
pub(crate) fn find_spot(
    now: &mut Now,
    (concentrators, chance, radius): (&[Site], f32, i32),
    tries: usize,
    fits: impl Fn(IVec2) -> bool,
) -> Option<IVec2> {
    let (extent, random) = (now.extent(), &mut *now.random);
    let near = (random.pick(concentrators.iter())).filter(|_| random.chance(chance));
    let farthest = (radius.max(1) * BLOCK).min(now.stage.diagonal as i32);
    let last = extent.size() - 1;
    (0..tries).find_map(|_| {
        let pixel = match near {
            Some(at) => {
                clicks::to_pixels(at.position)
                    + random.heading().unit() * random.int(0..=farthest) as f32
            }
            None => IVec2::new(random.int(0..=last.x), random.int(0..=last.y)).as_vec2(),
        };
        clicks::beside(extent, IVec2::ZERO, pixel.floor()).filter(|&spot| fits(spot))
    })
}

pub(crate) fn spawn(now: &mut Now, objects: &mut Objects) {
    let mut untried = 0;
    while let Some(item) = now.rules.supplies.draw(untried, now.random) {
        untried = item as usize + 1;
        if has_room_for(now, &objects.packs, item) {
            spawn_one(now, objects, item);
        }
    }
}

fn spawn_one(now: &mut Now, objects: &mut Objects, item: Item) {
    let (stage, rules) = (now.stage, now.rules);
    let (chance, radius) = (rules.item_concentrator_prob, rules.item_concentrator_radius);
    let near = (stage.map().item_concentrators(), chance, radius);
    let fits = |spot| stage.takes_a_pack(spot);
    let Some(spot) = find_spot(now, near, PLACING_TRIES, fits) else {
        return;
    };
    let falls = now.random.chance(rules.moving_item_prob);
    let drift = IVec2::new(now.random.int(-3..=4), now.random.int(-3..=4)).as_vec2();
    let velocity = (drift - rules.gravity * stage.space.gravity(spot)).trunc();
    let velocity = if falls { velocity } else { Vec2::ZERO };
    let (count, disguised) = (size(now, item), now.random.chance(rules.random_item_prob));
    let pack = add(now, objects, (item, count), spot, velocity);
    (pack.falls, pack.disguised) = (falls, disguised);
}

/// How many a pack of this kind holds.
pub(crate) fn size(now: &mut Now, item: Item) -> u8 {
    let most = match (item == Item::Mine, item == Item::Missile) {
        (true, _) => now.rules.max_mines_per_pack,
        (_, true) => now.rules.max_missiles_per_pack,
        _ => 1,
    };
    now.random.int(1..=most.clamp(1, u8::MAX.into())) as u8
}

/// The pack is lost if the place is solid, or the world has enough of that kind.
pub(crate) fn spill(now: &mut Now, objects: &mut Objects, it: (Item, u8), at: IVec2, speed: Vec2) {
    if it.1 > 0 && now.stage.takes_a_pack(at) && has_room_for(now, &objects.packs, it.0) {
        add(now, objects, it, at, speed);
    }
}

pub(crate) fn add<'a>(
    now: &mut Now,
    objects: &'a mut Objects,
    (item, count): (Item, u8),
    spot: IVec2,
    velocity: Vec2,
) -> &'a mut Pack {
    let may_arm = matches!(item, Item::Mine | Item::Missile);
    let life = now.random.int(1500..=2011) + i32::from(may_arm) * now.rules.timer(ROGUE_SECONDS);
    objects.packs.push_mut(Pack {
        id: objects.last_id.advance(),
        body: Body::new(spot, velocity, MASS),
        item,
        count,
        life: now.rules.pace.steps_in(life),
        falls: true,
        disguised: false,
    })
}

fn has_room_for(now: &Now, packs: &[Pack], item: Item) -> bool {
    let density = now.rules.item_prob_mult * now.rules.max_item_density;
    let alike = packs.iter().filter(|pack| pack.item == item);
    packs.len() < MAX_PACKS && alike.count() < now.stage.count_at_density(density)
}

pub(crate) fn fly(now: &Now, packs: &mut [Pack], fixtures: &mut Fixtures, trails: &mut Trails) {
    let kind = WallRules {
        bounces: now.rules.items_wall_bounce,
        ends_on_cannons: now.rules.cannons_use_items,
        ..WallRules::default()
    };
    for pack in packs {
        let Pack { body, life, .. } = pack;
        if pack.falls {
            fall(now, body);
        }
        if let Some(surface) = kind.fly(now, fixtures, trails, body, Some(life)).ended_on {
            pack.life = 0;
            if let Some(cannon) = fixtures.standing_cannon(surface) {
                fixtures.cannons[cannon].gain(pack.item, pack.count, now.rules);
            }
        }
    }
}
