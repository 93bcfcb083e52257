//! Upright rectangles.

use glam::Vec2;
use xpilot_formats::map::Extent;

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

    pub(crate) fn of_map(extent: Extent) -> Self {
        Self::new(Vec2::ZERO, extent.size().as_vec2())
    }

    /// The least that holds all the points.
    pub(crate) fn holding(points: impl IntoIterator<Item = Vec2>) -> Self {
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in points {
            (min, max) = (min.min(point), max.max(point));
        }
        Self { min, max }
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

    pub(crate) fn moved(self, shift: Vec2) -> Self {
        let (min, max) = (self.min + shift, self.max + shift);
        Self { min, max }
    }

    /// What both cover. Its size is negative where they are apart.
    pub(crate) fn within(self, other: Self) -> Self {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        Self { min, max }
    }

    /// Its left and lower sides count, and the other two do not.
    pub(crate) fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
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
