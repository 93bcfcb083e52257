//! What a moving outline, or a single point, runs into on a polygon map.
//!
//! To reach an edge, or one of its ends, is to touch it. So nothing comes to lie on an edge, and
//! nothing slips between two that meet.

use glam::{I64Vec2, IVec2};

use super::PolygonWalls;
use super::edges::Edge;
use crate::contact::{Contact, Part, Share, Surface, first_along};
use crate::outline::{bounds, sides};

impl PolygonWalls {
    pub(crate) fn first_contact(
        &self,
        centre: IVec2,
        outline: &[IVec2],
        travel: IVec2,
        is_there: &dyn Fn(Surface) -> bool,
    ) -> Option<Contact> {
        let (low, high) = bounds(outline);
        let mover = Mover {
            outline,
            travel: travel.as_i64vec2(),
            low: low + travel.min(IVec2::ZERO),
            high: high + travel.max(IVec2::ZERO),
        };
        first_along(centre, (low, high), travel, None, |low, high, first| {
            self.edges.for_each_near(low, high, |edges, shift| {
                for edge in edges.iter().map(|edge| edge.shifted(shift - centre)) {
                    if mover.may_meet(edge) && is_there(self.surfaces[edge.group()]) {
                        mover.meet(edge, self.surfaces[edge.group()], first);
                    }
                }
            });
        })
    }
}

/// An outline on its way. Positions are from where its centre starts.
struct Mover<'a> {
    outline: &'a [IVec2],
    travel: I64Vec2,
    /// The corners of the box that holds the whole move.
    low: IVec2,
    high: IVec2,
}

impl Mover<'_> {
    /// An edge is not there for what comes from behind it.
    #[inline]
    fn may_meet(&self, edge: Edge) -> bool {
        let (low, high) = edge.bounds();
        (low.cmple(self.high) & high.cmpge(self.low)).all()
            && edge.along().as_i64vec2().perp_dot(self.travel) >= 0
    }

    fn meet(&self, edge: Edge, surface: Surface, first: &mut Option<Contact>) {
        let mut touch = |when, along: I64Vec2, part| {
            let normal = -along.perp().as_ivec2();
            let contact = Contact {
                when,
                normal,
                surface,
                part,
            };
            contact.keep_if_first(first);
        };
        let (from, along) = (edge.from.as_i64vec2(), edge.along().as_i64vec2());
        for (index, point) in self.outline.iter().enumerate() {
            if let Some(when) = reaches(point.as_i64vec2(), self.travel, from, along) {
                touch(when, along, Part::point(index));
            }
        }
        if self.outline.len() == 1 {
            return;
        }
        for (corner, to_other_end) in [(from, along), (from + along, -along)] {
            let near = corner.as_ivec2();
            if !(near.cmpge(self.low) & near.cmple(self.high)).all() {
                continue;
            }
            // An outline may cross itself and so has no inside: a side is met from whichever way the
            // corner points at it. A corner that is within the outline already can therefore leave.
            for (a, b) in sides(self.outline).map(|(a, b)| (a.as_i64vec2(), b.as_i64vec2())) {
                let (start, side) = match (b - a).perp_dot(self.travel) < 0 {
                    true => (a, b - a),
                    false => (b, a - b),
                };
                if side.perp_dot(to_other_end) <= 0
                    && let Some(when) = reaches(corner, -self.travel, start, side)
                {
                    touch(when, -side, Part::Side);
                }
            }
        }
    }
}

/// When a moving point reaches a line segment from its right, or leaves it for its left.
#[inline]
fn reaches(point: I64Vec2, travel: I64Vec2, from: I64Vec2, along: I64Vec2) -> Option<Share> {
    let closing = along.perp_dot(travel);
    let when = Share::up_to(along.perp_dot(from - point), closing)?;
    ((0..=closing).contains(&(point - from).perp_dot(travel))).then_some(when)
}
