//! What never changes in a game: the map, with quick answers to what is asked of it most.

use std::sync::Arc;

use xpilot_formats::Map;
use xpilot_formats::map::{Extent, GravityField, Mode};
use xpilot_formats::options::Rules;
use xpilot_motion::Space;

use crate::plot::Plot;
use crate::sites::Sites;

/// All the games on one map can share it. New gravity makes a new stage.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) space: Space,
    pub(crate) mode: Mode,
    pub(crate) has_checkpoints: bool,
    /// In pixels.
    pub(crate) diagonal: f32,
    pub(crate) sites: Sites,
    /// As indices into the map's wormholes.
    pub(crate) wormhole_exits: Vec<usize>,
    pub(crate) stations: Plot,
    pub(crate) cannons: Plot,
}

impl Stage {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let (extent, holes) = (map.extent(), map.wormholes());
        let exits = (0..holes.len()).filter(|&index| holes[index].kind.is_exit());
        let (mut stations, mut cannons) = (Plot::new(extent), Plot::new(extent));
        stations.draw(map.fuel_stations(), |site| site.position);
        cannons.draw(map.cannons(), |post| post.position);
        Self {
            mode: map.mode(),
            has_checkpoints: !map.checkpoints().is_empty(),
            diagonal: extent.size().as_vec2().length(),
            sites: Sites::new(&map),
            wormhole_exits: exits.collect(),
            stations,
            cannons,
            space: Space::new(map),
        }
    }

    /// With the gravity that `rules` give. It is the same stage if it has that already.
    pub(crate) fn under(self: &Arc<Self>, rules: &Rules) -> Arc<Self> {
        let (gravity, mut stage) = (GravityField::of(self.map(), rules), Arc::clone(self));
        if gravity != *self.map().gravity() {
            Arc::make_mut(&mut stage).space = self.space.with_gravity(gravity);
        }
        stage
    }

    #[inline]
    pub(crate) fn map(&self) -> &Map {
        self.space.map()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        self.space.extent()
    }

    /// A density as a count; a positive one allows at least 1.
    pub(crate) fn count_at_density(&self, density: f32) -> usize {
        let count = density * self.extent().blocks().element_product() as f32;
        (count as usize).max(usize::from(count > 0.0))
    }
}
