//! Cannons: what they hold, how they defend themselves, and how they die.

mod aim;
mod fire;

use glam::IVec2;
use xpilot_formats::map::{BLOCK, Post, centre_of};
use xpilot_pilot::{Heading, Inventory, Item, PilotId};

use crate::World;
use crate::arena::Arena;
use crate::arms::Pull;
use crate::objects::Burst;
use crate::owner::Owner;
use crate::random::Random;
use crate::ship::CHARGE_SECONDS;
use xpilot_motion::Body;
use xpilot_motion::clicks;

/// Steps to each side of its facing that a cannon covers.
const SECTOR: i32 = 21;
/// It tries to fire once in this many ticks, on average.
const RELOAD: usize = 16;
/// The density of items at which cannons gain them at the usual rate.
const USUAL_DENSITY: f32 = 0.00012;
/// It never makes these for itself.
const NOT_MADE: [Item; 6] = [
    Item::Cloak,
    Item::Autopilot,
    Item::EmergencyShield,
    Item::Deflector,
    Item::Hyperjump,
    Item::Mirror,
];

/// Whether it stands is in [`Fixtures`](crate::fixtures::Fixtures), where walls can ask.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Cannon {
    /// Fuel is counted in packs.
    pub(crate) items: Inventory,
    pub(crate) jammed_until: u32,
    shielded_until: u32,
    pub(crate) beam: Option<Beam>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Beam {
    pub(crate) target: PilotId,
    pull: Pull,
    until: u32,
}

impl Cannon {
    pub(crate) fn new(arena: &Arena, random: &mut Random) -> Self {
        let mut cannon = Self::default();
        for item in Item::ALL
            .into_iter()
            .filter(|_| arena.rules.cannons_use_items)
        {
            cannon.items[item] = random.int(0..=arena.supplies.of(item).initial.into()) as u8;
        }
        cannon
    }

    pub(crate) fn gain(&mut self, item: Item, count: u8, arena: &Arena) {
        self.items[item] = self.items[item]
            .saturating_add(count)
            .min(arena.supplies.of(item).limit);
    }

    fn spend(&mut self, item: Item) -> bool {
        let held = self.items[item];
        self.items[item] = held.saturating_sub(1);
        held > 0
    }
}

/// The point of the triangle, in clicks, where it fires from.
pub(crate) fn tip(post: Post) -> IVec2 {
    clicks::centre_of(post.cell) - post.facing.unit() * (clicks::BLOCK_CLICKS / 6 - 1)
}

impl World {
    pub(crate) fn work_cannons(&mut self) {
        let uses_items = self.arena.rules.cannons_use_items;
        for index in 0..self.cannons.len() {
            if !self.arena.fixtures.cannon_stands(index) {
                continue;
            }
            if uses_items {
                self.defend_cannon(index);
                self.hold_beam(index);
            }
            let cannon = &self.cannons[index];
            let busy = cannon.jammed_until.max(cannon.shielded_until) > self.tick
                || cannon.beam.is_some()
                || !self.arena.fixtures.cannon_is_solid(index);
            if !busy && self.random.below(RELOAD) == 0 {
                self.fire_cannon(index);
            } else if uses_items {
                self.restock_cannon(index);
            }
        }
    }

    fn restock_cannon(&mut self, index: usize) {
        let (item, luck) = (
            Item::ALL[self.random.below(Item::ALL.len())],
            self.random.fraction(),
        );
        let (rules, chance) = (&self.arena.rules, |item| {
            self.arena.supplies.of(item).chance
        });
        let made = Item::ALL
            .into_iter()
            .filter(|item| !NOT_MADE.contains(item) && chance(*item) > 0.0);
        if NOT_MADE.contains(&item) || chance(item) <= 0.0 {
            return;
        }
        let mean = made.clone().map(chance).sum::<f32>() / made.count() as f32;
        let each_minute = (rules.cannon_item_prob_mult * chance(item) / mean
            * rules.max_item_density
            / USUAL_DENSITY)
            .ceil();
        if luck * (self.arena.ticks(60) as f32) < each_minute {
            self.cannons[index].gain(item, 1, &self.arena);
        }
    }

