//! What a ship starts with, and the devices that run on a charge.

use xpilot_formats::options::Rules;
use xpilot_pilot::{Inventory, Item};

use super::MOST_AFTERBURNERS;
use crate::fuel::{Fuel, UNIT};

/// What one item runs a device for.
pub(crate) const CHARGE_SECONDS: i32 = 4;

const MOST_TANKS: i32 = 8;
const MOST_OF_A_KIND: i32 = 99;

pub(crate) fn initial_fuel(rules: &Rules) -> Fuel {
    rules.initial_fuel.min(rules.max_fuel).saturating_mul(UNIT)
}

pub(super) fn initial(rules: &Rules) -> Inventory {
    let mut items = Inventory::default();
    for item in Item::ALL {
        let (initial, limit) = match item {
            Item::Fuel => continue,
            Item::WideAngle => (rules.initial_wideangles, rules.max_wideangles),
            Item::RearShot => (rules.initial_rearshots, rules.max_rearshots),
            Item::Afterburner => (
                rules.initial_afterburners,
                rules.max_afterburners.min(MOST_AFTERBURNERS.into()),
            ),
            Item::Cloak => (rules.initial_cloaks, rules.max_cloaks),
            Item::Sensor => (rules.initial_sensors, rules.max_sensors),
            Item::Transporter => (rules.initial_transporters, rules.max_transporters),
            Item::Tank => (rules.initial_tanks, rules.max_tanks.min(MOST_TANKS)),
            Item::Mine => (rules.initial_mines, rules.max_mines),
            Item::Missile => (rules.initial_missiles, rules.max_missiles),
            Item::Ecm => (rules.initial_ecms, rules.max_ecms),
            Item::Laser => (rules.initial_lasers, rules.max_lasers),
            Item::EmergencyThrust => (rules.initial_emergency_thrusts, rules.max_emergency_thrusts),
            Item::TractorBeam => (rules.initial_tractor_beams, rules.max_tractor_beams),
            Item::Autopilot => (rules.initial_autopilots, rules.max_autopilots),
            Item::EmergencyShield => (rules.initial_emergency_shields, rules.max_emergency_shields),
            Item::Deflector => (rules.initial_deflectors, rules.max_deflectors),
            Item::Hyperjump => (rules.initial_hyper_jumps, rules.max_hyper_jumps),
            Item::Phasing => (rules.initial_phasings, rules.max_phasings),
            Item::Mirror => (rules.initial_mirrors, rules.max_mirrors),
            Item::Armor => (rules.initial_armor, rules.max_armor),
        };
        items[item] = initial.min(limit).clamp(0, MOST_OF_A_KIND) as u8;
    }
    items
}

/// A device that spends one item for each charge. What is left keeps while it is off.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Charge {
    pub(crate) on: bool,
    pub(crate) ticks_left: i32,
}

impl Charge {
    pub(super) fn toggle(&mut self, stock: &mut u8, full: i32) {
        self.on = !self.on && self.load(stock, full);
    }

    /// Uses one tick, and goes on to the next item at the end of a charge.
    pub(super) fn run_down(&mut self, stock: &mut u8, full: i32) {
        if self.on {
            self.ticks_left -= 1;
            self.on = self.load(stock, full);
        }
    }

    fn load(&mut self, stock: &mut u8, full: i32) -> bool {
        if self.ticks_left == 0 && *stock > 0 {
            *stock -= 1;
            self.ticks_left = full;
        }
        self.ticks_left > 0
    }
}
