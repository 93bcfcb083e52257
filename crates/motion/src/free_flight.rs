//! Flight with no walls, a whole tick at a time, for forecasts that try many ways in each tick.

use glam::Vec2;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Hud, Item, Meter, Pace};

use crate::body::MAX_SPEED;
use crate::craft::FlightControls;
use crate::physics::{MOST_AFTERBURNERS, Physics};

/// In pixels, and pixels a tick. The position is neither rounded nor brought back over the seam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// What the map does to a ship at one place.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    pub gravity: Vec2,
    /// It is in a friction area.
    pub is_rough: bool,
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
        (mass, controls.thrust(mass))
    }

    /// A ship after a tick in which its engine adds `thrust`.
    #[inline]
    pub fn ship(&self, ship: Mover, thrust: Vec2, around: Surroundings) -> Mover {
        let push = thrust + around.gravity;
        let velocity = (self.by_ticks).accelerated(ship.velocity, push, around.is_rough);
        self.moved(ship, velocity)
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
            let Surroundings { gravity, is_rough } = around(ship.position);
            let pulled = ship.velocity + impulse / mass;
            ship.velocity = physics.accelerated(pulled, thrust + gravity, is_rough);
            ball.position += ball.velocity * share;
            ship.position += ship.velocity * share;
        }
        [ship, ball]
    }

    /// What friction and the coriolis effect make of a ship's velocity in a tick.
    #[inline]
    pub fn coasted(&self, velocity: Vec2, is_rough: bool) -> Vec2 {
        self.by_ticks.accelerated(velocity, Vec2::ZERO, is_rough)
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
    use crate::{Blocks, Craft, Trails, clicks};

    #[test]
    fn ten_ticks_end_where_the_steps_of_a_craft_do() {
        for (options, most_error) in [
            ("stepsPerTick: 1\nfriction: 0.05\ncoriolis: 6", 0.2),
            ("stepsPerTick: 4", 0.2),
            ("stepsPerTick: 4\nfriction: 0.05", 2.0),
        ] {
            let text = format!("{options}\nmapWidth: 60\nmapHeight: 60\nmapData: _\n");
            let loaded = map::load(&Source::new("open.xp", text), &Layers::default());
            let (rules, blocks) = (&loaded.rules, Blocks::new(loaded.map.unwrap().into()));
            let (physics, flight, pace) =
                (Physics::new(rules), FreeFlight::new(rules), Pace::of(rules));
            let (shape, start) = (Ship::default(), Vec2::splat(1000.0));
            let mut craft = Craft::new(&shape, clicks::from_pixels(start), Heading::new(9), 25.0);
            let controls = FlightControls {
                thrusting: true,
                ..FlightControls::default()
            };
            let around = Surroundings {
                gravity: blocks.even_gravity().unwrap(),
                is_rough: false,
            };
            let at_rest = Mover {
                position: start,
                velocity: Vec2::ZERO,
            };
            let (mut ship, mut shot) = (at_rest, at_rest);
            for _ in 0..10 {
                ship = flight.ship(ship, craft.thrust(&controls), around);
                shot = flight.object(shot, around.gravity);
                for step in (0..pace.steps()).map(|index| pace.step(index)) {
                    let (walls, trails) = (blocks.walls(|_| true), &mut Trails::default());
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
