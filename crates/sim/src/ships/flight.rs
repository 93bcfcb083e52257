//! One step of one ship: devices, turning, fuel, thrust and gravity.

use xpilot_motion::{Exhaust, FlightControls, Trails};
use xpilot_pilot::{Handling, Item, Key};

use super::cargo::SELECTION_TICKS;
use super::{autopilot, devices, life, pause, refuel, walls};
use crate::arms::laser;
use crate::event::Cause;
use crate::fuel::Fuel;
use crate::now::Now;
use crate::objects::burst::Burst;
use crate::objects::sparks;
use crate::pilots::kills;
use crate::ruleset::Ruleset;
use crate::state::{Entities, Fixtures, Objects, Pilot, Presence, Seat, Ship};

/// Units a tick.
const SHIELD_COST: f32 = 0.2;
const CLOAK_COST: f32 = 0.07;
const DEFLECTOR_COST: f32 = 0.15;
const PHASING_COST: f32 = 0.4;
/// Units a tick for each unit of power.
const THRUST_COST: f32 = 0.0008;

pub(crate) fn fly(now: &mut Now, all: &mut Entities, trails: &mut Trails, seat: Seat) {
    let (pilot, begins_a_tick) = (&mut all.pilots[seat], now.step.is_first());
    // Even a ship that does not get to move must not keep the last step's trail.
    pilot.body_mut().rest();
    match pilot.presence {
        Presence::Flying => {}
        Presence::Returning { ticks_left: 0 } if begins_a_tick && pilot.bench.is_none() => {
            life::respawn(now, pilot, &mut all.objects.balls, &all.fixtures)
        }
        Presence::Returning { .. } => return life::glide_home(now, pilot),
        Presence::Paused { .. } if begins_a_tick => {
            return pause::sit_out(now, &mut all.pilots, seat);
        }
        Presence::Paused { .. } | Presence::Killed => return,
    }
    if all.pilots.are_held() || !work_devices(now, all, seat) {
        return;
    }
    let handling = all.pilots[seat].handling_in_force();
    if !now.rules.fast_aim {
        turn(now, all, seat, handling);
    }
    if !all.pilots[seat].is_flying() {
        return;
    }

    pay_upkeep(now, &mut all.pilots[seat], &mut all.fixtures);
    // A cloak is also tested as it comes on, or switching it in each tick would beat any sensor.
    if all.pilots[seat].ship.cloak && (begins_a_tick || all.pilots.glimpses[seat].is_empty()) {
        devices::test_cloak(now, &mut all.pilots, seat);
    }
    let ship = &mut all.pilots[seat].ship;
    let thrust = (ship.craft).thrust(&ship.controls(handling, now.rules), &now.rules.physics);
    if ship.thrusting {
        // Any fuel at all buys a whole step.
        let cost = THRUST_COST * handling.power * (1.0 + f32::from(ship.afterburners()) / 8.0);
        ship.burn(now.due([cost]));
    }
    ship.weigh(now.rules);
    if ship.caught_by.is_some() || ship.jumping {
        devices::warp(now, all, seat);
    }
    let (ship, open) = (&mut all.pilots[seat].ship, now.stage.space.walls(|_| false));
    (ship.craft).accelerate(thrust, ship.phasing.on, &now.rules.physics, &open);
    walls::advance(now, all, trails, seat);
    all.pilots[seat].ship.craft.finish_step(&now.rules.physics);

    let (pilot, ship) = (&all.pilots[seat], &all.pilots[seat].ship);
    if pilot.is_solid() && ship.thrusting && (!ship.cloak || now.rules.cloaked_exhaust) {
        blow_exhaust(
            now,
            pilot,
            &mut all.objects,
            &ship.controls(handling, now.rules),
        );
    }
}

/// Under `fastAim`, a ship turns before the guns fire.
pub(crate) fn turn_early(now: &mut Now, all: &mut Entities, seat: Seat) {
    if all.pilots[seat].is_flying() && !all.pilots.are_held() {
        turn(now, all, seat, all.pilots[seat].handling_in_force());
    }
}

/// Tells whether the ship lives through it.
fn work_devices(now: &mut Now, all: &mut Entities, seat: Seat) -> bool {
    let pilot = &mut all.pilots[seat];
    if pilot.keys.contains(Key::SelectItem) {
        pilot.selection_shows_until = now.tick_after(SELECTION_TICKS);
    }
    if now.step.is_first() {
        run_timers(now.rules, &mut pilot.ship);
    }
    use_charges(now.rules, &mut pilot.ship);
    if pilot.ship.self_destruct == Some(0) {
        kills::kill(now, &mut all.pilots, seat, Cause::SelfDestruct);
        return false;
    }
    if !walls::materialise(now, all, seat) {
        return false;
    }
    if all.pilots[seat].ship.lasing {
        laser::fire(now, &mut all.pilots[seat], &mut all.objects, &all.fixtures);
    }
    if all.pilots[seat].ship.deflector {
        devices::deflect(now, &all.pilots, &mut all.objects, seat);
    }
    if now.step.is_first() {
        autopilot::steer(now, &all.fixtures, &mut all.pilots[seat]);
        all.pilots[seat].ship.touched_wall = false;
    }
    true
}

