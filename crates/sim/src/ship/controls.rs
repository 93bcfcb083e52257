//! What each key does.

use xpilot_pilot::{Control, Input, Item, Key, Meter};

use super::CHARGE_SECONDS;
use crate::World;
use crate::pilot::{Pilot, Seat};

impl World {
    pub(crate) fn obey(&mut self, seat: Seat, input: Input) {
        let changes =
            std::mem::replace(&mut self.pilots[seat].keys, input.keys).changes(input.keys);
        for key in changes.iter() {
            let pressed = input.keys.contains(key);
            if pressed {
                self.press_anywhere(seat, key);
            }
            match (self.pilots[seat].has_the_controls(), pressed) {
                (true, true) => self.press(seat, key),
                (true, false) => self.release(seat, key),
                (false, _) => {}
            }
        }
        if input.pointer != 0 && self.pilots[seat].has_the_controls() {
            self.pilots[seat].steer_by_pointer(input.pointer);
        }
    }

    /// The keys that work while dead, paused or hovering too.
    fn press_anywhere(&mut self, seat: Seat, key: Key) {
        let pilot = &mut self.pilots[seat];
        let steady = pilot.ship.turn_input == 0.0 || !pilot.is_flying();
        let mut scale = |control, factor| {
            pilot
                .handling
                .set(control, pilot.handling.get(control) * factor)
        };
        match key {
            Key::IncreasePower => scale(Control::Power, 1.1),
            Key::DecreasePower => scale(Control::Power, 0.9),
            Key::IncreaseTurnSpeed if steady => scale(Control::TurnSpeed, 1.05),
            Key::DecreaseTurnSpeed if steady => scale(Control::TurnSpeed, 0.95),
            Key::SwapSettings if steady => {
                std::mem::swap(&mut pilot.handling, &mut pilot.spare_handling)
            }
            Key::ToggleCompass => pilot.ship.compass ^= true,
            Key::LockClose => self.lock_closest(seat),
            Key::LockNextClose => self.lock_next_closest(seat),
            Key::LockNext => self.lock_neighbour(seat, 1),
            Key::LockPrev => self.lock_neighbour(seat, -1),
            Key::Pause => self.toggle_pause(seat),
            _ => {}
        }
    }

    fn press(&mut self, seat: Seat, key: Key) {
        let charge = self.arena.ticks(CHARGE_SECONDS);
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        match key {
            Key::TurnLeft | Key::TurnRight => pilot.steer_by_keys(),
            Key::Thrust => {
                ship.stop_autopilot();
                ship.thrusting = true;
            }
            Key::Shield => {
                ship.shield |= self.arena.rules.allow_shields || ship.emergency_shield.on
            }
            Key::FireShot if !ship.shield => {
                ship.firing = true;
                self.fire_volley(seat);
            }
            Key::Refuel => self.link_to_station(seat),
            Key::Connector => ship.connecting = true,
            Key::DropBall => self.drop_balls(seat),
            Key::ToggleAutopilot if ship.autopilot.is_some() => ship.stop_autopilot(),
            Key::ToggleAutopilot if ship.items[Item::Autopilot] > 0 => ship.start_autopilot(),
            Key::EmergencyThrust => ship
                .emergency_thrust
                .toggle(&mut ship.items[Item::EmergencyThrust], charge),
            Key::EmergencyShield => ship
                .emergency_shield
                .toggle(&mut ship.items[Item::EmergencyShield], charge),
            Key::SelfDestruct => {
                ship.self_destruct = ship.self_destruct.xor(Some(Meter::SELF_DESTRUCT_TICKS))
            }
            Key::ChangeHome => self.change_home(seat),
            _ => {}
        }
    }

    fn release(&mut self, seat: Seat, key: Key) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        match key {
            Key::TurnLeft | Key::TurnRight => pilot.steer_by_keys(),
            Key::Thrust => {
                ship.stop_autopilot();
                ship.thrusting = false;
            }
            Key::Shield if ship.shield => {
                ship.shield = false;
                ship.reload(self.tick, &self.arena.rules);
            }
            Key::FireShot => ship.firing = false,
            Key::Refuel => ship.refuelling = None,
            Key::Connector => {
                ship.connecting = false;
                ship.ball_in_reach = None;
            }
            _ => {}
        }
    }
}

impl Pilot {
    fn has_the_controls(&self) -> bool {
        self.is_flying() && self.ship.hover.is_none()
    }

    fn steer_by_keys(&mut self) {
        self.ship.stop_autopilot();
        let side = i8::from(self.keys.contains(Key::TurnLeft))
            - i8::from(self.keys.contains(Key::TurnRight));
        self.ship.turn_input = self.handling.turn_speed * f32::from(side);
    }

    fn steer_by_pointer(&mut self, pixels: i16) {
        self.ship.stop_autopilot();
        let steps = f32::from(pixels).abs() * self.handling.turn_speed / 64.0;
        let steps = if self.handling.turn_resistance > 0.0 {
            steps.clamp(4.0, 64.0)
        } else {
            steps.min(640.0)
        };
        self.ship.turn_rate -= steps.copysign(pixels.into());
    }
}
