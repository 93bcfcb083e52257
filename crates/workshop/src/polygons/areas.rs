//! Joining and cutting areas. Positions are in clicks, with y up.

use glam::IVec2;
use i_overlay::core::overlay::{Overlay, ShapeType};
pub(crate) use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::i_shape::int::path::ContourExtension;
use xpilot_formats::map::Polygon;

/// A closed line. The last point leads back to the first.
pub(crate) type Contour = Vec<IVec2>;

/// An area in one piece: its anticlockwise outline, and then its clockwise holes.
pub(crate) type Piece = Vec<Contour>;

/// Pieces that do not overlap, and whose contours cross nowhere.
pub(crate) fn combine(
    first: &[Contour],
    rule: OverlayRule,
    second: &[Contour],
    fill: FillRule,
) -> Vec<Piece> {
    let mut overlay = Overlay::<i32>::new(first.iter().chain(second).map(Vec::len).sum());
    for (contours, side) in [(first, ShapeType::Subject), (second, ShapeType::Clip)] {
        for contour in contours {
            overlay.add_path_iter(contour.iter().map(|at| IntPoint::new(at.x, at.y)), side);
        }
    }
    let ours =
        |contour: Vec<IntPoint<i32>>| contour.iter().map(|at| IVec2::new(at.x, at.y)).collect();
    let pieces = overlay.overlay(rule, fill).into_iter();
    pieces
        .map(|piece| piece.into_iter().map(ours).collect())
        .collect()
}

/// All that lies in any of some anticlockwise contours.
pub(crate) fn join(contours: &[Contour]) -> Vec<Piece> {
    combine(contours, OverlayRule::Subject, &[], FillRule::NonZero)
}

pub(crate) fn edges(contour: &[IVec2]) -> impl Iterator<Item = [IVec2; 2]> + Clone {
    let next = contour.iter().cycle().skip(1);
    contour.iter().zip(next).map(|(&from, &to)| [from, to])
}

/// Positive if `point` is on the left of the edge, and zero if it is in line with it.
pub(crate) fn side([from, to]: [IVec2; 2], point: IVec2) -> i64 {
    (to - from)
        .as_i64vec2()
        .perp_dot((point - from).as_i64vec2())
}

/// Whether a contour goes round a point, in either direction.
pub(crate) fn holds(contour: &[IVec2], point: IVec2) -> bool {
    let theirs = |at: &IVec2| IntPoint::new(at.x, at.y);
    Vec::from_iter(contour.iter().map(theirs)).contains_point(theirs(&point))
}

pub(crate) fn is_clockwise(contour: &[IVec2]) -> bool {
    edges(contour)
        .map(|edge| side(edge, contour[0]))
        .sum::<i64>()
        < 0
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) min: IVec2,
    pub(crate) max: IVec2,
}

impl From<&Polygon> for Bounds {
    fn from(polygon: &Polygon) -> Self {
        let (min, max) = polygon.bounds();
        Self { min, max }
    }
}

impl Bounds {
    pub(crate) fn new(min: IVec2, max: IVec2) -> Self {
        Self { min, max }
    }

    /// There must be a point.
    pub(crate) fn of<'a>(points: impl IntoIterator<Item = &'a IVec2>) -> Self {
        let points = points.into_iter().map(|&point| Self::new(point, point));
        points.fold(Self::new(IVec2::MAX, IVec2::MIN), Self::with)
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub(crate) fn inset(self, clicks: i32) -> Self {
        Self::new(self.min + clicks, self.max - clicks)
    }

    /// To touch is not enough.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.with(other) == self
    }

    pub(crate) fn middle(self) -> IVec2 {
        (self.min + self.max) / 2
    }

    /// Anticlockwise.
    pub(crate) fn contour(self) -> Contour {
        let Self { min, max } = self;
        vec![min, min.with_x(max.x), max, min.with_y(max.y)]
    }

    /// The area between this rectangle and one inside it.
    pub(crate) fn around(self, inner: Self) -> Piece {
        vec![self.contour(), inner.contour().into_iter().rev().collect()]
    }
}
