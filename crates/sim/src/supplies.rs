//! What the rules say of each kind of item.

use xpilot_formats::map::Extent;
use xpilot_formats::options::Rules;
use xpilot_motion::MOST_AFTERBURNERS;
use xpilot_pilot::{Inventory, Item};

use crate::random::Random;
use crate::sites::OwnItems;

pub(crate) const MOST_TANKS: usize = 8;
pub(crate) const MOST_OF_A_KIND: i32 = 99;
/// Units of fuel.
const AVERAGE_PACK: i32 = 756;

/// A random event's chance in one tick, from its chance for each block and second.
pub(crate) fn chance_per_tick(chance: f32, rules: &Rules, extent: Extent) -> f32 {
    let blocks = extent.blocks().element_product() as f32;
    // XPilot NG draws once a tick with the chance for a second's frames, and maps are tuned to that.
    let second = match rules.is_polygon_map {
        true => rules.frames_per_second as f32,
        false => rules.ticks_per_second(),
    };
    let ticks_apart = 1.0 / (chance * blocks * second);
    1.0 / ticks_apart.trunc().max(1.0)
}

/// What the options say of one kind. Fuel is counted in packs here, which only cannons do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supply {
    /// For each block and second, before `itemProbMult`.
    pub(crate) chance: f32,
    /// For the whole map, after `itemProbMult`; `None` for a kind that never appears.
    chance_per_tick: Option<f32>,
    pub(crate) initial: u8,
    pub(crate) limit: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Supplies([Supply; Item::ALL.len()]);

impl Supplies {
    pub(crate) fn new(rules: &Rules, extent: Extent) -> Self {
        Self(Item::ALL.map(|item| {
            let (chance, initial, limit) = match item {
                Item::Fuel => (
                    rules.item_energy_pack_prob,
                    rules.initial_fuel / AVERAGE_PACK,
                    rules.max_fuel / AVERAGE_PACK,
                ),
                Item::WideAngle => (
                    rules.item_wideangle_prob,
                    rules.initial_wideangles,
                    rules.max_wideangles,
                ),
                Item::RearShot => (
                    rules.item_rearshot_prob,
                    rules.initial_rearshots,
                    rules.max_rearshots,
                ),
                Item::Afterburner => (
                    rules.item_afterburner_prob,
                    rules.initial_afterburners,
                    rules.max_afterburners.min(MOST_AFTERBURNERS.into()),
                ),
                Item::Cloak => (
                    rules.item_cloak_prob,
                    rules.initial_cloaks,
                    rules.max_cloaks,
                ),
                Item::Sensor => (
                    rules.item_sensor_prob,
                    rules.initial_sensors,
                    rules.max_sensors,
                ),
                Item::Transporter => (
                    rules.item_transporter_prob,
                    rules.initial_transporters,
                    rules.max_transporters,
                ),
                Item::Tank => (
                    rules.item_tank_prob,
                    rules.initial_tanks,
                    rules.max_tanks.min(MOST_TANKS as i32),
                ),
                Item::Mine => (rules.item_mine_prob, rules.initial_mines, rules.max_mines),
                Item::Missile => (
                    rules.item_missile_prob,
                    rules.initial_missiles,
                    rules.max_missiles,
                ),
                Item::Ecm => (rules.item_ecm_prob, rules.initial_ecms, rules.max_ecms),
                Item::Laser => (
                    rules.item_laser_prob,
                    rules.initial_lasers,
                    rules.max_lasers,
                ),
                Item::EmergencyThrust => (
                    rules.item_emergency_thrust_prob,
                    rules.initial_emergency_thrusts,
                    rules.max_emergency_thrusts,
                ),
                Item::TractorBeam => (
                    rules.item_tractor_beam_prob,
                    rules.initial_tractor_beams,
                    rules.max_tractor_beams,
                ),
                Item::Autopilot => (
                    rules.item_autopilot_prob,
                    rules.initial_autopilots,
                    rules.max_autopilots,
                ),
                Item::EmergencyShield => (
                    rules.item_emergency_shield_prob,
                    rules.initial_emergency_shields,
                    rules.max_emergency_shields,
                ),
                Item::Deflector => (
                    rules.item_deflector_prob,
                    rules.initial_deflectors,
                    rules.max_deflectors,
                ),
                Item::Hyperjump => (
                    rules.item_hyper_jump_prob,
                    rules.initial_hyper_jumps,
                    rules.max_hyper_jumps,
                ),
                Item::Phasing => (
                    rules.item_phasing_prob,
                    rules.initial_phasings,
                    rules.max_phasings,
                ),
                Item::Mirror => (
                    rules.item_mirror_prob,
                    rules.initial_mirrors,
                    rules.max_mirrors,
                ),
                Item::Armor => (rules.item_armor_prob, rules.initial_armor, rules.max_armor),
            };
            let limit = limit.clamp(0, MOST_OF_A_KIND);
            let plenty = rules.item_prob_mult * chance;
            Supply {
                chance_per_tick: (plenty > 0.0).then(|| chance_per_tick(plenty, rules, extent)),
                chance,
                initial: initial.clamp(0, limit) as u8,
                limit: limit as u8,
            }
        }))
    }

