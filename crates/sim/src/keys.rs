//! What each key does.

#![expect(
    clippy::wildcard_enum_match_arm,
    reason = "each match takes some of the keys"
)]

use xpilot_pilot::{Control, Input, Item, Key, Keys, Meter};

use crate::arms::{ecm, gun, mine, missile, modifiers, transporter};
use crate::event::WeaponKind;
use crate::now::Now;
use crate::objects::balls;
use crate::pilots::{bases, lock};
use crate::ships::{cargo, devices, pause, refuel, tanks};
use crate::state::{Entities, Pilot, Pilots, Pull, Round, Seat};

pub(crate) fn obey(now: &mut Now, all: &mut Entities, round: &Round, seat: Seat, input: Input) {
    let (pilot, mut keys) = (&mut all.pilots[seat], input.keys);
    pilot.tapped = pilot.just_pressed.taps(keys);
    pilot.tapped.iter().for_each(|key| keys.set(key, true));

    let changes = std::mem::replace(&mut pilot.keys, keys).changes(keys);
    if input.pointer != 0 || changes.iter().any(|key| key != Key::Shield) {
        pilot.last_active = now.tick;
    }
    for key in changes.iter() {
        if keys.contains(key) {
            all.pilots[seat].just_pressed.set(key, true);
            match key {
                Key::Pause => pause::toggle(now, all, round, seat),
                _ => press_anywhere(now, &mut all.pilots, seat, key),
            }
            if has_the_controls(&all.pilots[seat]) {
                press(now, all, seat, key);
            }
        } else if has_the_controls(&all.pilots[seat]) {
            release(now, &mut all.pilots[seat], key);
        }
    }
    if input.pointer != 0 && has_the_controls(&all.pilots[seat]) && !all.pilots.are_held() {
        let pilot = &mut all.pilots[seat];
        pilot.ship.stop_autopilot();
        (pilot.ship.craft).steer_by_pointer(input.pointer, pilot.handling);
    }
}

/// Before a step's commands: lets go of the keys that were held on for the last one.
pub(crate) fn end_taps(now: &mut Now, all: &mut Entities, round: &Round) {
    for seat in all.pilots.seats() {
        let pilot = &mut all.pilots[seat];
        pilot.just_pressed = Keys::NONE;
        if pilot.tapped != Keys::NONE {
            let keys = pilot.keys.changes(pilot.tapped);
            obey(now, all, round, seat, keys.into());
        }
    }
}

fn has_the_controls(pilot: &Pilot) -> bool {
    pilot.is_flying() && !pilot.ship.is_hovering()
}

/// The keys that work while dead, paused or hovering too.
fn press_anywhere(now: &Now, pilots: &mut Pilots, seat: Seat, key: Key) {
    let pilot = &mut pilots[seat];
    let steady = pilot.ship.craft.turn_input == 0.0 || !pilot.is_flying();
    let handling = &mut pilot.handling;
    let mut scale = |control, factor| handling.set(control, handling.get(control) * factor);
    match key {
        Key::IncreasePower => scale(Control::Power, 1.1),
        Key::DecreasePower => scale(Control::Power, 0.9),
        Key::IncreaseTurnSpeed if steady => scale(Control::TurnSpeed, 1.05),
        Key::DecreaseTurnSpeed if steady => scale(Control::TurnSpeed, 0.95),
        Key::SwapSettings if steady => std::mem::swap(handling, &mut pilot.spare_handling),
        Key::ToggleCompass => pilot.ship.compass ^= true,
        Key::TankNext => pilot.ship.settled_tanks().select(1),
        Key::TankPrev => pilot.ship.settled_tanks().select(-1),
        Key::LockClose => lock::closest(now, pilots, seat),
        Key::LockNextClose => lock::next_closest(now, pilots, seat),
        Key::LockNext => lock::neighbour(now, pilots, seat, 1),
        Key::LockPrev => lock::neighbour(now, pilots, seat, -1),
        Key::LoadLock1 | Key::LoadLock2 | Key::LoadLock3 | Key::LoadLock4 => {
            lock::use_stored(now, pilots, seat, key as usize - Key::LoadLock1 as usize)
        }
        _ => modifiers::press(pilot, key, now.rules),
    }
}

