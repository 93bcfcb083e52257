//! Crossing gravity that is stronger than the engine.
//!
//! The ship backs off, and then charges. If it is thrown back it tries again with the speed that
//! this gave it, so in a well it swings to and fro until it is out.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::driver::Driver;
use crate::map::BLOCK_SIDE;
use crate::senses::Senses;
use crate::ship::Manoeuvre;

/// Seconds after which it gives up the goal that lies beyond.
const PATIENCE: u32 = 30;
/// The share of the engine that gravity must cancel to count as holding a ship back.
const HOLDING: f32 = 0.7;
/// Pixels that it keeps from walls as it backs off.
const BERTH: f32 = 30.0;
/// In pixels.
const LONGEST_RUN: f32 = 2000.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunUp {
    start: Vec2,
    /// The first place on the route that is past the current.
    beyond: Vec2,
    is_charging: bool,
    until: u32,
}

/// Takes over from a driver who follows a route, for as long as a current bars it.
pub(crate) fn steer(
    run_up: &mut Option<RunUp>,
    driver: &mut Driver,
    senses: &Senses,
) -> Option<Manoeuvre> {
    let (under_way, (wanted, _)) = (run_up.take(), driver.cruising?);
    // Gravity that is the same all over has no far side.
    if senses.chart.even.is_some() {
        return None;
    }
    let mut run = under_way.or_else(|| RunUp::plan(wanted, driver, senses))?;
    let line = senses.chart.offset(run.start, run.beyond);
    if senses.way_to(run.beyond).dot(line) <= 0.0 {
        driver.navigator.forget();
        return None;
    }
    if senses.view.tick > run.until {
        driver.navigator.give_up(senses.view.tick);
        return None;
    }
    let back = senses.way_to(run.start);
    run.is_charging = match run.is_charging {
        true => !is_held_back(line, senses),
        false => back.dot(line) > -BLOCK_SIDE * line.length() || is_held_back(back, senses),
    };
    (*run_up, driver.cruising) = (Some(run), None);
    let aim = if run.is_charging {
        run.beyond
    } else {
        run.start
    };
    Some(rush(senses.way_to(aim).normalize_or_zero(), senses))
}

/// Full thrust, of which a part keeps the ship on its line.
fn rush(direction: Vec2, senses: &Senses) -> Manoeuvre {
    let ship = &senses.ship;
    let slip =
        (ship.velocity + senses.chart.gravity(ship.position)).reject_from_normalized(direction);
    ship.push(direction - (slip / (3.0 * ship.thrust)).clamp_length_max(1.5))
}

/// Whether gravity has brought the ship to a stop on its `way`.
fn is_held_back(way: Vec2, senses: &Senses) -> bool {
    let ship = &senses.ship;
    ship.velocity.dot(way) <= 0.0
        && against(ship.position, way.normalize_or_zero(), senses) > HOLDING
}

/// The share of the engine that gravity cancels at a place, for a ship that heads in a direction.
fn against(place: Vec2, direction: Vec2, senses: &Senses) -> f32 {
    -senses.chart.gravity(place).dot(direction) / senses.ship.thrust
}

impl RunUp {
    /// `None` unless the ship is stopped by gravity that its engine cannot overcome.
    fn plan(wanted: Vec2, driver: &Driver, senses: &Senses) -> Option<Self> {
        /// The waypoints over which a current may stretch.
        const WIDEST: usize = 30;
        if !is_held_back(wanted, senses) {
            return None;
        }
        let (from, mut is_in_it, mut beyond) = (senses.ship.position, false, None);
        for place in driver.navigator.places_ahead().take(WIDEST) {
            let share = against(place, senses.way_to(place).normalize_or_zero(), senses);
            beyond = Some(place);
            if is_in_it && share < 0.5 * HOLDING {
                break;
            }
            is_in_it |= share > HOLDING;
        }
        let beyond = beyond?;
        if gets_through(from, beyond, senses) {
            return None;
        }
        let back = -senses.way_to(beyond).normalize_or_zero();
        let runs = [0.0, 0.15, -0.15, 0.35, -0.35, 0.7, -0.7].map(|skew| {
            run_along(
                (back + skew * back.perp()).normalize_or_zero(),
                beyond,
                senses,
            )
        });
        let longest = runs.iter().max_by_key(|(run, _)| run.length() as u32);
        let (run, _) = runs.iter().find(|(_, will_do)| *will_do).or(longest)?;
        Some(Self {
            start: from + run,
            beyond,
            is_charging: false,
            until: senses.view.tick + senses.chart.ticks(PATIENCE),
        })
    }
}

/// The way to back off in one direction, and whether it will do. It is a step longer than the least
/// that would, or else as long as the walls allow.
fn run_along(back: Vec2, beyond: Vec2, senses: &Senses) -> (Vec2, bool) {
    let (from, obstacles) = (senses.ship.position, &senses.obstacles);
    let berth = BERTH.min(obstacles.room(from) - 2.0);
    let (mut length, mut will_do) = (BLOCK_SIDE, false);
    while !will_do && length < LONGEST_RUN {
        let longer = 1.2 * length + BLOCK_SIDE;
        let start = from + back * longer;
        let charge = senses.way_to(beyond) - back * longer;
        if !obstacles.is_clear(from, back * longer, berth)
            || !obstacles.is_clear(start, charge, 1.0)
        {
            break;
        }
        (length, will_do) = (longer, gets_through(from + back * length, beyond, senses));
    }
    (back * length, will_do)
}

/// Whether a straight charge from rest would get to `beyond`.
fn gets_through(start: Vec2, beyond: Vec2, senses: &Senses) -> bool {
    /// The share of the engine that is counted on. The rest keeps the line.
    const FORWARD: f32 = 0.8;
    let chart = senses.chart;
    let way = chart.offset(start, senses.ship.position) + senses.way_to(beyond);
    let (direction, length) = way.normalize_and_length();
    let (mut gone, mut speed) = (0.0, 0.0);
    for _ in 0..chart.ticks(PATIENCE).min(500) {
        let around = chart.surroundings(start + direction * gone);
        speed += FORWARD * senses.ship.thrust + around.gravity.dot(direction);
        speed = chart.flight.coasted(Vec2::X * speed, around.friction).x;
        gone += speed;
        if speed <= 0.0 || gone >= length {
            break;
        }
    }
    gone >= length
}
