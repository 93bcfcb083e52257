//! What a cannon fires.

use glam::Vec2;
use xpilot_formats::map::{Post, centre_of};
use xpilot_pilot::{Heading, Item, LaserMode, Modifiers};

use super::{Beam, tip};
use crate::arms::{self, ECM_RANGE, Launch, MISSILE_MASS, Pull, TRANSPORTER_RANGE, Thief};
use crate::items::MOST_AFTERBURNERS;
use crate::objects::{Burst, MAX_SHOTS, Shot, ShotKind};
use crate::owner::Owner;
use crate::pilot::Seat;
use crate::{WeaponKind, World};
use xpilot_motion::Body;

const SHOT_MASS: f32 = 0.4;
const MINE_MASS: f32 = 18.0;
/// The most ticks that its shots, mines and missiles last.
const LONGEST_LIFE: i32 = 31;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Armament {
    Mine,
    Missile,
    Laser,
    Ecm,
    Tractor,
    Transporter,
    GasJet,
    Gun,
}

/// One attack that has been decided on.
#[derive(Clone, Copy)]
struct Attack {
    index: usize,
    post: Post,
    target: Seat,
    heading: Heading,
    smartness: i32,
}

impl Attack {
    fn owner(self) -> Owner {
        Owner::cannon(self.post.team)
    }
}

impl World {
    pub(super) fn fire_cannon(&mut self, index: usize) {
        let (post, smartness) = (
            self.arena.map().cannons()[index],
            self.arena.rules.cannon_smartness.clamp(0, 3),
        );
        let armament = self.choose_armament(index);
        let (range, speed) = self.range_and_speed(index, armament, smartness);
        let Some((target, heading)) = self.aim_cannon(index, range, speed) else {
            return;
        };
        let attack = Attack {
            index,
            post,
            target,
            heading,
            smartness,
        };
        match armament {
            Armament::Gun => self.fire_cannon_gun(attack),
            Armament::Mine => self.fire_cannon_mine(attack),
            Armament::Missile => self.fire_cannon_missile(attack),
            Armament::GasJet => self.fire_gas_jet(attack),
            Armament::Laser => {
                let varied = self.arena.rules.allow_laser_modifiers
                    && !self.random.chance(1.0 / (8 - smartness) as f32);
                let mode = self
                    .random
                    .pick([LaserMode::Plain, LaserMode::Stun, LaserMode::Blind].into_iter())
                    .filter(|_| varied);
                self.fire_pulse(
                    tip(post),
                    heading,
                    1,
                    mode.unwrap_or_default(),
                    attack.owner(),
                );
            }
            Armament::Ecm => {
                self.cannons[index].spend(Item::Ecm);
                self.emit_ecm(centre_of(post.cell), attack.owner());
            }
            Armament::Tractor => {
                let pull = if self.random.int(0..=smartness) > 0 {
                    Pull::Pressor
                } else {
                    Pull::Tractor
                };
                let until = self
                    .tick
                    .saturating_add_signed(1 + self.random.int(11..=11 + 3 * smartness));
                self.cannons[index].beam = Some(Beam {
                    target: self.pilots[target].id,
                    pull,
                    until,
                });
            }
            Armament::Transporter => {
                self.cannons[index].spend(Item::Transporter);
                self.steal(Thief::Cannon(index));
            }
        }
    }

    /// The first thing that it holds and feels like using.
    fn choose_armament(&mut self, index: usize) -> Armament {
        let items = self.cannons[index].items;
        let odds = |held: u8, against: f32| f32::from(held) / (f32::from(held) + against);
        let jets = if items[Item::EmergencyThrust] > 0 {
            MOST_AFTERBURNERS
        } else {
            items[Item::Afterburner]
        };
        let choices = [
            (Armament::Mine, Item::Mine, 0.5),
            (Armament::Missile, Item::Missile, 0.5),
            (Armament::Laser, Item::Laser, odds(items[Item::Laser], 1.0)),
            (Armament::Ecm, Item::Ecm, 1.0 / 3.0),
            (Armament::Tractor, Item::TractorBeam, 0.5),
            (Armament::Transporter, Item::Transporter, 1.0 / 3.0),
            (Armament::GasJet, Item::Fuel, odds(jets, 3.0)),
        ];
        let chosen = choices
            .into_iter()
            .find(|&(_, item, chance)| items[item] > 0 && self.random.chance(chance));
        chosen.map_or(Armament::Gun, |(armament, ..)| armament)
    }

