//! Laying mines, and setting them off from afar.

use glam::Vec2;
use xpilot_formats::map::{BLOCK, centre_of};
use xpilot_pilot::Item;

use super::warhead::Kick;
use super::{Guidance, Launch, Warhead};
use crate::pilot::{Pilot, Seat};
use crate::{Denial, Event, WeaponKind, World};
use xpilot_motion::Body;

pub(crate) const MINE_MASS: f32 = 30.0;
/// Units of fuel, however many mines go into it.
const COST: f32 = 60.0;
/// A thrown mine has this many times the thrower's velocity.
const THROW: f32 = 1.3;
const MINI_KICK: f32 = 8.0;
const MINI_KICK_TICKS: u8 = 18;

impl World {
    /// `kind` is a mine, which stays, or a bomb, which is thrown.
    pub(crate) fn lay_mine(&mut self, seat: Seat, kind: WeaponKind) {
        let (pilot, rules) = (&self.pilots[seat], &self.arena.rules);
        let ship = &pilot.ship;
        if ship.items[Item::Mine] == 0 || ship.phasing.on || (ship.shield && !rules.shielded_mining)
        {
            return;
        }
        if self.is_near_a_foe_s_base(pilot) {
            return self.events.push(Event::Denied {
                pilot: pilot.id,
                denial: Denial::BaseMining,
            });
        }
        let (least, speed) = (rules.min_mine_speed, ship.craft.body.velocity.length());
        let velocity = match speed {
            _ if speed >= least => ship.craft.body.velocity,
            ..1.0 => ship.craft.heading.unit() * least,
            _ => ship.craft.body.velocity * (least / speed),
        };
        let kind = if least > 0.0 { WeaponKind::Bomb } else { kind };
        let body = Body::new(ship.craft.body.position, velocity, MINE_MASS);
        self.lay_own_mine(
            seat,
            Launch::new(
                kind,
                pilot.modifiers,
                pilot.as_owner(),
                body,
                ship.craft.heading,
            ),
        );
    }

    /// Pays for a launch out of the ship's stock.
    pub(crate) fn lay_own_mine(&mut self, seat: Seat, mut launch: Launch) {
        if self.pay_for(seat, &mut launch, Item::Mine, |_| COST) {
            self.place_mines(&launch, launch.weapon.kind == WeaponKind::Bomb);
        }
    }

    pub(crate) fn place_mines(&mut self, launch: &Launch, falls: bool) {
        let rules = &self.arena.rules;
        let life = match (launch.life, rules.mine_life) {
            (Some(life), _) | (None, life @ 1..) => life,
            (None, _) => self.random.int(5000..=5255),
        };
        let fuse =
            Some(rules.mine_fuse_time.ticks(rules.ticks_per_second())).filter(|&ticks| ticks > 0);
        let modifiers = launch.weapon.modifiers;
        let (pieces, sector) = (modifiers.pieces(), 128 / modifiers.pieces());
        for piece in 0..pieces {
            let mut mine = Warhead::piece(
                launch,
                life,
                Guidance::Mine {
                    falls,
                    confused: 0,
                    laid_by: launch.owner.pilot,
                },
            );
            mine.fuse = fuse.unwrap_or(i32::MAX);
            mine.body.velocity = if launch.weapon.kind == WeaponKind::Bomb {
                launch.body.velocity * THROW
            } else {
                Vec2::ZERO
            };
            if pieces > 1 {
                let scatter = self
                    .random
                    .between(-sector as f32 / 4.0..sector as f32 / 4.0)
                    as i32;
                let aside =
                    launch.heading + (piece * sector + sector / 2 + 64 * (pieces - 2) + scatter);
                mine.kick = Kick {
                    velocity: aside.unit() * MINI_KICK / (f32::from(modifiers.spread) + 1.0),
                    ticks: MINI_KICK_TICKS,
                };
            }
            self.add_warhead(mine);
        }
    }

    fn is_near_a_foe_s_base(&self, pilot: &Pilot) -> bool {
        let range = self.arena.rules.base_mine_range as f32 * BLOCK as f32;
        let near = |other: &Pilot| {
            self.arena
                .grid()
                .offset(pilot.ship.craft.body.pixel(), centre_of(other.home.cell))
                .length()
                <= range
        };
        range > 0.0
            && self.pilots.iter().any(|other| {
                other.id != pilot.id
                    && !other.is_tank()
                    && !self.spares(other, pilot.as_owner())
                    && near(other)
            })
    }

    pub(crate) fn detonate_nearest_mine(&mut self, seat: Seat) {
        let pilot = &self.pilots[seat];
        let own = self
            .warheads
            .iter_mut()
            .filter(|mine| mine.is_mine() && mine.life > 1 && mine.owner.pilot == Some(pilot.id));
        let distance = |mine: &Warhead| {
            pilot
                .ship
                .craft
                .body
                .offset_to(&mine.body, self.arena.extent())
                .length_squared()
        };
        if let Some(mine) = own.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            mine.life = 1;
        }
    }

    /// Under `mineShotDetonateDistance`, a passing shot or missile destroys itself and the mine.
    pub(crate) fn shoot_mines(&mut self) {
        let reach = self.arena.rules.mine_shot_detonate_distance as f32;
        if reach <= 0.0 {
            return;
        }
        for index in 0..self.warheads.len() {
            let mine = self.warheads[index];
            if !mine.is_mine() || mine.life <= 0 {
                continue;
            }
            let passes = |body: &Body, reach| {
                self.trails
                    .meet(&mine.body.trail, &body.trail, reach, self.arena.extent())
            };
            let shots = self
                .shots
                .iter_mut()
                .map(|shot| (reach, &shot.body, &mut shot.life));
            let missiles = self
                .warheads
                .iter_mut()
                .filter(|other| !other.is_mine())
                .map(|missile| (reach + missile.radius(), &missile.body, &mut missile.life));
            if let Some((_, _, life)) = shots
                .chain(missiles)
                .find(|(reach, body, life)| **life > 0 && passes(body, *reach))
            {
                *life = 0;
                self.warheads[index].life = 0;
            }
        }
    }
}
