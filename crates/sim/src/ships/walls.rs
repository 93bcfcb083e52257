//! A ship's move among the walls, and what it costs to touch one: fuel, items or its life.

use glam::IVec2;
use xpilot_formats::map::Block;
use xpilot_motion::{Bounce, Geometry, Part, Passage, Surface, Touch, Trails, clicks};
use xpilot_pilot::{Heading, Item};

use super::cargo;
use crate::event::{Crash, Obstacle};
use crate::fuel::{self, Fuel, UNIT};
use crate::now::Now;
use crate::objects::burst::Burst;
use crate::objects::{damage, sparks};
use crate::pilots::kills;
use crate::ruleset::Ruleset;
use crate::state::{Entities, Entrance, Fixtures, Pilot, Seat, Ship, Wormholes};

/// What a ship's fatal crash takes from a target, and the most that a bounce can.
const TARGET_RAMMING: Fuel = 125 * UNIT / 2;

/// The walls as a ship meets them: a team passes some things, and a phased ship passes all.
/// `mouth` is the cell of the wormhole that can catch it.
#[inline]
pub(super) fn around<'a>(
    now: &Now<'a>,
    fixtures: &'a Fixtures,
    pilot: &Pilot,
    mouth: Option<IVec2>,
) -> impl Geometry + use<'a> {
    let (stage, rules, team, phased) = (now.stage, now.rules, pilot.team, pilot.ship.phasing.on);
    stage.blocks.walls(move |surface| {
        if let Surface::Wormhole(index) = surface {
            return Some(stage.map().wormholes()[index].cell()) == mouth;
        }
        !phased && fixtures.stops(stage.map(), rules, surface, team)
    })
}

pub(super) fn turn_to_fit(now: &Now, fixtures: &Fixtures, pilot: &mut Pilot) {
    let walls = around(now, fixtures, pilot, None);
    pilot
        .ship
        .craft
        .turn_to_fit(&pilot.ship.shape, &now.rules.physics, &walls);
}

/// A ship that turns solid with any of its outline in a wall dies. Tells whether it lives.
pub(super) fn materialise(now: &mut Now, all: &mut Entities, seat: Seat) -> bool {
    let ship = &mut all.pilots[seat].ship;
    if !std::mem::replace(&mut ship.unplaced, ship.phasing.on) || ship.phasing.on {
        return true;
    }
    let (pilot, ship) = (&all.pilots[seat], &all.pilots[seat].ship);
    let inside = (ship.craft).stuck_in(
        &ship.shape,
        &now.rules.physics,
        &around(now, &all.fixtures, pilot, None),
    );
    inside.is_none_or(|surface| ram(now, all, seat, (surface, Part::Side), Crash::Embedded))
}

pub(super) fn advance(now: &mut Now, all: &mut Entities, trails: &mut Trails, seat: Seat) {
    let walls = around(now, &all.fixtures, &all.pilots[seat], None);
    let ship = &mut all.pilots[seat].ship;
    let mouth = wormhole_underneath(now, &all.fixtures.wormholes, ship);
    let (reach, body) = (ship.craft.reach(), &mut ship.craft.body);
    if now.step.is_first() {
        ship.came_from = body.pixel();
    }
    let physics = &now.rules.physics;
    if mouth.is_none() && body.glide(reach, physics, now.step, &walls) {
        return;
    }

    let (travel, centre) = (body.travel(physics, now.step), body.position);
    let outline = ship.craft.outline(&ship.shape, physics);
    if (outline.iter()).any(|&point| Some(clicks::cell(centre + point)) == mouth) {
        ship.caught_by = mouth.map(|cell| Entrance::in_block(now.map(), cell));
        return ship.craft.body.rest();
    }
    let inside = ship.craft.lodged_in(&outline, physics, &walls);
    drop(walls);
    if inside.is_some_and(|it| !ram(now, all, seat, (it, Part::Point), Crash::Embedded)) {
        return;
    }

    let mut passage = Passage::new(travel, trails);
    loop {
        let walls = around(now, &all.fixtures, &all.pilots[seat], mouth);
        let craft = &mut all.pilots[seat].ship.craft;
        let touch = craft.advance(&mut passage, &outline, physics, &walls, trails);
        drop(walls);
        if !touch.is_some_and(|touch| meet(now, all, seat, touch)) {
            return all.pilots[seat].ship.craft.arrive(passage, trails);
        }
    }
}

/// The wormhole entrance that the ship's centre is in, unless it has just come out there.
fn wormhole_underneath(now: &Now, wormholes: &Wormholes, ship: &mut Ship) -> Option<IVec2> {
    let cell = ship.craft.body.cell();
    ship.delivered_to = ship.delivered_to.filter(|&exit| clicks::cell(exit) == cell);
    // Most maps have none, and then the grid need not be fetched.
    let is_entrance = !wormholes.routes.is_empty()
        && matches!(now.stage.block_at(ship.craft.body.position), Some(Block::Wormhole(kind)) if kind.is_entrance());
    let is_entrance = is_entrance || wormholes.rift_exit(cell, now.tick).is_some();
    (is_entrance && ship.delivered_to.is_none() && !ship.phasing.on).then_some(cell)
}

