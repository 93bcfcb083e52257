//! What a pilot has to work with, which no single view tells.

use xpilot_formats::Map;
use xpilot_pilot::{Hud, Item, Key, Meter, View};

use crate::guide;

/// Devices that take an item for each charge.
const CHARGED: [(Item, Meter); 3] = [
    (Item::EmergencyThrust, Meter::EmergencyThrust),
    (Item::EmergencyShield, Meter::EmergencyShield),
    (Item::Phasing, Meter::Phasing),
];

#[derive(Default)]
pub(crate) struct Kit {
    /// XPilot NG does not list them with the map, so there this is known once one has been seen.
    pub(crate) has_balls: bool,
    /// The instruments then show no lock, even if there is one.
    pub(crate) compass_is_off: bool,
    /// What is left of a charge keeps while its device is off, and the instruments do not show it.
    has_charge: [bool; CHARGED.len()],
}

impl Kit {
    pub(crate) fn on(map: &Map) -> Self {
        Self {
            has_balls: guide::has_balls(map),
            ..Self::default()
        }
    }

    pub(crate) fn follow(&mut self, view: &View) {
        self.has_balls = self.has_balls || guide::shows_a_ball(view);
        self.compass_is_off &= view.hud.flying;
        for (has_charge, (_, meter)) in self.has_charge.iter_mut().zip(CHARGED) {
            let running = view.hud.countdowns.iter().find(|it| it.meter == meter);
            *has_charge = view.hud.flying && running.map_or(*has_charge, |it| it.ticks_left > 1);
        }
    }

    /// The item that the key needs, if that is not aboard.
    pub(crate) fn lacks_for(&self, key: Key, hud: &Hud) -> Option<Item> {
        let mut charges = CHARGED.iter().zip(self.has_charge);
        item_for(key).filter(|&item| {
            hud.items[item] == 0 && !charges.any(|(device, is_left)| is_left && device.0 == item)
        })
    }
}

/// What a key cannot work without.
pub(crate) fn item_for(key: Key) -> Option<Item> {
    Some(match key {
        Key::FireMissile | Key::FireHeat | Key::FireTorpedo => Item::Missile,
        Key::DropMine | Key::DetachMine => Item::Mine,
        Key::TractorBeam | Key::PressorBeam => Item::TractorBeam,
        Key::TankDetach | Key::TankNext | Key::TankPrev => Item::Tank,
        Key::FireLaser => Item::Laser,
        Key::Ecm => Item::Ecm,
        Key::Cloak => Item::Cloak,
        Key::Transporter => Item::Transporter,
        Key::Deflector => Item::Deflector,
        Key::Phasing => Item::Phasing,
        Key::Hyperjump => Item::Hyperjump,
        Key::EmergencyThrust => Item::EmergencyThrust,
        Key::EmergencyShield => Item::EmergencyShield,
        Key::ToggleAutopilot => Item::Autopilot,
        _ => return None,
    })
}
