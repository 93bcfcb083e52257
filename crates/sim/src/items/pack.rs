//! Packs: where they appear, how they drift, and what becomes of stale ones.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block};
use xpilot_pilot::{Item, Modifiers};

use crate::arms::{self, Launch, MINE_MASS, MISSILE_MASS};
use crate::objects::Nature;
use crate::owner::Owner;
use crate::{WeaponKind, World};
use xpilot_motion::Body;
use xpilot_motion::clicks;

const MASS: f32 = 10.0;
/// In the whole world, whatever the density.
const MAX_PACKS: usize = 8192;
const PLACING_TRIES: usize = 8;
/// Seconds that a stale pack of mines or missiles lasts before it arms itself.
const ROGUE_SECONDS: i32 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pack {
    pub(crate) body: Body,
    pub(crate) item: Item,
    pub(crate) count: u8,
    /// Steps left; 0 once it is taken.
    pub(crate) life: i32,
    pub(crate) falls: bool,
    /// It shows as another kind in every tick.
    pub(crate) disguised: bool,
}

impl World {
    /// A density as a count; a positive one allows at least 1.
    pub(crate) fn count_at_density(&self, density: f32) -> usize {
        let count = density * self.arena.grid().size().element_product() as f32;
        (count as usize).max(usize::from(count > 0.0))
    }

    /// A random point near one of `concentrators` with this `chance`, or else anywhere, that `fits`.
    pub(crate) fn find_spot(
        &mut self,
        concentrators: &[IVec2],
        chance: f32,
        radius: i32,
        tries: usize,
        fits: impl Fn(&Self, IVec2) -> bool,
    ) -> Option<IVec2> {
        let near = self
            .random
            .pick(concentrators.iter())
            .filter(|_| self.random.chance(chance));
        let farthest = (radius.max(1) * BLOCK).min(self.arena.diagonal as i32);
        (0..tries).find_map(|_| {
            let size = self.arena.grid().size_in_pixels();
            let pixel = match near {
                Some(&cell) => {
                    xpilot_formats::map::centre_of(cell)
                        + self.random.heading().unit() * self.random.int(0..=farthest) as f32
                }
                None => IVec2::new(
                    self.random.int(0..=size.x - 1),
                    self.random.int(0..=size.y - 1),
                )
                .as_vec2(),
            };
            clicks::beside(self.arena.extent(), IVec2::ZERO, pixel.floor())
                .filter(|&spot| fits(self, spot))
        })
    }

    pub(crate) fn spawn_packs(&mut self) {
        let mut untried = 0;
        while let Some(item) = self.arena.supplies.draw(untried, &mut self.random) {
            untried = item as usize + 1;
            if self.has_room_for(item) {
                self.spawn_pack(item);
            }
        }
    }

    fn spawn_pack(&mut self, item: Item) {
        let (terrain, rules) = (self.arena.terrain.clone(), self.arena.rules.clone());
        let (chance, radius) = (rules.item_concentrator_prob, rules.item_concentrator_radius);
        let Some(spot) = self.find_spot(
            &terrain.item_concentrators,
            chance,
            radius,
            PLACING_TRIES,
            Self::takes_a_pack,
        ) else {
            return;
        };
        let falls = self.random.chance(rules.moving_item_prob);
        let drift = IVec2::new(self.random.int(-3..=4), self.random.int(-3..=4)).as_vec2();
        let velocity = (drift - rules.gravity * terrain.blocks.gravity(spot)).trunc();
        let (count, disguised) = (
            self.pack_size(item),
            self.random.chance(rules.random_item_prob),
        );
        if let Some(pack) =
            self.drop_pack(item, count, spot, if falls { velocity } else { Vec2::ZERO })
        {
            (pack.falls, pack.disguised) = (falls, disguised);
        }
    }

    pub(crate) fn pack_size(&mut self, item: Item) -> u8 {
        let most = match item {
            Item::Mine => self.arena.rules.max_mines_per_pack,
            Item::Missile => self.arena.rules.max_missiles_per_pack,
            _ => 1,
        };
        self.random.int(1..=most.clamp(1, u8::MAX.into())) as u8
    }

