//! A robot's idea of its own ship: how to steer it, and where that leads.

use glam::Vec2;
use xpilot_motion::Mover;
use xpilot_pilot::{Heading, PilotId, View};

use crate::map::{Chart, rounded};
use crate::plan::Move;

/// The engine is lit within this many heading steps of the wanted heading.
const THRUST_CONE: i32 = 12;
/// The ticks in which a ship means to make up a difference in velocity.
const RESPONSE: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RobotShip {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) heading: Heading,
    /// The speed that one tick of the engine adds.
    pub(crate) thrust: f32,
    /// The most heading steps that its pilot turns in a tick.
    pub(crate) turn_rate: i32,
    pub(crate) mass: f32,
    /// The ball in tow. Its position is beside the ship's, even across the seam.
    pub(crate) ball: Option<Mover>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manoeuvre {
    /// Heading steps to the left.
    pub(crate) turn: i32,
    pub(crate) thrust: bool,
    /// It is meant to pass close by a wall.
    pub(crate) tight: bool,
    /// The heading steps that are left to turn after this tick, and whether the engine is still wanted then.
    pub(crate) turn_left: i32,
    pub(crate) thrust_again: bool,
}

impl From<Manoeuvre> for Move {
    fn from(Manoeuvre { turn, thrust, .. }: Manoeuvre) -> Self {
        let turn = turn as i8;
        Self { turn, thrust }
    }
}

/// Forecasts ask so often that the exact angle would be their main cost. This is within a twentieth
/// of a heading step of it before rounding.
#[inline]
fn nearest_heading(direction: Vec2) -> Heading {
    let size = direction.abs();
    let slope = size.min_element() / size.max_element();
    let octant = slope * (16.0 + (1.0 - slope) * (4.985 + 1.351 * slope));
    let quadrant = if size.y > size.x {
        32.0 - octant
    } else {
        octant
    };
    let half = if direction.x < 0.0 {
        64.0 - quadrant
    } else {
        quadrant
    };
    Heading::new(rounded(half.copysign(direction.y)))
}

impl RobotShip {
    pub(crate) fn seen_in(view: &View, chart: &Chart, id: PilotId, turn_rate: i32) -> Self {
        let (mass, thrust) = chart.flight.mass_and_thrust(&view.hud);
        let ball = view.balls.iter().find(|ball| ball.towed_by == Some(id));
        Self {
            position: view.centre,
            velocity: view.velocity,
            heading: view.hud.heading,
            thrust: thrust.max(0.01),
            turn_rate,
            mass,
            ball: ball.map(|ball| Mover {
                position: view.centre + chart.offset(view.centre, ball.position),
                velocity: ball.velocity,
            }),
        }
    }

    /// Turns towards a direction, with the engine off.
    pub(crate) fn point(&self, direction: Vec2) -> Manoeuvre {
        Manoeuvre {
            thrust: false,
            thrust_again: false,
            ..self.push(direction)
        }
    }

    /// Turns towards a direction, and thrusts once it is near enough.
    #[inline]
    pub(crate) fn push(&self, direction: Vec2) -> Manoeuvre {
        self.turn_and_thrust(self.steps_to(direction))
    }

    /// What to do in the tick after `manoeuvre`, without a look in between.
    pub(crate) fn follow_up(&self, manoeuvre: Manoeuvre) -> Manoeuvre {
        let next = self.turn_and_thrust(manoeuvre.turn_left);
        Manoeuvre {
            thrust: next.thrust && manoeuvre.thrust_again,
            ..next
        }
    }

    #[inline]
    fn turn_and_thrust(&self, steps: i32) -> Manoeuvre {
        let turn = steps.min(self.turn_rate).max(-self.turn_rate);
        Manoeuvre {
            turn,
            thrust: steps.abs() <= self.turn_rate + THRUST_CONE,
            tight: false,
            turn_left: steps - turn,
            thrust_again: true,
        }
    }

    /// The change of velocity that it takes to be moving at `wanted` in a moment.
    #[inline]
    pub(crate) fn shortfall(&self, wanted: Vec2, chart: &Chart) -> Vec2 {
        let around = chart.surroundings(self.position);
        let mut change = wanted - chart.flight.coasted(self.velocity, around.friction);
        // Keeping to the line comes before gaining speed along it.
        let line = wanted.normalize_or_zero();
        change -= line * (change.dot(line) - RESPONSE * self.thrust).max(0.0);
        change - RESPONSE * around.gravity
    }

    /// Works towards a velocity. A pulse of the engine that would overshoot is left out.
    #[inline]
    pub(crate) fn make_good(&self, wanted: Vec2, chart: &Chart) -> Manoeuvre {
        let resting = || wanted.normalize_or_zero() * 0.1 - chart.gravity(self.position);
        self.make_up(self.shortfall(wanted, chart), resting)
    }

    /// The same towards a standstill.
    #[inline(always)]
    pub(crate) fn brake(&self, chart: &Chart) -> Manoeuvre {
        let around = chart.surroundings(self.position);
        let drift = chart.flight.coasted(self.velocity, around.friction);
        self.make_up(-drift - RESPONSE * around.gravity, || -around.gravity)
    }

    /// With next to nothing to make up, it points the `resting` way.
    #[inline(always)]
    fn make_up(&self, shortfall: Vec2, resting: impl Fn() -> Vec2) -> Manoeuvre {
        let is_over =
            |pulses: f32| shortfall.length_squared() >= pulses * pulses * self.thrust * self.thrust;
        let manoeuvre = self.push(if is_over(0.3) { shortfall } else { resting() });
        Manoeuvre {
            thrust: manoeuvre.thrust && is_over(0.6),
            thrust_again: is_over(0.6 + f32::from(manoeuvre.thrust)),
            ..manoeuvre
        }
    }

    #[inline]
    fn steps_to(&self, direction: Vec2) -> i32 {
        if direction == Vec2::ZERO {
            return 0;
        }
        self.heading.turn_to(nearest_heading(direction))
    }

    /// No less than the ticks that it takes to turn until its engine can brake it.
    pub(crate) fn ticks_to_turn_about(&self) -> f32 {
        1.0 + (self.steps_to(-self.velocity).abs() - THRUST_CONE).max(0) as f32
            / self.turn_rate as f32
    }

    /// One tick later, if no wall is met.
    #[inline(always)]
    pub(crate) fn after(mut self, manoeuvre: impl Into<Move>, chart: &Chart) -> Self {
        let (
            Self {
                position, velocity, ..
            },
            next,
        ) = (self, manoeuvre.into());
        self.heading = self.heading + i32::from(next.turn);
        let thrust = self.heading.unit() * (self.thrust * f32::from(next.thrust));
        let (mut ship, around) = (Mover { position, velocity }, |at| chart.surroundings(at));
        if let Some(ball) = self.ball {
            let pair = chart.flight.tow([ship, ball], self.mass, thrust, around);
            (ship, self.ball) = (pair[0], Some(pair[1]));
        } else {
            ship = chart.flight.ship(ship, thrust, around(position));
        }
        (self.position, self.velocity) = (ship.position, ship.velocity);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_angle_rounds_as_the_exact_one() {
        for heading in (0..Heading::STEPS).map(Heading::new) {
            // Just under half a step to each side.
            for skew in [-0.022, 0.0, 0.022] {
                let direction = 7.0 * (heading.unit() + skew * heading.unit().perp());
                assert_eq!(nearest_heading(direction), heading);
            }
        }
    }
}
