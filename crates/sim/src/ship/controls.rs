//! What each key does.

use xpilot_pilot::{Control, Input, Item, Key, Keys, Meter};

use super::CHARGE_SECONDS;
use crate::arms::Pull;
use crate::pilot::{Pilot, Seat};
use crate::{WeaponKind, World};

/// Keys that act only while they are held. A tap that falls between two steps holds them for one.
const HELD_FOR_A_STEP: [Key; 4] = [Key::TurnLeft, Key::TurnRight, Key::Thrust, Key::FireLaser];

impl World {
    pub(crate) fn obey(&mut self, seat: Seat, mut input: Input) {
        let pilot = &mut self.pilots[seat];
        pilot.tapped = HELD_FOR_A_STEP
            .into_iter()
            .filter(|&key| pilot.just_pressed.contains(key) && !input.keys.contains(key))
            .collect();
        pilot
            .tapped
            .iter()
            .for_each(|key| input.keys.set(key, true));

        let changes = std::mem::replace(&mut pilot.keys, input.keys).changes(input.keys);
        if input.pointer != 0 || changes.iter().any(|key| key != Key::Shield) {
            pilot.last_active = self.tick;
        }
        for key in changes.iter() {
            if input.keys.contains(key) {
                self.pilots[seat].just_pressed.set(key, true);
                self.press_anywhere(seat, key);
                if self.has_the_controls(seat) {
                    self.press(seat, key);
                }
            } else if self.pilots[seat].is_flying() && !self.pilots[seat].ship.is_hovering() {
                self.release(seat, key);
            }
        }
        if input.pointer != 0 && self.has_the_controls(seat) && !self.round.is_delayed() {
            self.pilots[seat].steer_by_pointer(input.pointer);
        }
    }

    /// Before a step's commands: lets go of the keys that were held on for the last one.
    pub(crate) fn end_taps(&mut self) {
        for seat in 0..self.pilots.len() {
            let pilot = &mut self.pilots[seat];
            pilot.just_pressed = Keys::NONE;
            if pilot.tapped != Keys::NONE {
                let keys = pilot.keys.changes(pilot.tapped);
                self.obey(seat, keys.into());
            }
        }
    }

    fn has_the_controls(&self, seat: Seat) -> bool {
        self.pilots[seat].is_flying() && !self.pilots[seat].ship.is_hovering()
    }

    /// The keys that work while dead, paused or hovering too.
    fn press_anywhere(&mut self, seat: Seat, key: Key) {
        let pilot = &mut self.pilots[seat];
        let steady = pilot.ship.craft.turn_input == 0.0 || !pilot.is_flying();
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
            Key::TankNext => pilot.ship.select_tank(1),
            Key::TankPrev => pilot.ship.select_tank(-1),
            Key::LockClose => self.lock_closest(seat),
            Key::LockNextClose => self.lock_next_closest(seat),
            Key::LockNext => self.lock_neighbour(seat, 1),
            Key::LockPrev => self.lock_neighbour(seat, -1),
            Key::LoadLock1 | Key::LoadLock2 | Key::LoadLock3 | Key::LoadLock4 => {
                self.use_stored_lock(seat, key as usize - Key::LoadLock1 as usize)
            }
            Key::Pause => self.toggle_pause(seat),
            _ => pilot.press_modifier_key(key, &self.arena.rules),
        }
    }

    /// The keys that are held. One pressed before the round begins takes effect when it does.
    fn press(&mut self, seat: Seat, key: Key) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        let free = ship.stunned == 0;
        match key {
            Key::TurnLeft | Key::TurnRight => pilot.steer_by_keys(),
            Key::Thrust => {
                ship.stop_autopilot();
                ship.thrusting = free;
            }
            Key::Shield => {
                ship.shield |= free
                    && ship.may_shield(&self.arena)
                    && (self.arena.rules.allow_shields || ship.emergency_shield.on)
            }
            Key::FireShot if free && !ship.shield => {
                ship.firing = true;
                self.fire_volley(seat);
            }
            Key::FireLaser => ship.lasing = free && !ship.shield,
            Key::Connector => ship.connecting = true,
            _ if !self.round.is_delayed() => self.use_equipment(seat, key),
            _ => {}
        }
    }

    fn use_equipment(&mut self, seat: Seat, key: Key) {
        let charge = self.arena.ticks(CHARGE_SECONDS);
        let ship = &mut self.pilots[seat].ship;
        match key {
            Key::FireTorpedo => self.fire_missiles(seat, WeaponKind::Torpedo),
            Key::FireHeat => self.fire_missiles(seat, WeaponKind::HeatSeeker),
            Key::FireMissile => self.fire_missiles(seat, WeaponKind::SmartMissile),
            Key::DropMine => self.lay_mine(seat, WeaponKind::Mine),
            Key::DetachMine => self.lay_mine(seat, WeaponKind::Bomb),
            Key::DetonateMines => self.detonate_nearest_mine(seat),
            Key::Ecm => self.use_ecm(seat),
            Key::Transporter => self.use_transporter(seat),
            Key::TractorBeam => ship.tractor = Some(Pull::Tractor),
            Key::PressorBeam => ship.tractor = Some(Pull::Pressor),
            Key::TankDetach => self.release_tank(seat),
            Key::Refuel => self.link_to_station(seat),
            Key::Repair => self.link_to_target(seat),
            Key::DropBall => self.drop_balls(seat),
            Key::SelectItem => self.select_item(seat),
            Key::LoseItem => self.jettison(seat),
            Key::Cloak => ship.toggle_cloak(&self.arena),
            Key::Deflector => {
                ship.deflector = !ship.deflector
                    && ship.items[Item::Deflector] > 0
                    && ship.may_shield(&self.arena)
            }
            Key::Phasing => ship.toggle_phasing(&self.arena),
            Key::Hyperjump => ship.prepare_hyperjump(),
            Key::ToggleAutopilot if ship.autopilot.is_some() => ship.stop_autopilot(),
            Key::ToggleAutopilot if ship.items[Item::Autopilot] > 0 => ship.start_autopilot(),
            Key::EmergencyThrust => ship
                .emergency_thrust
                .toggle(&mut ship.items[Item::EmergencyThrust], charge),
            Key::EmergencyShield if ship.may_shield(&self.arena) => ship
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
        let reloaded = self.after(self.arena.rules.fire_repeat_rate);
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
                ship.gun_ready = reloaded;
            }
            Key::FireShot => ship.firing = false,
            Key::FireLaser => ship.lasing = false,
            Key::TractorBeam | Key::PressorBeam => ship.tractor = None,
            Key::Refuel => ship.refuelling = None,
            Key::Repair => ship.repairing = None,
            Key::Connector => {
                ship.connecting = false;
                ship.ball_in_reach = None;
            }
            _ => {}
        }
    }
}

impl Pilot {
    fn steer_by_keys(&mut self) {
        self.ship.stop_autopilot();
        self.ship.craft.steer_by_keys(self.keys, self.handling);
    }

    fn steer_by_pointer(&mut self, pixels: i16) {
        self.ship.stop_autopilot();
        self.ship.craft.steer_by_pointer(pixels, self.handling);
    }
}