fn run_timers(rules: &Ruleset, ship: &mut Ship) {
    ship.self_destruct = ship.self_destruct.map(|ticks| ticks.saturating_sub(1));
    ship.hover = ship.hover.map(|ticks| (ticks - 1).max(0));
    if !rules.allow_shields {
        ship.spawn_shield_ticks = (ship.spawn_shield_ticks - 1).max(0) * i32::from(ship.shield);
    }
    for ticks in [&mut ship.exposed, &mut ship.blinded, &mut ship.stunned] {
        *ticks = (*ticks - 1).max(0);
    }
}

fn use_charges(rules: &Ruleset, ship: &mut Ship) {
    let items = &mut ship.items;
    ship.phasing.run_down(&mut items[Item::Phasing], rules);
    if ship.fuel > 0 && ship.thrusting {
        (ship.emergency_thrust).run_down(&mut items[Item::EmergencyThrust], rules);
    }
    if ship.fuel > 0 && ship.shield {
        (ship.emergency_shield).run_down(&mut items[Item::EmergencyShield], rules);
    }
    ship.shield &= rules.allow_shields || ship.spawn_shield_ticks > 0 || ship.emergency_shield.on;
}

fn turn(now: &mut Now, all: &mut Entities, seat: Seat, handling: Handling) {
    let (pilot, physics) = (&mut all.pilots[seat], &now.rules.physics);
    pilot.ship.craft.spin_up(handling, physics);
    if now.rules.turn_thrust {
        pay_for_turn(now, pilot, &mut all.objects);
    }
    let (walls, ship) = (walls::around(now, &all.fixtures, pilot), &mut pilot.ship);
    if now.step.is_last() {
        ship.last_turn_rate = ship.craft.turn_rate;
    }
    let controls = ship.controls(handling, now.rules);
    let blocked = ship.craft.turn(&ship.shape, &controls, physics, &walls);
    drop(walls);
    if let Some(touch) = blocked {
        ship.touched_wall = true;
        walls::meet(now, all, seat, touch);
    }
}

/// Under `turnThrust`, jets at the nose do the turning. A tick's change is paid for at its end.
fn pay_for_turn(now: &mut Now, pilot: &mut Pilot, objects: &mut Objects) {
    let ship = &mut pilot.ship;
    let (before, after) = (ship.last_turn_rate, ship.craft.turn_rate);
    let cost = (1.28 * (before - after).trunc().abs()) as Fuel;
    if ship.fuel <= cost {
        (ship.craft.turn_rate, ship.craft.turn_input) = (before, 0.0);
    } else if cost > 0 && now.step.is_last() {
        ship.burn(cost);
        let jet = ship.craft.heading + if after > before { -32 } else { 32 };
        let nose = ship.shape.outline()[0];
        if let Some(from) = (ship.craft).fitting(nose, &now.rules.physics, now.extent()) {
            let burst = Burst::turning_jet(pilot, from, jet, 5 + cost / 4);
            sparks::scatter(now, objects, burst);
        }
    }
}

fn pay_upkeep(now: &Now, pilot: &mut Pilot, fixtures: &mut Fixtures) {
    let ship = &mut pilot.ship;
    ship.burn(now.due([
        f32::from(ship.shield) * SHIELD_COST,
        f32::from(ship.cloak) * CLOAK_COST,
        f32::from(ship.deflector) * DEFLECTOR_COST,
        f32::from(ship.phasing.on) * PHASING_COST,
    ]));
    refuel::refuel(now, pilot, fixtures);
    let ship = &mut pilot.ship;
    refuel::repair(now, ship, &mut fixtures.targets);
    if ship.fuel == 0 {
        (ship.shield, ship.cloak, ship.deflector) = (false, false, false);
        ship.thrusting &= now.rules.edition.reserve_power.is_some();
    }
    if now.step.is_first() && ship.spares() > 0 {
        ship.settled_tanks().pump();
    }
}

fn blow_exhaust(now: &mut Now, pilot: &Pilot, objects: &mut Objects, controls: &FlightControls) {
    let (ship, power) = (&pilot.ship, controls.handling.power);
    let Some(from) = (ship.craft).fitting(ship.shape.engine(), &now.rules.physics, now.extent())
    else {
        return;
    };
    let counts = Exhaust::at_power(power, &now.rules.physics).count;
    let count = counts.start + now.random.below(counts.len()) as i32;
    let blue = match i32::from(controls.afterburners) {
        0 => 0,
        afterburners => (count - 1) * afterburners / 16 + 1,
    };
    for (count, blue) in [(count - blue, false), (blue, true)] {
        if let count @ 1.. = now.step.part(count) {
            let burst = Burst::exhaust(pilot, (from, now.rules), power, count, blue);
            sparks::scatter(now, objects, burst);
        }
    }
}
