//! What flight asks of a map.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Extent;

use crate::contact::{Contact, Surface};

/// The outline of a shot, a spark or a ball.
pub(crate) const POINT: &[IVec2] = &[IVec2::ZERO];

/// A map as one mover meets it, so without the surfaces that let it pass. Positions and moves are in
/// clicks.
///
/// A point may lie exactly on a surface but never crosses one, and no corner of a wall passes
/// between two points of an outline.
pub trait Geometry {
    fn extent(&self) -> Extent;

    /// In pixels a tick squared.
    fn gravity(&self, position: IVec2) -> Vec2;

    /// Whether it lies in a friction area.
    fn is_rough(&self, position: IVec2) -> bool;

    /// True only if nothing is in the way of something that reaches `reach` clicks from `position`
    /// and moves by `travel`. Most moves ask nothing else, so it must be quick, and may err towards false.
    fn is_clear(&self, position: IVec2, travel: IVec2, reach: i32) -> bool;

    /// The first surface that `outline`, placed at `centre`, meets on its way along `travel`.
    fn first_contact(&self, centre: IVec2, outline: &[IVec2], travel: IVec2) -> Option<Contact>;

    /// The solid thing that `point` is strictly inside.
    fn embedded(&self, point: IVec2) -> Option<Surface>;

    /// The first surface on the straight line between two points.
    fn between(&self, from: IVec2, to: IVec2) -> Option<Contact> {
        self.first_contact(from, POINT, to - from)
    }
}