    /// With a weapon closing in, it spends an emergency shield or else a phasing.
    fn defend_cannon(&mut self, index: usize) {
        let (rules, post, cannon) = (
            &self.arena.rules,
            self.arena.map().cannons()[index],
            &self.cannons[index],
        );
        let equipped = cannon.items[Item::EmergencyShield] > 0 || cannon.items[Item::Phasing] > 0;
        let exposed =
            cannon.shielded_until <= self.tick && self.arena.fixtures.cannon_is_solid(index);
        if !(rules.cannons_defend
            && rules.cannon_smartness > 0
            && equipped
            && exposed
            && self.random.chance(0.65))
        {
            return;
        }
        let range = (4.5 - rules.cannon_smartness.min(3) as f32) * BLOCK as f32;
        let foresight = if rules.cannon_smartness >= 2 {
            1.0
        } else {
            0.0
        };
        let threatens = |(body, owner): (&Body, Owner)| {
            let hostile = if owner.cannon {
                owner.team != post.team
            } else {
                !self.arena.are_immune(owner.team, post.team)
            };
            hostile
                && self
                    .arena
                    .grid()
                    .offset(
                        centre_of(post.cell),
                        body.pixel() + body.velocity * foresight,
                    )
                    .length()
                    < range
        };
        let shots = self.shots.iter().map(|shot| (&shot.body, shot.owner));
        let warheads = self
            .warheads
            .iter()
            .map(|warhead| (&warhead.body, warhead.owner));
        let asteroids = self
            .asteroids
            .iter()
            .map(|asteroid| (&asteroid.body, Owner::default()));
        if shots.chain(warheads).chain(asteroids).any(threatens) {
            let (cannon, until) = (
                &mut self.cannons[index],
                self.tick
                    .saturating_add_signed(self.arena.ticks(CHARGE_SECONDS)),
            );
            if cannon.spend(Item::EmergencyShield) {
                cannon.shielded_until = until;
            } else if cannon.spend(Item::Phasing) {
                self.arena.fixtures.phase_cannon(index, until);
            }
        }
    }

    fn hold_beam(&mut self, index: usize) {
        let Some(beam) = self.cannons[index]
            .beam
            .take()
            .filter(|beam| self.tick < beam.until)
        else {
            return;
        };
        let Some(seat) = self
            .pilots
            .find(beam.target)
            .filter(|&seat| self.can_be_hit(&self.pilots[seat]))
        else {
            return;
        };
        let (body, post) = (
            &mut self.pilots[seat].ship.craft.body,
            self.arena.map().cannons()[index],
        );
        let gap = self.arena.grid().offset(centre_of(post.cell), body.pixel());
        if let Some((force, _)) = beam
            .pull
            .force(self.cannons[index].items[Item::TractorBeam], gap)
        {
            body.velocity += force / body.mass;
            self.cannons[index].beam = Some(beam);
        }
    }

    /// A weapon has ended on a surface, which may be a cannon's.
    pub(crate) fn hit_cannon(&mut self, surface: xpilot_motion::Surface, by: Owner) {
        if let Some(index) = self.arena.fixtures.standing_cannon(surface)
            && !self.cannon_is_shielded(index)
            && !self.cannons[index].spend(Item::Armor)
        {
            self.destroy_cannon(index, by.pilot);
        }
    }

    pub(crate) fn cannon_is_shielded(&self, index: usize) -> bool {
        self.tick < self.cannons[index].shielded_until
    }

    pub(crate) fn destroy_cannon(&mut self, index: usize, by: Option<PilotId>) {
        let (post, rules) = (self.arena.map().cannons()[index], &self.arena.rules);
        let dead_time = rules
            .cannon_dead_time
            .ticks(rules.ticks_per_second())
            .max(1);
        self.arena
            .fixtures
            .fell_cannon(index, self.tick.saturating_add_signed(dead_time));
        self.scatter(Burst::cannon(post));
        self.scatter_wreckage(Burst::cannon(post).at_speed(10.0..25.0), 3.5..23.0, 28.0);
        let stock = std::mem::replace(
            &mut self.cannons[index],
            Cannon::new(&self.arena, &mut self.random),
        )
        .items;
        self.spill_stock(post, stock);
        if let Some(pilot) = by.and_then(|id| self.pilots.find(id)) {
            self.score_cannon(pilot, post);
        }
    }

    fn spill_stock(&mut self, post: Post, stock: Inventory) {
        for (item, count) in stock.held() {
            let mut surplus = count.saturating_sub(self.arena.supplies.of(item).initial);
            while surplus > 0 {
                let count = self.pack_size(item).min(surplus);
                surplus -= count;
                if self
                    .random
                    .chance(0.7 * self.arena.rules.drop_item_on_kill_prob)
                {
                    let velocity = (Heading::from(post.facing) + self.random.int(-SECTOR..=SECTOR))
                        .unit()
                        * self.random.between(0.0..6.0);
                    self.drop_pack(item, count, clicks::centre_of(post.cell), velocity);
                }
            }
        }
    }
}
