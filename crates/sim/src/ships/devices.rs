//! The cloak, the deflector, phasing, and the jumps through wormholes and hyperspace.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block};
use xpilot_motion::{Body, Sweep, clicks};
use xpilot_pilot::{Heading, Item};

use super::walls;
use crate::fuel::{Fuel, UNIT};
use crate::now::Now;
use crate::objects::{balls, packs, sparks};
use crate::scratch::Square;
use crate::state::{Entities, Glimpse, HIT_RADIUS, Objects, Owner, Pilots, Seat, Ship};

const HYPERJUMP_COST: Fuel = 60 * UNIT;
const HYPERJUMP_TRIES: usize = 20;
/// Ticks for which a wormhole or a hyperjump shows a cloaked ship.
const WARP_EXPOSURE: i32 = 15;

pub(crate) fn toggle_cloak(now: &Now, pilots: &mut Pilots, seat: Seat) {
    pilots.glimpses[seat].clear();
    let ship = &mut pilots[seat].ship;
    ship.cloak = !ship.cloak && ship.items[Item::Cloak] > 0;
    if !ship.may_shield(now.rules) {
        (ship.shield, ship.emergency_shield.on, ship.deflector) = (false, false, false);
    }
}

pub(crate) fn toggle_phasing(now: &Now, ship: &mut Ship) {
    (ship.phasing).toggle(&mut ship.items[Item::Phasing], now.rules);
    if ship.phasing.on {
        (ship.refuelling, ship.repairing) = (None, None);
        (ship.ball_in_reach, ship.tractor) = (None, None);
    }
}

pub(crate) fn prepare_hyperjump(ship: &mut Ship) {
    if !ship.jumping && ship.fuel > HYPERJUMP_COST && ship.spend(Item::Hyperjump) {
        ship.burn(HYPERJUMP_COST);
        ship.jumping = true;
    }
}

/// Each observer's luck against a cloak holds for a while, and is then drawn again.
pub(super) fn test_cloak(now: &mut Now, pilots: &mut Pilots, seat: Seat) {
    let mut glimpses = std::mem::take(&mut pilots.glimpses[seat]);
    glimpses.truncate(pilots.len());
    let cloaks = pilots[seat].ship.items[Item::Cloak];
    for (index, pilot) in pilots.iter().enumerate() {
        let (observer, odds) = (Some(pilot.id), (pilot.ship.items[Item::Sensor], cloaks));
        let last = (glimpses.get(index)).filter(|it| it.observer == observer && it.odds == odds);
        if last.is_none_or(|last| (now.random).chance((now.tick - last.drawn_at) as f32 / 100.0)) {
            let mut roll = |items: u8| now.random.fraction() * (f32::from(items) + 1.0);
            let seen = roll(odds.0) > roll(odds.1);
            let glimpse = Glimpse {
                observer,
                seen,
                drawn_at: now.tick,
                odds,
            };
            glimpses.resize(glimpses.len().max(index + 1), glimpse);
            glimpses[index] = glimpse;
        }
    }
    pilots.glimpses[seat] = glimpses;
}

/// Pushes away what is coming at the ship.
pub(super) fn deflect(now: &Now, pilots: &Pilots, objects: &mut Objects, seat: Seat) {
    let (pilot, centre) = (&pilots[seat], pilots[seat].body().pixel());
    let strength = f32::from(pilot.ship.items[Item::Deflector]);
    let range = BLOCK as f32 * (1.0 + strength / 2.0);
    // `is_armed` tells whether the object can hit its own ship yet.
    let push = |body: &mut Body, owner: Owner, is_armed: bool| {
        let outwards = now.extent().offset(centre, body.pixel());
        if outwards.abs().max_element() > range + HIT_RADIUS || body.velocity == Vec2::ZERO {
            return;
        }
        let nearness = 1.0 - (outwards.length() - HIT_RADIUS) / range;
        let aside = Heading::towards(-outwards).turn_to(Heading::towards(body.velocity));
        let directness = 1.0 - aside.abs() as f32 / 32.0;
        let is_harmless =
            pilots.spares(now.rules, pilot, owner) || (!is_armed && owner.pilot == Some(pilot.id));
        let push = 0.2 * strength * nearness * nearness * directness / body.mass.abs();
        if (0.0..1.0).contains(&nearness) && directness > 0.0 && push.is_finite() && !is_harmless {
            body.velocity += outwards.normalize_or_zero() * push * now.rules.pace.share();
        }
    };

    // A pulse has no mass to push.
    let Objects {
        last_id: _,
        shots,
        sparks,
        balls,
        warheads,
        pulses: _,
        packs,
        asteroids,
        effects: _,
    } = objects;
    (shots.iter_mut()).for_each(|it| push(&mut it.body, it.owner, it.fuse == 0));
    (warheads.iter_mut()).for_each(|it| push(&mut it.body, it.owner, it.fuse == 0));
    let (from, spread) = (centre.as_ivec2(), 0);
    let field = Square::new(Sweep { from, spread }.widened(range + HIT_RADIUS), pilot.id);
    sparks::within(now, sparks, &field, |it| {
        let is_armed = !it.shuns_owner();
        push(&mut it.body, it.owner, is_armed)
    });
    let loose = balls.iter_mut().filter(|ball| ball.is_loose());
    (packs.iter_mut().map(|it| &mut it.body))
        .chain(asteroids.iter_mut().map(|it| &mut it.body))
        .chain(loose.map(|it| &mut it.body))
        .for_each(|body| push(body, Owner::default(), true));
}

/// Through the wormhole that has caught the ship, and by the hyperjump that it has paid for.
pub(super) fn warp(now: &mut Now, all: &mut Entities, seat: Seat) {
    let ship = &mut all.pilots[seat].ship;
    let (is_jumping, velocity) = (std::mem::take(&mut ship.jumping), ship.craft.body.velocity);
    if let Some(entrance) = ship.caught_by.take() {
        let exit = all.fixtures.wormholes.ship_exit(now, entrance, velocity);
        deliver(now, all, seat, exit);
    }
    let (stage, from) = (now.stage, all.pilots[seat].body().position);
    let centre = |spot| clicks::confine(stage.extent(), clicks::centre_of(clicks::cell(spot)));
    let fits = |spot| stage.takes_a_ship(centre(spot));
    if is_jumping && let Some(spot) = packs::find_spot(now, (&[], 0.0, 0), HYPERJUMP_TRIES, fits) {
        // Under `wormTime`, a wormhole stays open behind it.
        if [from, spot].map(|it| stage.block_at(it)) == [Some(Block::Empty); 2] {
            (all.fixtures.wormholes).open_rift(clicks::cell(from), clicks::cell(spot), now.tick);
        }
        deliver(now, all, seat, centre(spot));
    }
}

/// With any ball in tow.
fn deliver(now: &Now, all: &mut Entities, seat: Seat, exit: IVec2) {
    let pilot = &mut all.pilots[seat];
    let before = pilot.body().pixel();
    pilot.body_mut().position = exit;
    pilot.ship.exposed += WARP_EXPOSURE;
    (pilot.ship.delivered_to, pilot.ship.ball_in_reach) = (Some(exit), None);
    walls::turn_to_fit(now, &all.fixtures, pilot);
    let shift = pilot.body().exact() - before;
    balls::carry(now, pilot.id, &mut all.objects.balls, shift);
}