    fn range_and_speed(&mut self, index: usize, armament: Armament, smartness: i32) -> (f32, f32) {
        let (items, speed) = (self.cannons[index].items, self.arena.rules.shot_speed.abs());
        let range = (LONGEST_LIFE + 1) as f32 * speed;
        match armament {
            Armament::Mine => (range / 2.0, speed / 2.0),
            Armament::Laser => (arms::laser_range(), 90.0),
            Armament::Ecm if smartness > 1 => (
                self.random.between(ECM_RANGE / smartness as f32..ECM_RANGE),
                f32::INFINITY,
            ),
            Armament::Ecm => (ECM_RANGE, f32::INFINITY),
            Armament::Tractor => (arms::tractor_range(items[Item::TractorBeam]), f32::INFINITY),
            Armament::Transporter
                if smartness == 3
                    || !self
                        .random
                        .chance(1.0 / ((smartness + 1) * (smartness + 1)) as f32) =>
            {
                (TRANSPORTER_RANGE, f32::INFINITY)
            }
            Armament::GasJet if items[Item::EmergencyThrust] > 0 => (2.0 * range, 2.0 * speed),
            _ => (range, speed),
        }
    }

    fn cannon_life(&mut self) -> i32 {
        self.random.int(8..=LONGEST_LIFE)
    }

    fn fire_cannon_gun(&mut self, attack: Attack) {
        let items = self.cannons[attack.index].items;
        let (wide, rear, gap) = (
            i32::from(items[Item::WideAngle]),
            i32::from(items[Item::RearShot]),
            4 - attack.smartness,
        );
        let ahead = (-wide..=wide).map(|shot| shot * gap);
        let astern = (0..rear).map(|shot| 64 + (2 * shot + 1 - rear) * gap / 2);
        for turn in ahead
            .chain(astern)
            .take(MAX_SHOTS.saturating_sub(self.shots.len()))
        {
            let body = Body::new(
                tip(attack.post),
                (attack.heading + turn).unit() * self.arena.rules.shot_speed,
                SHOT_MASS,
            );
            let life = self.cannon_life();
            self.shots.push(Shot::new(
                ShotKind::Cannon { bursts: true },
                body,
                life,
                0,
                attack.owner(),
                self.arena.pace,
            ));
        }
    }

    fn cannon_launch(
        &mut self,
        attack: Attack,
        kind: WeaponKind,
        modifiers: Modifiers,
        body: Body,
    ) -> Launch {
        let launch = Launch::new(
            kind,
            arms::allowed(modifiers, &self.arena.rules),
            attack.owner(),
            body,
            attack.heading,
        );
        Launch {
            life: Some(self.cannon_life()),
            target: Some(self.pilots[attack.target].id),
            ..launch
        }
    }

    fn fire_cannon_mine(&mut self, attack: Attack) {
        self.cannons[attack.index].spend(Item::Mine);
        let mut modifiers = self.random_modifiers(0.25, 0.8);
        let thrown = self.random.chance(0.5);
        if thrown {
            (modifiers.minis, modifiers.spread) =
                (self.random.int(1..=3) as u8, self.random.below(4) as u8);
        }
        let body = Body::new(
            tip(attack.post),
            attack.heading.unit() * self.arena.rules.shot_speed / 2.0,
            MINE_MASS,
        );
        let launch = self.cannon_launch(
            attack,
            if thrown {
                WeaponKind::Bomb
            } else {
                WeaponKind::Mine
            },
            modifiers,
            body,
        );
        self.place_mines(&launch, thrown);
    }

    fn fire_cannon_missile(&mut self, attack: Attack) {
        let kind = match self.random.int(0..=attack.smartness) {
            2.. => WeaponKind::SmartMissile,
            1 if self.pilots[attack.target].ship.thrusting => WeaponKind::HeatSeeker,
            _ => WeaponKind::Torpedo,
        };
        if let Some(kind) = self.permitted_missile(kind) {
            self.cannons[attack.index].spend(Item::Missile);
            let modifiers = self.random_modifiers(1.0 / 3.0, 0.75);
            let launch = self.cannon_launch(
                attack,
                kind,
                modifiers,
                Body::new(tip(attack.post), Vec2::ZERO, MISSILE_MASS),
            );
            self.launch_lone_missile(&launch);
        }
    }

    fn fire_gas_jet(&mut self, attack: Attack) {
        let cannon = &mut self.cannons[attack.index];
        cannon.spend(Item::Fuel);
        let boosted = self
            .random
            .int(0..=cannon.items[Item::EmergencyThrust].into())
            > 0
            && cannon.spend(Item::EmergencyThrust);
        let (force, width) = if boosted { (2, 4) } else { (1, 3) };
        let source = Body::new(tip(attack.post), Vec2::ZERO, 0.7);
        let fastest = 2.0 * force as f32 * self.arena.rules.shot_speed.abs();
        self.scatter(Burst::gas_jet(
            source,
            attack.owner(),
            attack.heading,
            width * (4 - attack.smartness),
            150 * force..350 * force,
            fastest,
        ));
    }
}
