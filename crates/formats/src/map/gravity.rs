//! The pull on each block.

use glam::Vec2;

/// One acceleration per block, in pixels per tick squared. The default is no gravity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GravityField {
    uniform: Vec2,
    /// In column order; empty where `uniform` holds everywhere.
    per_block: Vec<Vec2>,
}

impl GravityField {
    #[inline]
    pub(super) fn at(&self, index: usize) -> Vec2 {
        self.per_block.get(index).copied().unwrap_or(self.uniform)
    }
}
