//! Picking up a ball, hauling it through the caves, and throwing it into a ball target.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_motion::Mover;
use xpilot_pilot::view::BeamKind;
use xpilot_pilot::{Heading, Key};

use crate::aim::nearest_pass;
use crate::driver::Driver;
use crate::map::{BallTarget, Goal, HALF_BLOCK};
use crate::senses::Senses;
use crate::ship::{Manoeuvre, RobotShip};

/// Pixels from the nearest that ships get to a ball target, within which a throw is tried.
const THROWING_RANGE: f32 = 420.0;
/// The most ticks that a ball is left to fly by itself.
const LONGEST_THROW: usize = 45;
/// Ticks for which a ball may be caught behind a wall before it is picked up afresh.
const SNAGGED: u32 = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Towing {
    /// The direction of thrust that last promised the best throw.
    wind_up: Heading,
    snagged_for: u32,
}

/// Flies to a ball, and once the connector has found it, draws away towards `onward`.
pub(crate) fn fetch(
    ball: Vec2,
    onward: &[Goal],
    driver: &mut Driver,
    senses: &Senses,
) -> Option<Manoeuvre> {
    /// Drawing away much faster would snap the connector as it takes hold.
    const DRAWING_AWAY: f32 = 10.0;
    let (way, length) = (senses.way_to(ball), senses.rules.ball_connector_length);
    let is_linked = senses.is_linked(BeamKind::Connector);
    if way.length() < length
        && senses
            .obstacles
            .for_a_ball()
            .is_in_sight(senses.ship.position, way)
    {
        driver.keys.insist(Key::Connector, is_linked);
    }
    if !is_linked {
        return driver.travel(Goal::by_ball(ball, senses.chart), senses);
    }
    driver.keys.hold(Key::Connector);
    driver.follow(onward, DRAWING_AWAY.min(senses.talent.cruise), senses)
}

/// Pixels by which a ball may miss the middle of a target, and still be sure to go in.
fn leeway(target: &BallTarget, senses: &Senses) -> f32 {
    (target.radius + senses.chart.ball_radius()).max(4.0)
}

/// Whether a ball meets a wall in a straight move. Near a target that wall may be the treasure itself.
fn is_stopped(from: Vec2, to: Vec2, senses: &Senses) -> bool {
    senses.obstacles.for_a_ball().room_after(from, to) <= senses.chart.ball_radius()
}

/// Whether a ball that is left to itself flies into the target.
pub(crate) fn lands_in(target: &BallTarget, mut ball: Mover, senses: &Senses) -> bool {
    let (chart, leeway) = (senses.chart, leeway(target, senses));
    let is_blocked = |from: Vec2, to: Vec2| {
        let is_elsewhere = chart.offset(target.place, to).abs().max_element() > HALF_BLOCK;
        is_elsewhere && is_stopped(from, to, senses)
    };
    for _ in 0..LONGEST_THROW {
        let from = ball.position;
        ball = chart.flight.object(ball, chart.gravity(from));
        if nearest_pass(chart.offset(target.place, from), ball.position - from) < leeway {
            return true;
        }
        let halfway = from.midpoint(ball.position);
        if is_blocked(from, halfway) || is_blocked(halfway, ball.position) {
            break;
        }
    }
    false
}

impl Towing {
    /// Takes the ball in tow to a target.
    pub(crate) fn deliver(
        &mut self,
        ball: Mover,
        target: &BallTarget,
        driver: &mut Driver,
        senses: &Senses,
    ) -> Option<Manoeuvre> {
        let (chart, obstacles) = (senses.chart, senses.obstacles.for_a_ball());
        let way = chart.offset(ball.position, target.place);
        let range = THROWING_RANGE + chart.distance(target.approach, target.place);
        if way.length() < range && obstacles.is_in_sight(ball.position, way) {
            if lands_in(target, ball, senses) {
                driver.keys.tap(Key::DropBall);
                return Some(senses.ship.brake(chart));
            }
            let mark = (ball.position + way, leeway(target, senses));
            if let Some(manoeuvre) = self.wind_up(mark, driver, senses) {
                return Some(manoeuvre);
            }
        }
        self.haul(ball, &[Goal::beside(target.approach)], driver, senses)
    }