/// The keys that are held. One pressed before the round begins takes effect when it does.
fn press(now: &mut Now, all: &mut Entities, seat: Seat, key: Key) {
    let (is_held, pilot) = (all.pilots.are_held(), &mut all.pilots[seat]);
    let (free, ship) = (pilot.ship.stunned == 0, &mut pilot.ship);
    match key {
        Key::TurnLeft | Key::TurnRight => steer(pilot),
        Key::Thrust => {
            ship.stop_autopilot();
            ship.thrusting = free;
        }
        Key::Shield => {
            let has_one = now.rules.allow_shields || ship.emergency_shield.on;
            ship.shield |= free && has_one && ship.may_shield(now.rules);
        }
        Key::FireShot if free && !ship.shield => {
            ship.firing = true;
            if !now.rules.edition.fires_after_the_keys {
                gun::fire(now, &mut all.pilots, &mut all.objects, seat);
            }
        }
        Key::FireLaser => ship.lasing = free && !ship.shield,
        Key::Connector => ship.connecting = true,
        _ if !is_held => use_equipment(now, all, seat, key),
        _ => {}
    }
}

fn use_equipment(now: &mut Now, all: &mut Entities, seat: Seat, key: Key) {
    let (pilots, objects) = (&mut all.pilots, &mut all.objects);
    let pilot = &mut pilots[seat];
    let (may_shield, ship) = (pilot.ship.may_shield(now.rules), &mut pilot.ship);
    match key {
        Key::FireTorpedo => missile::fire(now, pilots, objects, seat, WeaponKind::Torpedo),
        Key::FireHeat => missile::fire(now, pilots, objects, seat, WeaponKind::HeatSeeker),
        Key::FireMissile => missile::fire(now, pilots, objects, seat, WeaponKind::SmartMissile),
        Key::DropMine => mine::lay(now, pilots, objects, seat, WeaponKind::Mine),
        Key::DetachMine => mine::lay(now, pilots, objects, seat, WeaponKind::Bomb),
        Key::DetonateMines => mine::detonate_nearest(now, pilot, &mut objects.warheads),
        Key::Ecm => ecm::fire(now, all, seat),
        Key::Transporter => transporter::fire(now, all, seat),
        Key::TractorBeam => ship.tractor = Some(Pull::Tractor),
        Key::PressorBeam => ship.tractor = Some(Pull::Pressor),
        Key::TankDetach => tanks::release(now, pilots, &mut objects.warheads, seat),
        Key::Refuel => refuel::link_to_station(now, ship),
        Key::Repair => refuel::link_to_target(now, pilot, &all.fixtures.targets),
        Key::DropBall => balls::let_go(pilot, &mut objects.balls),
        Key::SelectItem => cargo::select_item(now, pilot),
        Key::LoseItem => cargo::jettison(now, pilot, objects),
        Key::Cloak => devices::toggle_cloak(now, pilots, seat),
        Key::Deflector => {
            ship.deflector = !ship.deflector && ship.items[Item::Deflector] > 0 && may_shield
        }
        Key::Phasing => devices::toggle_phasing(now, ship),
        Key::Hyperjump => devices::prepare_hyperjump(ship),
        Key::ToggleAutopilot if ship.autopilot.is_some() => ship.stop_autopilot(),
        Key::ToggleAutopilot if ship.items[Item::Autopilot] > 0 => ship.start_autopilot(),
        Key::EmergencyThrust => {
            (ship.emergency_thrust).toggle(&mut ship.items[Item::EmergencyThrust], now.rules)
        }
        Key::EmergencyShield if may_shield => {
            (ship.emergency_shield).toggle(&mut ship.items[Item::EmergencyShield], now.rules)
        }
        Key::SelfDestruct => {
            ship.self_destruct = ship.self_destruct.xor(Some(Meter::SELF_DESTRUCT_TICKS))
        }
        Key::ChangeHome => bases::change_home(now, pilots, seat),
        _ => {}
    }
}

fn release(now: &Now, pilot: &mut Pilot, key: Key) {
    let ship = &mut pilot.ship;
    match key {
        Key::TurnLeft | Key::TurnRight => steer(pilot),
        Key::Thrust => {
            ship.stop_autopilot();
            ship.thrusting = false;
        }
        Key::Shield if ship.shield => {
            ship.shield = false;
            gun::reload(now, ship, 0.0);
        }
        Key::FireShot => ship.firing = false,
        Key::FireLaser => ship.lasing = false,
        Key::TractorBeam | Key::PressorBeam => ship.tractor = None,
        Key::Refuel => ship.refuelling = None,
        Key::Repair => ship.repairing = None,
        Key::Connector => (ship.connecting, ship.ball_in_reach) = (false, None),
        _ => {}
    }
}

fn steer(pilot: &mut Pilot) {
    pilot.ship.stop_autopilot();
    pilot.ship.craft.steer_by_keys(pilot.keys, pilot.handling);
}
