//! A robot's idea of its own ship: how to steer it, and where that leads.

use glam::Vec2;
use xpilot_pilot::{Heading, Item, Meter, PilotId, View};

use crate::Chart;
use crate::chart::rounded;

/// The engine is lit within this many steps of the wanted heading.
const THRUST_CONE: i32 = 12;
/// Pixels a tick. Some maps' rules would drive a forecast far beyond it, and out of range.
const HOPELESS: f32 = 500.0;
/// The ticks in which a ship means to make up a difference in velocity.
const RESPONSE: f32 = 3.0;
/// Emergency thrust works like this many afterburners.
const EMERGENCY_AFTERBURNERS: u8 = 15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Craft {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) heading: Heading,
    /// The speed that one tick of the engine adds.
    pub(crate) thrust: f32,
    /// The most steps that its pilot turns in a tick.
    pub(crate) turn_rate: i32,
    pub(crate) mass: f32,
    pub(crate) ball: Option<Load>,
}

/// A ball in tow. Its position is beside the ship's, even across the seam.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Action {
    /// Steps to the left.
    pub(crate) turn: i32,
    pub(crate) thrust: bool,
    /// It is meant to pass close by a wall.
    pub(crate) tight: bool,
    /// The steps that are left to turn after this tick, and whether the engine is still wanted then.
    pub(crate) turn_left: i32,
    pub(crate) thrust_again: bool,
}

pub(crate) fn is_running(meter: Meter, view: &View) -> bool {
    view.hud
        .countdowns
        .iter()
        .any(|countdown| countdown.meter == meter)
}

/// Forecasts ask so often that the exact angle would be their main cost. This is within a twentieth
/// of a step of it before rounding.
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

impl Craft {
    pub(crate) fn seen_in(view: &View, chart: &Chart, id: PilotId, turn_rate: i32) -> Self {
        let (hud, rules) = (&view.hud, &chart.rules);
        let weight = |(item, count)| {
            f32::from(count)
                * match item {
                    Item::Tank => rules.ship_mass / 10.0,
                    Item::Armor => rules.ship_mass / 14.0,
                    _ => rules.min_item_mass,
                }
        };
        let cargo: f32 = hud.items.held().map(weight).sum();
        let mass = (rules.ship_mass + 0.005 * f32::from(hud.fuel) + cargo).max(0.01);
        let afterburners = if is_running(Meter::EmergencyThrust, view) {
            EMERGENCY_AFTERBURNERS
        } else {
            hud.items[Item::Afterburner]
        };
        let ball = view.balls.iter().find(|ball| ball.towed_by == Some(id));
        Self {
            position: view.centre,
            velocity: view.velocity,
            heading: hud.heading,
            thrust: (hud.handling.power * (1.0 + 0.2 * f32::from(afterburners)) / mass).max(0.01),
            turn_rate,
            mass,
            ball: ball.map(|ball| Load {
                position: view.centre + chart.offset(view.centre, ball.position),
                velocity: ball.velocity,
            }),
        }
    }

    /// Turns towards a direction, with the engine off.
    pub(crate) fn point(&self, direction: Vec2) -> Action {
        Action {
            thrust: false,
            thrust_again: false,
            ..self.push(direction)
        }
    }

    /// Turns towards a direction, and thrusts once it is near enough.
    #[inline]
    pub(crate) fn push(&self, direction: Vec2) -> Action {
        self.turn_and_thrust(self.steps_to(direction))
    }

    /// What to do in the tick after `action`, without a look in between.
    pub(crate) fn follow_up(&self, action: Action) -> Action {
        let next = self.turn_and_thrust(action.turn_left);
        Action {
            thrust: next.thrust && action.thrust_again,
            ..next
        }
    }

    #[inline]
    fn turn_and_thrust(&self, steps: i32) -> Action {
        let turn = steps.min(self.turn_rate).max(-self.turn_rate);
        Action {
            turn,
            thrust: steps.abs() <= self.turn_rate + THRUST_CONE,
            tight: false,
            turn_left: steps - turn,
            thrust_again: true,
        }
    }

    /// The change of velocity that it takes to be moving at `wanted` in a moment.
    pub(crate) fn shortfall(&self, wanted: Vec2, chart: &Chart) -> Vec2 {
        let mut change = wanted - self.velocity * (1.0 - chart.friction(self.position));
        // Keeping to the line comes before gaining speed along it.
        let line = wanted.normalize_or_zero();
        change -= line * (change.dot(line) - RESPONSE * self.thrust).max(0.0);
        change - RESPONSE * chart.gravity(self.position)
    }

    /// Works towards a velocity. A pulse of the engine that would overshoot is left out.
    pub(crate) fn make_good(&self, wanted: Vec2, chart: &Chart) -> Action {
        let resting = || wanted.normalize_or_zero() * 0.1 - chart.gravity(self.position);
        self.make_up(self.shortfall(wanted, chart), resting)
    }

    /// The same towards a standstill.
    #[inline]
    pub(crate) fn brake(&self, chart: &Chart) -> Action {
        let gravity = chart.gravity(self.position);
        let drift = self.velocity * (1.0 - chart.friction(self.position));
        self.make_up(-drift - RESPONSE * gravity, || -gravity)
    }

    /// With next to nothing to make up, it points the `resting` way.
    #[inline]
    fn make_up(&self, shortfall: Vec2, resting: impl Fn() -> Vec2) -> Action {
        let is_over =
            |pulses: f32| shortfall.length_squared() >= pulses * pulses * self.thrust * self.thrust;
        let action = self.push(if is_over(0.3) { shortfall } else { resting() });
        Action {
            thrust: action.thrust && is_over(0.6),
            thrust_again: is_over(0.6 + f32::from(action.thrust)),
            ..action
        }
    }

    #[inline]
    fn steps_to(&self, direction: Vec2) -> i32 {
        if direction == Vec2::ZERO {
            return 0;
        }
        self.heading.turn_to(nearest_heading(direction))
    }

    /// One tick later, if no wall is met.
    #[inline(always)]
    pub(crate) fn after(mut self, action: Action, chart: &Chart) -> Self {
        if self.ball.is_some() {
            self = self.with_ball_swung(chart);
        }
        self.heading = self.heading + action.turn;
        if action.thrust {
            self.velocity += self.heading.unit() * self.thrust;
        }
        self.velocity =
            (self.velocity + chart.gravity(self.position)) * (1.0 - chart.friction(self.position));
        self.velocity = self.velocity.clamp_length_max(HOPELESS);
        self.position += self.velocity;
        self
    }

    fn with_ball_swung(mut self, chart: &Chart) -> Self {
        let (Some(ball), rules) = (&mut self.ball, &chart.rules) else {
            return self;
        };
        let (line, length) = (self.position - ball.position).normalize_and_length();
        let slack = 1.0 - length / rules.ball_connector_length;
        if slack.abs() <= rules.max_ball_connector_ratio
            && !(rules.connector_is_string && slack > 0.0)
        {
            let parting = (self.velocity - ball.velocity).dot(line);
            let force = line
                * (rules.ball_connector_spring_constant * slack
                    - rules.ball_connector_damping * parting);
            self.velocity += force / self.mass;
            ball.velocity -= force / rules.ball_mass.max(0.01);
        }
        ball.velocity = (ball.velocity + chart.gravity(ball.position)).clamp_length_max(HOPELESS);
        ball.position += ball.velocity;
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
