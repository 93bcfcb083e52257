//! One tick of one ship: devices, turning, fuel, thrust and gravity.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Block;
use xpilot_formats::options::Rules;
use xpilot_pilot::{Handling, Heading, Item};

use super::{CHARGE_SECONDS, Ship};
use crate::arena::Arena;
use crate::fuel::{self, Fuel};
use crate::objects::Burst;
use crate::pilot::{Seat, State};
use crate::{Cause, World, clicks};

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
        // Even a ship that does not get to move must not keep the last tick's trail.
        self.pilots[seat].ship.body.rest();
        match self.pilots[seat].state {
            State::Flying => {}
            State::Returning { ticks_left: 0 } if self.pilots[seat].bench.is_none() => {
                self.respawn(seat)
            }
            State::Returning { .. } => return self.glide_home(seat),
            State::Paused { .. } => return self.sit_out(seat),
            State::Killed => return,
        }
        if self.round.is_delayed() {
            return;
        }

        self.keep_selection(seat);
        let pilot = &mut self.pilots[seat];
        pilot.ship.run_timers(&self.arena);
        if pilot.ship.self_destruct == Some(0) {
            return self.kill(seat, Cause::SelfDestruct);
        }
        if !self.materialise(seat) {
            return;
        }
        self.work_laser(seat);
        self.work_deflector(seat);
        let pilot = &mut self.pilots[seat];
        pilot.ship.run_autopilot(&self.arena, pilot.team);
        pilot.ship.touched_wall = false;

        let handling = pilot.handling_in_force();
        self.turn(seat, handling);
        if !self.pilots[seat].is_flying() {
            return;
        }

        self.pay_upkeep(seat);
        self.test_cloak(seat);
        let thrust = self.pilots[seat]
            .ship
            .thrust(handling.power, &self.arena.rules);
        self.pass_through_wormhole(seat);
        if std::mem::take(&mut self.pilots[seat].ship.jumping) {
            self.hyperjump(seat);
        }
        self.pilots[seat].ship.accelerate(thrust, &self.arena);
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
        let ship = &mut self.pilots[seat].ship;
        let kept = if handling.turn_resistance > 0.0 {
            handling.turn_resistance
        } else {
            1.0
        };
        ship.turn_rate = (ship.turn_rate + ship.turn_input) * kept;
        if self.arena.rules.turn_thrust {
            self.pay_for_turn(seat);
        }

        let ship = &mut self.pilots[seat].ship;
        ship.last_turn_rate = ship.turn_rate;
        ship.fine_heading += ship.turn_rate;
        if !(0.0..Heading::STEPS as f32).contains(&ship.fine_heading) {
            ship.fine_heading = ship.fine_heading.rem_euclid(Heading::STEPS as f32);
        }
        if handling.turn_resistance == 0.0 {
            ship.turn_rate = 0.0;
        }
        let wanted = Heading::new((ship.fine_heading + 0.5) as i32);
        self.turn_ship(seat, wanted);
    }

    /// Under `turnThrust`, jets at the nose do the turning.
    fn pay_for_turn(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        let rate_before = ship.last_turn_rate;
        let cost = (1.28 * (rate_before - ship.turn_rate).trunc().abs()) as Fuel;
        if ship.fuel <= cost {
            (ship.turn_rate, ship.turn_input) = (rate_before, 0.0);
        } else if cost > 0 {
            ship.burn(cost);
            let jet = ship.heading
                + if ship.turn_rate > rate_before {
                    -32
                } else {
                    32
                };
            let nose = ship.heading.rotate(ship.shape.outline()[0]);
            if let Some(from) = clicks::beside(self.arena.grid(), ship.body.position, nose) {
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
        ship.burn(
            running
                .into_iter()
                .map(|(on, cost)| Fuel::from(on) * cost)
                .sum(),
        );
        self.refuel(seat);
        self.repair(seat);
        let ship = &mut self.pilots[seat].ship;
        if ship.fuel == 0 {
            (ship.shield, ship.cloak, ship.deflector, ship.thrusting) =
                (false, false, false, false);
        }
        ship.pump_fuel();
    }

    fn pass_through_wormhole(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let (ship, map) = (&mut pilot.ship, &self.arena.terrain.map);
        let Some(entrance) = ship.caught_by.take() else {
            return;
        };
        let exit = self.arena.wormholes.exit_for_ship(
            map,
            entrance,
            ship.body.velocity,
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
        let before = ship.body.pixel();
        ship.body.position = clicks::centre_of(exit);
        ship.delivered_to = Some(exit);
        ship.ball_in_reach = None;
        ship.turn_to_fit(&self.arena, pilot.team);
        let (id, shift) = (pilot.id, clicks::to_pixels(ship.body.position) - before);
        self.carry_balls(id, shift);
    }

    fn blow_exhaust(&mut self, seat: Seat, power: f32) {
        let pilot = &self.pilots[seat];
        let ship = &pilot.ship;
        let engine = ship.heading.rotate(ship.shape.engine());
        let Some(from) = clicks::beside(self.arena.grid(), ship.body.position, engine) else {
            return;
        };
        let count = (0.15 * power) as i32 + 1 + self.random.below(4) as i32;
        let blue = match i32::from(ship.afterburners()) {
            0 => 0,
            afterburners => (count - 1) * afterburners / 16 + 1,
        };
        for (count, blue) in [(count - blue, false), (blue, true)] {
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

    /// Pays for this tick's thrust and gives its acceleration. Any fuel at all buys a whole tick.
    fn thrust(&mut self, power: f32, rules: &Rules) -> Vec2 {
        let mut acceleration = Vec2::ZERO;
        if self.thrusting {
            acceleration = self.heading.unit() * (power * self.boost() / self.body.mass);
            self.burn(fuel::units(
                THRUST_COST * power * (1.0 + f32::from(self.afterburners()) / 8.0),
            ));
        }
        self.weigh(rules);
        acceleration
    }

    fn accelerate(&mut self, thrust: Vec2, arena: &Arena) {
        let rules = &arena.rules;
        let friction = match arena.grid()[self.body.cell()] {
            Block::Friction if !self.phasing.on => rules.block_friction,
            _ => rules.friction,
        };
        let coriolis = Heading::new(-(rules.coriolis % 360) * Heading::STEPS / 360);
        self.acceleration = if self.phasing.on {
            thrust
        } else {
            thrust + arena.gravity_on(&self.body)
        };
        let velocity = self.body.velocity + self.acceleration;
        self.body.velocity = coriolis.unit().rotate(velocity) * (1.0 - friction);
    }
}
