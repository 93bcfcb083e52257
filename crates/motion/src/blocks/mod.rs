//! The geometry of block maps.

mod open_space;
mod solid;
mod walls;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wide::f32x4;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Extent, GravityField};

use self::open_space::OpenSpace;
pub use self::walls::Walls;
use crate::clicks;
use crate::quad::{Lanes, Quad};

/// Clicks beyond its move at which a thing can still touch a surface: it may creep by one, and
/// the search for contacts looks one further.
const TOUCH: i32 = 2;

/// A block map, with quick answers to what is asked of it most.
#[derive(Clone, Debug)]
pub struct Blocks {
    map: Arc<Map>,
    extent: Extent,
    even_gravity: Option<Vec2>,
    has_friction_areas: bool,
    open_space: OpenSpace,
}

impl Blocks {
    pub fn new(map: Arc<Map>) -> Self {
        let grid = map.grid();
        let has_friction_areas = grid.cells().any(|(_, block)| block == Block::Friction);
        Self {
            extent: grid.extent(),
            even_gravity: map.even_gravity(),
            has_friction_areas,
            open_space: OpenSpace::new(grid),
            map,
        }
    }

    /// The blocks stay, so the open space is not measured again.
    #[must_use]
    pub fn with_gravity(&self, gravity: GravityField) -> Self {
        let map = Arc::new(self.map.with_gravity(gravity));
        Self {
            even_gravity: map.even_gravity(),
            map,
            ..self.clone()
        }
    }

    #[inline]
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The gravity, if it is the same everywhere.
    #[inline]
    pub fn even_gravity(&self) -> Option<Vec2> {
        self.even_gravity
    }

    /// At a position in clicks.
    #[inline]
    pub fn gravity(&self, position: IVec2) -> Vec2 {
        (self.even_gravity).unwrap_or_else(|| self.map.gravity_at(clicks::cell(position)))
    }

    #[inline]
    fn is_clear(&self, position: IVec2, travel: IVec2, reach: i32) -> bool {
        let (end, reach) = (position + travel, reach + TOUCH);
        (self.open_space).holds(position.min(end) - reach, position.max(end) + reach)
    }

    /// Which of four points, that move between places on the map, surely meet nothing.
    #[inline]
    pub fn are_clear(&self, from: Quad, to: Quad) -> Lanes {
        let (low, high) = (from.zip(to, f32x4::fast_min), from.zip(to, f32x4::fast_max));
        self.open_space.holds_each(low, high, TOUCH)
    }
}