    /// The pack is lost if the place is solid, or the world has enough of that kind.
    pub(crate) fn drop_pack(
        &mut self,
        item: Item,
        count: u8,
        spot: IVec2,
        velocity: Vec2,
    ) -> Option<&mut Pack> {
        (count > 0 && self.takes_a_pack(spot) && self.has_room_for(item))
            .then(|| self.add_pack(item, count, spot, velocity))
    }

    pub(crate) fn add_pack(
        &mut self,
        item: Item,
        count: u8,
        spot: IVec2,
        velocity: Vec2,
    ) -> &mut Pack {
        let life = self.random.int(1500..=2011)
            + if matches!(item, Item::Mine | Item::Missile) {
                self.arena.ticks(ROGUE_SECONDS)
            } else {
                0
            };
        self.packs.push_mut(Pack {
            body: Body::new(spot, velocity, MASS),
            item,
            count,
            life: self.arena.pace.steps_in(life),
            falls: true,
            disguised: false,
        })
    }

    fn takes_a_pack(&self, spot: IVec2) -> bool {
        let block = self.arena.grid()[clicks::cell(spot)];
        !block.is_solid() || matches!(block, Block::Cannon { .. })
    }

    fn has_room_for(&self, item: Item) -> bool {
        let most = self
            .count_at_density(self.arena.rules.item_prob_mult * self.arena.rules.max_item_density);
        self.packs.len() < MAX_PACKS
            && self.packs.iter().filter(|pack| pack.item == item).count() < most
    }

    pub(crate) fn move_packs(&mut self) {
        let rules = &self.arena.rules;
        let nature = Nature {
            bounces: rules.items_wall_bounce,
            ends_on_cannons: rules.cannons_use_items,
            ..Nature::default()
        };
        for pack in &mut self.packs {
            if pack.falls {
                self.arena.pull(&mut pack.body);
            }
            if let Some(surface) = nature
                .fly(
                    &mut pack.body,
                    Some(&mut pack.life),
                    &self.arena,
                    (self.tick, self.step),
                    &mut self.trails,
                )
                .ended_on
            {
                pack.life = 0;
                if let Some(cannon) = self.arena.fixtures.standing_cannon(surface) {
                    self.cannons[cannon].gain(pack.item, pack.count, &self.arena);
                }
            }
        }
    }

    pub(crate) fn age_packs(&mut self) {
        let mut packs = std::mem::take(&mut self.packs);
        packs.retain_mut(|pack| {
            pack.life -= 1;
            if pack.life == 0 {
                self.turn_rogue(pack);
            }
            pack.life > 0
        });
        self.packs = packs;
    }

    /// Mines and missiles that nobody came for arm themselves.
    fn turn_rogue(&mut self, pack: &Pack) {
        let rules = self.arena.rules.clone();
        let (kind, chance, mass) = match pack.item {
            Item::Mine => (Some(WeaponKind::Mine), rules.rogue_mine_prob, MINE_MASS),
            Item::Missile => (
                self.permitted_missile(WeaponKind::HeatSeeker),
                rules.rogue_heat_prob,
                MISSILE_MASS,
            ),
            _ => return,
        };
        let Some(kind) = kind.filter(|_| self.random.chance(chance)) else {
            return;
        };
        let modifiers = arms::allowed(self.random_modifiers(1.0 / 3.0, 1.0 / 3.0), &rules);
        let launch = Launch::new(
            kind,
            modifiers,
            Owner::default(),
            Body::new(pack.body.position, Vec2::ZERO, mass),
            self.random.heading(),
        );
        if kind == WeaponKind::Mine {
            let falls = self.random.chance(0.5);
            self.place_mines(&launch, falls);
        } else {
            self.launch_lone_missile(&launch);
        }
    }

    /// With these chances of a cluster and of an implosion, and any velocity and power.
    pub(crate) fn random_modifiers(&mut self, cluster: f32, implosion: f32) -> Modifiers {
        Modifiers {
            cluster: self.random.chance(cluster),
            implosion: self.random.chance(implosion),
            velocity: self.random.below(4) as u8,
            power: self.random.below(4) as u8,
            ..Modifiers::default()
        }
    }
}
