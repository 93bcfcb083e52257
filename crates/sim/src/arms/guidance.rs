//! How missiles steer.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{cell_at, centre_of};
use xpilot_motion::clicks;
use xpilot_pilot::{Heading, Item, PilotId};

use crate::event::{Weapon, WeaponKind};
use crate::now::Now;
use crate::state::{Confusion, Guidance, Pilot, Pilots, Warhead};

/// Of a plain smart missile; a heat seeker's are greater by [`HEAT_FACTOR`].
const ACCELERATION: f32 = 0.6;
const TOP_SPEED: f32 = 22.0;
/// Heading steps a tick.
const TURN_RATE: f32 = 2.6;
const HEAT_FACTOR: f32 = 1.7;
/// The pixels that a heat seeker's patience and range are measured in.
const HEAT_RANGE: f32 = 500.0;

/// The eight neighbouring blocks, anticlockwise from the right.
const AROUND: [[i32; 2]; 8] = [
    [1, 0],
    [1, 1],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [-1, -1],
    [0, -1],
    [1, -1],
];

/// What a missile's speeds are multiplied by.
pub(super) fn haste(weapon: Weapon) -> f32 {
    heat_factor(weapon) * (1.0 + f32::from(weapon.modifiers.power) / 4.0)
}

fn heat_factor(weapon: Weapon) -> f32 {
    let is_seeker = weapon.kind == WeaponKind::HeatSeeker;
    if is_seeker { HEAT_FACTOR } else { 1.0 }
}

/// One tick of it.
pub(super) fn steer(now: &mut Now, pilots: &Pilots, missile: &mut Warhead) {
    let (target, error) = match &mut missile.guidance {
        Guidance::Mine { confused, .. } => return *confused = (*confused - 1).max(0),
        Guidance::Torpedo { burn: 0 } => return,
        Guidance::Torpedo { burn } => {
            *burn -= 1;
            let is_nuclear = missile.weapon.modifiers.is_nuclear();
            let engine = if is_nuclear { 990.0 } else { 198.0 };
            let second = now.rules.edition.timer_second;
            let thrust = engine / (second * second) * haste(missile.weapon);
            return missile.body.velocity += missile.heading.unit() * thrust;
        }
        Guidance::Smart { target, confusion } => {
            recover(now, pilots, target, confusion);
            (*target, Vec2::ZERO)
        }
        Guidance::Heat { target, staleness } => {
            seek_heat(now, pilots, missile.body.pixel(), target, staleness);
            let mut error = || now.random.between(0.0..4.0 * *staleness as f32).trunc();
            let error = target.map(|_| Vec2::new(error(), error()));
            (*target, error.unwrap_or_default())
        }
    };
    if let Some(quarry) = pilots.by_id(target) {
        pursue(now, missile, quarry, error);
    }
}

type Quarry = Option<PilotId>;

fn recover(now: &mut Now, pilots: &Pilots, target: &mut Quarry, confusion: &mut Option<Confusion>) {
    let Some(state) = (confusion.as_mut()).filter(|it| it.fresh || now.tick.is_multiple_of(10))
    else {
        return;
    };
    state.fresh = false;
    if state.changes_left == 0 {
        *target = state.outcome.or(*target);
        *confusion = None;
    } else {
        state.changes_left -= 1;
        *target = random_pilot(now, pilots);
    }
}

pub(super) fn random_pilot(now: &mut Now, pilots: &Pilots) -> Option<PilotId> {
    now.random.pick(pilots.iter()).map(|pilot| pilot.id)
}

/// Follows an engine while it burns, and looks ever wider for another once it has gone cold.
fn seek_heat(now: &Now, pilots: &Pilots, from: Vec2, target: &mut Quarry, staleness: &mut i32) {
    let distance = |pilot: &Pilot| {
        let engine = pilot.ship.craft.heading.rotate(pilot.ship.shape.engine());
        (now.extent().offset(from, pilot.body().pixel() + engine)).length()
    };
    let band = |distance: f32| ((distance / HEAT_RANGE) as i32).min(2);
    let patience = |band: i32| (now.rules.timer(2) << band) + 8 * band;
    let is_hot = |pilot: &Pilot| pilot.is_solid() && pilot.ship.thrusting;

    match pilots.by_id(*target) {
        Some(pilot) if is_hot(pilot) => return *staleness = 8 * band(distance(pilot)),
        Some(pilot) => {
            *staleness += 1;
            if *staleness <= patience(band(distance(pilot))) {
                return;
            }
        }
        None => *staleness = patience(2) + 1,
    }
    let range = HEAT_RANGE * (*staleness / now.rules.timer(2)) as f32;
    let apparent = |pilot: &Pilot| {
        distance(pilot) * f32::from(16 - pilot.ship.items[Item::Afterburner].min(15)) / 16.0
    };
    let found = (pilots.iter())
        .filter(|pilot| is_hot(pilot) && apparent(pilot) < range)
        .min_by(|a, b| apparent(a).total_cmp(&apparent(b)));
    if let Some(pilot) = found {
        (*target, *staleness) = (Some(pilot.id), 8 * band(apparent(pilot)));
    }
}

fn pursue(now: &Now, missile: &mut Warhead, quarry: &Pilot, error: Vec2) {
    let acceleration = ACCELERATION * haste(missile.weapon);
    let gap = missile.body.offset_to(quarry.body(), now.extent());
    let mut speed = missile.body.velocity.length();
    let aim = gap + quarry.body().velocity * (gap.length() / speed.max(1.0)) + error;

    let from = missile.body.position;
    let is_solid = |cell: IVec2| now.stage.is_barred(from, clicks::centre_of(cell));
    let course = missile.body.velocity.normalize_or_zero();
    let wall_ahead = (0..4_u8).map(f32::from).find(|probe| {
        is_solid(cell_at(
            missile.body.pixel() + course * 70.0 * (probe + 1.0),
        ))
    });
    if wall_ahead.is_some_and(|probe| speed > 4.8 && gap.length() > 17.0 * probe) {
        speed -= 4.0 * acceleration;
    }

    // It never flies quite straight.
    let power = f32::from(missile.weapon.modifiers.power);
    let rate = (TURN_RATE * heat_factor(missile.weapon) * (1.0 + 0.75 * power)) as i32;
    let wanted = Heading::towards(way_round(missile, is_solid).unwrap_or(aim));
    let from_astern = i32::from((wanted - i32::from(missile.heading.steps())).steps()) - 64;
    missile.heading = missile.heading - from_astern.clamp(-rate, rate);

    if speed < TOP_SPEED * haste(missile.weapon) {
        speed += acceleration;
    }
    missile.body.velocity = missile.heading.unit() * speed;
}

/// With a wall just ahead, the way to the most open block nearby.
fn way_round(missile: &Warhead, is_solid: impl Fn(IVec2) -> bool) -> Option<Vec2> {
    let (cell, ahead) = (missile.body.cell(), i32::from(missile.heading.steps()) / 16);
    let block = |turn: i32| cell + IVec2::from(AROUND[(ahead + turn).rem_euclid(8) as usize]);
    let openness = |turn: i32| {
        (turn - 1..=turn + 1)
            .filter(|&turn| !is_solid(block(turn)))
            .count()
    };
    if openness(0) == 3 {
        return None;
    }
    let best = [-2, 2, -1, 1, 0]
        .into_iter()
        .filter(|&turn| !is_solid(block(turn)))
        .max_by_key(|&turn| openness(turn))?;
    Some(centre_of(block(best)) - missile.body.pixel())
}
