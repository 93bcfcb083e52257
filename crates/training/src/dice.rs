//! Chance, for seeds and starting places.

use std::ops::Range;

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};
use xpilot_pilot::Heading;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, u64::from_be_bytes(*b"training")))
    }

    pub(crate) fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    pub(crate) fn heading(&mut self) -> Heading {
        Heading::new(self.below(Heading::STEPS as usize) as i32)
    }

    /// In any direction.
    pub(crate) fn vector(&mut self, length: Range<f32>) -> Vec2 {
        let share = self.below(1 << 16) as f32 / (1 << 16) as f32;
        self.heading().unit() * (length.start + share * (length.end - length.start))
    }
}
