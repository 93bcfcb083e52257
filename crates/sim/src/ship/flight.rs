//! One step of one ship: devices, turning, fuel, thrust and gravity.

use glam::IVec2;
use xpilot_motion::Controls;
use xpilot_pilot::{Handling, Item, Step};

use super::{CHARGE_SECONDS, Ship};
use crate::arena::Arena;
use crate::fuel::{self, Fuel};
use crate::objects::Burst;
use crate::pilot::{Seat, State};
use crate::{Cause, World};
use xpilot_motion::clicks;

/// Each tick.
const SHIELD_COST: Fuel = 51;
const CLOAK_COST: Fuel = 17;
const DEFLECTOR_COST: Fuel = 38;
const PHASING_COST: Fuel = 102;
/// Ticks for which a wormhole or a hyperjump shows a cloaked ship.
const WARP_EXPOSURE: i32 = 15;
/// Units a tick for each unit of power.
const THRUST_COST: f32 = 0.0008;

impl World {
    pub(crate) fn fly_ship(&mut self, seat: Seat) {
        // Even a ship that does not get to move must not keep the last step's trail.
        self.pilots[seat].ship.craft.body.rest();
        let begins_a_tick = self.step.is_first();
        match self.pilots[seat].state {
            State::Flying => {}
            State::Returning { ticks_left: 0 }
                if begins_a_tick && self.pilots[seat].bench.is_none() =>
            {
                self.respawn(seat)
            }
            State::Returning { .. } => return self.glide_home(seat),
            State::Paused { .. } if begins_a_tick => return self.sit_out(seat),
            State::Paused { .. } | State::Killed => return,
        }
        if self.round.is_delayed() {
            return;
        }

        self.keep_selection(seat);
        let pilot = &mut self.pilots[seat];
        if begins_a_tick {
            pilot.ship.run_timers(&self.arena);
        }
        if pilot.ship.self_destruct == Some(0) {
            return self.kill(seat, Cause::SelfDestruct);
        }
        if !self.materialise(seat) {
            return;
        }
        self.work_laser(seat);
        self.work_deflector(seat);
        let pilot = &mut self.pilots[seat];
        if begins_a_tick {
            pilot.ship.run_autopilot(&self.arena, pilot.team);
            pilot.ship.touched_wall = false;
        }

        let handling = pilot.handling_in_force();
        self.turn(seat, handling);
        if !self.pilots[seat].is_flying() {
            return;
        }

        self.pay_upkeep(seat);
        if begins_a_tick {
            self.test_cloak(seat);
        }
        let ship = &mut self.pilots[seat].ship;
        let thrust = ship.craft.thrust(&ship.controls(handling));
        ship.pay_for_thrust(handling.power, self.step);
        ship.weigh(&self.arena);
        self.pass_through_wormhole(seat);
        if std::mem::take(&mut self.pilots[seat].ship.jumping) {
            self.hyperjump(seat);
        }
        let (ship, open) = (
            &mut self.pilots[seat].ship,
            self.arena.terrain.blocks.walls(|_| false),
        );
        (ship.craft).accelerate(thrust, ship.phasing.on, &self.arena.physics, &open);
        self.move_ship(seat);

        let pilot = &self.pilots[seat];
        if pilot.is_solid()
            && pilot.ship.thrusting
            && (!pilot.ship.cloak || self.arena.rules.cloaked_exhaust)
        {
            self.blow_exhaust(seat, handling.power);
        }
    }

    fn turn(&mut self, seat: Seat, handling: Handling) {
        self.pilots[seat]
            .ship
            .craft
            .spin_up(handling, self.arena.pace);
        if self.arena.rules.turn_thrust {
            self.pay_for_turn(seat);
        }
        let (team, ship) = (self.pilots[seat].team, &mut self.pilots[seat].ship);
        ship.last_turn_rate = ship.craft.turn_rate;
        let walls = self.arena.ship_walls(team, ship.phasing.on, None);
        let blocked = ship
            .craft
            .turn(&ship.shape, handling, self.arena.pace, &walls);
        drop(walls);
        if let Some(touch) = blocked {
            ship.touched_wall = true;
            self.meet(seat, touch);
        }
    }

    /// Under `turnThrust`, jets at the nose do the turning.
    fn pay_for_turn(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        let rate_before = ship.last_turn_rate;
        let cost = (1.28 * (rate_before - ship.craft.turn_rate).trunc().abs()) as Fuel;
        if ship.fuel <= cost {
            (ship.craft.turn_rate, ship.craft.turn_input) = (rate_before, 0.0);
        } else if cost > 0 {
            ship.burn(cost);
            let jet = ship.craft.heading
                + if ship.craft.turn_rate > rate_before {
                    -32
                } else {
                    32
                };
            let nose = ship.craft.heading.rotate(ship.shape.outline()[0]);
            if let Some(from) = clicks::beside(self.arena.extent(), ship.craft.body.position, nose)
            {
                let burst = Burst::turning_jet(pilot, from, jet, 5 + cost / 4);
                self.scatter(burst);
            }
        }
    }

