//! Throwing sparks, moving them, and finding those that are near something.

use std::ops::Range;

use glam::Vec2;
use wide::{f32x4, i32x4};
use xpilot_motion::clicks::PIXEL;
use xpilot_motion::quad::{LANES, Quad};
use xpilot_motion::{Body, MAX_SPEED, Space, Trails};
use xpilot_pilot::{Pace, Viewport};

use super::burst::Burst;
use super::walls::WallRules;
use crate::now::Now;
use crate::scratch::{Scratch, Square};
use crate::state::{Fixtures, HIT_RADIUS, Objects, Pilot, Spark, SparkKind, SparkQuad, Sparks};

const MOST_PIECES: usize = 10;

pub(crate) fn scatter(now: &mut Now, objects: &mut Objects, mut burst: Burst) {
    let room = Spark::MOST - objects.sparks.len();
    let count = burst.spray.count(now.random).min(room);
    if count > 0 && now.rules.use_debris {
        burst.spray = burst.spray.limited(now);
        (0..count).for_each(|_| throw(now, objects, &burst));
    }
}

/// Pieces with masses in `masses`, thrown as `burst` throws, until `total` is used up.
pub(crate) fn scatter_wreckage(
    now: &mut Now,
    objects: &mut Objects,
    mut burst: Burst,
    masses: Range<f32>,
    total: f32,
) {
    if !now.rules.use_wreckage {
        return;
    }
    let mut left = total;
    for _ in 0..MOST_PIECES.min(Spark::MOST - objects.sparks.len()) {
        let mass = now.random.between(masses.clone()).min(left);
        if mass < masses.start {
            break;
        }
        left -= mass;
        let size = (384.0 * mass / total) as u8;
        let (shape, spin) = (now.random.below(128) as u8, now.random.int(3..=47) as u8);
        burst.kind = SparkKind::Wreckage { shape, size, spin };
        (burst.source.mass, burst.reach) = (mass, (size / 16).max(8));
        throw(now, objects, &burst);
    }
}

#[inline(always)]
fn throw(now: &mut Now, objects: &mut Objects, burst: &Burst) {
    debug_assert!(burst.reach <= Spark::LONGEST_REACH);
    let (thrown, life) = burst.spray.draw(now.random, now.stage.diagonal);
    let velocity = burst.source.velocity + thrown;
    objects.sparks.push(Spark {
        id: objects.last_id.advance(),
        body: Body {
            velocity,
            ..burst.source
        },
        life: now.rules.pace.steps_in(life),
        kind: burst.kind,
        reach: burst.reach,
        owner: burst.owner,
        faintness: now.random.below(Viewport::ALL_SPARKS.into()) as u8,
    });
}

/// Gravity pulls on all. Those with nothing in their way move four at a time, and the rest alone.
pub(crate) fn fly(now: &Now, sparks: &mut Sparks, fixtures: &Fixtures, trails: &mut Trails) {
    let (space, step) = (&now.stage.space, now.step);
    let ([begins, ends], share) = (step.span(), now.rules.physics.share());
    let even_gravity = space.even_gravity().map(Quad::splat);
    let last_click = Quad::splat((now.extent().size() * PIXEL - 1).as_vec2());
    let has_rifts = !fixtures.wormholes.rifts.is_empty();
    let unhindered = if has_rifts { 0 } else { !0 };
    let move_on = |quad: &mut SparkQuad| {
        let from = quad.position;
        let gravity = even_gravity.unwrap_or_else(|| gravity_at(from, space));
        let velocity = quad.velocity + gravity * share;
        let travel = (velocity * PIXEL as f32).trunc();
        let to = match step.pace() {
            Pace::CLASSIC => from + travel,
            _ => from + (travel * ends).trunc() - (travel * begins).trunc(),
        };
        let free = unhindered
            & (velocity.map(f32x4::abs)).at_most(Quad::splat(Vec2::splat(MAX_SPEED)))
            & Quad::default().at_most(to)
            & to.at_most(last_click)
            & space.are_clear(from, to);
        (quad.came_from, quad.position, quad.velocity) = (from, to, velocity);
        quad.life = quad.life.max(i32x4::splat(1));
        !free
    };
    for batch in sparks.batches() {
        for index in sparks.pick(batch, move_on) {
            sparks.take_back(index);
            sparks.update(index, |spark| fly_alone(now, spark, fixtures, trails));
        }
    }
}

fn fly_alone(now: &Now, spark: &mut Spark, fixtures: &Fixtures, trails: &mut Trails) {
    let kind = WallRules {
        bounces: match spark.kind {
            SparkKind::Exhaust { .. } | SparkKind::Scrape => now.rules.sparks_wall_bounce,
            SparkKind::Debris { .. } => now.rules.debris_wall_bounce,
            SparkKind::Wreckage { .. } => false,
        },
        ends_on_targets: spark.is_gas(),
        is_spark: spark.is_gas(),
        owner: spark.owner,
        ..WallRules::default()
    };
    let Spark { body, life, .. } = spark;
    let journey = kind.fly(now, fixtures, trails, body, Some(life));
    // Its way up to the wall still counts for this step's hits.
    spark.life = journey.ended_on.map_or(spark.life.max(1), |_| 1);
    if let SparkKind::Exhaust { bounced, .. } = &mut spark.kind {
        *bounced |= journey.bounced_off.is_some();
    }
}

fn gravity_at(positions: Quad, space: &Space) -> Quad {
    let mut pulls = Quad::default();
    for lane in 0..LANES {
        // A lane that is not in use may have strayed anywhere.
        pulls.set(lane, space.gravity(positions.get(lane).as_ivec2()));
    }
    pulls
}

/// Lists, in order, those that may have touched a ship that they do not shun. It changes no spark,
/// but shares [`Sparks::pick`] with the systems that do.
pub(crate) fn find_near(now: &Now, sparks: &mut Sparks, pilots: &[Pilot], scratch: &mut Scratch) {
    // Every trail is this step's, since even a ship that is out of play is rested.
    let square = |it: &Pilot| Square::new(scratch.trails.sweep(&it.body().trail), it.id);
    scratch.squares.clear();
    scratch.squares.extend(pilots.iter().map(square));
    let reach = HIT_RADIUS + f32::from(Spark::LONGEST_REACH);
    let map_size = Square::map_size(now.extent());
    let is_near = |quad: &mut SparkQuad| {
        let spread = Square::spread(quad.came_from, quad.position, reach);
        scratch.ships.any_near(quad.position, spread, |seat| {
            let square = &scratch.squares[seat];
            let shunning = quad.shuns.simd_eq(square.pilot).to_bitmask();
            square.near(quad.position, spread, map_size) & !shunning
        })
    };
    scratch.near_sparks.clear();
    for batch in sparks.batches() {
        scratch.near_sparks.extend(sparks.pick(batch, is_near));
    }
}

/// Visits, in order, those that are in the square now, or would be if the map wrapped.
pub(crate) fn within(now: &Now, sparks: &mut Sparks, square: &Square, visit: impl Fn(&mut Spark)) {
    let map_size = Square::map_size(now.extent());
    let is_within = |quad: &mut SparkQuad| square.near(quad.position, Quad::default(), map_size);
    for batch in sparks.batches() {
        for index in sparks.pick(batch, is_within) {
            sparks.update(index, &visit);
        }
    }
}
