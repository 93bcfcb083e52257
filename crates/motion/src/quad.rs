//! Four points that are worked on at once. Clicks on any map are exact as `f32`.

use std::ops::{Add, Mul, Sub};

use glam::Vec2;
use wide::f32x4;

pub const LANES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Quad {
    pub x: f32x4,
    pub y: f32x4,
}

/// A bit for each point.
pub type Lanes = u32;
pub const ALL_LANES: Lanes = (1 << LANES) - 1;

impl Quad {
    #[inline]
    pub fn splat(point: Vec2) -> Self {
        Self {
            x: f32x4::splat(point.x),
            y: f32x4::splat(point.y),
        }
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, point: Vec2) {
        (self.x.as_mut_array()[lane], self.y.as_mut_array()[lane]) = point.into();
    }

    #[inline]
    pub fn map(self, change: impl Fn(f32x4) -> f32x4) -> Self {
        self.zip(self, |value, _| change(value))
    }

    #[inline]
    pub fn zip(self, other: Self, join: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        Self {
            x: join(self.x, other.x),
            y: join(self.y, other.y),
        }
    }

    /// Towards zero. What comes of a number beyond `i32` depends on the processor.
    #[inline]
    pub fn trunc(self) -> Self {
        self.map(|value| value.fast_trunc_int().round_float())
    }

    /// Those that are at most `limit` on both axes.
    #[inline]
    pub fn at_most(self, limit: Self) -> Lanes {
        (self.x.simd_le(limit.x) & self.y.simd_le(limit.y)).to_bitmask()
    }
}

impl Add for Quad {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32x4::add)
    }
}

impl Sub for Quad {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32x4::sub)
    }
}

impl Mul<f32> for Quad {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        self.map(|value| value * factor)
    }
}
