//! Rock to carve. It is kept at the corners of blocks, so that slopes come by themselves.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Corner, Grid};

/// Every point from zero up to `size`, by rows.
pub(super) fn lattice(size: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

#[derive(Clone)]
pub(super) struct Rock {
    /// In blocks.
    size: IVec2,
    wraps: bool,
    /// By rows. The upper and right edges have no entries: they wrap, or are solid.
    solid: Vec<bool>,
}

impl Rock {
    /// Solid throughout.
    pub(super) fn new(size: IVec2, wraps: bool) -> Self {
        let solid = vec![true; size.element_product() as usize];
        Self { size, wraps, solid }
    }

    /// `None` in the wall around a map that does not wrap.
    fn index(&self, corner: IVec2) -> Option<usize> {
        let inland = corner.min_element() > 1 && corner.cmplt(self.size - 1).all();
        let corner = corner.rem_euclid(self.size);
        (inland || self.wraps).then_some((corner.y * self.size.x + corner.x) as usize)
    }

    fn is_solid(&self, corner: IVec2) -> bool {
        self.index(corner).is_none_or(|index| self.solid[index])
    }

    fn set(&mut self, corner: IVec2, solid: bool) {
        if let Some(index) = self.index(corner) {
            self.solid[index] = solid;
        }
    }

    /// The corners within `radius` of a line.
    fn near([from, to]: [Vec2; 2], radius: f32) -> impl Iterator<Item = IVec2> {
        let first = (from.min(to) - radius).floor().as_ivec2();
        let last = (from.max(to) + radius).ceil().as_ivec2();
        let (direction, length) = (to - from).normalize_and_length();
        let corners = lattice(last - first + 1).map(move |step| first + step);
        corners.filter(move |corner| {
            let offset = corner.as_vec2() - from;
            let along = offset.dot(direction).clamp(0.0, length);
            offset.distance_squared(direction * along) <= radius * radius
        })
    }

    pub(super) fn carve(&mut self, line: [Vec2; 2], radius: f32) {
        Self::near(line, radius).for_each(|corner| self.set(corner, false));
    }

    pub(super) fn raise(&mut self, line: [Vec2; 2], radius: f32) {
        Self::near(line, radius).for_each(|corner| self.set(corner, true));
    }

    pub(super) fn is_clear(&self, line: [Vec2; 2], radius: f32) -> bool {
        !Self::near(line, radius).any(|corner| self.is_solid(corner))
    }

    /// Each corner becomes like most of those around it, which wears away splinters.
    pub(super) fn weather(&mut self) {
        let before = self.clone();
        for corner in lattice(self.size) {
            let around = lattice(IVec2::splat(3)).filter(|&at| before.is_solid(corner + at - 1));
            self.set(corner, around.count() >= 5);
        }
    }

    /// Makes the right half the left one's reflection.
    pub(super) fn mirror(&mut self) {
        for corner in lattice(self.size.with_x(self.size.x / 2 + 1)) {
            self.set(corner.with_x(self.size.x - corner.x), self.is_solid(corner));
        }
    }

    pub(super) fn blocks(&self) -> Grid {
        let mut grid = Grid::new(self.size, self.wraps).expect("the plan's size is checked");
        for cell in lattice(self.size) {
            let is_solid = |diagonal: IVec2| self.is_solid(cell + (diagonal + 1) / 2);
            let solid = Corner::ALL.map(|corner| is_solid(corner.diagonal()));
            let tip = Corner::ALL.into_iter().find(|it| !is_solid(-it.diagonal()));
            grid[cell] = match (solid.iter().filter(|&&solid| solid).count(), tip) {
                (4, _) => Block::Wall,
                (3, Some(tip)) => Block::HalfWall(tip),
                _ => Block::Empty,
            };
        }
        grid
    }
}
