//! The edges of a polygon map, listed by the cells that they are near, for measuring distances.
//! `motion` tells what a line meets, but not how far away the nearest wall is.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{EdgeStyle, Extent, Polygon, Polygons};
use xpilot_motion::{Surface, clicks};

use super::cells::{BLOCK_SIDE, Cell, Cells, HALF_BLOCK};

/// Pixels within which the nearest edge is found.
pub(super) const RANGE: f32 = BLOCK_SIDE;
/// Pixels by which an edge may stray from the shorter ones that it stands for.
pub(super) const ERROR: f32 = 1.0;
/// Longer edges are cut up, so that the box round each has few cells.
const LONGEST: f32 = 4.0 * BLOCK_SIDE;

/// In pixels. It is solid on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: Vec2,
    pub(super) along: Vec2,
    inverse_square: f32,
    pub(super) surface: Surface,
    /// Ships can get behind it, and fly out through it.
    pub(super) is_one_way: bool,
}

impl Edge {
    fn new(from: Vec2, along: Vec2, surface: Surface) -> Self {
        Self {
            from,
            along,
            inverse_square: along.length_squared().recip(),
            surface,
            is_one_way: false,
        }
    }

    /// From its nearest point to the point that is `offset` from its start.
    #[inline]
    fn away(&self, offset: Vec2) -> Vec2 {
        offset - self.along * (offset.dot(self.along) * self.inverse_square).clamp(0.0, 1.0)
    }

    /// Towards its open side.
    pub(super) fn normal(&self) -> Vec2 {
        -self.along.perp().normalize()
    }

    /// The cells within `reach` of the box round it. They may be off the map.
    fn cells_about(&self, reach: f32, cells: &Cells) -> impl Iterator<Item = IVec2> + use<> {
        let to = self.from + self.along;
        let low = cells.at(self.from.min(to) - reach);
        let high = cells.at(self.from.max(to) + reach);
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| IVec2::new(x, y)))
    }
}

#[derive(Debug)]
pub(super) struct Edges {
    /// It wraps, as positions always do.
    pub(super) torus: Extent,
    edges: Vec<Edge>,
    /// For each cell, by its index, where its list starts in `listed`. The next one's start ends it.
    starts: Vec<u32>,
    listed: Vec<u32>,
}

