//! Exhaust, debris and wreckage. They are not for show: they push ships, and the last two can kill.

use std::ops::Range;

use xpilot_pilot::Viewport;

use super::{Burst, Nature};
use crate::World;
use crate::owner::Owner;
use xpilot_motion::Body;

/// In the whole world; a burst beyond it is cut short.
const MAX_SPARKS: usize = 16_384;
const MOST_PIECES: usize = 10;
/// The most that any has, which is that of the largest wreckage.
pub(crate) const SPARK_REACH: u8 = u8::MAX / 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SparkKind {
    /// Spares its own ship until it has bounced off a wall.
    Exhaust { blue: bool, bounced: bool },
    /// From a ship's bounce; always spares that ship.
    Scrape,
    /// Drains fuel, shield or not. A mine's counts as a shove.
    Debris { shoves: bool },
    /// Debris that is large enough to see spin, by `spin` steps a tick.
    Wreckage { shape: u8, size: u8, spin: u8 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spark {
    pub(crate) body: Body,
    /// Steps left; 0 once something has swallowed it.
    pub(crate) life: i32,
    pub(crate) kind: SparkKind,
    /// Pixels added to a ship's radius.
    pub(crate) reach: u8,
    pub(crate) owner: Owner,
    /// It is shown to pilots who ask for a larger share of sparks than this.
    pub(crate) faintness: u8,
}

impl Spark {
    pub(crate) fn shuns_owner(&self) -> bool {
        matches!(
            self.kind,
            SparkKind::Exhaust { bounced: false, .. } | SparkKind::Scrape
        )
    }
}

impl World {
    pub(crate) fn scatter(&mut self, mut burst: Burst) {
        let count = burst
            .spray
            .count(&mut self.random)
            .min(MAX_SPARKS - self.sparks.len());
        if count > 0 {
            burst.spray = burst.spray.limited(&self.arena);
            (0..count).for_each(|_| self.throw_spark(&burst));
        }
    }

    /// Pieces with masses in `masses`, thrown as `burst` throws, until `total` is used up.
    pub(crate) fn scatter_wreckage(&mut self, mut burst: Burst, masses: Range<f32>, total: f32) {
        if !self.arena.rules.use_wreckage {
            return;
        }
        let mut left = total;
        for _ in 0..MOST_PIECES.min(MAX_SPARKS - self.sparks.len()) {
            let mass = self.random.between(masses.clone()).min(left);
            if mass < masses.start {
                break;
            }
            left -= mass;
            let size = (384.0 * mass / total) as u8;
            burst.kind = SparkKind::Wreckage {
                shape: self.random.below(128) as u8,
                size,
                spin: self.random.int(3..=47) as u8,
            };
            (burst.source.mass, burst.reach) = (mass, (size / 16).max(8));
            self.throw_spark(&burst);
        }
    }

    #[inline(always)]
    fn throw_spark(&mut self, burst: &Burst) {
        let Burst {
            source,
            kind,
            reach,
            owner,
            ..
        } = *burst;
        let (thrown, life) = burst.spray.draw(&mut self.random, &self.arena);
        let faintness = self.random.below(Viewport::ALL_SPARKS.into()) as u8;
        self.sparks.push(Spark {
            body: Body {
                velocity: source.velocity + thrown,
                ..source
            },
            life: self.arena.pace.steps_in(life),
            kind,
            reach,
            owner,
            faintness,
        });
    }

    pub(crate) fn move_sparks(&mut self) {
        let rules = &self.arena.rules;
        self.sparks.drift(&self.arena, self.step, |spark| {
            let (bounces, ends_on_targets) = match spark.kind {
                SparkKind::Exhaust { .. } | SparkKind::Scrape => (rules.sparks_wall_bounce, true),
                SparkKind::Debris { .. } => (rules.debris_wall_bounce, false),
                SparkKind::Wreckage { .. } => (false, false),
            };
            let nature = Nature {
                bounces,
                ends_on_targets,
                owner: spark.owner,
                ..Nature::default()
            };
            let flight = nature.fly(
                &mut spark.body,
                Some(&mut spark.life),
                &self.arena,
                (self.tick, self.step),
                &mut self.trails,
            );
            // Its way up to the wall still counts for this step's hits.
            spark.life = flight.ended_on.map_or(spark.life.max(1), |_| 1);
            if let SparkKind::Exhaust { bounced, .. } = &mut spark.kind {
                *bounced |= flight.bounced_off.is_some();
            }
        });
    }
}
