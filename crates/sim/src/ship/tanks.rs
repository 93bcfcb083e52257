//! Spare tanks: how fuel is shared among them, and releasing one as a decoy.

use std::ops::Range;
use std::sync::Arc;

use xpilot_pilot::{Inventory, Item, PilotId};

use super::{MAIN_TANK, SPARE_TANK, Ship};
use crate::arms::Guidance;
use crate::fuel::{Fuel, UNIT};
use crate::items::MOST_TANKS;
use crate::pilot::{Kind, Pilot, Seat};
use crate::{Event, World};

/// Each tick, between a spare and the main tank.
const FLOW: Fuel = 5 * UNIT;
/// What a spare keeps back, so that it can fly if it is released.
const RESERVE: Fuel = 175 * UNIT / 4;
/// Of its master's power.
const TANK_POWER: f32 = 0.7;
const TANK_SHIELD_SECONDS: i32 = 30;

/// The ids that released tanks get, and so how many there can be. Give pilots others.
pub const TANK_IDS: Range<u16> = 4000..4016;

/// Only the ship's total matters to anything but a released tank, so these follow it once a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tanks {
    /// The main tank first.
    levels: [Fuel; 1 + MOST_TANKS],
    pub(crate) selected: u8,
}

impl Ship {
    fn spares(&self) -> usize {
        self.items[Item::Tank].into()
    }

    /// Books what was gained or burnt to the selected tank, spilling over to the next.
    fn settle_tanks(&mut self) {
        let count = 1 + self.spares();
        let mut change = self.fuel - self.tanks.levels[..count].iter().sum::<Fuel>();
        for index in (0..count).map(|n| (n + usize::from(self.tanks.selected)) % count) {
            let level = &mut self.tanks.levels[index];
            let settled =
                (*level + change).clamp(0, if index == 0 { MAIN_TANK } else { SPARE_TANK });
            change -= settled - std::mem::replace(level, settled);
        }
    }

    /// Spares that are not selected feed the main tank, down to their reserve.
    pub(super) fn pump_fuel(&mut self) {
        if self.spares() == 0 {
            return;
        }
        self.settle_tanks();
        let (spares, selected) = (self.spares(), usize::from(self.tanks.selected));
        let reserve = RESERVE.min(self.fuel / (1 + spares as Fuel));
        let levels = &mut self.tanks.levels;
        for spare in (1..=spares).filter(|&spare| spare != selected) {
            let flow = (levels[spare] - reserve)
                .clamp(-FLOW.min(levels[0]), FLOW.min(MAIN_TANK - levels[0]));
            levels[spare] -= flow;
            levels[0] += flow;
        }
    }

    pub(super) fn tanks_holding_over(&mut self, fuel: Fuel) -> Fuel {
        self.settle_tanks();
        self.tanks.levels[..=self.spares()]
            .iter()
            .filter(|&&level| level > fuel)
            .count() as Fuel
    }

    pub(crate) fn select_tank(&mut self, step: i32) {
        self.settle_tanks();
        self.tanks.selected =
            (i32::from(self.tanks.selected) + step).rem_euclid(1 + self.spares() as i32) as u8;
    }

    pub(crate) fn add_tank(&mut self, fuel: Fuel) {
        self.settle_tanks();
        self.items[Item::Tank] += 1;
        self.tanks.levels[self.spares()] = fuel.min(SPARE_TANK);
        self.fuel += fuel.min(SPARE_TANK);
    }

    /// Takes off a spare, numbered from 1, and gives what it held.
    pub(crate) fn remove_tank(&mut self, spare: usize) -> Fuel {
        self.settle_tanks();
        let fuel = self.tanks.levels[spare];
        self.tanks.levels.copy_within(spare + 1.., spare);
        self.items[Item::Tank] -= 1;
        self.fuel -= fuel;
        self.tanks.selected = 0;
        fuel
    }
}

impl World {
    /// Sends off the selected spare, or the last, as a ship with nobody in it.
    pub(super) fn release_tank(&mut self, seat: Seat) {
        let free = TANK_IDS
            .map(PilotId)
            .find(|&id| self.pilots.find(id).is_none() && !self.events.contains(&Event::Left(id)));
        let master = &mut self.pilots[seat];
        let Some(id) = free.filter(|_| master.ship.spares() > 0 && !master.ship.phasing.on) else {
            return;
        };
        let fuel = master.ship.remove_tank(
            Some(master.ship.tanks.selected.into())
                .filter(|&spare| spare > 0)
                .unwrap_or(master.ship.spares()),
        );

        let old = &master.ship;
        let mut ship = Ship::new(
            Arc::clone(&self.arena.tank_shape),
            old.craft.body.position,
            old.craft.heading,
            fuel,
            &self.arena,
        );
        ship.items = Inventory::default();
        ship.weigh(&self.arena);
        (
            ship.craft.body.velocity,
            ship.craft.turn_rate,
            ship.craft.turn_input,
        ) = (
            old.craft.body.velocity,
            old.craft.turn_rate,
            old.craft.turn_input,
        );
        (ship.shield, ship.thrusting, ship.deflector) = (true, true, false);
        ship.unplaced = true;
        ship.spawn_shield_ticks = self.arena.ticks(TANK_SHIELD_SECONDS);

        let mut tank = Pilot::new(
            id,
            Kind::Tank { master: master.id },
            master.team,
            master.home.without_base(),
            ship,
        );
        tank.handling = master.handling;
        tank.handling.power *= TANK_POWER;
        tank.score = master.score - self.arena.rules.tank_score_decrement as f32;
        tank.alliance = master.alliance;

        let master = master.id;
        for missile in &mut self.warheads {
            if let Guidance::Heat {
                target: Some(target),
                ..
            } = &mut missile.guidance
                && *target == master
            {
                *target = id;
            }
        }
        self.pilots.add(tank);
        self.events.push(Event::TankReleased {
            tank: id,
            by: master,
        });
    }

    /// All tanks thrust in the same bursts.
    pub(crate) fn drive_tanks(&mut self) {
        let rest = self.arena.ticks(1) as u32 + 2;
        let burst = rest / 2 + 1;
        let phase = self.tick % (rest + burst);
        for tank in self
            .pilots
            .iter_mut()
            .filter(|pilot| pilot.is_tank() && (phase == 0 || phase == burst))
        {
            tank.ship.thrusting = phase == 0;
        }
    }
}
