//! Where the sparks are kept. They outnumber all else, so four at a time are moved and looked over,
//! and only those that are near a wall or a ship are taken out to be dealt with one by one.

use std::ops::Range;

use glam::{IVec2, Vec2};
use wide::{f32x4, i32x4};
use xpilot_formats::map::Grid;
use xpilot_pilot::{Pace, Step, view};

use super::{Beacon, SPARK_REACH, Spark, SparkKind};
use crate::arena::Arena;
use crate::neighbours::Neighbours;
use crate::owner::Owner;
use crate::picks::Picks;
use xpilot_motion::Trail;
use xpilot_motion::clicks::{BLOCK_CLICKS, PIXEL};
use xpilot_motion::quad::{ALL_LANES, LANES, Lanes, Quad};
use xpilot_motion::{Body, MAX_SPEED};

/// In place of where a spark came from, when its trail is in its [`Traits`]. Having come so far, it
/// may have met anything.
const ELSEWHERE: Vec2 = Vec2::splat(-1e8);
const NOBODY: i32 = -1;
/// So many are looked over before any is taken out. With no branch to wait for, the processor
/// works on several flocks at once.
const WING: usize = Picks::MOST;

#[derive(Clone, Copy, Debug, Default)]
struct Flock {
    /// In clicks.
    position: Quad,
    came_from: Quad,
    velocity: Quad,
    life: i32x4,
    /// The id of the pilot whose ship it cannot hit.
    shuns: i32x4,
}

/// What most steps do not ask of a spark.
#[derive(Clone, Copy, Debug)]
struct Traits {
    kind: SparkKind,
    mass: f32,
    reach: u8,
    owner: Owner,
    trail: Trail,
}

/// What views ask of a spark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    faintness: u8,
    pub(crate) is_wreckage: bool,
    is_blue: bool,
}

impl Look {
    /// Of sparks, that a pilot must ask for to be shown it.
    #[inline]
    pub(crate) fn least_share(self) -> u8 {
        (self.faintness + 1) * u8::from(!self.is_wreckage)
    }
}

/// The last spark takes the place of one that goes, and their order is part of the rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Swarm {
    flocks: Vec<Flock>,
    traits: Vec<Traits>,
    looks: Vec<Look>,
}

impl Swarm {
    pub(crate) fn len(&self) -> usize {
        self.traits.len()
    }

    pub(crate) fn looks(&self) -> &[Look] {
        &self.looks
    }

    #[inline]
    pub(crate) fn as_seen(&self, index: usize, pace: Pace) -> view::Spark {
        let (flock, lane) = (&self.flocks[index / LANES], index % LANES);
        view::Spark {
            position: flock.position.get(lane) / PIXEL as f32,
            velocity: flock.velocity.get(lane),
            life: (flock.life.as_array()[lane] as f32 * pace.share() + 0.99) as u8,
            blue: self.looks[index].is_blue,
        }
    }

