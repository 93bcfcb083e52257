//! Stealing from the nearest ship, through walls and shields.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_pilot::{Item, PilotId};

use crate::fuel::{Fuel, UNIT};
use crate::owner::Owner;
use crate::pilot::Seat;
use crate::{Event, World};

/// In pixels.
pub(crate) const TRANSPORTER_RANGE: f32 = 200.0;
const COST: Fuel = 60 * UNIT;
const MISSILES_AT_ONCE: u8 = 3;
const BEAM_TICKS: u32 = 5;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Thief {
    Pilot(PilotId),
    Cannon(usize),
}

/// What is seen of a theft.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Theft {
    pub(crate) victim: PilotId,
    pub(crate) thief: Thief,
    until: u32,
}

impl World {
    /// It costs the same if nobody is near.
    pub(crate) fn use_transporter(&mut self, seat: Seat) {
        let pilot = &mut self.pilots[seat];
        if !pilot.ship.phasing.on && pilot.ship.fuel >= COST && pilot.ship.spend(Item::Transporter)
        {
            pilot.ship.burn(COST);
            let thief = Thief::Pilot(pilot.id);
            self.steal(thief);
        }
    }

    /// Where a thief is, and whose side it is on.
    pub(crate) fn whereabouts(&self, thief: Thief) -> Option<(Vec2, Owner)> {
        match thief {
            Thief::Pilot(id) => self
                .pilots
                .by_id(id)
                .map(|pilot| (pilot.ship.craft.body.pixel(), pilot.as_owner())),
            Thief::Cannon(index) => self
                .arena
                .map()
                .cannons()
                .get(index)
                .map(|post| (centre_of(post.cell), Owner::cannon(post.team))),
        }
    }

    pub(crate) fn steal(&mut self, thief: Thief) {
        let Some((from, owner)) = self.whereabouts(thief) else {
            return;
        };
        let distance = |seat: Seat| {
            self.arena
                .grid()
                .offset(from, self.pilots[seat].ship.craft.body.pixel())
                .length()
        };
        let exposed = |&seat: &Seat| {
            let pilot = &self.pilots[seat];
            self.can_be_hit(pilot)
                && !pilot.is_tank()
                && owner.pilot != Some(pilot.id)
                && !self.spares(pilot, owner)
                && distance(seat) < TRANSPORTER_RANGE
        };
        let Some(seat) = (0..self.pilots.len())
            .filter(exposed)
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        else {
            return;
        };
        let (victim, ship) = (self.pilots[seat].id, &mut self.pilots[seat].ship);
        self.thefts.push(Theft {
            victim,
            thief,
            until: self.tick + BEAM_TICKS,
        });

        let held = Item::ALL.into_iter().filter(|&item| {
            if item == Item::Fuel {
                ship.fuel > 0
            } else {
                ship.items[item] > 0
            }
        });
        let Some(item) = self.random.pick(held) else {
            return;
        };
        let (count, fuel) = match item {
            Item::Fuel => (
                1,
                (ship.fuel as f32 * self.random.between(0.1..0.5)) as Fuel,
            ),
            Item::Tank => (1, 0),
            Item::Missile => (ship.items[item].min(MISSILES_AT_ONCE), 0),
            _ => (1, 0),
        };
        let fuel = if item == Item::Tank {
            ship.remove_tank(1 + self.random.below(ship.items[Item::Tank].into()))
        } else {
            ship.burn(fuel);
            ship.lose_to_thief(item, count);
            fuel
        };

        match thief {
            Thief::Pilot(id) => {
                if let Some(seat) = self.pilots.find(id) {
                    self.pilots[seat].ship.gain(item, count, fuel, &self.arena);
                }
            }
            Thief::Cannon(index) => self.cannons[index].gain(item, count, &self.arena),
        }
        let amount = if item == Item::Fuel {
            fuel / UNIT
        } else {
            count.into()
        };
        self.events.push(Event::Robbed {
            victim,
            by: owner.pilot,
            item,
            amount,
        });
    }

    pub(crate) fn fade_thefts(&mut self) {
        self.thefts.retain(|theft| self.tick < theft.until);
    }
}
