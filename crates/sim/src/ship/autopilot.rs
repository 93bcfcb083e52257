//! The autopilot, which brakes a ship and holds it against gravity, also while its pilot is away.

use glam::Vec2;
use xpilot_pilot::{Control, Handling, Heading, Item};

use super::Ship;
use crate::arena::Arena;

use xpilot_motion::clicks;

const SETTINGS: Handling = Handling {
    power: 30.0,
    turn_speed: 34.0,
    turn_resistance: 0.2,
};
/// Below this speed it simply stops the ship.
const STANDSTILL: f32 = 0.5;

const HOVER_SECONDS: i32 = 5;

impl Ship {
    pub(super) fn start_autopilot(&mut self) {
        if self.autopilot.is_none() {
            self.autopilot = Some(SETTINGS);
            self.thrusting = false;
        }
    }

    pub(crate) fn stop_autopilot(&mut self) {
        if self.autopilot.take().is_some() {
            self.craft.turn_input = 0.0;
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

        let gravity = arena.gravity_on(&self.craft.body);
        if self.craft.body.velocity.length() < STANDSTILL {
            self.craft.body.velocity = Vec2::ZERO;
            let back = arena
                .grid()
                .offset(clicks::to_pixels(self.craft.body.position), self.came_from);
            let walls = arena.ship_walls(team, self.phasing.on, None);
            self.craft
                .nudge(clicks::from_pixels(back), &self.shape, &walls);
        }
        let against = [self.craft.body.velocity, gravity]
            .into_iter()
            .find(|&v| v != Vec2::ZERO);
        let aim = against.map_or(self.craft.heading, |v| Heading::towards(-v));
        let error = -aim.turn_to(self.craft.heading);

        let per_second = (15.0 * f32::from(self.items[Item::Autopilot].max(1)))
            .max(if self.emergency_thrust.on { 150.0 } else { 0.0 });
        let slew = per_second / arena.ticks(1) as f32;
        let ease = |from: f32, to: f32, control: Control| {
            to.clamp(from - slew, from + slew)
                .min(*control.range().end())
        };

        let wanted_turn = error.abs() as f32 / settings.turn_resistance - self.craft.turn_rate;
        let side = if (error < 0) == (wanted_turn < 0.0) {
            1.0
        } else {
            -1.0
        };
        settings.turn_speed = ease(settings.turn_speed, wanted_turn.abs(), Control::TurnSpeed);
        if settings.turn_speed > 2.5 * wanted_turn.abs() {
            (self.craft.turn_input, self.craft.turn_rate) = (0.0, 0.0);
        } else {
            self.craft.turn_input = side * settings.turn_speed;
        }

        let speed = self.craft.body.velocity.length();
        let wanted_power = (gravity.length() + speed) * self.craft.body.mass
            / xpilot_motion::boost(self.afterburners());
        settings.power = ease(settings.power, wanted_power, Control::Power);
        self.thrusting = settings.power <= wanted_power
            && (settings.turn_speed == wanted_turn.abs() || error.abs() <= 4);
        self.autopilot = Some(settings);
    }

    pub(crate) fn is_hovering(&self) -> bool {
        self.hover.is_some()
    }

    /// The autopilot flies, with no item needed, and the pilot's keys do nothing.
    pub(crate) fn begin_hover(&mut self, arena: &Arena) {
        self.hover = Some(arena.ticks(HOVER_SECONDS));
        self.start_autopilot();
        self.shield |= arena.rules.allow_shields;
        (self.firing, self.lasing, self.connecting, self.cloak) = (false, false, false, false);
        (
            self.refuelling,
            self.repairing,
            self.tractor,
            self.self_destruct,
        ) = (None, None, None, None);
        (self.emergency_thrust.on, self.emergency_shield.on) = (false, false);
    }

    /// Only once it has lasted long enough.
    pub(crate) fn end_hover(&mut self) {
        if self.hover.take_if(|&mut ticks| ticks == 0).is_some() {
            self.stop_autopilot();
        }
    }
}
