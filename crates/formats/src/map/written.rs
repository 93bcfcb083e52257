//! Where a map's blocks stand in its file.

use std::ops::Range;

use glam::IVec2;

use crate::{Place, Source};

/// The rows of a map as its file has them. Cells are the map's, so they count `extraBorder`'s ring,
/// which has no place in the file.
#[derive(Clone, Debug)]
pub struct Written {
    pub(super) source: Source,
    /// Top first; there may be fewer than the map is high.
    pub(super) rows: Vec<Range<usize>>,
    /// Without the extra border.
    pub(super) size: IVec2,
    pub(super) border: i32,
    pub(super) base_turners: Vec<IVec2>,
}

impl Written {
    /// The width of `extraBorder`'s ring: 0 or 1.
    pub fn border(&self) -> i32 {
        self.border
    }

    /// Where the `$` are, which the finished map has as empty blocks.
    pub fn base_turners(&self) -> &[IVec2] {
        &self.base_turners
    }

    /// Where the file has the symbol for a cell.
    pub fn place(&self, cell: IVec2) -> Option<Place> {
        let cell = cell - self.border;
        let row = (self.rows).get(usize::try_from(self.size.y - 1 - cell.y).ok()?)?;
        let mut symbols = self.source.text()[row.clone()].char_indices();
        let (at, symbol) = symbols.nth(usize::try_from(cell.x).ok()?)?;
        let start = row.start + at;
        Some(self.source.place(start..start + symbol.len_utf8()))
    }

    /// The cell at which a place begins, or the last of its row if it begins beyond that.
    pub fn cell(&self, place: &Place) -> Option<IVec2> {
        let at = place.span().start;
        let row = self.rows.partition_point(|row| row.end < at);
        let start = self.rows.get(row)?.start;
        if start > at || *place.source() != self.source {
            return None;
        }
        let column = self.source.text()[start..at].chars().count() as i32;
        let cell = IVec2::new(column.min(self.size.x - 1), self.size.y - 1 - row as i32);
        Some(cell + self.border)
    }
}