    /// Steers ship and ball as one body along the ball's route, and damps their swing.
    pub(crate) fn haul(
        &mut self,
        ball: Mover,
        goals: &[Goal],
        driver: &mut Driver,
        senses: &Senses,
    ) -> Option<Manoeuvre> {
        let (ship, chart) = (&senses.ship, senses.chart);
        let line = ship.position - ball.position;
        let snagged = !senses
            .obstacles
            .for_a_ball()
            .is_in_sight(ship.position, -line)
            || ball.velocity.length() < 0.5;
        self.snagged_for = self.snagged_for.saturating_add(1) * u32::from(snagged);

        let share = ship.mass / (ship.mass + senses.rules.ball_mass);
        let pair = RobotShip {
            position: ball.position,
            velocity: ball.velocity.lerp(ship.velocity, share),
            thrust: ship.thrust * share,
            ..*ship
        };
        let course =
            driver
                .navigator
                .course(&senses.obstacles, &pair, goals, 0.8 * senses.talent.cruise);
        let Some(course) = course.filter(|_| self.snagged_for < SNAGGED) else {
            self.snagged_for = 0;
            driver.keys.tap(Key::DropBall);
            return None;
        };
        let swing = (ship.velocity - ball.velocity).reject_from(line);
        let shortfall = pair.shortfall(course.velocity, chart) - 0.25 * swing;
        Some(if shortfall.length() > pair.thrust {
            ship.push(shortfall)
        } else {
            ship.point(shortfall)
        })
    }

    /// Tries steady pulls in several directions for one that will send the ball at the `mark`, which is
    /// a place and its leeway.
    fn wind_up(
        &mut self,
        mark: (Vec2, f32),
        driver: &mut Driver,
        senses: &Senses,
    ) -> Option<Manoeuvre> {
        const TRIES: i32 = 8;
        let offset = (driver.dice.fraction() * Heading::STEPS as f32) as i32;
        let fresh = (0..TRIES).map(|n| Heading::new(offset + n * Heading::STEPS / TRIES));
        let pulls = [0, 2, -2]
            .map(|steps| self.wind_up + steps)
            .into_iter()
            .chain(fresh);
        let (cost, pull) = pulls
            .map(|pull| (throw_cost(pull.unit(), mark, senses), pull))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.wind_up = pull;
        cost.is_finite().then(|| senses.ship.push(pull.unit()))
    }
}

/// Of the best moment to let go while pulling one way: its miss in pixels, and a little for the wait.
fn throw_cost(pull: Vec2, (place, leeway): (Vec2, f32), senses: &Senses) -> f32 {
    const LONGEST_PULL: usize = 18;
    let (chart, obstacles) = (senses.chart, &senses.obstacles);
    let (mut ship, mut best) = (senses.ship, f32::INFINITY);
    for tick in 0..LONGEST_PULL {
        let before = ship;
        ship = ship.after(ship.push(pull), chart);
        let Some((was, ball)) = before.ball.zip(ship.ball) else {
            break;
        };
        let gap = place - ball.position;
        let blocked = gap.length() > 30.0 && is_stopped(was.position, ball.position, senses);
        let room = obstacles.room_after(before.position, ship.position);
        if blocked || room < 24.0 + ship.velocity.length() {
            break;
        }
        let flight = (gap.dot(ball.velocity) / ball.velocity.length_squared().max(0.01))
            .clamp(0.0, 0.8 * LONGEST_THROW as f32);
        let path =
            ball.velocity * flight + chart.gravity(ball.position) * chart.flight.fall(flight);
        let miss = (path.distance(gap) - 0.5 * leeway).max(0.0);
        // The ship must not be where the ball is going.
        let in_the_way = nearest_pass(
            ball.position - ship.position,
            (ball.velocity - ship.velocity) * flight,
        ) < 40.0;
        best = best.min(miss + tick as f32 + 0.5 * flight + if in_the_way { 40.0 } else { 0.0 });
    }
    best
}
