//! Chance that comes out the same everywhere.

use std::ops::Range;

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub(super) struct Dice(Pcg32);

impl Dice {
    pub(super) fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    pub(super) fn between(&mut self, range: Range<f32>) -> f32 {
        let fraction = (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32;
        range.start + fraction * (range.end - range.start)
    }

    pub(super) fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0..1.0) < probability
    }

    /// Up to `reach` along each axis, either way.
    pub(super) fn offset(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach..reach), self.between(-reach..reach))
    }

    /// # Panics
    /// There is no choice.
    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[((u64::from(self.0.next_u32()) * choices.len() as u64) >> 32) as usize]
    }
}
