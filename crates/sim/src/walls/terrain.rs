//! The map, with a quick answer for whatever is far from its walls.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Clearance, Grid};

use crate::clicks::{self, BLOCK_CLICKS};

#[derive(Debug)]
pub(crate) struct Terrain {
    pub(crate) map: Arc<Map>,
    clearance: Clearance,
}

impl Terrain {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        Self {
            clearance: Clearance::new(map.grid()),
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