    fn pay_upkeep(&mut self, seat: Seat) {
        let ship = &mut self.pilots[seat].ship;
        let running = [
            (ship.shield, SHIELD_COST),
            (ship.cloak, CLOAK_COST),
            (ship.deflector, DEFLECTOR_COST),
            (ship.phasing.on, PHASING_COST),
        ];
        let cost = running.map(|(on, cost)| Fuel::from(on) * cost);
        ship.burn(self.step.part(cost.iter().sum()));
        self.refuel(seat);
        self.repair(seat);
        let ship = &mut self.pilots[seat].ship;
        if ship.fuel == 0 {
            (ship.shield, ship.cloak, ship.deflector, ship.thrusting) =
                (false, false, false, false);
        }
        if self.step.is_first() {
            ship.pump_fuel();
        }
    }

    fn pass_through_wormhole(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let (ship, map) = (&mut pilot.ship, self.arena.terrain.blocks.map());
        let Some(entrance) = ship.caught_by.take() else {
            return;
        };
        let exit = self.arena.wormholes.exit_for_ship(
            map,
            entrance,
            ship.craft.body.velocity,
            self.tick,
            &mut self.random,
        );
        self.warp(seat, exit.unwrap_or(entrance));
    }

    /// To the centre of a block, with any ball in tow.
    pub(super) fn warp(&mut self, seat: Seat, exit: IVec2) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        ship.exposed += WARP_EXPOSURE;
        let before = ship.craft.body.pixel();
        ship.craft.body.position = clicks::centre_of(exit);
        ship.delivered_to = Some(exit);
        ship.ball_in_reach = None;
        ship.turn_to_fit(&self.arena, pilot.team);
        let (id, shift) = (
            pilot.id,
            clicks::to_pixels(ship.craft.body.position) - before,
        );
        self.carry_balls(id, shift);
    }

    fn blow_exhaust(&mut self, seat: Seat, power: f32) {
        let pilot = &self.pilots[seat];
        let ship = &pilot.ship;
        let engine = ship.craft.heading.rotate(ship.shape.engine());
        let Some(from) = clicks::beside(self.arena.extent(), ship.craft.body.position, engine)
        else {
            return;
        };
        let count = (0.15 * power) as i32 + 1 + self.random.below(4) as i32;
        let blue = match i32::from(ship.afterburners()) {
            0 => 0,
            afterburners => (count - 1) * afterburners / 16 + 1,
        };
        for (count, blue) in [(count - blue, false), (blue, true)] {
            let count = self.step.part(count);
            if count > 0 {
                self.scatter(Burst::exhaust(&self.pilots[seat], from, power, count, blue));
            }
        }
    }
}

impl Ship {
    fn run_timers(&mut self, arena: &Arena) {
        let charge = arena.ticks(CHARGE_SECONDS);
        self.self_destruct = self.self_destruct.map(|ticks| ticks.saturating_sub(1));
        self.hover = self.hover.map(|ticks| (ticks - 1).max(0));
        for ticks in [&mut self.exposed, &mut self.blinded, &mut self.stunned] {
            *ticks = (*ticks - 1).max(0);
        }
        self.phasing
            .run_down(&mut self.items[Item::Phasing], charge);
        if self.fuel > 0 && self.thrusting {
            self.emergency_thrust
                .run_down(&mut self.items[Item::EmergencyThrust], charge);
        }
        if self.fuel > 0 && self.shield {
            self.emergency_shield
                .run_down(&mut self.items[Item::EmergencyShield], charge);
        }
        if !arena.rules.allow_shields {
            self.spawn_shield_ticks = if self.shield {
                (self.spawn_shield_ticks - 1).max(0)
            } else {
                0
            };
            self.shield &= self.spawn_shield_ticks > 0 || self.emergency_shield.on;
        }
    }

    pub(super) fn controls(&self, handling: Handling) -> Controls {
        Controls {
            handling,
            thrusting: self.thrusting,
            afterburners: self.afterburners(),
            phased: self.phasing.on,
        }
    }

    /// Any fuel at all buys a whole step.
    fn pay_for_thrust(&mut self, power: f32, step: Step) {
        if self.thrusting {
            let cost = THRUST_COST * power * (1.0 + f32::from(self.afterburners()) / 8.0);
            self.burn(step.part(fuel::units(cost)));
        }
    }
}
