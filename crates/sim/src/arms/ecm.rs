//! Electronic countermeasures: one burst that confuses everything near, through walls.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_pilot::{Item, PilotId};

use super::Guidance;
use super::guidance::Confusion;
use crate::fuel::{Fuel, UNIT};
use crate::owner::Owner;
use crate::pilot::{Kind, Seat};
use crate::{Event, World};

/// In pixels.
pub(crate) const ECM_RANGE: f32 = 400.0;
const COST: Fuel = 60 * UNIT;
/// Ticks of blindness at no distance.
const BLINDNESS: f32 = 24.0;
const MOST_RINGS_EACH: usize = 8;
const MOST_RINGS: usize = 64;

/// What is seen of a burst; it halves each tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ring {
    pub(crate) centre: Vec2,
    pub(crate) diameter: u16,
    pub(crate) user: Option<PilotId>,
}

/// Each of this many items takes a quarter off.
fn damped(ticks: f32, items: u8) -> i32 {
    (0..items).fold(ticks, |ticks, _| ticks * 0.75) as i32
}

fn lasers_left(lasers: u8, closeness: f32) -> u8 {
    lasers.saturating_sub((closeness * f32::from(lasers) + 0.5) as u8)
}

impl World {
    pub(crate) fn use_ecm(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        let room = self.rings.len() < MOST_RINGS
            && self
                .rings
                .iter()
                .filter(|ring| ring.user == Some(pilot.id))
                .count()
                < MOST_RINGS_EACH;
        if room && !pilot.ship.phasing.on && pilot.ship.fuel > COST && pilot.ship.spend(Item::Ecm) {
            pilot.ship.burn(COST);
            let (centre, user) = (pilot.ship.craft.body.pixel(), pilot.as_owner());
            self.emit_ecm(centre, user);
        }
    }

    pub(crate) fn emit_ecm(&mut self, centre: Vec2, user: Owner) {
        if self.rings.len() < MOST_RINGS {
            // The next tick halves it, and until then it shows at that size.
            self.rings.push(Ring {
                centre,
                diameter: 2 * ECM_RANGE as u16,
                user: user.pilot,
            });
        }
        let lock = user
            .pilot
            .and_then(|id| self.lock_for_missile(self.pilots.find(id)?))
            .map(|seat| self.pilots[seat].id);
        self.confuse_warheads(centre, user, lock);
        self.jam_cannons(centre, user);
        for seat in 0..self.pilots.len() {
            let pilot = &self.pilots[seat];
            let closeness = self.closeness(centre, pilot.ship.craft.body.pixel());
            if closeness > 0.0 && self.can_be_hit(pilot) && !self.sides_with(pilot, user) {
                self.jam_ship(seat, closeness, user, lock);
            }
        }
    }

    pub(crate) fn shrink_rings(&mut self) {
        self.rings.retain_mut(|ring| {
            ring.diameter /= 2;
            ring.diameter > 0
        });
    }

    /// Blinding counts as a shove until it wears off.
    pub(crate) fn blind(&mut self, seat: Seat, ticks: i32, by: Owner) {
        let pilot = &mut self.pilots[seat];
        pilot.ship.blinded = (pilot.ship.blinded + ticks).min(u8::MAX.into());
        if let Some(pusher) = by.pilot.filter(|&id| id != pilot.id) {
            pilot
                .shoves
                .record(pusher, self.tick.saturating_add_signed(pilot.ship.blinded));
        }
    }

    /// 1 at the burst, 0 at the end of its range.
    fn closeness(&self, centre: Vec2, position: Vec2) -> f32 {
        1.0 - self.arena.grid().offset(centre, position).length() / ECM_RANGE
    }