    /// In clicks, for each four sparks.
    pub(crate) fn positions(&self) -> impl ExactSizeIterator<Item = Quad> {
        self.flocks.iter().map(|flock| flock.position)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Spark> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Spark {
        let (flock, lane, traits) = (
            &self.flocks[index / LANES],
            index % LANES,
            self.traits[index],
        );
        let position = flock.position.get(lane).as_ivec2();
        let trail = match flock.came_from.get(lane) {
            ELSEWHERE => traits.trail,
            from => Trail::straight(from.as_ivec2(), position),
        };
        Spark {
            body: Body {
                position,
                velocity: flock.velocity.get(lane),
                mass: traits.mass,
                trail,
            },
            life: flock.life.as_array()[lane],
            kind: traits.kind,
            reach: traits.reach,
            owner: traits.owner,
            faintness: self.looks[index].faintness,
        }
    }

    /// Its [`Look`] stays.
    #[inline]
    pub(crate) fn update<T>(&mut self, index: usize, change: impl FnOnce(&mut Spark) -> T) -> T {
        let mut spark = self.get(index);
        let outcome = change(&mut spark);
        self.traits[index] = self.flocks[index / LANES].hold(index % LANES, &spark, ELSEWHERE);
        outcome
    }

    /// One that has not moved yet.
    #[inline(always)]
    pub(crate) fn push(&mut self, spark: Spark) {
        debug_assert!(spark.reach <= SPARK_REACH);
        let (flock, lane) = (self.len() / LANES, self.len() % LANES);
        if lane == 0 {
            self.flocks.push(Flock::default());
        }
        let traits = self.flocks[flock].hold(lane, &spark, spark.body.position.as_vec2());
        self.traits.push(traits);
        self.looks.push(Look {
            faintness: spark.faintness,
            is_wreckage: matches!(spark.kind, SparkKind::Wreckage { .. }),
            is_blue: matches!(spark.kind, SparkKind::Exhaust { blue: true, .. }),
        });
    }

    pub(crate) fn retain(&mut self, stays: impl Fn(SparkKind) -> bool) {
        for index in (0..self.len()).rev() {
            if !stays(self.traits[index].kind) {
                self.remove(index);
            }
        }
    }

    /// Gravity pulls on all. Those with nothing in their way move, and the rest are left to `fly`.
    pub(super) fn drift(&mut self, arena: &Arena, step: Step, mut fly: impl FnMut(&mut Spark)) {
        let (blocks, map) = (&arena.terrain.blocks, arena.map());
        let ([begins, ends], share) = (step.span(), arena.physics.share());
        let even_gravity = blocks.even_gravity().map(Quad::splat);
        let last_click = Quad::splat((map.grid().size() * BLOCK_CLICKS - 1).as_vec2());
        let unhindered = if arena.wormholes.has_rifts() { 0 } else { !0 };
        let move_on = |flock: &mut Flock| {
            let from = flock.position;
            let velocity =
                flock.velocity + even_gravity.unwrap_or_else(|| gravity_at(from, arena)) * share;
            let travel = (velocity * PIXEL as f32).trunc();
            let to = match step.pace() {
                Pace::CLASSIC => from + travel,
                _ => from + (travel * ends).trunc() - (travel * begins).trunc(),
            };
            let free = unhindered
                & (velocity.map(f32x4::abs)).at_most(Quad::splat(Vec2::splat(MAX_SPEED)))
                & Quad::default().at_most(to)
                & to.at_most(last_click)
                & blocks.are_clear(from, to);
            (flock.came_from, flock.position, flock.velocity) = (from, to, velocity);
            flock.life = flock.life.max(i32x4::splat(1));
            !free
        };
        for wing in self.wings() {
            for index in self.pick(wing, move_on) {
                let (flock, lane) = (&mut self.flocks[index / LANES], index % LANES);
                flock.position.set(lane, flock.came_from.get(lane));
                self.update(index, &mut fly);
            }
        }
    }

    /// Adds, in order, those that may have come within `reach` of a ship that they do not shun.
    /// `beacons` are by seat. It changes nothing, but shares [`pick`](Self::pick) with those that do.
    pub(crate) fn near_ships(
        &mut self,
        reach: f32,
        ships: &Neighbours,
        beacons: &[Beacon],
        grid: &Grid,
        found: &mut Vec<usize>,
    ) {
        let map_size = Beacon::map_size(grid);
        let is_near = |flock: &mut Flock| {
            let spread = Beacon::spread(flock.came_from, flock.position, reach);
            ships.any_near(flock.position, spread, |seat| {
                let beacon = &beacons[seat];
                let shunning = flock.shuns.simd_eq(beacon.pilot).to_bitmask();
                beacon.near(flock.position, spread, map_size) & !shunning
            })
        };
        for wing in self.wings() {
            found.extend(self.pick(wing, is_near));
        }
    }

    /// In order, those that are in the square now, or would be if the map wrapped.
    pub(crate) fn within(&mut self, square: &Beacon, grid: &Grid) -> Vec<usize> {
        let map_size = Beacon::map_size(grid);
        let is_within = |flock: &mut Flock| square.near(flock.position, Quad::default(), map_size);
        (self.wings().flat_map(|wing| self.pick(wing, is_within))).collect()
    }

    pub(crate) fn age(&mut self) {
        let grow_old = |flock: &mut Flock| {
            flock.life -= i32x4::splat(1);
            flock.life.simd_lt(i32x4::splat(1)).to_bitmask()
        };
        for wing in self.wings().rev() {
            for index in self.pick(wing, grow_old).rev() {
                self.remove(index);
            }
        }
    }

    fn wings(&self) -> Range<usize> {
        0..self.len().div_ceil(WING)
    }

    /// Visits each flock of a wing, and gives the sparks in the lanes that `visit` has named.
    #[inline]
    fn pick(&mut self, wing: usize, visit: impl Fn(&mut Flock) -> Lanes) -> Picks {
        let first = wing * WING;
        let count = (self.len() - first).min(WING);
        let flocks = &mut self.flocks[first / LANES..][..count.div_ceil(LANES)];
        let mut bits = 0;
        for (number, flock) in flocks.iter_mut().enumerate() {
            bits |= u64::from(visit(flock) & ALL_LANES) << (number * LANES);
        }
        Picks::new(first, bits & u64::MAX >> (WING - count))
    }

    /// The trail of the one that takes its place is not kept: nothing asks for it again.
    fn remove(&mut self, index: usize) {
        self.traits.swap_remove(index);
        self.looks.swap_remove(index);
        let (last, end) = (&self.flocks[self.len() / LANES], self.len() % LANES);
        let (position, velocity) = (last.position.get(end), last.velocity.get(end));
        let (life, shuns) = (last.life.as_array()[end], last.shuns.as_array()[end]);
        let (flock, lane) = (&mut self.flocks[index / LANES], index % LANES);
        flock.position.set(lane, position);
        flock.came_from.set(lane, position);
        flock.velocity.set(lane, velocity);
        flock.life.as_mut_array()[lane] = life;
        flock.shuns.as_mut_array()[lane] = shuns;
        self.flocks.truncate(self.len().div_ceil(LANES));
    }
}

impl Flock {
    /// Gives the rest of the spark.
    #[inline]
    fn hold(&mut self, lane: usize, spark: &Spark, came_from: Vec2) -> Traits {
        let shuns = spark.owner.pilot.filter(|_| spark.shuns_owner());
        self.position.set(lane, spark.body.position.as_vec2());
        self.came_from.set(lane, came_from);
        self.velocity.set(lane, spark.body.velocity);
        self.life.as_mut_array()[lane] = spark.life;
        self.shuns.as_mut_array()[lane] = shuns.map_or(NOBODY, |id| id.0.into());
        Traits {
            kind: spark.kind,
            mass: spark.body.mass,
            reach: spark.reach,
            owner: spark.owner,
            trail: spark.body.trail,
        }
    }
}

fn gravity_at(positions: Quad, arena: &Arena) -> Quad {
    let mut pulls = Quad::default();
    for lane in 0..LANES {
        // A lane that is not in use may have strayed anywhere.
        let position: IVec2 = positions.get(lane).as_ivec2();
        pulls.set(lane, arena.terrain.blocks.gravity(position));
    }
    pulls
}
