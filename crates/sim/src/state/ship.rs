//! A ship, for the length of one life.

use std::ops::Deref;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_motion::{Craft, FlightControls, MOST_AFTERBURNERS, clicks};
use xpilot_pilot::{Handling, Heading, Inventory, Item};

use super::bump::Bump;
use super::charge::Charge;
use super::tanks::{MAIN_TANK, SPARE_TANK, Tanks};
use super::wormholes::Entrance;
use crate::fuel::{self, Fuel};
use crate::ruleset::Ruleset;
use crate::sites::OwnItems;
use crate::supplies::is_cargo;

/// To everything but walls, a ship is a circle of this radius in pixels.
pub(crate) const HIT_RADIUS: f32 = 16.0;

/// What the autopilot starts with.
const AUTOPILOT: Handling = Handling {
    power: 30.0,
    turn_speed: 34.0,
    turn_resistance: 0.2,
};

/// What a ship looks like. It is stored as a line of a file of ships.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Shape(pub(crate) Arc<xpilot_formats::Ship>);

impl Deref for Shape {
    type Target = xpilot_formats::Ship;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl From<Shape> for String {
    fn from(shape: Shape) -> Self {
        shape.to_short()
    }
}

impl TryFrom<String> for Shape {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let shape = xpilot_formats::Ship::parse_unchecked(&text);
        Ok(Self(shape.ok_or("that is no ship")?.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pull {
    Tractor,
    Pressor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ship {
    pub(crate) shape: Shape,
    pub(crate) craft: Craft,
    /// The pixel that the last tick's move began in.
    pub(crate) came_from: Vec2,
    /// The rate that it turned at as the last tick ended. Under `turnThrust` it pays for any change.
    pub(crate) last_turn_rate: f32,
    /// It bounced, or a turn was blocked, in the last tick.
    pub(crate) touched_wall: bool,
    pub(crate) bump: Bump,

    pub(crate) fuel: Fuel,
    pub(crate) items: Inventory,
    pub(crate) tanks: Tanks,

    pub(crate) thrusting: bool,
    pub(crate) shield: bool,
    /// Where shields are not allowed, what is left of the one it appeared with.
    pub(crate) spawn_shield_ticks: i32,
    pub(crate) emergency_thrust: Charge,
    pub(crate) emergency_shield: Charge,
    pub(crate) phasing: Charge,
    /// It has not been tested against the walls where it is: it was phased, or is a new tank.
    pub(crate) unplaced: bool,
    pub(crate) deflector: bool,
    pub(crate) cloak: bool,
    /// Ticks for which everyone sees through its cloak.
    pub(crate) exposed: i32,
    pub(crate) blinded: i32,
    /// Ticks for which its shield, guns and engine stay off.
    pub(crate) stunned: i32,
    /// The autopilot's own settings, while it flies.
    pub(crate) autopilot: Option<Handling>,
    /// While hovering, the ticks until the pilot may resume.
    pub(crate) hover: Option<i32>,
    pub(crate) self_destruct: Option<u16>,
    pub(crate) compass: bool,

    pub(crate) firing: bool,
    pub(crate) lasing: bool,
    pub(crate) tractor: Option<Pull>,
    /// The missile rack that the next launch starts from.
    pub(crate) next_rack: usize,
    /// The steps from which the gun, and the laser, can fire again.
    pub(crate) gun_ready: u64,
    pub(crate) laser_ready: u64,
    /// The part of a step by which the gun is ready early, which its next wait makes up for.
    pub(crate) gun_ahead: f32,
    /// For how many ticks it has flown with no shield, under `survivalScore`.
    pub(crate) bare_ticks: u32,
    /// The station that it draws from.
    pub(crate) refuelling: Option<usize>,
    /// The target that it mends.
    pub(crate) repairing: Option<usize>,
    /// The connector key is down.
    pub(crate) connecting: bool,
    /// The ball that will attach once the connector is taut.
    pub(crate) ball_in_reach: Option<usize>,

    /// The entrance that has caught it, until the next step sends it on.
    pub(crate) caught_by: Option<Entrance>,
    /// The position of the exit that it is still in, which does not catch it again.
    pub(crate) delivered_to: Option<IVec2>,
    /// A hyperjump is paid for, and happens in this step.
    pub(crate) jumping: bool,
}

impl Ship {
    /// A fresh ship at rest, with the items that the rules and its base give.
    pub(crate) fn new(
        shape: Shape,
        position: IVec2,
        heading: Heading,
        (fuel, base): (Fuel, &OwnItems),
        rules: &Ruleset,
    ) -> Self {
        let items = rules.supplies.initial(base);
        let mut ship = Self {
            craft: Craft::new(&shape, position, heading, rules.ship_mass),
            shape,
            came_from: clicks::pixel(position),
            last_turn_rate: 0.0,
            bump: Bump::default(),
            touched_wall: false,
            fuel: 0,
            items,
            tanks: Tanks::default(),
            thrusting: false,
            shield: rules.player_starts_shielded,
            spawn_shield_ticks: rules.timer(2) * i32::from(!rules.allow_shields),
            emergency_thrust: Charge::default(),
            emergency_shield: Charge::default(),
            phasing: Charge::default(),
            unplaced: false,
            deflector: rules.player_starts_shielded && items[Item::Deflector] > 0,
            cloak: false,
            exposed: 0,
            blinded: 0,
            stunned: 0,
            autopilot: None,
            hover: None,
            self_destruct: None,
            compass: true,
            firing: false,
            lasing: false,
            tractor: None,
            next_rack: 0,
            gun_ready: 0,
            laser_ready: 0,
            gun_ahead: 0.0,
            bare_ticks: 0,
            refuelling: None,
            repairing: None,
            connecting: false,
            ball_in_reach: None,
            caught_by: None,
            delivered_to: None,
            jumping: false,
        };
        ship.add_fuel(fuel);
        ship.weigh(rules);
        ship
    }

    /// The same ship and cargo at rest somewhere else, with its devices off. A pause is no refit.
    pub(crate) fn relaunched(&self, position: IVec2, heading: Heading, rules: &Ruleset) -> Self {
        let mut ship = Self::new(
            self.shape.clone(),
            position,
            heading,
            (0, OwnItems::NONE),
            rules,
        );
        (ship.items, ship.fuel, ship.tanks) = (self.items, self.fuel, self.tanks);
        ship.deflector = rules.player_starts_shielded && ship.items[Item::Deflector] > 0;
        ship.phasing.steps_left = self.phasing.steps_left;
        ship.emergency_thrust.steps_left = self.emergency_thrust.steps_left;
        ship.emergency_shield.steps_left = self.emergency_shield.steps_left;
        ship.weigh(rules);
        ship
    }

    /// In pixels.
    pub(crate) fn radius(&self) -> f32 {
        self.craft.reach() as f32 / clicks::PIXEL as f32
    }

    pub(crate) fn fuel_capacity(&self) -> Fuel {
        MAIN_TANK + SPARE_TANK * Fuel::from(self.items[Item::Tank])
    }

    pub(crate) fn add_fuel(&mut self, amount: Fuel) {
        let wanted = self.fuel.saturating_add(amount);
        self.fuel = wanted.clamp(0, self.fuel_capacity());
    }

    pub(crate) fn burn(&mut self, amount: Fuel) {
        self.add_fuel(amount.saturating_neg());
    }

    /// Pays for a blow, unless nothing can hurt it.
    pub(crate) fn suffer(&mut self, damage: Fuel) {
        if !self.is_invulnerable() {
            self.burn(damage);
        }
    }

    pub(crate) fn is_invulnerable(&self) -> bool {
        self.shield && self.emergency_shield.on
    }

    /// Whether the shield, or else a piece of armor, stops a lethal hit.
    pub(crate) fn withstands_hit(&mut self) -> bool {
        self.shield || self.spend(Item::Armor)
    }

    /// Uses up one item, if there is one.
    pub(crate) fn spend(&mut self, item: Item) -> bool {
        let held = self.items[item];
        self.items[item] = held.saturating_sub(1);
        held > 0
    }

    pub(crate) fn afterburners(&self) -> u8 {
        if self.emergency_thrust.on {
            MOST_AFTERBURNERS
        } else {
            self.items[Item::Afterburner]
        }
    }

    /// The mass is worked out once a step, and everything until the next uses that value.
    pub(crate) fn weigh(&mut self, rules: &Ruleset) {
        self.craft.body.mass = rules.physics.mass(&self.items, fuel::in_units(self.fuel));
    }

    #[inline]
    pub(crate) fn controls(&self, handling: Handling, rules: &Ruleset) -> FlightControls {
        let (power, afterburners) = match rules.edition.reserve_power {
            Some(power) if self.fuel == 0 => (power, 0),
            _ => (handling.power, self.afterburners()),
        };
        FlightControls {
            handling: Handling { power, ..handling },
            thrusting: self.thrusting,
            afterburners,
            phased: self.phasing.on,
        }
    }

    /// Without `cloakedShield`, a cloak rules out the shields and the deflector.
    pub(crate) fn may_shield(&self, rules: &Ruleset) -> bool {
        !self.cloak || rules.cloaked_shield
    }

    /// Switches off the shield, the guns and the engine, and tells whether any was on.
    pub(crate) fn stun(&mut self, ticks: i32) -> bool {
        let busy = self.shield || self.firing || self.lasing || self.thrusting;
        if busy {
            (self.shield, self.firing, self.lasing, self.thrusting) = (false, false, false, false);
            self.stunned += ticks;
        }
        busy
    }

    pub(crate) fn start_autopilot(&mut self) {
        if self.autopilot.is_none() {
            (self.autopilot, self.thrusting) = (Some(AUTOPILOT), false);
        }
    }

    pub(crate) fn stop_autopilot(&mut self) {
        if self.autopilot.take().is_some() {
            self.craft.turn_input = 0.0;
            self.thrusting = false;
        }
    }

    pub(crate) fn is_hovering(&self) -> bool {
        self.hover.is_some()
    }

    /// What is over the limit is lost. `fuel` is what an energy pack or a tank holds.
    pub(crate) fn gain(&mut self, item: Item, count: u8, fuel: Fuel, rules: &Ruleset) {
        let limit = rules.supplies.of(item).limit;
        let had_emergency_shield =
            self.items[Item::EmergencyShield] > 0 || self.emergency_shield.steps_left > 0;
        if is_cargo(item) {
            self.items[item] = self.items[item].saturating_add(count).min(limit);
        } else if item == Item::Tank && self.items[item] < limit {
            self.settled_tanks().add(fuel.min(SPARE_TANK));
            self.items[item] += 1;
            self.fuel += fuel.min(SPARE_TANK);
        } else {
            self.add_fuel(fuel);
        }
        // Where it is the only shield to be had, it comes ready for use.
        if item == Item::EmergencyShield && !had_emergency_shield && !rules.allow_shields {
            self.emergency_shield.toggle(&mut self.items[item], rules);
        }
    }

    /// A device switches off when its last item goes.
    pub(crate) fn lose(&mut self, item: Item, count: u8) {
        self.items[item] = self.items[item].saturating_sub(count);
        match (item, self.items[item]) {
            (Item::Cloak, 0) => self.cloak = false,
            (Item::Deflector, 0) => self.deflector = false,
            (Item::Autopilot, 0) if !self.is_hovering() => self.stop_autopilot(),
            _ => {}
        }
    }

    pub(crate) fn spares(&self) -> usize {
        self.items[Item::Tank].into()
    }

    /// With what was gained or burnt since the last look booked to them.
    pub(crate) fn settled_tanks(&mut self) -> &mut Tanks {
        self.tanks.settle(self.items[Item::Tank], self.fuel);
        &mut self.tanks
    }

    /// Takes off a spare, numbered from 1, and gives what it held.
    pub(crate) fn remove_tank(&mut self, spare: usize) -> Fuel {
        let fuel = self.settled_tanks().remove(spare);
        self.items[Item::Tank] -= 1;
        self.fuel -= fuel;
        fuel
    }
}
