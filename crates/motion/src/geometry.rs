//! What flight asks of a map.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Extent;

use crate::contact::{Contact, Surface};
use crate::outline::sides;

/// The outline of a shot or a spark.
pub(crate) const POINT: &[IVec2] = &[IVec2::ZERO];

/// Which friction holds at a place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Friction {
    /// That of the option `friction`.
    #[default]
    Usual,
    /// That of `blockFriction`, in a friction block.
    Block,
    /// The share of a ship's speed that a polygon map's friction area takes in a tick.
    Area(f32),
}

/// What the map does to a ship at one place.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    pub gravity: Vec2,
    pub friction: Friction,
}

/// A map as one mover meets it, so without the surfaces that let it pass. Positions and moves are in
/// clicks.
///
/// No point crosses a surface from its open side, and no corner of a wall passes between two points
/// of an outline. A point may lie exactly on a block's face, but stops short of a polygon's edge.
pub trait Geometry {
    fn extent(&self) -> Extent;

    /// In pixels a tick squared.
    fn gravity(&self, position: IVec2) -> Vec2;

    fn friction(&self, position: IVec2) -> Friction;

    /// True only if nothing is in the way of something that reaches `reach` clicks from `position`
    /// and moves by `travel`. Most moves ask nothing else, so it must be quick, and may err towards false.
    fn is_clear(&self, position: IVec2, travel: IVec2, reach: i32) -> bool;

    /// The first surface that `outline`, placed at `centre`, meets on its way along `travel`.
    fn first_contact(&self, centre: IVec2, outline: &[IVec2], travel: IVec2) -> Option<Contact>;

    /// The solid thing that `point` is inside. On a polygon map, all that lies outside a cage is wall.
    fn embedded(&self, point: IVec2) -> Option<Surface>;

    /// The first surface on the straight line between two points.
    fn between(&self, from: IVec2, to: IVec2) -> Option<Contact> {
        self.first_contact(from, POINT, to - from)
    }

    /// A surface that lies between `centre` and the outline round it, or that a side runs into.
    fn cut_by(&self, centre: IVec2, outline: &[IVec2]) -> Option<Surface> {
        let contact = sides(outline).find_map(|(a, b)| {
            (self.between(centre, centre + a)).or_else(|| self.between(centre + a, centre + b))
        });
        Some(contact?.surface)
    }

    /// What keeps `outline` from being put at `centre`.
    fn overlap(&self, centre: IVec2, outline: &[IVec2]) -> Option<Surface> {
        (self.embedded(centre)).or_else(|| self.cut_by(centre, outline))
    }
}
