//! What a ship, a cannon or a stale pack sends off, before it is split into minis.

use xpilot_motion::Body;
use xpilot_pilot::{Heading, Item, Modifiers, Nuclear, PilotId};

use crate::event::{Denial, Event, Weapon, WeaponKind};
use crate::fuel::{self, Fuel};
use crate::now::Now;
use crate::state::{Guidance, Kick, ObjectId, Objects, Owner, Pilot, Warhead};

/// Units of fuel for each shot's weight in a cluster.
const CLUSTER_COST: f32 = 0.18;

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

    /// With the pilot's modifiers, and the way that its ship faces.
    pub(super) fn by(pilot: &Pilot, kind: WeaponKind, body: Body) -> Self {
        let heading = pilot.ship.craft.heading;
        Self::new(kind, pilot.modifiers, pilot.as_owner(), body, heading)
    }

    /// Takes the items and the fuel for it from a ship, and multiplies its mass for a nuke. `price`
    /// is the units of fuel for the launch, and for each item. Tells whether the ship could pay.
    pub(super) fn pay(
        &mut self,
        now: &mut Now,
        by: &mut Pilot,
        item: Item,
        price: [f32; 2],
    ) -> bool {
        let (pilot, ship, rules, weapon) = (by.id, &mut by.ship, now.rules, self.weapon);
        let held = i32::from(ship.items[item]);
        let critical = match item == Item::Mine {
            true => rules.nuke_min_mines.max(1),
            false => rules.nuke_min_smarts.max(1),
        };
        self.used = match weapon.modifiers.nuclear {
            Nuclear::Off => 1,
            Nuclear::On => critical,
            Nuclear::Full => held.max(critical),
        };
        self.body.mass *= self.used as f32;
        let mut units = price[0] + price[1] * self.used as f32;
        if weapon.modifiers.cluster && rules.shot_mass != 0.0 {
            units += CLUSTER_COST * self.body.mass / rules.shot_mass.abs();
        }
        let cost = (units * fuel::UNIT as f32).round() as Fuel;

        let denial = if held < self.used {
            let needed = self.used;
            Denial::TooFew { item, needed }
        } else if ship.fuel < cost {
            let needed = fuel::in_units(cost).ceil() as i32;
            Denial::TooLittleFuel { needed }
        } else {
            ship.items[item] -= self.used as u8;
            ship.burn(cost);
            if weapon.modifiers.is_nuclear() {
                now.events.push(Event::NukeLaunched { pilot, weapon });
            }
            return true;
        };
        now.events.push(Event::Denied { pilot, denial });
        false
    }

    /// One piece of it, as yet with the launcher's velocity and no id.
    pub(super) fn piece(&self, life: i32, guidance: Guidance) -> Warhead {
        let (body, pieces) = (&self.body, self.weapon.modifiers.pieces());
        Warhead {
            id: ObjectId::default(),
            body: Body::new(body.position, body.velocity, body.mass / pieces as f32),
            life: life / pieces,
            fuse: 0,
            owner: self.owner,
            weapon: self.weapon,
            heading: self.heading,
            guidance,
            used: self.used,
            kick: Kick::default(),
            ends_on: None,
        }
    }
}

/// The piece's life and its fuse are given in ticks.
pub(super) fn send_off(now: &Now, objects: &mut Objects, mut piece: Warhead) {
    if objects.warheads.len() < Warhead::MOST {
        piece.id = objects.last_id.advance();
        [piece.life, piece.fuse] = [piece.life, piece.fuse].map(|it| now.rules.pace.steps_in(it));
        piece.body.velocity += piece.kick.velocity;
        objects.warheads.push(piece);
    }
}
