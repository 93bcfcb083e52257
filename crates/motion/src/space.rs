//! A map of either kind, as flight meets it.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wide::f32x4;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Extent, GravityField, Terrain};

use crate::blocks::{self, BlockWalls};
use crate::clicks;
use crate::contact::{Contact, Surface};
use crate::geometry::{Friction, Geometry, Surroundings};
use crate::open_space::OpenSpace;
use crate::polygons::PolygonWalls;
use crate::quad::{Lanes, Quad};

/// Clicks beyond its move at which a thing can still touch a surface: it may creep by one, and
/// the search for contacts looks one further.
const TOUCH: i32 = 2;

/// A map, with quick answers to what is asked of it most.
#[derive(Clone, Debug)]
pub struct Space {
    map: Arc<Map>,
    extent: Extent,
    even_gravity: Option<Vec2>,
    has_friction_areas: bool,
    open_space: OpenSpace,
    /// `None` on a block map.
    polygons: Option<Arc<PolygonWalls>>,
}

impl Space {
    pub fn new(map: Arc<Map>) -> Self {
        let extent = map.extent();
        let (open_space, has_friction_areas, polygons) = match map.terrain() {
            Terrain::Blocks(grid) => (
                OpenSpace::new(grid.size(), |cell| blocks::is_closed(grid, cell)),
                grid.cells().any(|(_, block)| block == Block::Friction),
                None,
            ),
            Terrain::Polygons(polygons) => {
                let walls = PolygonWalls::new(polygons);
                (
                    OpenSpace::new(extent.blocks(), |cell| walls.may_cross(cell)),
                    walls.has_friction_areas(),
                    Some(Arc::new(walls)),
                )
            }
        };
        Self {
            extent,
            even_gravity: map.even_gravity(),
            has_friction_areas,
            open_space,
            polygons,
            map,
        }
    }

    /// The walls stay, so they are not measured again.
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

    /// The surroundings, if they are the same everywhere.
    pub fn even_surroundings(&self) -> Option<Surroundings> {
        let (gravity, friction) = (self.even_gravity?, Friction::Usual);
        (!self.has_friction_areas).then_some(Surroundings { gravity, friction })
    }

    /// At a position in clicks, which may lie beyond the seam.
    #[inline]
    pub fn surroundings(&self, position: IVec2) -> Surroundings {
        let position = match self.extent.has_edges() {
            true => position,
            false => clicks::confine(self.extent, position),
        };
        Surroundings {
            gravity: self.gravity(position),
            friction: self.friction(position),
        }
    }

    #[inline]
    fn friction(&self, position: IVec2) -> Friction {
        match self.has_friction_areas {
            true => self.look_up_friction(position),
            false => Friction::Usual,
        }
    }

    fn look_up_friction(&self, position: IVec2) -> Friction {
        let block = || self.map.blocks()?.get(clicks::cell(position));
        match &self.polygons {
            Some(polygons) => polygons.friction(position),
            None if block() == Some(Block::Friction) => Friction::Block,
            None => Friction::Usual,
        }
    }

    /// Which of four points, that move between places on the map, surely meet nothing.
    #[inline]
    pub fn are_clear(&self, from: Quad, to: Quad) -> Lanes {
        let (low, high) = (from.zip(to, f32x4::fast_min), from.zip(to, f32x4::fast_max));
        self.open_space.holds_each(low, high, TOUCH)
    }

    /// `is_there` tells whether the mover can touch a surface, or passes through it. The world's edge
    /// is always there.
    #[inline]
    pub fn walls<F: Fn(Surface) -> bool>(&self, is_there: F) -> Walls<'_, F> {
        Walls {
            space: self,
            is_there,
            has_square_treasures: false,
        }
    }
}

/// A map as one mover meets it.
pub struct Walls<'a, F> {
    space: &'a Space,
    is_there: F,
    has_square_treasures: bool,
}

impl<F: Fn(Surface) -> bool> Walls<'_, F> {
    /// To an object that a wall would end, a treasure fills its whole block.
    #[inline]
    #[must_use]
    pub fn with_square_treasures(self, has_square_treasures: bool) -> Self {
        Self {
            has_square_treasures,
            ..self
        }
    }

    #[inline]
    fn blocks(&self) -> Option<BlockWalls<'_, F>> {
        Some(BlockWalls {
            map: &self.space.map,
            grid: self.space.map.blocks()?,
            open_space: &self.space.open_space,
            is_there: &self.is_there,
            has_square_treasures: self.has_square_treasures,
        })
    }
}

impl<F: Fn(Surface) -> bool> Geometry for Walls<'_, F> {
    #[inline]
    fn extent(&self) -> Extent {
        self.space.extent
    }

    #[inline]
    fn gravity(&self, position: IVec2) -> Vec2 {
        self.space.gravity(position)
    }

    #[inline]
    fn friction(&self, position: IVec2) -> Friction {
        self.space.friction(position)
    }

    #[inline]
    fn is_clear(&self, position: IVec2, travel: IVec2, reach: i32) -> bool {
        let (end, reach) = (position + travel, reach + TOUCH);
        (self.space.open_space).holds(position.min(end) - reach, position.max(end) + reach)
    }

    fn first_contact(&self, centre: IVec2, outline: &[IVec2], travel: IVec2) -> Option<Contact> {
        match &self.space.polygons {
            Some(polygons) => polygons.first_contact(centre, outline, travel, &self.is_there),
            None => self.blocks()?.first_contact(centre, outline, travel),
        }
    }

    fn embedded(&self, point: IVec2) -> Option<Surface> {
        match &self.space.polygons {
            Some(polygons) => polygons.embedded(point, &self.is_there),
            None => self.blocks()?.embedded(point),
        }
    }
}
