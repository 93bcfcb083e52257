//! The map, and how much open space surrounds each block.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Grid};

use crate::clicks::{self, BLOCK_CLICKS};

#[derive(Debug)]
pub(crate) struct Terrain {
    pub(crate) map: Arc<Map>,
    /// In column order: a king's moves to the nearest block that can stop something. The map's
    /// rim counts as one, which spares this from knowing about wrapping.
    clearance: Vec<u8>,
}

impl Terrain {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let grid = map.grid();
        let (rim, height) = (grid.size() - 1, grid.size().y as usize);
        let mut clearance = Vec::with_capacity(grid.size().element_product() as usize);
        grid.cells().for_each(|(cell, block)| {
            let open = !block.is_solid() && !matches!(block, Block::Wormhole(_));
            let inland = cell.min_element() > 0 && cell.cmplt(rim).all();
            clearance.push(if open && inland { u8::MAX } else { 0 });
        });
        // Twice over, the second time backwards. The rim is 0, so every neighbour read exists.
        for _ in 0..2 {
            for at in 0..clearance.len() {
                if clearance[at] > 0 {
                    let before =
                        [1, height - 1, height, height + 1].map(|back| clearance[at - back]);
                    let nearest = before.into_iter().fold(u8::MAX, u8::min);
                    clearance[at] = clearance[at].min(nearest.saturating_add(1));
                }
            }
            clearance.reverse();
        }
        Self { map, clearance }
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.map.grid()
    }

    /// Whether nothing can lie within `distance` clicks of `position` on either axis.
    #[inline]
    pub(crate) fn is_clear(&self, position: IVec2, distance: i32) -> bool {
        let blocks = self
            .grid()
            .index_of(clicks::cell(position))
            .map_or(0, |index| self.clearance[index]);
        distance < (i32::from(blocks) - 1) * BLOCK_CLICKS
    }
}
