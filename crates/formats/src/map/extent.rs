//! How large a world is, and how places in it are measured.

use glam::{IVec2, Vec2};

/// The size of a world, and whether it is a torus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    size: IVec2,
    /// The pixels after which the world repeats, which is never if it does not wrap.
    period: Vec2,
}

impl Extent {
    /// `size` is in pixels.
    pub(crate) fn new(size: IVec2, wraps: bool) -> Self {
        let period = match wraps {
            true => size.as_vec2(),
            false => Vec2::INFINITY,
        };
        Self { size, period }
    }

    /// In pixels.
    #[inline]
    pub fn size(self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn wraps(self) -> bool {
        self.period.x != f32::INFINITY
    }

    /// The offset between two pixel positions, the short way round where the world wraps.
    #[inline]
    pub fn offset(self, from: Vec2, to: Vec2) -> Vec2 {
        let offset = to - from;
        // By a mask, since on a small map a branch would often be guessed wrong.
        let short = |d: f32, side: f32| {
            let is_long = u32::from(d.abs() > 0.5 * side).wrapping_neg();
            d - f32::from_bits(side.copysign(d).to_bits() & is_long)
        };
        Vec2::new(
            short(offset.x, self.period.x),
            short(offset.y, self.period.y),
        )
    }
}
