//! The autopilot, which brakes a ship and holds it against gravity, also while its pilot is away.

use glam::Vec2;
use xpilot_motion::clicks;
use xpilot_pilot::{Control, Heading, Item};

use super::walls;
use crate::now::Now;
use crate::state::{Fixtures, Pilot};

/// Below this speed it simply stops the ship.
const STANDSTILL: f32 = 0.5;

/// Sets the turn, the power and the engine for this tick.
pub(super) fn steer(now: &Now, fixtures: &Fixtures, pilot: &mut Pilot) {
    let (walls, ship) = (walls::around(now, fixtures, pilot), &mut pilot.ship);
    let Some(mut settings) = ship.autopilot else {
        return;
    };
    // The last tick may have eased them below what a ship accepts.
    for control in Control::ALL {
        settings.set(control, settings.get(control));
    }
    ship.autopilot = Some(settings);
    if ship.touched_wall {
        return;
    }

    let gravity = now.stage.space.gravity(ship.craft.body.position);
    if ship.craft.body.velocity.length() < STANDSTILL {
        ship.craft.body.velocity = Vec2::ZERO;
        let back = now.extent().offset(ship.craft.body.exact(), ship.came_from);
        ship.craft.nudge(
            clicks::from_pixels(back),
            &ship.shape,
            &now.rules.physics,
            &walls,
        );
    }
    let against = [ship.craft.body.velocity, gravity]
        .into_iter()
        .find(|&v| v != Vec2::ZERO);
    let aim = against.map_or(ship.craft.heading, |v| Heading::towards(-v));
    let error = -aim.turn_to(ship.craft.heading);

    let per_second = (15.0 * f32::from(ship.items[Item::Autopilot].max(1)))
        .max(if ship.emergency_thrust.on { 150.0 } else { 0.0 });
    let slew = per_second / now.rules.ticks_per_second();
    let ease = |from: f32, to: f32, control: Control| {
        to.clamp(from - slew, from + slew)
            .min(*control.range().end())
    };

    let wanted_turn = error.abs() as f32 / settings.turn_resistance - ship.craft.turn_rate;
    let is_left = (error < 0) == (wanted_turn < 0.0);
    let side = if is_left { 1.0 } else { -1.0 };
    settings.turn_speed = ease(settings.turn_speed, wanted_turn.abs(), Control::TurnSpeed);
    if settings.turn_speed > 2.5 * wanted_turn.abs() {
        (ship.craft.turn_input, ship.craft.turn_rate) = (0.0, 0.0);
    } else {
        ship.craft.turn_input = side * settings.turn_speed;
    }

    let speed = ship.craft.body.velocity.length();
    let wanted_power = (gravity.length() + speed) * ship.craft.body.mass
        / now.rules.physics.boost(ship.afterburners());
    settings.power = ease(settings.power, wanted_power, Control::Power);
    ship.thrusting = settings.power <= wanted_power
        && (settings.turn_speed == wanted_turn.abs() || error.abs() <= 4);
    ship.autopilot = Some(settings);
}
