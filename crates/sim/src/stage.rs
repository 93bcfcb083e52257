//! What never changes in a game: the map, with quick answers to what is asked of it most.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Extent, GravityField, Grid, Mode};
use xpilot_formats::options::Rules;
use xpilot_motion::{Blocks, clicks};

use crate::plot::Plot;

/// All the games on one map can share it. New gravity makes a new stage.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) blocks: Blocks,
    pub(crate) mode: Mode,
    pub(crate) has_checkpoints: bool,
    /// In pixels.
    pub(crate) diagonal: f32,
    pub(crate) item_concentrators: Vec<IVec2>,
    pub(crate) asteroid_concentrators: Vec<IVec2>,
    pub(crate) wormhole_exits: Vec<IVec2>,
    pub(crate) stations: Plot,
    pub(crate) cannons: Plot,
}

impl Stage {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let grid = map.grid();
        let cells_of = |wanted| {
            let found = grid.cells().filter(|&(_, block)| block == wanted);
            found.map(|(cell, _)| cell).collect()
        };
        let exits = map.wormholes().iter().filter(|it| it.kind.is_exit());
        let (mut stations, mut cannons) = (Plot::new(grid), Plot::new(grid));
        stations.draw(map.fuel_stations(), |site| clicks::centre_of(site.cell()));
        cannons.draw(map.cannons(), |post| clicks::centre_of(post.cell()));
        Self {
            mode: map.mode(),
            has_checkpoints: !map.checkpoints().is_empty(),
            diagonal: grid.size_in_pixels().as_vec2().length(),
            item_concentrators: cells_of(Block::ItemConcentrator),
            asteroid_concentrators: cells_of(Block::AsteroidConcentrator),
            wormhole_exits: exits.map(|it| it.cell()).collect(),
            stations,
            cannons,
            blocks: Blocks::new(map),
        }
    }

    /// With the gravity that `rules` give. It is the same stage if it has that already.
    pub(crate) fn under(self: &Arc<Self>, rules: &Rules) -> Arc<Self> {
        let (gravity, mut stage) = (GravityField::new(self.grid(), rules), Arc::clone(self));
        if gravity != *self.map().gravity() {
            Arc::make_mut(&mut stage).blocks = self.blocks.with_gravity(gravity);
        }
        stage
    }

    #[inline]
    pub(crate) fn map(&self) -> &Map {
        self.blocks.map()
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.map().grid()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        self.blocks.extent()
    }

    /// The block that holds a position in clicks.
    pub(crate) fn block_at(&self, position: IVec2) -> Block {
        self.grid()[clicks::cell(position)]
    }

    /// A density as a count; a positive one allows at least 1.
    pub(crate) fn count_at_density(&self, density: f32) -> usize {
        let count = density * self.grid().size().element_product() as f32;
        (count as usize).max(usize::from(count > 0.0))
    }
}