impl Edges {
    /// Also measures the cells' clearance from them.
    pub(super) fn new(polygons: &Polygons, cells: &mut Cells) -> Self {
        /// From a cell's centre, this reaches all that is in range of its corners.
        const REACH: f32 = RANGE + 1.42 * HALF_BLOCK;
        let mut edges = Vec::new();
        (polygons.polygons.iter()).for_each(|polygon| add_edges(polygon, &mut edges));

        let mut is_touched = vec![false; cells.count()];
        for edge in &edges {
            let normal = edge.normal();
            let depth = HALF_BLOCK * normal.abs().element_sum() + ERROR;
            (edge.cells_about(0.0, cells))
                .filter(|&cell| normal.dot(cells.centre_of(cell) - edge.from).abs() <= depth)
                .for_each(|cell| is_touched[cells.index(cells.wrapped(cell))] = true);
        }
        let is_touched: Vec<_> = cells.all().map(|it| is_touched[cells.index(it)]).collect();
        let height = cells.size.y;
        cells.measure(|cell| is_touched[(cell.x * height + cell.y) as usize].then_some(Cell::WALL));

        let each_listing = |list: &mut dyn FnMut(usize, u32)| {
            for (number, edge) in (0..).zip(&edges) {
                (edge.cells_about(RANGE, cells))
                    .filter(|&cell| edge.away(cells.centre_of(cell) - edge.from).length() <= REACH)
                    .for_each(|cell| list(cells.index(cells.wrapped(cell)), number));
            }
        };
        // Each start is first its list's end, and moves back as the list is filled.
        let mut starts = vec![0; cells.count() + 1];
        each_listing(&mut |cell, _| starts[cell] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut listed = vec![0; starts[cells.count()] as usize];
        each_listing(&mut |cell, number| {
            starts[cell] -= 1;
            listed[starts[cell] as usize] = number;
        });
        Self {
            torus: polygons.extent().wrapping(),
            edges,
            starts,
            listed,
        }
    }

    #[inline]
    fn numbers(&self, cells: &Cells, point: Vec2) -> &[u32] {
        let index = cells.index(cells.wrapped(cells.at(point)));
        &self.listed[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// All that are in range of a point, and some more.
    #[inline]
    pub(super) fn near(&self, cells: &Cells, point: Vec2) -> impl Iterator<Item = &Edge> {
        (self.numbers(cells, point).iter()).map(|&number| &self.edges[number as usize])
    }

    /// From an edge's nearest point to `point`.
    #[inline]
    pub(super) fn away(&self, edge: &Edge, point: Vec2) -> Vec2 {
        edge.away(self.torus.offset(edge.from, point))
    }

    /// Whether a point is on an edge's open side.
    #[inline]
    pub(super) fn faces(&self, edge: &Edge, point: Vec2) -> bool {
        edge.along.perp_dot(self.torus.offset(edge.from, point)) <= 0.0
    }

    /// Of the edges that count, the nearest within `reach` of a point, and the way from it to the point.
    #[inline]
    pub(super) fn nearest(
        &self,
        cells: &Cells,
        point: Vec2,
        reach: f32,
        counts: impl Fn(&Edge) -> bool,
    ) -> Option<(&Edge, Vec2)> {
        let (mut least, mut nearest) = (reach * reach, None);
        for edge in self.near(cells, point) {
            let away = self.away(edge, point);
            if away.length_squared() < least && counts(edge) {
                (least, nearest) = (away.length_squared(), Some((edge, away)));
            }
        }
        nearest
    }

    /// Pixels to that edge, or the [`RANGE`] if there is none.
    #[inline]
    pub(super) fn room(&self, cells: &Cells, point: Vec2, counts: impl Fn(&Edge) -> bool) -> f32 {
        (self.nearest(cells, point, RANGE, counts)).map_or(RANGE, |(_, away)| away.length())
    }

    /// Marks those that a ship flies out through at this point, on its way from `behind`.
    pub(super) fn mark_one_way(&mut self, cells: &Cells, point: Vec2, behind: Vec2) {
        for number in self.numbers(cells, point).to_vec() {
            let edge = &self.edges[number as usize];
            if self.away(edge, point).length() < HALF_BLOCK && !self.faces(edge, behind) {
                self.edges[number as usize].is_one_way = true;
            }
        }
    }
}

/// Adds those that a ship can meet. Short ones that nearly line up become one, so that a finely
/// drawn curve costs no more than a plain one.
fn add_edges(polygon: &Polygon, edges: &mut Vec<Edge>) {
    let surface = match Surface::of(polygon.role) {
        None | Some(Surface::BallTarget(_)) => return,
        Some(surface) => surface,
    };
    let mut add = |from: IVec2, to: IVec2| {
        let (from, along) = (clicks::to_pixels(from), clicks::to_pixels(to - from));
        let pieces = (along.length() / LONGEST).ceil();
        let along = along / pieces;
        edges
            .extend((0..pieces as u32).map(|n| Edge::new(from + along * n as f32, along, surface)));
    };
    let pixels =
        |from: IVec2, to: IVec2| (to - from).as_dvec2().length() / f64::from(clicks::PIXEL);
    let (mut start, mut path) = (polygon.vertices[0].position, 0.0);
    for (from, to, style) in polygon.edges() {
        path += pixels(from, to);
        // A path of this length between the same ends lies within an ellipse of this width.
        let width = (path * path - pixels(start, to).powi(2)).max(0.0).sqrt();
        if style == EdgeStyle::INTERNAL {
            add(start, from);
            (start, path) = (to, 0.0);
        } else if width > 2.0 * f64::from(ERROR) {
            add(start, from);
            (start, path) = (from, pixels(from, to));
        }
    }
    add(start, polygon.vertices[0].position);
}
