//! Flight with no walls, a whole tick at a time, for forecasts that try many ways in each tick.

use glam::Vec2;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Hud, Item, Meter, Pace};

use crate::body::MAX_SPEED;
use crate::craft::FlightControls;
use crate::geometry::{Friction, Surroundings};
use crate::physics::{MOST_AFTERBURNERS, Physics};

/// In pixels, and pixels a tick. The position is neither rounded nor brought back over the seam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// The [`Physics`] of a game, by whole ticks at any pace.
#[derive(Clone, Copy, Debug)]
pub struct FreeFlight {
    by_ticks: Physics,
    /// The share of a tick's change of velocity that comes too late to move a thing in that tick.
    late: f32,
    by_steps: Physics,
    pace: Pace,
    ball_mass: f32,
}

impl FreeFlight {
    pub fn new(rules: &Rules) -> Self {
        let pace = Pace::of(rules);
        Self {
            by_ticks: Physics::at_pace(rules, Pace::CLASSIC),
            late: 0.5 * (1.0 - pace.share()),
            by_steps: Physics::at_pace(rules, pace),
            pace,
            ball_mass: rules.ball_mass,
        }
    }

    /// The mass of the ship that has these instruments, and the speed that a tick of its engine adds.
    pub fn mass_and_thrust(&self, hud: &Hud) -> (f32, f32) {
        let is_boosted = (hud.countdowns.iter()).any(|it| it.meter == Meter::EmergencyThrust);
        let controls = FlightControls {
            handling: hud.handling,
            afterburners: match is_boosted {
                true => MOST_AFTERBURNERS,
                false => hud.items[Item::Afterburner],
            },
            ..FlightControls::default()
        };
        let mass = self.by_ticks.mass(&hud.items, hud.fuel.into());
        (mass, self.by_ticks.thrust(&controls, mass))
    }

    /// A ship after a tick in which its engine adds `thrust`.
    #[inline]
    pub fn ship(&self, ship: Mover, thrust: Vec2, around: Surroundings) -> Mover {
        let physics = &self.by_ticks;
        let (push, surge) = (thrust + around.gravity, physics.surge(thrust));
        let pushed = physics.before_move(ship.velocity, push, surge);
        let moving = physics.dragged(pushed, around.friction);
        if !physics.has_half_steps {
            return self.moved(ship, moving);
        }
        // Half steps put a steady push in its true place at every pace, so only friction comes late.
        let midway = Mover {
            velocity: pushed,
            ..ship
        };
        let Mover { position, velocity } = self.moved(midway, moving);
        let velocity = physics.after_move(velocity, push, surge);
        Mover { position, velocity }
    }

    /// What a shot takes over from a ship with this `velocity`, whose engine adds `thrust`.
    #[inline]
    pub fn muzzle_velocity(&self, velocity: Vec2, thrust: Vec2) -> Vec2 {
        self.by_ticks.with_constant_speed(velocity, thrust)
    }

    /// A shot or a loose ball after a tick.
    #[inline]
    pub fn object(&self, object: Mover, gravity: Vec2) -> Mover {
        self.moved(object, object.velocity + gravity)
    }

    #[inline]
    fn moved(&self, before: Mover, velocity: Vec2) -> Mover {
        let velocity = velocity.clamp(Vec2::splat(-MAX_SPEED), Vec2::splat(MAX_SPEED));
        Mover {
            position: before.position + velocity - (velocity - before.velocity) * self.late,
            velocity,
        }
    }

    /// A ship of this `mass` and the ball that it tows, after a tick. The tether is too stiff for a
    /// whole tick to stand for several steps, so this takes them all.
    #[cold]
    #[inline(never)]
    pub fn tow(
        &self,
        [mut ship, mut ball]: [Mover; 2],
        mass: f32,
        thrust: Vec2,
        around: impl Fn(Vec2) -> Surroundings,
    ) -> [Mover; 2] {
        let (physics, share) = (&self.by_steps, self.by_steps.share());
        for _ in 0..self.pace.steps() {
            let (offset, parting) = (ship.position - ball.position, ship.velocity - ball.velocity);
            let impulse = physics.tether.force(offset, parting).unwrap_or_default() * share;
            ball.velocity += around(ball.position).gravity * share - impulse / self.ball_mass;
            let Surroundings { gravity, friction } = around(ship.position);
            let (push, surge) = (thrust + gravity, physics.surge(thrust));
            let pushed = physics.before_move(ship.velocity + impulse / mass, push, surge);
            let moving = physics.dragged(pushed, friction);
            ball.position += ball.velocity * share;
            ship.position += moving * share;
            ship.velocity = physics.after_move(moving, push, surge);
        }
        [ship, ball]
    }

    /// What friction and the coriolis effect make of a ship's velocity in a tick.
    #[inline]
    pub fn coasted(&self, velocity: Vec2, friction: Friction) -> Vec2 {
        self.by_ticks.dragged(velocity, friction)
    }

    /// The pixels that a shot or a ball falls in so many ticks, for each unit of gravity.
    #[inline]
    pub fn fall(&self, ticks: f32) -> f32 {
        ticks * (0.5 * (ticks + 1.0) - self.late)
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::options::Layers;
    use xpilot_formats::{Ship, Source, map};
    use xpilot_pilot::Heading;

    use super::*;
    use crate::{Craft, Space, Trails, clicks};

    #[test]
    fn ten_ticks_end_where_the_steps_of_a_craft_do() {
        for (options, most_error) in [
            ("stepsPerTick: 1\nfriction: 0.05\ncoriolis: 6", 0.2),
            ("stepsPerTick: 4", 0.2),
            ("stepsPerTick: 4\nfriction: 0.05", 2.0),
        ] {
            let text = format!("{options}\nmapWidth: 60\nmapHeight: 60\nmapData: _\n");
            let loaded = map::load(&Source::new("open.xp", text), &Layers::default());
            let (rules, space) = (&loaded.rules, Space::new(loaded.map.unwrap().into()));
            let (physics, flight, pace) =
                (Physics::new(rules), FreeFlight::new(rules), Pace::of(rules));
            let (shape, start) = (Ship::default(), Vec2::splat(1000.0));
            let mut craft = Craft::new(&shape, clicks::from_pixels(start), Heading::new(9), 25.0);
            let controls = FlightControls {
                thrusting: true,
                ..FlightControls::default()
            };
            let around = space.even_surroundings().unwrap();
            let at_rest = Mover {
                position: start,
                velocity: Vec2::ZERO,
            };
            let (mut ship, mut shot) = (at_rest, at_rest);
            for _ in 0..10 {
                ship = flight.ship(ship, craft.thrust(&controls, &physics), around);
                shot = flight.object(shot, around.gravity);
                for step in (0..pace.steps()).map(|index| pace.step(index)) {
                    let (walls, trails) = (space.walls(|_| true), &mut Trails::default());
                    craft.fly(&shape, &controls, &physics, step, &walls, trails);
                }
            }
            let error = ship.position.distance(craft.body.exact());
            assert!(error < most_error, "{error} pixels with {options}");
            let fallen = start + around.gravity * flight.fall(10.0);
            assert!(shot.position.distance(fallen) < 0.01, "{options}");
        }
    }
}
