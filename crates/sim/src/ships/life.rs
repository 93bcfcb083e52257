//! Taking a ship out of play, the way home, and the next ship.

use glam::{IVec2, Vec2};

use xpilot_motion::clicks;
use xpilot_pilot::{Heading, Key, Keys};

use super::walls;
use crate::command::Placement;
use crate::fuel::{self, Fuel};
use crate::now::Now;
use crate::objects::balls;
use crate::pilots::lock;
use crate::state::{Ball, Bench, Entities, Fixtures, Pilot, Pilots, Presence, Seat, Ship, Shoves};

const RETURN_SECONDS: i32 = 3;

/// Where its next ship appears: in a race the last checkpoint passed, and otherwise its base.
fn start(pilot: &Pilot) -> (IVec2, Heading) {
    let checkpoint = pilot.progress.last_passed.filter(|_| pilot.bench.is_none());
    checkpoint.unwrap_or((pilot.home.position, pilot.home.facing))
}

/// Takes the ship away, with all that it had gathered, and starts the glide home.
pub(crate) fn send_home(now: &mut Now, pilot: &mut Pilot, balls: &mut [Ball]) {
    balls::let_go(pilot, balls);
    let base = now.stage.sites.items_at(pilot.home.base);
    let mut fuel = now.rules.starting_fuel(base);
    if now.rules.edition.carries_fuel_over {
        let allowance = fuel as f32 * now.random.between(1.0..1.2);
        fuel = (0.9 * f64::from(pilot.ship.fuel)).max(allowance.into()) as Fuel;
    }
    let (position, heading) = (pilot.body().position, pilot.ship.craft.heading);
    pilot.ship = Ship::new(
        pilot.ship.shape.clone(),
        position,
        heading,
        (fuel, base),
        now.rules,
    );
    let ticks_left = now.rules.timer(RETURN_SECONDS);
    (pilot.presence, pilot.shoves) = (Presence::Returning { ticks_left }, Shoves::default());
}

/// Takes a pilot out of play until the next round.
pub(crate) fn bench(
    now: &mut Now,
    pilots: &mut Pilots,
    balls: &mut [Ball],
    seat: Seat,
    why: Bench,
) {
    let pilot = &mut pilots[seat];
    if pilot.is_flying() {
        send_home(now, pilot, balls);
    }
    pilot.bench = Some(why);
    if why == Bench::Waiting && now.rules.limited_lives {
        pilot.lives = 0;
    }
    if pilot.lock.is_none() || why == Bench::Dead {
        lock::closest(now, pilots, seat);
    }
}

pub(super) fn glide_home(now: &Now, pilot: &mut Pilot) {
    if now.step.is_first() {
        aim_for_home(now, pilot);
    }
    let body = pilot.body_mut();
    let travel = now.step.parts(clicks::from_pixels(body.velocity));
    body.position = clicks::confine(now.extent(), body.position + travel);
}

/// The view speeds up for the first half of the way home and slows for the second.
fn aim_for_home(now: &Now, pilot: &mut Pilot) {
    let ((start, _), body) = (start(pilot), &mut pilot.ship.craft.body);
    let Presence::Returning {
        ticks_left: ticks @ 1..,
    } = &mut pilot.presence
    else {
        return (body.position, body.velocity) = (start, Vec2::ZERO);
    };
    *ticks -= 1;
    let (whole, left) = (now.rules.timer(RETURN_SECONDS) as f32, *ticks as f32 + 0.5);
    let gone = whole - left;
    let share = match left <= gone {
        true => 2.0 / left,
        false => 4.0 * gone / (whole * whole - 2.0 * gone * gone),
    };
    body.velocity = now.extent().offset(body.pixel(), clicks::to_pixels(start)) * share.min(1.0);
}

/// At rest at its start, with every key counted as up.
pub(super) fn respawn(now: &mut Now, pilot: &mut Pilot, balls: &mut [Ball], fixtures: &Fixtures) {
    balls::let_go(pilot, balls);
    let (position, heading) = start(pilot);
    if let Some(shape) = pilot.next_shape.take() {
        pilot.ship.shape = shape;
    }
    pilot.ship = (pilot.ship).relaunched(position, heading, now.rules);
    if pilot.progress.last_passed.is_some() {
        // Racers who come back together must not fly alike.
        pilot.ship.craft.face(heading + now.random.int(-8..=8));
        let mut drift = || now.random.between(-0.05..0.05);
        pilot.body_mut().velocity = Vec2::new(drift(), drift());
        walls::turn_to_fit(now, fixtures, pilot);
    }
    // But for the pause key, or holding it would pause again.
    pilot.keys = pilot.keys.iter().filter(|&key| key == Key::Pause).collect();
    (pilot.tapped, pilot.presence) = (Keys::NONE, Presence::Flying);
}

pub(crate) fn place(now: &mut Now, all: &mut Entities, seat: Seat, at: &Placement) {
    let pilot = &mut all.pilots[seat];
    respawn(now, pilot, &mut all.objects.balls, &all.fixtures);
    let position = clicks::confine(now.extent(), clicks::from_pixels(at.position));
    let (shape, fuel) = (pilot.ship.shape.clone(), fuel::units(at.fuel));
    let base = now.stage.sites.items_at(pilot.home.base);
    pilot.ship = Ship::new(shape, position, at.heading, (fuel, base), now.rules);
    pilot.body_mut().velocity = at.velocity;
    pilot.body_mut().limit_speed();
    pilot.keys.set(Key::Shield, at.shield);
    (pilot.ship.shield, pilot.bench) = (at.shield, None);
}
