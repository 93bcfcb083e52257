//! What missiles and mines have in common: they are paid for, fly, strike, and always explode.

use glam::Vec2;
use xpilot_motion::Surface;
use xpilot_pilot::{Heading, Item, Modifiers, Nuclear, PilotId};

use super::Guidance;
use crate::fuel::{self, Fuel};
use crate::neighbours::Neighbours;
use crate::objects::Nature;
use crate::owner::Owner;
use crate::pilot::{Pilot, Seat};
use crate::ship::HIT_RADIUS;
use crate::{Denial, Event, Weapon, WeaponKind, World};
use xpilot_motion::Body;

/// In the whole world; no more are launched.
const MAX_WARHEADS: usize = 4096;
/// Units of fuel for each shot's weight in a cluster.
const CLUSTER_COST: f32 = 0.18;
/// Units of fuel or of a target's strength.
const MISSILE_DAMAGE: f32 = 120.0;
const MINE_DAMAGE: f32 = 250.0;

/// What a ship, a cannon or a stale pack sends off, before it is split into minis.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub(crate) weapon: Weapon,
    pub(crate) owner: Owner,
    /// Where it starts, the launcher's velocity, and the mass of the whole.
    pub(crate) body: Body,
    pub(crate) heading: Heading,
    /// How many items went into it.
    pub(crate) used: i32,
    /// Ticks, unless the usual.
    pub(crate) life: Option<i32>,
    pub(crate) target: Option<PilotId>,
}

impl Launch {
    pub(crate) fn new(
        kind: WeaponKind,
        modifiers: Modifiers,
        owner: Owner,
        body: Body,
        heading: Heading,
    ) -> Self {
        Self {
            weapon: Weapon { kind, modifiers },
            owner,
            body,
            heading,
            used: 1,
            life: None,
            target: None,
        }
    }
}

/// A sideways push at launch, taken back in equal parts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kick {
    pub(super) velocity: Vec2,
    pub(super) ticks: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Warhead {
    pub(crate) body: Body,
    /// Steps left; it explodes at 0.
    pub(crate) life: i32,
    /// Steps left in which its owner cannot set it off.
    pub(crate) fuse: i32,
    pub(crate) owner: Owner,
    pub(crate) weapon: Weapon,
    pub(crate) heading: Heading,
    pub(crate) guidance: Guidance,
    pub(super) used: i32,
    pub(super) kick: Kick,
    /// What ends it in this step, unless it meets a ship on the way there.
    ends_on: Option<Surface>,
}

impl Warhead {
    /// One piece of a launch, as yet with the launcher's velocity.
    pub(super) fn piece(launch: &Launch, life: i32, guidance: Guidance) -> Self {
        let pieces = launch.weapon.modifiers.pieces();
        Self {
            body: Body::new(
                launch.body.position,
                launch.body.velocity,
                launch.body.mass / pieces as f32,
            ),
            life: life / pieces,
            fuse: 0,
            owner: launch.owner,
            weapon: launch.weapon,
            heading: launch.heading,
            guidance,
            used: launch.used,
            kick: Kick::default(),
            ends_on: None,
        }
    }

    pub(crate) fn is_mine(&self) -> bool {
        matches!(self.guidance, Guidance::Mine { .. })
    }

    /// Pixels from a hull within which it goes off.
    pub(crate) fn reach(&self) -> f32 {
        let whole = match self.weapon.kind {
            WeaponKind::Mine | WeaponKind::Bomb => 100,
            WeaponKind::Torpedo if self.weapon.modifiers.is_nuclear() => 150,
            WeaponKind::Torpedo => 45,
            _ => 4,
        };
        (whole / self.weapon.modifiers.pieces()) as f32
    }

    /// Pixels. Only a ship sets it off from afar; anything else must touch it.
    pub(crate) fn radius(&self) -> f32 {
        if self.is_mine() { 8.0 } else { 15.0 }
    }

    /// What a shield or an asteroid takes from a missile.
    pub(crate) fn damage(&self) -> Fuel {
        let modifiers = self.weapon.modifiers;
        fuel::units(MISSILE_DAMAGE / (modifiers.pieces() * (i32::from(modifiers.power) + 1)) as f32)
    }

    fn damage_to_target(&self) -> Fuel {
        let share = |units: f32| fuel::units(units / self.weapon.modifiers.pieces() as f32);
        match (self.is_mine(), self.weapon.modifiers.is_nuclear()) {
            (true, _) => share(MINE_DAMAGE),
            (false, true) => Fuel::MAX,
            (false, false) => share(MISSILE_DAMAGE),
        }
    }
}

impl World {
    /// Takes the items and the fuel for `launch` from a ship, and multiplies its mass for a nuke.
    /// `price` gives the units of fuel for a number of items. Tells whether the ship could pay.
    pub(super) fn pay_for(
        &mut self,
        seat: Seat,
        launch: &mut Launch,
        item: Item,
        price: impl Fn(i32) -> f32,
    ) -> bool {
        let (pilot, rules) = (&mut self.pilots[seat], &self.arena.rules);
        let (held, modifiers) = (i32::from(pilot.ship.items[item]), launch.weapon.modifiers);
        let critical = if item == Item::Mine {
            rules.nuke_min_mines
        } else {
            rules.nuke_min_smarts
        }
        .max(1);
        launch.used = match modifiers.nuclear {
            Nuclear::Off => 1,
            Nuclear::On => critical,
            Nuclear::Full => held.max(critical),
        };
        launch.body.mass *= launch.used as f32;
        let surcharge = if modifiers.cluster && rules.shot_mass != 0.0 {
            CLUSTER_COST * launch.body.mass / rules.shot_mass.abs()
        } else {
            0.0
        };
        let cost = ((price(launch.used) + surcharge) * fuel::UNIT as f32).round() as Fuel;

        let denial = if held < launch.used {
            Denial::TooFew {
                item,
                needed: launch.used,
            }
        } else if pilot.ship.fuel < cost {
            Denial::TooLittleFuel {
                needed: fuel::in_units(cost).ceil() as i32,
            }
        } else {
            pilot.ship.items[item] -= launch.used as u8;
            pilot.ship.burn(cost);
            if modifiers.is_nuclear() {
                self.events.push(Event::NukeLaunched {
                    pilot: pilot.id,
                    weapon: launch.weapon,
                });
            }
            return true;
        };
        self.events.push(Event::Denied {
            pilot: pilot.id,
            denial,
        });
        false
    }

