//! Picking up a ball, hauling it through the caves, and throwing it into a treasure.

use glam::Vec2;
use xpilot_formats::map::cell_at;
use xpilot_pilot::view::BeamKind;
use xpilot_pilot::{Heading, Key};

use crate::aim::nearest_pass;
use crate::cockpit::Cockpit;
use crate::craft::{Action, Craft, Load};
use crate::route::Goal;
use crate::senses::Senses;

/// Pixels from a treasure within which a throw is tried.
const THROWING_RANGE: f32 = 420.0;
/// The most ticks that a ball is left to fly by itself.
const LONGEST_THROW: usize = 45;
/// Pixels from a treasure's centre within which a ball is sure to go in.
const ON_TARGET: f32 = 13.0;
/// Ticks for which a ball may be caught behind a wall before it is picked up afresh.
const SNAGGED: u32 = 30;

#[derive(Debug, Default)]
pub(crate) struct Towing {
    /// The direction of thrust that last promised the best throw.
    wind_up: Heading,
    snagged_for: u32,
}

/// Flies to a ball, and once the connector has found it, draws away towards `onward`.
pub(crate) fn fetch(
    ball: Vec2,
    onward: &[Goal],
    cockpit: &mut Cockpit,
    senses: &Senses,
) -> Option<Action> {
    /// Drawing away much faster would snap the connector as it takes hold.
    const DRAWING_AWAY: f32 = 10.0;
    let (way, length) = (senses.way_to(ball), senses.rules.ball_connector_length);
    if way.length() < length && senses.terrain.is_in_sight(senses.craft.position, way) {
        cockpit.hands.insist(
            Key::Connector,
            senses.links(BeamKind::Connector).next().is_some(),
        );
    }
    if senses.links(BeamKind::Connector).next().is_none() {
        return cockpit.travel(Goal::beside(ball), senses);
    }
    cockpit.hands.hold(Key::Connector);
    cockpit.follow(onward, DRAWING_AWAY.min(senses.talent.cruise), senses)
}

/// Whether a ball that is left to itself flies into the treasure.
pub(crate) fn lands_in(treasure: Vec2, mut ball: Load, senses: &Senses) -> bool {
    const STRIDES: usize = 2;
    for _ in 0..LONGEST_THROW {
        ball.velocity += senses.chart.gravity(ball.position);
        let gap = senses.chart.offset(treasure, ball.position);
        if nearest_pass(gap, ball.velocity) < ON_TARGET {
            return true;
        }
        for _ in 0..STRIDES {
            ball.position += ball.velocity / STRIDES as f32;
            let elsewhere = cell_at(treasure + senses.chart.offset(treasure, ball.position))
                != cell_at(treasure);
            if elsewhere && senses.terrain.room(ball.position) <= 0.0 {
                return false;
            }
        }
    }
    false
}

impl Towing {
    /// Takes the ball in tow home to a treasure.
    pub(crate) fn deliver(
        &mut self,
        ball: Load,
        treasure: Vec2,
        cockpit: &mut Cockpit,
        senses: &Senses,
    ) -> Option<Action> {
        let way = senses.chart.offset(ball.position, treasure);
        if way.length() < THROWING_RANGE && senses.terrain.is_in_sight(ball.position, way) {
            if lands_in(treasure, ball, senses) {
                cockpit.hands.tap(Key::DropBall);
                return Some(senses.craft.brake(senses.chart));
            }
            if let Some(action) = self.wind_up(ball.position + way, cockpit, senses) {
                return Some(action);
            }
        }
        self.haul(ball, &[Goal::beside(treasure)], cockpit, senses)
    }

    /// Steers ship and ball as one body along the ball's route, and damps their swing.
    pub(crate) fn haul(
        &mut self,
        ball: Load,
        goals: &[Goal],
        cockpit: &mut Cockpit,
        senses: &Senses,
    ) -> Option<Action> {
        let (craft, chart) = (&senses.craft, senses.chart);
        let line = craft.position - ball.position;
        let snagged =
            !senses.terrain.is_in_sight(craft.position, -line) || ball.velocity.length() < 0.5;
        self.snagged_for = if snagged { self.snagged_for + 1 } else { 0 };

        let share = craft.mass / (craft.mass + senses.rules.ball_mass.max(0.0));
        let pair = Craft {
            position: ball.position,
            velocity: ball.velocity.lerp(craft.velocity, share),
            thrust: craft.thrust * share,
            ..*craft
        };
        let course =
            cockpit
                .navigator
                .course(&senses.terrain, &pair, goals, 0.8 * senses.talent.cruise);
        let Some(course) = course.filter(|_| self.snagged_for < SNAGGED) else {
            self.snagged_for = 0;
            cockpit.hands.tap(Key::DropBall);
            return None;
        };
        let swing = (craft.velocity - ball.velocity).reject_from(line);
        let shortfall = pair.shortfall(course.velocity, chart) - 0.25 * swing;
        Some(if shortfall.length() > pair.thrust {
            craft.push(shortfall)
        } else {
            craft.point(shortfall)
        })
    }

    /// Tries steady pulls in several directions for one that will send the ball at the treasure.
    fn wind_up(
        &mut self,
        treasure: Vec2,
        cockpit: &mut Cockpit,
        senses: &Senses,
    ) -> Option<Action> {
        const TRIES: i32 = 8;
        let offset = (cockpit.dice.fraction() * Heading::STEPS as f32) as i32;
        let fresh = (0..TRIES).map(|n| Heading::new(offset + n * Heading::STEPS / TRIES));
        let pulls = [0, 2, -2]
            .map(|steps| self.wind_up + steps)
            .into_iter()
            .chain(fresh);
        let (cost, pull) = pulls
            .map(|pull| (throw_cost(pull.unit(), treasure, senses), pull))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.wind_up = pull;
        cost.is_finite().then(|| senses.craft.push(pull.unit()))
    }
}

/// Of the best moment to let go while pulling one way: its miss in pixels, and a little for the wait.
fn throw_cost(pull: Vec2, treasure: Vec2, senses: &Senses) -> f32 {
    const LONGEST_PULL: usize = 18;
    let (chart, terrain) = (senses.chart, &senses.terrain);
    let (mut craft, mut best) = (senses.craft, f32::INFINITY);
    for tick in 0..LONGEST_PULL {
        craft = craft.after(craft.push(pull), chart);
        let Some(ball) = craft.ball else { break };
        let gap = treasure - ball.position;
        let blocked = gap.length() > 30.0 && terrain.room(ball.position) <= 0.0;
        if blocked || terrain.room(craft.position) < 24.0 + craft.velocity.length() {
            break;
        }
        let flight = (gap.dot(ball.velocity) / ball.velocity.length_squared().max(0.01))
            .clamp(0.0, 0.8 * LONGEST_THROW as f32);
        let path = (ball.velocity + 0.5 * (flight + 1.0) * chart.gravity(ball.position)) * flight;
        let miss = (path.distance(gap) - 0.5 * ON_TARGET).max(0.0);
        // The ship must not be where the ball is going.
        let in_the_way = nearest_pass(
            ball.position - craft.position,
            (ball.velocity - craft.velocity) * flight,
        ) < 40.0;
        best = best.min(miss + tick as f32 + 0.5 * flight + if in_the_way { 40.0 } else { 0.0 });
    }
    best
}
