//! Turning a wish into a heading and a thrust, without ever giving up the way out.
//!
//! Before each action the helm plays it forward, followed by a full stop. If that would come too
//! near a wall, it takes the safest way out instead.

use glam::Vec2;
use xpilot_pilot::{Heading, Item, View};

use crate::Chart;

/// Steps a tick: brisk for a hand on a mouse, but no faster than one.
const TURN_RATE: i32 = 14;
/// The engine is lit within this many steps of the wanted heading.
const THRUST_CONE: i32 = 12;
/// Ticks played forward.
const HORIZON: usize = 24;
/// Pixels a tick. Some maps' rules would drive a forecast far beyond it, and out of range.
const HOPELESS: f32 = 500.0;

/// A robot's idea of its own ship.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Craft {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) heading: Heading,
    /// The speed that one tick of the engine adds.
    pub(crate) thrust: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    /// Steps to the left.
    pub(crate) turn: i32,
    pub(crate) thrust: bool,
}

/// An action, and whether a wall will be hit in spite of it.
pub(crate) struct Verdict {
    pub(crate) action: Action,
    pub(crate) brace: bool,
}

impl Craft {
    pub(crate) fn seen_in(view: &View, chart: &Chart) -> Self {
        let (hud, rules) = (&view.hud, &chart.rules);
        // A tank or a piece of armor weighs a little more than this, which does not show in flight.
        let cargo: f32 = hud.items.held().map(|(_, count)| f32::from(count)).sum();
        let mass = rules.ship_mass + 0.005 * f32::from(hud.fuel) + rules.min_item_mass * cargo;
        let boost = 1.0 + 0.2 * f32::from(hud.items[Item::Afterburner]);
        Self {
            position: view.centre,
            velocity: view.velocity,
            heading: hud.heading,
            thrust: (hud.handling.power * boost / mass).max(0.01),
        }
    }

    /// Turns towards a direction, with the engine off.
    pub(crate) fn point(&self, direction: Vec2) -> Action {
        Action {
            turn: self.steps_to(direction).clamp(-TURN_RATE, TURN_RATE),
            thrust: false,
        }
    }

    /// Turns towards a direction, and thrusts once it is near enough.
    pub(crate) fn push(&self, direction: Vec2) -> Action {
        let steps = self.steps_to(direction);
        Action {
            turn: steps.clamp(-TURN_RATE, TURN_RATE),
            thrust: steps.abs() <= TURN_RATE + THRUST_CONE,
        }
    }

    /// The change of velocity that it takes to be moving at `wanted` in a moment.
    pub(crate) fn shortfall(&self, wanted: Vec2, chart: &Chart) -> Vec2 {
        wanted - self.velocity * (1.0 - chart.rules.friction) - 3.0 * chart.gravity(self.position)
    }

    /// Works towards a velocity. A pulse of the engine that would overshoot is left out.
    pub(crate) fn make_good(&self, wanted: Vec2, chart: &Chart) -> Action {
        let shortfall = self.shortfall(wanted, chart);
        match shortfall.length() / self.thrust {
            0.6.. => self.push(shortfall),
            0.3.. => self.point(shortfall),
            _ => self.point(wanted.normalize_or_zero() * 0.1 - chart.gravity(self.position)),
        }
    }

    fn steps_to(&self, direction: Vec2) -> i32 {
        if direction == Vec2::ZERO {
            return 0;
        }
        self.heading.turn_to(Heading::nearest(direction))
    }

    fn after(mut self, action: Action, chart: &Chart) -> Self {
        self.heading = self.heading + action.turn;
        let thrust = if action.thrust {
            self.heading.unit() * self.thrust
        } else {
            Vec2::ZERO
        };
        self.velocity =
            (self.velocity + thrust + chart.gravity(self.position)) * (1.0 - chart.rules.friction);
        self.velocity = self.velocity.clamp_length_max(HOPELESS);
        self.position += self.velocity;
        self
    }

    /// Pixels by which it is nearer to a wall than it should be at its speed.
    fn intrusion(&self, chart: &Chart) -> f32 {
        let margin = (14.0 + 3.0 * self.velocity.length()).clamp(21.0, 30.0);
        (margin - chart.room(self.position)).max(0.0)
    }

    /// The worst intrusion on the way to a stop, if the first ticks go as `plan` says.
    fn danger(mut self, chart: &Chart, ticks: usize, plan: impl Fn(&Self) -> Action) -> f32 {
        let mut worst = 0.0_f32;
        for tick in 0..HORIZON {
            let action = if tick < ticks {
                plan(&self)
            } else {
                self.make_good(Vec2::ZERO, chart)
            };
            self = self.after(action, chart);
            let intrusion = self.intrusion(chart);
            worst = worst.max(intrusion);
            if chart.room(self.position) <= 0.0 {
                // Of the ways that end in the wall, the slowest and latest is best.
                return worst + self.velocity.length() + (HORIZON - tick) as f32;
            }
            if tick + 1 >= ticks && self.velocity.length() < 0.7 * self.thrust {
                break;
            }
        }
        worst
    }

    /// `wish` if it leaves a way to stop, and otherwise the safest thing to do.
    pub(crate) fn vet(&self, wish: Action, chart: &Chart) -> Verdict {
        // On a base or in a tunnel there is less room than one would like, and that is no emergency.
        const TOLERANCE: f32 = 7.0;
        const HULL: f32 = 14.0;
        let stopping = self.velocity.length_squared() / self.thrust
            + 12.0 * (self.velocity.length() + self.thrust);
        let safe = Verdict {
            action: wish,
            brace: false,
        };
        if chart.room(self.position) > stopping + 40.0 {
            return safe;
        }
        let risk = self.danger(chart, 1, |_| wish);
        if risk <= self.intrusion(chart).min(TOLERANCE) {
            return safe;
        }

        let mut best = (risk - 1.0, wish);
        let mut consider = |ticks: usize, plan: &dyn Fn(&Self) -> Action| {
            if best.0 > 0.0 {
                let risk = self.danger(chart, ticks, plan);
                if risk < best.0 {
                    best = (risk, plan(self));
                }
            }
        };
        consider(1, &|craft| craft.make_good(Vec2::ZERO, chart));
        for ticks in [2, 6] {
            for eighth in [0, 1, -1, 2, -2, 3, -3, 4] {
                let direction = (self.heading + 16 * eighth).unit();
                consider(ticks, &|craft| craft.push(direction));
            }
        }
        let soon = self.position + 2.0 * self.velocity;
        Verdict {
            action: best.1,
            brace: chart
                .room(soon)
                .min(chart.room(self.position + self.velocity))
                < HULL + self.velocity.length()
                && best.0 > TOLERANCE,
        }
    }
}
