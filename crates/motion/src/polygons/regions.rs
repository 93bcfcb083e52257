//! Which polygons a point is inside.

use glam::IVec2;

use super::edges::{Edge, Lists};
use crate::clicks::BLOCK_CLICKS;

/// Closed outlines, by the rows of blocks that their edges cross.
#[derive(Debug)]
pub(super) struct Regions {
    /// In clicks.
    size: IVec2,
    /// Each is in the order of the groups. An edge is shifted up or down on to the map, but never
    /// sideways, since the count of crossings needs each outline in one piece.
    rows: Lists,
}

impl Regions {
    pub(super) fn new(size: IVec2, edges: impl Iterator<Item = Edge>) -> Self {
        let mut edges: Vec<_> = edges.filter(|edge| edge.along().y != 0).collect();
        edges.sort_by_key(|edge| edge.group());
        let row = |y: i32| (y.clamp(0, size.y - 1) / BLOCK_CLICKS) as usize;
        let rows = Lists::new(row(size.y) + 1, |add| {
            for edge in &edges {
                let (low, high) = edge.bounds();
                for lap in low.y.div_euclid(size.y)..=high.y.div_euclid(size.y) {
                    let shift = -lap * size.y;
                    for row in row(low.y + shift)..=row(high.y + shift) {
                        add(row, edge.shifted(IVec2::Y * shift));
                    }
                }
            }
        });
        Self { size, rows }
    }

    /// How often each group that is near the point's level winds round it, anticlockwise. A point on
    /// an edge counts as a little to the right of it, and a very little above.
    pub(super) fn windings(&self, point: IVec2) -> impl Iterator<Item = (usize, i32)> {
        let point = point.rem_euclid(self.size);
        let row = (point.y / BLOCK_CLICKS) as usize;
        let groups = (self.rows.get(row..=row)).chunk_by(|a, b| a.group() == b.group());
        groups.map(move |edges| {
            let crossings = edges.iter().map(|&edge| self.crossings(edge, point));
            (edges[0].group(), crossings.sum())
        })
    }

    /// An edge that rises to the right of a point counts for it, and one that falls against it. The
    /// point has a copy in each lap of the world, and this counts those that lie left of the edge. It
    /// may start at any lap, since as many edges rise as fall.
    fn crossings(&self, edge: Edge, point: IVec2) -> i32 {
        let (low, high) = edge.bounds();
        if !(low.y..high.y).contains(&point.y) {
            return 0;
        }
        let (along, start) = (edge.along().as_i64vec2(), (edge.from - point).as_i64vec2());
        let side = along.y.signum();
        // Both are multiplied by the edge's rise, to stay whole.
        let (distance, lap) = (start.perp_dot(along), i64::from(self.size.x) * along.y);
        (-(-distance * side).div_euclid(lap * side) * side) as i32
    }
}
