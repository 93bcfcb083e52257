//! Upright rectangles.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Rect {
    pub(crate) fn new(min: Vec2, size: Vec2) -> Self {
        let max = min + size;
        Self { min, max }
    }

    pub(crate) fn around(centre: Vec2, size: Vec2) -> Self {
        Self::new(centre - size / 2.0, size)
    }

    pub(crate) fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub(crate) fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn grown(self, margin: Vec2) -> Self {
        Self::around(self.centre(), self.size() + 2.0 * margin)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// Anticlockwise from the lower left.
    pub(crate) fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, min.with_x(max.x), max, min.with_y(max.y)]
    }
}
