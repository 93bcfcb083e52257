//! How large a world is, and how places in it are measured.

use glam::{IVec2, Vec2};

use super::BLOCK;

/// Exact positions are whole *clicks*.
pub const CLICKS_IN_A_PIXEL: i32 = 64;

/// The size of a world, and whether it is a torus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    size: IVec2,
    blocks: IVec2,
    /// The pixels after which the world repeats, which is never if it does not wrap.
    period: Vec2,
    has_edges: bool,
}

impl Extent {
    /// `size` is in pixels.
    pub(crate) fn new(size: IVec2, wraps: bool) -> Self {
        let period = match wraps {
            true => size.as_vec2(),
            false => Vec2::INFINITY,
        };
        Self {
            size,
            blocks: (size + (BLOCK - 1)) / BLOCK,
            period,
            has_edges: !wraps,
        }
    }

    /// Of a polygon map, where what flies off one side always comes back on the other.
    pub(crate) fn without_edges(size: IVec2, wraps: bool) -> Self {
        Self {
            has_edges: false,
            ..Self::new(size, wraps)
        }
    }

    /// How many blocks it takes to cover each side.
    #[inline]
    pub fn blocks(self) -> IVec2 {
        self.blocks
    }

    /// A cell's number in column order, after wrapping; `None` beyond a side where views end.
    #[inline]
    pub(super) fn index_of(self, cell: IVec2) -> Option<usize> {
        let size = self.blocks;
        let inside = (cell.x as u32) < size.x as u32 && (cell.y as u32) < size.y as u32;
        let cell = match (inside, self.wraps()) {
            (true, _) => cell,
            (false, true) => across_the_seam(cell, size),
            (false, false) => return None,
        };
        Some((cell.x * size.y + cell.y) as usize)
    }

    /// The same world, with distances that go round the seam.
    pub fn wrapping(self) -> Self {
        Self::new(self.size, true)
    }

    /// Whether its edges turn things back. Otherwise positions wrap.
    #[inline]
    pub fn has_edges(self) -> bool {
        self.has_edges
    }

    /// In pixels.
    #[inline]
    pub fn size(self) -> IVec2 {
        self.size
    }

    /// Whether distances and views go round the seam.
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

/// Out of line, so that the common case is small enough to be inlined.
#[cold]
fn across_the_seam(cell: IVec2, size: IVec2) -> IVec2 {
    cell.rem_euclid(size)
}