    pub(crate) fn of(&self, item: Item) -> Supply {
        self.0[item as usize]
    }

    /// The next kind of which a pack appears in this tick, from the `first` on.
    pub(crate) fn draw(&self, first: usize, random: &mut Random) -> Option<Item> {
        let appears = |supply: &Supply| supply.chance_per_tick.is_some_and(|it| random.chance(it));
        Some(Item::ALL[first + self.0[first..].iter().position(appears)?])
    }

    /// What a ship starts with.
    pub(crate) fn initial(&self, base: &OwnItems) -> Inventory {
        let mut items = Inventory::default();
        for item in Item::ALL.into_iter().filter(|&item| item != Item::Fuel) {
            let Supply { initial, limit, .. } = self.of(item);
            items[item] = base
                .of(item)
                .map_or(initial, |own| own.min(limit.into()) as u8);
        }
        items
    }

    /// What a cannon starts with. `None` on a block map, where that is left to chance.
    pub(crate) fn cannon_s_stock(&self, rules: &Rules, own: &OwnItems, item: Item) -> Option<u8> {
        let amount =
            (own.of(item)).or(rules.is_polygon_map.then(|| cannon_initial(rules, item)))?;
        let count = if item == Item::Fuel {
            amount / AVERAGE_PACK
        } else {
            amount
        };
        Some(count.clamp(0, self.of(item).limit.into()) as u8)
    }

    /// The kind at this `fraction` of the way through all their chances.
    pub(crate) fn weighted(&self, fraction: f32) -> Option<Item> {
        let mut left = fraction * self.0.iter().map(|supply| supply.chance).sum::<f32>();
        Item::ALL.into_iter().find(|&item| {
            left -= self.of(item).chance;
            left < 0.0
        })
    }
}

fn cannon_initial(rules: &Rules, item: Item) -> i32 {
    match item {
        Item::Fuel => rules.cannon_initial_fuel,
        Item::WideAngle => rules.cannon_initial_wideangles,
        Item::RearShot => rules.cannon_initial_rearshots,
        Item::Afterburner => rules.cannon_initial_afterburners,
        Item::Cloak => rules.cannon_initial_cloaks,
        Item::Sensor => rules.cannon_initial_sensors,
        Item::Transporter => rules.cannon_initial_transporters,
        Item::Tank => rules.cannon_initial_tanks,
        Item::Mine => rules.cannon_initial_mines,
        Item::Missile => rules.cannon_initial_missiles,
        Item::Ecm => rules.cannon_initial_ecms,
        Item::Laser => rules.cannon_initial_lasers,
        Item::EmergencyThrust => rules.cannon_initial_emergency_thrusts,
        Item::TractorBeam => rules.cannon_initial_tractor_beams,
        Item::Autopilot => rules.cannon_initial_autopilots,
        Item::EmergencyShield => rules.cannon_initial_emergency_shields,
        Item::Deflector => rules.cannon_initial_deflectors,
        Item::Hyperjump => rules.cannon_initial_hyper_jumps,
        Item::Phasing => rules.cannon_initial_phasings,
        Item::Mirror => rules.cannon_initial_mirrors,
        Item::Armor => rules.cannon_initial_armor,
    }
}

/// Fuel and tanks are never dropped, broken or thrown out.
pub(crate) fn is_cargo(item: Item) -> bool {
    !matches!(item, Item::Fuel | Item::Tank)
}