/// Deals with what a turn or a move has touched, and tells whether a move goes on.
pub(super) fn meet(now: &mut Now, all: &mut Entities, seat: Seat, touch: Touch) -> bool {
    let (ship, at) = (&mut all.pilots[seat].ship, (touch.surface, touch.part));
    match touch.surface {
        Surface::Wormhole(index) => {
            ship.caught_by = Some(Entrance::Hole(index));
            false
        }
        Surface::Cannon(_) | Surface::Treasure(_) => ram(now, all, seat, at, Crash::Smashed),
        Surface::BallArea | Surface::BallTarget(_) if touch.bounce.is_none() => {
            ram(now, all, seat, at, Crash::Smashed)
        }
        Surface::Edge
        | Surface::Wall
        | Surface::Target(_)
        | Surface::BallArea
        | Surface::BallTarget(_) => {
            ship.touched_wall = true;
            (touch.bounce).is_none_or(|bounce| pay_for_bounce(now, all, seat, at, &bounce))
        }
    }
}

/// What a ship has touched, and with which part of its outline.
type Impact = (Surface, Part);

fn pay_for_bounce(now: &mut Now, all: &mut Entities, seat: Seat, at: Impact, it: &Bounce) -> bool {
    let (pilot, rules) = (&mut all.pilots[seat], now.rules);
    let cost = match survive(rules, &mut pilot.ship, it) {
        Ok(cost) => cost as f32,
        Err(how) => return ram(now, all, seat, at, how),
    };
    let (id, drain) = (pilot.id, rules.wall_bounce_fuel_drain_mult);
    let burst = Burst::scrape(pilot, it.incoming, it.normal, (cost * drain.sqrt()) as i32);
    sparks::scatter(now, &mut all.objects, burst);
    let chance = rules.wall_bounce_destroy_item_prob * it.weight;
    cargo::break_items(now, &mut pilot.ship, chance);
    let harm = fuel::units(cost * drain / 4.0).min(TARGET_RAMMING);
    damage::harm_target(now, all, at.0, harm, id);
    true
}

/// The speed and the heading steps from tail first that a bounce may have. Armor can buy the
/// shielded ones.
fn bounce_limits(rules: &Ruleset, ship: &mut Ship, speed: f32, tilt: i32) -> (f32, i32) {
    let steps = |degrees: f32| (degrees * Heading::STEPS as f32 / 360.0) as i32;
    let shielded = (
        rules.max_shielded_wall_bounce_speed,
        steps(rules.max_shielded_player_wall_bounce_angle),
    );
    let bare = (
        rules.max_unshielded_wall_bounce_speed,
        steps(rules.max_unshielded_player_wall_bounce_angle),
    );
    let armor_helps =
        (speed > bare.0 && shielded.0 > bare.0) || (tilt > bare.1 && shielded.1 > bare.1);
    if ship.is_invulnerable() {
        (shielded.0.max(100.0), Heading::STEPS)
    } else if ship.shield || (armor_helps && ship.spend(Item::Armor)) {
        shielded
    } else {
        bare
    }
}

/// Judges a bounce, and gives its cost in units.
fn survive(rules: &Ruleset, ship: &mut Ship, bounce: &Bounce) -> Result<i32, Crash> {
    let (speed, tilt) = (bounce.incoming.length(), bounce.tilt.abs());
    let (fastest, widest) = bounce_limits(rules, ship, speed, tilt);
    if speed > fastest {
        return Err(Crash::Smashed);
    }
    if tilt > widest {
        return Err(Crash::Trashed);
    }
    let brake = rules.player_wall_bounce_brake_factor;
    let load = (ship.craft.body.mass - 0.75 * rules.physics.dry_mass(&ship.items)).trunc();
    let blow = ((1.0 - brake / 2.0) * load * (speed / 4.0).trunc()).trunc();
    let cost = (blow * (64 + tilt) as f32 / 128.0 * bounce.weight) as i32;
    ship.suffer(fuel::units(cost as f32 * rules.wall_bounce_fuel_drain_mult));
    if ship.fuel == 0 && rules.wall_bounce_fuel_drain_mult != 0.0 {
        return Err(Crash::Smacked);
    }
    Ok(cost)
}

/// A fatal touch. Tells whether the ship lives all the same, which only an invulnerable one does,
/// against a cannon.
fn ram(now: &mut Now, all: &mut Entities, seat: Seat, (surface, part): Impact, how: Crash) -> bool {
    let (id, is_invulnerable) = (all.pilots[seat].id, all.pilots[seat].ship.is_invulnerable());
    let crash = match surface {
        Surface::Target(_) => (Obstacle::Target, Crash::Smashed),
        Surface::Treasure(_) | Surface::BallArea | Surface::BallTarget(_) => {
            (Obstacle::Treasure, Crash::Smashed)
        }
        Surface::Cannon(_) => (Obstacle::Cannon, Crash::Smashed),
        Surface::Edge | Surface::Wall | Surface::Wormhole(_) => (Obstacle::Wall, how),
    };
    let survives = crash.0 == Obstacle::Cannon && is_invulnerable;
    if !survives {
        kills::crash(now, &mut all.pilots, seat, crash, part == Part::Head);
    }
    if let Some(index) = all.fixtures.standing_cannon(surface)
        && (survives || !all.fixtures.cannon_is_shielded(index))
    {
        damage::destroy_cannon(now, all, index, survives.then_some(id));
    }
    damage::harm_target(now, all, surface, TARGET_RAMMING, id);
    survives
}
