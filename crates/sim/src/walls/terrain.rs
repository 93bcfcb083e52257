//! The map, with quick answers to what is asked of it most.

use std::sync::Arc;

use glam::IVec2;
use wide::f32x4;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, GravityField, Grid};

use super::open_space::OpenSpace;
use crate::clicks;
use crate::quad::{Lanes, Quad};
use crate::view::Plot;

/// Clicks beyond its move at which a thing can still touch a surface: it may creep by one, and
/// the search for contacts looks one further.
const TOUCH: i32 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub(crate) map: Arc<Map>,
    open_space: OpenSpace,
    pub(crate) item_concentrators: Vec<IVec2>,
    pub(crate) asteroid_concentrators: Vec<IVec2>,
    pub(crate) stations: Plot,
    pub(crate) cannons: Plot,
}

impl Terrain {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let grid = map.grid();
        let (mut item_concentrators, mut asteroid_concentrators) = (Vec::new(), Vec::new());
        grid.cells().for_each(|(cell, block)| match block {
            Block::ItemConcentrator => item_concentrators.push(cell),
            Block::AsteroidConcentrator => asteroid_concentrators.push(cell),
            _ => {}
        });
        let (mut stations, mut cannons) = (Plot::new(grid), Plot::new(grid));
        stations.draw(map.fuel_stations(), |site| clicks::centre_of(site.cell));
        cannons.draw(map.cannons(), |post| clicks::centre_of(post.cell));
        Self {
            open_space: OpenSpace::new(grid),
            item_concentrators,
            asteroid_concentrators,
            stations,
            cannons,
            map,
        }
    }

    /// The blocks stay, so the open space is not measured again.
    pub(crate) fn with_gravity(&self, gravity: GravityField) -> Self {
        Self {
            map: Arc::new(self.map.with_gravity(gravity)),
            ..self.clone()
        }
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.map.grid()
    }

    /// True only if nothing is in the way of something that reaches `reach` clicks from `position`
    /// and moves by `travel`.
    #[inline]
    pub(crate) fn is_clear(&self, position: IVec2, travel: IVec2, reach: i32) -> bool {
        let (end, reach) = (position + travel, reach + TOUCH);
        (self.open_space).holds(position.min(end) - reach, position.max(end) + reach)
    }

    /// The same for four points that move between places on the map.
    #[inline]
    pub(crate) fn are_clear(&self, from: Quad, to: Quad) -> Lanes {
        let (low, high) = (from.zip(to, f32x4::fast_min), from.zip(to, f32x4::fast_max));
        self.open_space.holds_each(low, high, TOUCH)
    }
}
