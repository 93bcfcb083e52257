//! Choosing the ship that the compass points to, and whether it can be made out.

use glam::Vec2;
use xpilot_formats::map::BLOCK;
use xpilot_pilot::{Item, Key, Viewport};

use crate::fuel::in_units;
use crate::now::Now;
use crate::ruleset::Ruleset;
use crate::sites::OwnItems;
use crate::stage::Stage;
use crate::state::{Pilot, Pilots, Seat};

/// The least sensor range in pixels, unless the rules give one.
const SENSOR_RANGE: f32 = 1000.0;

pub(crate) fn closest(now: &Now, pilots: &mut Pilots, seat: Seat) {
    lock_on(pilots, seat, closest_beyond(now, pilots, seat, None));
}

pub(crate) fn next_closest(now: &Now, pilots: &mut Pilots, seat: Seat) {
    let beyond = |nearer| closest_beyond(now, pilots, seat, nearer);
    let next = beyond(pilots.locked_by(seat)).or_else(|| beyond(None));
    lock_on(pilots, seat, next);
}

/// Goes through everyone who is in the round, team mates too.
pub(crate) fn neighbour(now: &Now, pilots: &mut Pilots, seat: Seat, onward: isize) {
    let Some(locked) = pilots.locked_by(seat) else {
        return closest(now, pilots, seat);
    };
    let count = pilots.len() as isize;
    let mut round = (1..count).map(|n| (locked as isize + n * onward).rem_euclid(count) as Seat);
    let next = round.find(|&it| is_in_round(&pilots[it]) && may_lock(now.rules, pilots, seat, it));
    lock_on(pilots, seat, next);
}

/// Recalls a stored lock; with the reprogram key held, stores the present one.
pub(crate) fn use_stored(now: &Now, pilots: &mut Pilots, seat: Seat, bank: usize) {
    if pilots[seat].keys.contains(Key::Reprogram) {
        pilots[seat].stored_locks[bank] = pilots[seat].lock;
    } else {
        let stored = pilots.find(pilots[seat].stored_locks[bank]);
        let stored = stored.filter(|&other| may_lock(now.rules, pilots, seat, other));
        lock_on(pilots, seat, stored);
    }
}

/// In pixels. It grows with fuel and sensors.
pub(crate) fn sensor_range(stage: &Stage, rules: &Ruleset, pilot: &Pilot) -> f32 {
    let pixels = |blocks: f32| (blocks > 0.0).then_some(blocks * BLOCK as f32);
    let least = pixels(rules.min_visibility_distance).unwrap_or(SENSOR_RANGE);
    let most = pixels(rules.max_visibility_distance).unwrap_or(stage.diagonal);
    let gain = |sensors: u8| 1.0 + f32::from(sensors) / 4.0;
    let per_unit = match rules.starting_fuel(OwnItems::NONE) {
        ..=0 => 2.5,
        fuel => least / in_units(fuel) / gain(rules.supplies.of(Item::Sensor).initial),
    };
    let range = per_unit * in_units(pilot.ship.fuel) * gain(pilot.ship.items[Item::Sensor]);
    range.max(least).min(most)
}

/// The locked ship, unless a cloak or the distance hides it.
pub(crate) fn sensed(stage: &Stage, rules: &Ruleset, pilots: &Pilots, seat: Seat) -> Option<Seat> {
    let other = pilots.locked_by(seat)?;
    let in_range = !rules.limited_visibility
        || gap(stage, pilots, seat, other).length() <= sensor_range(stage, rules, &pilots[seat]);
    (in_range && pilots.sees(rules, seat, other)).then_some(other)
}

/// The locked ship, if the HUD shows where it is. A ship that the radar leaves out must be within
/// the largest classic view, whatever the pilot's window, so that the game does not depend on it.
pub(crate) fn shown(stage: &Stage, rules: &Ruleset, pilots: &Pilots, seat: Seat) -> Option<Seat> {
    let other = sensed(stage, rules, pilots, seat)?;
    let farthest = gap(stage, pilots, seat, other).abs().max_element();
    let in_sight = rules.players_on_radar || farthest < (Viewport::MAX_SIDE / 2) as f32;
    (pilots[seat].ship.compass && pilots[other].is_flying() && in_sight).then_some(other)
}

/// From one ship to another, in pixels.
pub(crate) fn gap(stage: &Stage, pilots: &Pilots, from: Seat, to: Seat) -> Vec2 {
    (pilots[from].body()).offset_to(pilots[to].body(), stage.extent())
}

fn lock_on(pilots: &mut Pilots, seat: Seat, other: Option<Seat>) {
    if let Some(other) = other {
        pilots[seat].lock = Some(pilots[other].id);
    }
}

fn is_in_round(pilot: &Pilot) -> bool {
    !pilot.is_paused() && pilot.bench.is_none()
}

/// Without `lockOtherTeam`, one who is out of play cannot spy for a team mate who is still in it.
fn is_bound_to_team(rules: &Ruleset, pilots: &Pilots, pilot: &Pilot) -> bool {
    let in_play = |mate: &Pilot| {
        mate.id != pilot.id
            && pilot.is_friend_of(mate, rules)
            && !mate.is_tank()
            && is_in_round(mate)
    };
    !rules.lock_other_team && !pilot.is_flying() && pilots.iter().any(in_play)
}

pub(crate) fn may_lock(rules: &Ruleset, pilots: &Pilots, seat: Seat, other: Seat) -> bool {
    let is_friend = pilots[seat].is_friend_of(&pilots[other], rules);
    other != seat && (is_friend || !is_bound_to_team(rules, pilots, &pilots[seat]))
}

/// The nearest foe, or the nearest friend for one who may lock nothing else.
fn closest_beyond(now: &Now, pilots: &Pilots, seat: Seat, nearer: Option<Seat>) -> Option<Seat> {
    let rank = |other: Seat| {
        let gap = gap(now.stage, pilots, seat, other);
        (gap.as_i64vec2().length_squared(), other)
    };
    let wants_friend = is_bound_to_team(now.rules, pilots, &pilots[seat]);
    let eligible = |&other: &Seat| {
        let is_friend = pilots[seat].is_friend_of(&pilots[other], now.rules);
        other != seat && pilots[other].is_flying() && is_friend == wants_friend
    };
    let ranks = pilots.seats().filter(eligible).map(rank);
    let beyond = ranks.filter(|&other| Some(other) > nearer.map(rank));
    beyond.min().map(|(_, other)| other)
}
