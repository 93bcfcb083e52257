//! A ship for the length of one life, and how it flies.

mod autopilot;
mod charge;
mod controls;
mod devices;
mod exact;
mod flight;
mod gun;
mod hull;
mod refuel;
mod tanks;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Ship as Shape;
use xpilot_motion::{Craft, clicks};
use xpilot_pilot::{Handling, Heading, Inventory, Item};

pub(crate) use charge::{CHARGE_SECONDS, Charge};
use devices::Glimpse;
pub use exact::ShipState;
pub use tanks::TANK_IDS;
use tanks::Tanks;

use crate::arena::Arena;
use crate::arms::Pull;
use crate::collisions::Bump;
use crate::fuel::{self, Fuel, UNIT};
use crate::items::MOST_AFTERBURNERS;

/// To everything but walls, a ship is a circle of this radius in pixels.
pub(crate) const HIT_RADIUS: f32 = 16.0;

const MAIN_TANK: Fuel = 2600 * UNIT;
pub(crate) const SPARE_TANK: Fuel = MAIN_TANK / 3;

#[derive(Clone, Debug)]
pub(crate) struct Ship {
    pub(crate) shape: Arc<Shape>,
    pub(crate) craft: Craft,
    /// The pixel that the last tick's move began in.
    came_from: Vec2,
    /// The rate that it turned at in the last step. Under `turnThrust` it pays for any change.
    last_turn_rate: f32,
    /// It bounced, or a turn was blocked, in the last tick.
    touched_wall: bool,
    pub(crate) bump: Bump,

    pub(crate) fuel: Fuel,
    pub(crate) items: Inventory,
    pub(crate) tanks: Tanks,

    pub(crate) thrusting: bool,
    pub(crate) shield: bool,
    /// Where shields are not allowed, what is left of the one it appeared with.
    spawn_shield_ticks: i32,
    pub(crate) emergency_thrust: Charge,
    pub(crate) emergency_shield: Charge,
    pub(crate) phasing: Charge,
    /// It has not been tested against the walls where it is: it was phased, or is a new tank.
    unplaced: bool,
    pub(crate) deflector: bool,
    pub(crate) cloak: bool,
    /// By the observer's seat.
    glimpses: Vec<Glimpse>,
    /// Ticks for which everyone sees through its cloak.
    pub(crate) exposed: i32,
    pub(crate) blinded: i32,
    /// Ticks for which its shield, guns and engine stay off.
    stunned: i32,
    /// The autopilot's own settings, while it flies.
    pub(crate) autopilot: Option<Handling>,
    /// While hovering, the ticks until the pilot may resume.
    hover: Option<i32>,
    pub(crate) self_destruct: Option<u16>,
    pub(crate) compass: bool,

    firing: bool,
    pub(crate) lasing: bool,
    pub(crate) tractor: Option<Pull>,
    /// The missile rack that the next salvo starts from.
    pub(crate) next_rack: usize,
    /// The steps from which the gun, and the laser, can fire again.
    gun_ready: u64,
    pub(crate) laser_ready: u64,
    /// The station that it draws from.
    pub(crate) refuelling: Option<usize>,
    /// The target that it mends.
    pub(crate) repairing: Option<usize>,
    /// The connector key is down.
    pub(crate) connecting: bool,
    /// The ball that will attach once the connector is taut.
    pub(crate) ball_in_reach: Option<usize>,

    /// The entrance that has caught it, until the next step sends it on.
    caught_by: Option<IVec2>,
    /// The exit that it is still in, which does not catch it again.
    delivered_to: Option<IVec2>,
    /// A hyperjump is paid for, and happens in this step.
    jumping: bool,
}

impl Ship {
    /// A fresh ship at rest, with the items that the rules give.
    pub(crate) fn new(
        shape: Arc<Shape>,
        position: IVec2,
        heading: Heading,
        fuel: Fuel,
        arena: &Arena,
    ) -> Self {
        let (rules, items) = (&arena.rules, arena.supplies.initial());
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
            spawn_shield_ticks: if rules.allow_shields {
                0
            } else {
                arena.ticks(2)
            },
            emergency_thrust: Charge::default(),
            emergency_shield: Charge::default(),
            phasing: Charge::default(),
            unplaced: false,
            deflector: rules.player_starts_shielded && items[Item::Deflector] > 0,
            cloak: false,
            glimpses: Vec::new(),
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
            refuelling: None,
            repairing: None,
            connecting: false,
            ball_in_reach: None,
            caught_by: None,
            delivered_to: None,
            jumping: false,
        };
        ship.add_fuel(fuel);
        ship.weigh(arena);
        ship
    }

    /// The same ship and cargo at rest somewhere else, with its devices off. A pause is no refit.
    pub(crate) fn relaunched(&self, position: IVec2, heading: Heading, arena: &Arena) -> Self {
        let mut ship = Self::new(Arc::clone(&self.shape), position, heading, 0, arena);
        (ship.items, ship.fuel, ship.tanks) = (self.items, self.fuel, self.tanks);
        ship.deflector = arena.rules.player_starts_shielded && ship.items[Item::Deflector] > 0;
        ship.phasing.ticks_left = self.phasing.ticks_left;
        ship.emergency_thrust.ticks_left = self.emergency_thrust.ticks_left;
        ship.emergency_shield.ticks_left = self.emergency_shield.ticks_left;
        ship.weigh(arena);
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
        self.fuel = self
            .fuel
            .saturating_add(amount)
            .clamp(0, self.fuel_capacity());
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

    fn afterburners(&self) -> u8 {
        if self.emergency_thrust.on {
            MOST_AFTERBURNERS
        } else {
            self.items[Item::Afterburner]
        }
    }

    /// The mass is worked out once a step, and everything until the next uses that value.
    pub(crate) fn weigh(&mut self, arena: &Arena) {
        self.craft.body.mass = arena.physics.mass(&self.items, fuel::in_units(self.fuel));
    }
}
