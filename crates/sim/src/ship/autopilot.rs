//! The autopilot, which brakes a ship and holds it against gravity, and the pause key that calls on it.

use glam::Vec2;
use xpilot_pilot::{Control, Handling, Heading, Item};

use super::Ship;
use crate::arena::Arena;
use crate::pilot::{Seat, State};
use crate::{World, clicks};

const SETTINGS: Handling = Handling {
    power: 30.0,
    turn_speed: 34.0,
    turn_resistance: 0.2,
};
/// Below this speed it simply stops the ship.
const STANDSTILL: f32 = 0.5;
const PAUSE_SECONDS: i32 = 10;
const HOVER_SECONDS: i32 = 5;

impl Ship {
    pub(super) fn start_autopilot(&mut self) {
        if self.autopilot.is_none() {
            self.autopilot = Some(SETTINGS);
            self.thrusting = false;
        }
    }

    pub(super) fn stop_autopilot(&mut self) {
        if self.autopilot.take().is_some() {
            self.turn_input = 0.0;
            self.thrusting = false;
        }
    }

    /// Sets the turn, the power and the engine for this tick.
    pub(super) fn run_autopilot(&mut self, arena: &Arena, team: Option<xpilot_formats::map::Team>) {
        let Some(mut settings) = self.autopilot else {
            return;
        };
        // The last tick may have eased them below what a ship accepts.
        for control in Control::ALL {
            settings.set(control, settings.get(control));
        }
        self.autopilot = Some(settings);
        if self.touched_wall {
            return;
        }

        let gravity = arena.gravity_on(&self.body);
        if self.body.velocity.length() < STANDSTILL {
            self.body.velocity = Vec2::ZERO;
            let back = arena
                .grid()
                .offset(clicks::to_pixels(self.body.position), self.came_from);
            self.nudge(clicks::from_pixels(back), arena, team);
        }
        let against = [self.body.velocity, gravity]
            .into_iter()
            .find(|&v| v != Vec2::ZERO);
        let aim = against.map_or(self.heading, |v| Heading::towards(-v));
        let error = -aim.turn_to(self.heading);

        let per_second = (15.0 * f32::from(self.items[Item::Autopilot].max(1)))
            .max(if self.emergency_thrust.on { 150.0 } else { 0.0 });
        let slew = per_second / arena.ticks(1) as f32;
        let ease = |from: f32, to: f32, control: Control| {
            to.clamp(from - slew, from + slew)
                .min(*control.range().end())
        };

        let wanted_turn = error.abs() as f32 / settings.turn_resistance - self.turn_rate;
        let side = if (error < 0) == (wanted_turn < 0.0) {
            1.0
        } else {
            -1.0
        };
        settings.turn_speed = ease(settings.turn_speed, wanted_turn.abs(), Control::TurnSpeed);
        if settings.turn_speed > 2.5 * wanted_turn.abs() {
            (self.turn_input, self.turn_rate) = (0.0, 0.0);
        } else {
            self.turn_input = side * settings.turn_speed;
        }

        let speed = self.body.velocity.length();
        let wanted_power = (gravity.length() + speed) * self.body.mass / self.boost();
        settings.power = ease(settings.power, wanted_power, Control::Power);
        self.thrusting = settings.power <= wanted_power
            && (settings.turn_speed == wanted_turn.abs() || error.abs() <= 4);
        self.autopilot = Some(settings);
    }
}

impl World {
    /// Slow and at home, the key pauses. Slow and well away from home, it hovers.
    pub(super) fn toggle_pause(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        let blocks_from_home = (ship.body.cell() - pilot.home.cell).abs().max_element();
        let excess_speed = ship.body.velocity.length() - self.arena.gravity_on(&ship.body).length();
        match (pilot.state, ship.hover) {
            (State::Paused { ticks_left: 0 }, _) => self.respawn(seat),
            (State::Flying, Some(0)) => {
                ship.hover = None;
                ship.stop_autopilot();
            }
            (State::Flying | State::Returning { .. }, None)
                if blocks_from_home == 0 && excess_speed <= 3.0 =>
            {
                pilot.state = State::Paused {
                    ticks_left: self.arena.ticks(PAUSE_SECONDS),
                };
                ship.body.position = clicks::centre_of(pilot.home.cell);
                ship.body.velocity = Vec2::ZERO;
                self.drop_balls(seat);
            }
            (State::Flying, None) if blocks_from_home > 2 && excess_speed <= 5.0 => {
                ship.hover = Some(self.arena.ticks(HOVER_SECONDS));
                ship.start_autopilot();
                ship.shield |= self.arena.rules.allow_shields;
                ship.firing = false;
                ship.connecting = false;
                ship.refuelling = None;
                ship.self_destruct = None;
                ship.emergency_thrust.on = false;
                ship.emergency_shield.on = false;
            }
            _ => {}
        }
    }
}
