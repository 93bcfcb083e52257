//! The map, with a quick answer for whatever is far from its walls.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Clearance, Grid};

use crate::clicks::{self, BLOCK_CLICKS};

#[derive(Debug)]
pub(crate) struct Terrain {
    pub(crate) map: Arc<Map>,
    clearance: Clearance,
    pub(crate) item_concentrators: Vec<IVec2>,
    pub(crate) asteroid_concentrators: Vec<IVec2>,
}

impl Terrain {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let cells_of = |kind| {
            map.grid()
                .cells()
                .filter(|&(_, block)| block == kind)
                .map(|(cell, _)| cell)
                .collect()
        };
        Self {
            clearance: Clearance::new(map.grid()),
            item_concentrators: cells_of(Block::ItemConcentrator),
            asteroid_concentrators: cells_of(Block::AsteroidConcentrator),
            map,
        }
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.map.grid()
    }

    /// Whether nothing can lie within `distance` clicks of `position` on either axis.
    #[inline]
    pub(crate) fn is_clear(&self, position: IVec2, distance: i32) -> bool {
        let blocks = self.clearance.at(self.grid(), clicks::cell(position));
        distance < (i32::from(blocks) - 1) * BLOCK_CLICKS
    }
}
