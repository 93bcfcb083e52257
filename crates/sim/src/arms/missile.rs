//! Launching torpedoes, heat seekers and smart missiles.

use std::sync::Arc;

use glam::Vec2;
use xpilot_pilot::{Heading, Item};

use super::warhead::Kick;
use super::{Guidance, Launch, Warhead};
use crate::pilot::Seat;
use crate::ship::HIT_RADIUS;
use crate::{WeaponKind, World};
use xpilot_motion::Body;
use xpilot_motion::clicks;

pub(crate) const MISSILE_MASS: f32 = 5.0;
/// Units of fuel for each missile used.
const COST: f32 = 30.0;
const TORPEDO_KICK: f32 = 20.0;
const TORPEDO_KICK_TICKS: u8 = 6;
/// A rack this many pixels off the centre line turns its missile by one unit of spread.
const RACK_SPAN: f32 = 24.0;

impl World {
    /// The key for a kind that the rules forbid fires a torpedo instead.
    pub(crate) fn permitted_missile(&self, kind: WeaponKind) -> Option<WeaponKind> {
        let rules = &self.arena.rules;
        let permitted = match kind {
            WeaponKind::SmartMissile => rules.allow_smart_missiles,
            WeaponKind::HeatSeeker => rules.allow_heat_seekers,
            _ => false,
        };
        if permitted {
            Some(kind)
        } else {
            rules.allow_torpedoes.then_some(WeaponKind::Torpedo)
        }
    }

    pub(crate) fn fire_missiles(&mut self, seat: Seat, kind: WeaponKind) {
        let (pilot, target) = (&self.pilots[seat], self.lock_for_missile(seat));
        let ship = &pilot.ship;
        let ready = !ship.shield
            && !ship.phasing.on
            && pilot.shots_in_flight < self.arena.rules.max_player_shots;
        let kind = self
            .permitted_missile(kind)
            .filter(|&kind| ready && (kind != WeaponKind::SmartMissile || target.is_some()));
        if let Some(kind) = kind {
            let body = Body {
                mass: MISSILE_MASS,
                ..ship.craft.body
            };
            let launch = Launch::new(
                kind,
                pilot.modifiers,
                pilot.as_owner(),
                body,
                ship.craft.heading,
            );
            self.fire_salvo(
                seat,
                Launch {
                    target: target.map(|target| self.pilots[target].id),
                    ..launch
                },
            );
        }
    }

    /// Pays for a launch, and shares its pieces among the ship's racks.
    pub(crate) fn fire_salvo(&mut self, seat: Seat, mut launch: Launch) {
        if self.pilots[seat].ship.items[Item::Missile] == 0
            || !self.pay_for(seat, &mut launch, Item::Missile, |used| COST * used as f32)
        {
            return;
        }
        let ship = &mut self.pilots[seat].ship;
        let (shape, first) = (Arc::clone(&ship.shape), ship.next_rack);
        let racks = shape.missile_racks();
        ship.next_rack = (first + 1) % racks.len();
        let racks_aim =
            launch.weapon.kind == WeaponKind::Torpedo || self.arena.rules.missile_rack_spread;
        let life = self.missile_life(&launch);

        let mut left = launch.weapon.modifiers.pieces();
        for (visited, &rack) in racks
            .iter()
            .cycle()
            .skip(first)
            .take(racks.len())
            .enumerate()
        {
            let share = (left / (racks.len() - visited) as i32).max(1).min(left);
            left -= share;
            for piece in 0..share {
                let fan = if share > 1 {
                    (share - 1 - 2 * piece) as f32 / (3 * (share - 1)) as f32
                } else {
                    0.0
                };
                let side = if racks_aim {
                    rack.y as f32 / RACK_SPAN
                } else {
                    0.0
                };
                let ship = &self.pilots[seat].ship;
                let Some(from) = clicks::beside(
                    self.arena.extent(),
                    ship.craft.body.position,
                    ship.craft.heading.rotate(rack),
                ) else {
                    continue;
                };
                launch.body = Body::new(from, ship.craft.body.velocity, launch.body.mass);
                let momentum = self.launch_missile(&launch, life, fan + side);
                let body = &mut self.pilots[seat].ship.craft.body;
                body.velocity -= momentum / body.mass;
            }
        }
    }

    /// For a cannon or a stale pack, which have no racks.
    pub(crate) fn launch_lone_missile(&mut self, launch: &Launch) {
        let life = self.missile_life(launch);
        self.launch_missile(launch, life, 0.0);
    }

    fn missile_life(&mut self, launch: &Launch) -> i32 {
        match (launch.life, self.arena.rules.missile_life) {
            (Some(life), _) | (None, life @ 1..) => life,
            (None, _) => self.arena.ticks(128) + self.random.int(0..=self.arena.ticks(64) - 2),
        }
    }

    /// Sends off one piece, `spread` to the left of the heading, and gives its momentum.
    fn launch_missile(&mut self, launch: &Launch, life: i32, spread: f32) -> Vec2 {
        let (kind, modifiers) = (launch.weapon.kind, launch.weapon.modifiers);
        let tightness = if modifiers.minis > 0 {
            f32::from(modifiers.spread) + 1.0
        } else {
            1.0
        };
        let guidance = match kind {
            WeaponKind::SmartMissile => Guidance::Smart {
                target: launch.target,
                confusion: None,
            },
            WeaponKind::HeatSeeker => Guidance::Heat {
                target: None,
                staleness: 0,
            },
            _ => Guidance::Torpedo {
                burn: self.arena.ticks(2) + 1,
            },
        };
        let speed = self.arena.rules.shot_speed * launch.weapon.haste();
        let mut missile = Warhead::piece(launch, life, guidance);
        missile.fuse = (2.0 * HIT_RADIUS / speed.abs() + 1.0) as i32;
        if kind == WeaponKind::Torpedo {
            let aside: Heading = launch.heading + (32.0 * spread) as i32;
            missile.kick = Kick {
                velocity: aside.unit() * TORPEDO_KICK / tightness,
                ticks: TORPEDO_KICK_TICKS,
            };
            missile.fuse = missile.fuse.saturating_add(8);
        } else {
            missile.heading = launch.heading + (16.0 * spread / tightness) as i32;
        }
        let thrown = missile.heading.unit() * speed;
        missile.body.velocity += thrown;
        self.add_warhead(missile);
        thrown * missile.body.mass
    }
}
