//! The edges that pass through each block of a polygon map.

use std::ops::RangeInclusive;

use glam::{I16Vec2, IVec2};

use crate::clicks::{self, BLOCK_CLICKS};

/// In clicks. It is solid on its left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Edge {
    pub(super) from: IVec2,
    along: I16Vec2,
    group: u32,
}

impl Edge {
    pub(super) fn new(from: IVec2, along: IVec2, group: u32) -> Self {
        let along = along.as_i16vec2();
        Self { from, along, group }
    }

    #[inline]
    pub(super) fn along(self) -> IVec2 {
        self.along.as_ivec2()
    }

    #[inline]
    pub(super) fn group(self) -> usize {
        self.group as usize
    }

    /// The lower left and upper right corners of the box around it.
    #[inline]
    pub(super) fn bounds(self) -> (IVec2, IVec2) {
        let to = self.from + self.along();
        (self.from.min(to), self.from.max(to))
    }

    #[inline]
    pub(super) fn shifted(self, shift: IVec2) -> Self {
        let from = self.from + shift;
        Self { from, ..self }
    }

    /// The blocks that it passes through on a map whose last click is `last`.
    fn for_each_cell(self, last: IVec2, mut visit: impl FnMut(IVec2)) {
        let ((low, high), along) = (self.bounds(), self.along());
        let (first, last) = (low.max(IVec2::ZERO), high.min(last));
        let (first, last) = (clicks::cell(first), clicks::cell(last));
        let row_at = |x: i32| {
            let run = x.clamp(low.x, high.x) - self.from.x;
            let rise = (run * along.y * along.x.signum()).div_euclid(along.x.abs());
            (self.from.y + rise).div_euclid(BLOCK_CLICKS)
        };
        for x in first.x..=last.x {
            let [a, b] = match along.x == 0 {
                true => [first.y, last.y],
                false => [x, x + 1].map(|side| row_at(side * BLOCK_CLICKS)),
            };
            (a.min(b).max(first.y)..=a.max(b).min(last.y)).for_each(|y| visit(IVec2::new(x, y)));
        }
    }
}

/// Lists of edges, one after another.
#[derive(Debug)]
pub(super) struct Lists {
    /// Where each list begins, and where the last ends.
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl Lists {
    /// `fill` is called twice, and hands over each edge with the number of its list. Their order is kept.
    pub(super) fn new(count: usize, fill: impl Fn(&mut dyn FnMut(usize, Edge))) -> Self {
        let mut starts = vec![0; count + 2];
        fill(&mut |list, _| starts[list + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling a list moves its entry from its start to its end, which is the next one's start.
        let mut edges = vec![Edge::default(); total as usize];
        fill(&mut |list, edge| {
            edges[starts[list + 1] as usize] = edge;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, edges }
    }

    /// The edges of all these lists.
    #[inline]
    pub(super) fn get(&self, lists: RangeInclusive<usize>) -> &[Edge] {
        &self.edges[self.starts[*lists.start()] as usize..self.starts[lists.end() + 1] as usize]
    }
}

/// An edge that runs over the seam is listed on both sides, each time where it lies on the map.
#[derive(Debug)]
pub(super) struct EdgeGrid {
    /// In clicks.
    size: IVec2,
    rows: i32,
    /// In column order.
    cells: Lists,
}

impl EdgeGrid {
    pub(super) fn new(size: IVec2, edges: impl Iterator<Item = Edge> + Clone) -> Self {
        let count = clicks::cell(size - 1) + 1;
        let cells = Lists::new(count.element_product() as usize, |add| {
            for edge in edges.clone() {
                let (low, high) = edge.bounds();
                for_each_lap(size, low, high, |lap| {
                    let edge = edge.shifted(-lap);
                    edge.for_each_cell(size - 1, |it| add((it.x * count.y + it.y) as usize, edge));
                });
            }
        });
        let rows = count.y;
        Self { size, rows, cells }
    }

    pub(super) fn has_any_near(&self, low: IVec2, high: IVec2) -> bool {
        let mut has_any = false;
        self.for_each_near(low, high, |edges, _| has_any |= !edges.is_empty());
        has_any
    }

    /// Hands over the edges of the blocks that a box overlaps, some of them more than once, and what
    /// they must be shifted by to lie on the box's side of the seam.
    #[inline]
    pub(super) fn for_each_near(
        &self,
        low: IVec2,
        high: IVec2,
        mut visit: impl FnMut(&[Edge], IVec2),
    ) {
        for_each_lap(self.size, low, high, |lap| {
            let first = clicks::cell((low - lap).max(IVec2::ZERO));
            let last = clicks::cell((high - lap).min(self.size - 1));
            for x in first.x..=last.x {
                let [bottom, top] = [first.y, last.y].map(|y| (x * self.rows + y) as usize);
                visit(self.cells.get(bottom..=top), lap);
            }
        });
    }
}

/// Copies of a map of this `size` tile the plane. This gives the corner of each that a box overlaps.
#[inline]
fn for_each_lap(size: IVec2, low: IVec2, high: IVec2, mut visit: impl FnMut(IVec2)) {
    let (first, last) = match low.min_element() >= 0 && high.cmplt(size).all() {
        true => (IVec2::ZERO, IVec2::ZERO),
        false => (low.div_euclid(size), high.div_euclid(size)),
    };
    for x in first.x..last.x + 1 {
        for y in first.y..last.y + 1 {
            visit(IVec2::new(x, y) * size);
        }
    }
}
