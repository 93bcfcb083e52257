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

/// The wormholes that can catch a ship.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mouths {
    None,
    /// On a block map, only that in the cell of the ship's centre.
    Block(IVec2),
    /// On a polygon map, any entrance that it touches.
    All,
}

/// The walls as a ship meets them: a team passes some things, and a phased ship passes all.
#[inline]
pub(super) fn around<'a>(
    now: &Now<'a>,
    fixtures: &'a Fixtures,
    pilot: &Pilot,
) -> impl Geometry + use<'a> {
    with_wormholes(now, fixtures, pilot, Mouths::None)
}

#[inline]
fn with_wormholes<'a>(
    now: &Now<'a>,
    fixtures: &'a Fixtures,
    pilot: &Pilot,
    mouths: Mouths,
) -> impl Geometry + use<'a> {
    let (stage, rules, team, phased) = (now.stage, now.rules, pilot.team, pilot.ship.phasing.on);
    stage.space.walls(move |surface| {
        if let Surface::Wormhole(index) = surface {
            let hole = stage.map().wormholes()[index];
            return mouths == Mouths::Block(hole.cell())
                || (mouths == Mouths::All && hole.kind.is_entrance());
        }
        !phased && fixtures.stops(stage.map(), rules, surface, team)
    })
}

pub(super) fn turn_to_fit(now: &Now, fixtures: &Fixtures, pilot: &mut Pilot) {
    let walls = around(now, fixtures, pilot);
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
        &around(now, &all.fixtures, pilot),
    );
    inside.is_none_or(|surface| ram(now, all, seat, (surface, Part::Side), Crash::Embedded))
}

pub(super) fn advance(now: &mut Now, all: &mut Entities, trails: &mut Trails, seat: Seat) {
    let walls = around(now, &all.fixtures, &all.pilots[seat]);
    let ship = &mut all.pilots[seat].ship;
    let mouths = open_mouths(now, &all.fixtures.wormholes, ship);
    let mouth = match mouths {
        Mouths::Block(cell) => Some(cell),
        Mouths::None | Mouths::All => None,
    };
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
        let walls = with_wormholes(now, &all.fixtures, &all.pilots[seat], mouths);
        let craft = &mut all.pilots[seat].ship.craft;
        let touch = craft.advance(&mut passage, &outline, physics, &walls, trails);
        drop(walls);
        if !touch.is_some_and(|touch| meet(now, all, seat, touch)) {
            return all.pilots[seat].ship.craft.arrive(passage, trails);
        }
    }
}

/// None can catch a ship that has just come out of one, until it has left that.
#[inline]
fn open_mouths(now: &Now, wormholes: &Wormholes, ship: &mut Ship) -> Mouths {
    // Most maps have none, and then the map need not be fetched.
    if wormholes.routes.is_empty() && wormholes.rifts.is_empty() {
        ship.delivered_to = None;
        return Mouths::None;
    }
    let (craft, cell) = (&ship.craft, ship.craft.body.cell());
    let (mouths, is_still_out) = match now.stage.block_at(craft.body.position) {
        Some(block) => {
            let is_entrance = matches!(block, Block::Wormhole(kind) if kind.is_entrance())
                || wormholes.rift_exit(cell, now.tick).is_some();
            let mouths = if is_entrance {
                Mouths::Block(cell)
            } else {
                Mouths::None
            };
            (mouths, ship.delivered_to.map(clicks::cell) == Some(cell))
        }
        None => {
            let holes = (now.stage.space).walls(|it| matches!(it, Surface::Wormhole(_)));
            let outline = || craft.outline(&ship.shape, &now.rules.physics);
            let is_in = |_| holes.overlap(craft.body.position, &outline()).is_some();
            (Mouths::All, ship.delivered_to.is_some_and(is_in))
        }
    };
    ship.delivered_to.take_if(|_| !is_still_out);
    match is_still_out || ship.phasing.on {
        true => Mouths::None,
        false => mouths,
    }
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
    let force = match rules.edition.rams_by_force {
        true => softening(rules) * load(rules, &pilot.ship) * it.incoming.length() / 4.0,
        false => cost * drain,
    };
    let harm = fuel::units(force / 4.0).min(TARGET_RAMMING);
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

/// The mass that counts in a blow against a wall.
fn load(rules: &Ruleset, ship: &Ship) -> f32 {
    ship.craft.body.mass - 0.75 * rules.physics.dry_mass(&ship.items)
}

/// The share of a blow that is not given back as speed.
fn softening(rules: &Ruleset) -> f32 {
    1.0 - rules.player_wall_bounce_brake_factor / 2.0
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
    let blow = (softening(rules) * load(rules, ship).trunc() * (speed / 4.0).trunc()).trunc();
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
