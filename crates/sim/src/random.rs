//! The game's dice.

use std::ops::{Range, RangeInclusive};

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};
use xpilot_pilot::Heading;

/// Ranges and fractions are made here, so that no library upgrade can change a recorded game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Random(Pcg32);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, u64::from_be_bytes(*b"XPilot91")))
    }

    pub(crate) fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// From 0 up to, but not including, 1.
    pub(crate) fn fraction(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    pub(crate) fn between(&mut self, range: Range<f32>) -> f32 {
        range.start + self.fraction() * (range.end - range.start)
    }

    /// From 0 up to `count`; 0 if that is 0.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.bits()) * count as u64) >> 32) as usize
    }

    /// The first, if the range is empty.
    pub(crate) fn int(&mut self, range: RangeInclusive<i32>) -> i32 {
        let (first, last) = range.into_inner();
        first + self.below((last - first + 1).max(1) as usize) as i32
    }

    pub(crate) fn heading(&mut self) -> Heading {
        Heading::new(self.int(0..=Heading::STEPS - 1))
    }

    /// In any direction, and of any length up to `longest`.
    pub(crate) fn vector(&mut self, longest: f32) -> Vec2 {
        self.heading().unit() * self.between(0.0..longest)
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    pub(crate) fn pick<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = choices.clone().count();
        choices.nth(self.below(count))
    }
}
