//! Where the sparks are kept. They outnumber all else, so four at a time are moved and looked over,
//! and only those that are near a wall or a ship are taken out to be dealt with one by one.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wide::i32x4;
use xpilot_motion::clicks::PIXEL;
use xpilot_motion::quad::{ALL_LANES, LANES, Lanes, Quad};
use xpilot_motion::{Body, Trail};
use xpilot_pilot::{Pace, view};

use super::owner::{ObjectId, Owner};
use super::reuse::clone_by_field;
use super::spark::{Spark, SparkKind};
use crate::picks::Picks;

/// In place of where a spark came from, when its trail is in its [`Traits`]. Having come so far, it
/// may have met anything.
const ELSEWHERE: Vec2 = Vec2::splat(-1e8);
const NOBODY: i32 = -1;
/// So many are looked over before any is taken out. With no branch to wait for, the processor
/// works on several quads at once.
const BATCH: usize = Picks::MOST;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SparkQuad {
    /// In clicks.
    pub(crate) position: Quad,
    pub(crate) came_from: Quad,
    pub(crate) velocity: Quad,
    pub(crate) life: i32x4,
    /// The id of the pilot whose ship it cannot hit.
    pub(crate) shuns: i32x4,
}

/// What most steps do not ask of a spark.
#[derive(Clone, Copy, Debug)]
struct Traits {
    id: ObjectId,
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
        self.faintness.saturating_add(1) * u8::from(!self.is_wreckage)
    }
}

/// The last spark takes the place of one that goes, and their order is part of the rules.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(into = "Vec<Spark>", from = "Vec<Spark>")]
pub(crate) struct Sparks {
    quads: Vec<SparkQuad>,
    traits: Vec<Traits>,
    looks: Vec<Look>,
}

clone_by_field! { Sparks { quads, traits, looks } }

impl From<Vec<Spark>> for Sparks {
    fn from(list: Vec<Spark>) -> Self {
        let mut sparks = Self::default();
        list.into_iter().for_each(|spark| sparks.push(spark));
        sparks
    }
}

impl From<Sparks> for Vec<Spark> {
    fn from(sparks: Sparks) -> Self {
        sparks.iter().collect()
    }
}

impl Sparks {
    pub(crate) fn len(&self) -> usize {
        self.traits.len()
    }

    pub(crate) fn looks(&self) -> &[Look] {
        &self.looks
    }

    #[inline]
    pub(crate) fn as_seen(&self, index: usize, pace: Pace) -> view::Spark {
        let (quad, lane) = (&self.quads[index / LANES], index % LANES);
        view::Spark {
            position: quad.position.get(lane) / PIXEL as f32,
            velocity: quad.velocity.get(lane),
            life: (quad.life.as_array()[lane] as f32 * pace.share() + 0.99) as u8,
            blue: self.looks[index].is_blue,
        }
    }

    /// In clicks, for each four sparks.
    pub(crate) fn positions(&self) -> impl ExactSizeIterator<Item = Quad> {
        self.quads.iter().map(|quad| quad.position)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Spark> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Spark {
        let (quad, lane) = (&self.quads[index / LANES], index % LANES);
        let traits = self.traits[index];
        let position = quad.position.get(lane).as_ivec2();
        let trail = match quad.came_from.get(lane) {
            ELSEWHERE => traits.trail,
            from => Trail::straight(from.as_ivec2(), position),
        };
        Spark {
            id: traits.id,
            body: Body {
                position,
                velocity: quad.velocity.get(lane),
                mass: traits.mass,
                trail,
            },
            life: quad.life.as_array()[lane],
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
        self.traits[index] = self.quads[index / LANES].hold(index % LANES, &spark, ELSEWHERE);
        outcome
    }

    /// Shows each to `visit`, and keeps what that makes of its life, but nothing else.
    #[inline]
    pub(crate) fn spend(&mut self, mut visit: impl FnMut(&mut Spark)) {
        for index in 0..self.len() {
            let mut spark = self.get(index);
            visit(&mut spark);
            self.quads[index / LANES].life.as_mut_array()[index % LANES] = spark.life;
        }
    }

    /// One that has not moved yet.
    #[inline(always)]
    pub(crate) fn push(&mut self, spark: Spark) {
        let (quad, lane) = (self.len() / LANES, self.len() % LANES);
        if lane == 0 {
            self.quads.push(SparkQuad::default());
        }
        let traits = self.quads[quad].hold(lane, &spark, spark.body.position.as_vec2());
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

    /// Puts a spark back where the last move of its four began.
    #[inline]
    pub(crate) fn take_back(&mut self, index: usize) {
        let (quad, lane) = (&mut self.quads[index / LANES], index % LANES);
        quad.position.set(lane, quad.came_from.get(lane));
    }

    pub(crate) fn age(&mut self) {
        let grow_old = |quad: &mut SparkQuad| {
            quad.life -= i32x4::splat(1);
            quad.life.simd_lt(i32x4::splat(1)).to_bitmask()
        };
        for batch in self.batches().rev() {
            for index in self.pick(batch, grow_old).rev() {
                self.remove(index);
            }
        }
    }

    pub(crate) fn batches(&self) -> Range<usize> {
        0..self.len().div_ceil(BATCH)
    }

    /// Visits each four of a batch, and gives the sparks in the lanes that `visit` has named.
    #[inline]
    pub(crate) fn pick(&mut self, batch: usize, visit: impl Fn(&mut SparkQuad) -> Lanes) -> Picks {
        let first = batch * BATCH;
        let count = (self.len() - first).min(BATCH);
        let quads = &mut self.quads[first / LANES..][..count.div_ceil(LANES)];
        let mut bits = 0;
        for (number, quad) in quads.iter_mut().enumerate() {
            bits |= u64::from(visit(quad) & ALL_LANES) << (number * LANES);
        }
        Picks::new(first, bits & u64::MAX >> (BATCH - count))
    }

    /// The trail of the one that takes its place is not kept: nothing asks for it again.
    fn remove(&mut self, index: usize) {
        self.traits.swap_remove(index);
        self.looks.swap_remove(index);
        let (last, end) = (&self.quads[self.len() / LANES], self.len() % LANES);
        let (position, velocity) = (last.position.get(end), last.velocity.get(end));
        let (life, shuns) = (last.life.as_array()[end], last.shuns.as_array()[end]);
        let (quad, lane) = (&mut self.quads[index / LANES], index % LANES);
        quad.position.set(lane, position);
        quad.came_from.set(lane, position);
        quad.velocity.set(lane, velocity);
        quad.life.as_mut_array()[lane] = life;
        quad.shuns.as_mut_array()[lane] = shuns;
        self.quads.truncate(self.len().div_ceil(LANES));
    }
}

impl SparkQuad {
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
            id: spark.id,
            kind: spark.kind,
            mass: spark.body.mass,
            reach: spark.reach,
            owner: spark.owner,
            trail: spark.body.trail,
        }
    }
}