    /// Its life and its fuse are given in ticks.
    pub(super) fn add_warhead(&mut self, mut warhead: Warhead) {
        if self.warheads.len() < MAX_WARHEADS {
            [warhead.life, warhead.fuse] =
                [warhead.life, warhead.fuse].map(|it| self.arena.pace.steps_in(it));
            warhead.body.velocity += warhead.kick.velocity;
            self.warheads.push(warhead);
        }
    }

    pub(crate) fn move_warheads(&mut self) {
        for index in 0..self.warheads.len() {
            // Its ticks count from its launch.
            let steers = self.warheads[index].life % self.arena.pace.steps_in(1) == 0;
            if steers {
                self.guide(index);
            }
            let (warhead, rules) = (&mut self.warheads[index], &self.arena.rules);
            if steers && warhead.kick.ticks > 0 {
                let part = warhead.kick.velocity / f32::from(warhead.kick.ticks);
                warhead.body.velocity -= part;
                warhead.kick = Kick {
                    velocity: warhead.kick.velocity - part,
                    ticks: warhead.kick.ticks - 1,
                };
            }
            if !matches!(warhead.guidance, Guidance::Mine { falls: false, .. }) {
                self.arena.pull(&mut warhead.body);
            }
            let bounces = if warhead.is_mine() {
                rules.mines_wall_bounce
            } else {
                rules.missiles_wall_bounce
            };
            let flight = Nature::weapon(bounces, warhead.owner).fly(
                &mut warhead.body,
                Some(&mut warhead.life),
                &self.arena,
                (self.tick, self.step),
                &mut self.trails,
            );
            if let Some(normal) = flight.bounced_off {
                let nose = warhead.heading.unit();
                warhead.heading =
                    Heading::nearest(nose - 2.0 * nose.project_onto(normal.as_vec2()));
            }
            warhead.ends_on = flight.ended_on;
            warhead.life = warhead.life.max(1);
        }
    }

    pub(crate) fn collide_warhead(&mut self, index: usize, ships: &Neighbours) {
        let warhead = self.warheads[index];
        if warhead.life <= 0 || matches!(warhead.guidance, Guidance::Mine { confused: 1.., .. }) {
            return;
        }
        let can_hit = |pilot: &Pilot| !self.is_safe_from(pilot, &warhead);
        let Some(seat) = self.ship_met(&warhead.body, HIT_RADIUS + warhead.reach(), ships, can_hit)
        else {
            return;
        };
        self.warheads[index].life = 0;
        self.pilots[seat].ship.craft.body.absorb(&warhead.body);
        if !self.arena.rules.allow_player_killing {
            return;
        }
        let (pilot, weapon, owner) = (self.pilots[seat].id, warhead.weapon, warhead.owner);
        if let Guidance::Mine { laid_by, .. } = warhead.guidance {
            self.events.push(Event::MineTripped {
                pilot,
                weapon,
                laid_by,
                controlled_by: owner.pilot,
            });
            return self.score_mine(seat, owner);
        }
        // A nuclear torpedo goes off so far away that the blast is the greater danger.
        let distant = weapon.kind == WeaponKind::Torpedo
            && weapon.modifiers.is_nuclear()
            && self.random.chance(0.75);
        if self.hit(seat, weapon, owner, warhead.damage(), distant) {
            self.pilots[seat].ship.exposed += 2;
            self.events.push(Event::Absorbed {
                pilot,
                weapon,
                by: owner.pilot,
            });
        }
    }

    pub(crate) fn is_safe_from(&self, pilot: &Pilot, warhead: &Warhead) -> bool {
        (warhead.fuse > 0 && warhead.owner.pilot == Some(pilot.id))
            || self.spares(pilot, warhead.owner)
    }

    /// One that has met nothing on its way strikes what it reached.
    pub(crate) fn land_warhead(&mut self, index: usize) {
        let warhead = &mut self.warheads[index];
        if let Some(surface) = warhead.ends_on.filter(|_| warhead.life > 0) {
            warhead.life = 0;
            let (damage, owner) = (warhead.damage_to_target(), warhead.owner);
            self.strike(surface, damage, owner);
        }
    }

    pub(crate) fn age_warheads(&mut self) {
        let mut warheads = std::mem::take(&mut self.warheads);
        warheads.retain_mut(|warhead| {
            warhead.life -= 1;
            warhead.fuse = (warhead.fuse - 1).max(0);
            if warhead.life <= 0 {
                self.blast(&warhead.body, warhead.weapon, warhead.used, warhead.owner);
            }
            warhead.life > 0
        });
        self.warheads = warheads;
    }
}