    fn confuse_warheads(&mut self, centre: Vec2, user: Owner, lock: Option<PilotId>) {
        let mut nearest_mine: Option<(f32, usize)> = None;
        for index in 0..self.warheads.len() {
            let mut warhead = self.warheads[index];
            let closeness = self.closeness(centre, warhead.body.pixel());
            let own = user.pilot.is_some() && warhead.owner.pilot == user.pilot;
            let friendly = !own
                && self.pilot_of(user).map_or(
                    self.arena.are_friends(user.team, warhead.owner.team),
                    |pilot| self.sides_with(pilot, warhead.owner),
                );
            if closeness <= 0.0 || friendly {
                continue;
            }
            let reach = warhead.reach();
            match &mut warhead.guidance {
                Guidance::Smart { target, confusion } if !own || *target == user.pilot => {
                    let won = self
                        .random
                        .chance(((50.0 * closeness).trunc() + 51.0) / 100.0);
                    let outcome = won.then(|| lock.or_else(|| self.random_pilot())).flatten();
                    *confusion = Some(Confusion {
                        changes_left: 3,
                        fresh: true,
                        outcome,
                    });
                }
                Guidance::Mine { confused, .. } if !(own && warhead.fuse > 0) => {
                    let grip = closeness * ECM_RANGE / (ECM_RANGE - reach);
                    if grip >= 1.0 || self.random.chance(((10.0 * grip).trunc() + 5.0) / 100.0) {
                        warhead.life = 1;
                    } else {
                        if *confused == 0 && nearest_mine.is_none_or(|(best, _)| grip > best) {
                            nearest_mine = Some((grip, index));
                        }
                        *confused = self.arena.ticks((8.0 * grip) as i32 + 2);
                    }
                }
                _ => {}
            }
            self.warheads[index] = warhead;
        }
        if let Some((grip, index)) = nearest_mine
            && self.arena.rules.ecms_reprogram_mines
            && self
                .random
                .chance(1.0 - (50.0 * (1.0 - grip)).trunc() / 100.0)
        {
            self.warheads[index].owner = user;
        }
    }

    fn jam_cannons(&mut self, centre: Vec2, user: Owner) {
        for index in 0..self.cannons.len() {
            let post = self.arena.map().cannons()[index];
            let closeness = self.closeness(centre, centre_of(post.cell));
            let friendly =
                user == Owner::cannon(post.team) || self.arena.are_friends(user.team, post.team);
            if closeness > 0.0 && !friendly {
                let cannon = &mut self.cannons[index];
                cannon.items[Item::Laser] = lasers_left(cannon.items[Item::Laser], closeness);
                cannon.jammed_until =
                    cannon
                        .jammed_until
                        .max(self.tick)
                        .saturating_add_signed(damped(
                            BLINDNESS * closeness,
                            cannon.items[Item::Sensor],
                        ));
            }
        }
    }

    fn jam_ship(&mut self, seat: Seat, closeness: f32, user: Owner, lock: Option<PilotId>) {
        let pilot = &mut self.pilots[seat];
        let ship = &mut pilot.ship;
        ship.exposed += damped(
            BLINDNESS * closeness,
            ship.items[Item::Cloak].saturating_sub(1),
        );
        ship.items[Item::Laser] = lasers_left(ship.items[Item::Laser], closeness);
        for ball in self
            .balls
            .iter_mut()
            .filter(|ball| ball.towed_by == Some(pilot.id))
        {
            ball.towed_by.take_if(|_| {
                self.random
                    .chance(((20.0 * closeness).trunc() + 5.0) / 100.0)
            });
        }
        let reprogrammer = user
            .pilot
            .filter(|_| pilot.kind == Kind::Robot && self.arena.rules.ecms_reprogram_robots);
        match (reprogrammer, lock.filter(|&quarry| quarry != pilot.id)) {
            (Some(by), Some(quarry)) => {
                pilot.lock = Some(quarry);
                self.events.push(Event::Reprogrammed {
                    robot: pilot.id,
                    by,
                    quarry,
                });
            }
            (Some(_), None) => {}
            (None, _) => {
                let ticks = damped(BLINDNESS * closeness, ship.items[Item::Sensor]);
                self.blind(seat, ticks, user);
            }
        }
    }
}
