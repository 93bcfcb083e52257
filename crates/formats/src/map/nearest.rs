//! Which base is closest.

use glam::IVec2;

use super::{Grid, Post, Team};

/// Bases by column, so that a search takes a few steps a column however many bases there are.
pub(super) struct Bases<'a> {
    columns: Vec<&'a [Post]>,
}

impl<'a> Bases<'a> {
    /// `bases` are in column order.
    pub(super) fn new(bases: &'a [Post]) -> Self {
        Self {
            columns: bases.chunk_by(|a, b| a.cell().x == b.cell().x).collect(),
        }
    }

    /// The team of the nearest base; of equally near ones, the first in column order.
    pub(super) fn team_nearest(&self, grid: &Grid, cell: IVec2) -> Option<Team> {
        let mut nearest = (i32::MAX, None);
        for column in &self.columns {
            if grid.distance_squared(cell, cell.with_x(column[0].cell().x)) >= nearest.0 {
                continue;
            }
            let above = column.partition_point(|base| base.cell().y < cell.y);
            let last = column.len() - 1;
            // The column's two ends may be nearest across the edge.
            for index in [0, above.saturating_sub(1), above.min(last), last] {
                let distance = grid.distance_squared(cell, column[index].cell());
                if distance < nearest.0 {
                    nearest = (distance, column[index].team);
                }
            }
        }
        nearest.1
    }
}
