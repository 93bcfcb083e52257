//! Outlines that cannot be what their author meant.

use glam::IVec2;
use xpilot_formats::Diagnostic;
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, EdgeStyle, Polygon, Role, ThingKind};

use super::Survey;
use crate::polygons::areas::{Bounds, Contour, holds, is_clockwise};
use crate::polygons::crossings::{Meeting, neighbours};

/// Crossings are looked for among this many pairs of edges, which is far more than real maps have.
const MOST_PAIRS: usize = 100_000_000;
/// As many clockwise walls are looked at.
const MOST_CAGES: usize = 64;

fn contour(polygon: &Polygon) -> Contour {
    polygon.vertices.iter().map(|it| it.position).collect()
}

/// Whether a contour goes round a point, or round one of its copies beyond the seams.
fn surrounds(contour: &[IVec2], bounds: Bounds, point: IVec2, size: IVec2) -> bool {
    let first = bounds.min + (point - bounds.min).rem_euclid(size);
    let along = |from: i32, to: i32, step: i32| (from..=to).step_by(step as usize);
    let mut copies = along(first.x, bounds.max.x, size.x)
        .flat_map(|x| along(first.y, bounds.max.y, size.y).map(move |y| IVec2::new(x, y)));
    copies.any(|point| holds(contour, point))
}

impl Survey<'_> {
    pub(super) fn check_crossings(&mut self) {
        let (all, mut pairs) = (self.all, 0..MOST_PAIRS);
        for (index, polygon) in all
            .polygons
            .iter()
            .enumerate()
            .filter(|it| it.1.role != Role::Decor)
        {
            let solid = polygon.edges().filter(|edge| edge.2 != EdgeStyle::INTERNAL);
            let mut solid: Vec<_> = solid.map(|(from, to, _)| [from, to]).collect();
            let crossing = neighbours(&mut solid)
                .zip(&mut pairs)
                .find_map(|(meeting, _)| match meeting {
                    Meeting::Cross(at) => Some(at),
                    _ => None,
                });
            if let Some(IVec2 { x, y }) = crossing {
                let message = format!(
                    "this outline crosses itself near {x},{y}, so part of it is inside out"
                );
                let help =
                    "an edge is solid only on its left; untangle the outline, or split it in two";
                self.at_polygon(
                    index,
                    Diagnostic::warning("self-crossing", message).with_help(help),
                );
            }
        }
    }

    /// Tells whether all walls are the right way round.
    pub(super) fn check_windings(&mut self) -> bool {
        let (all, size) = (self.all, self.all.size * CLICKS_IN_A_PIXEL);
        let is_closed = |polygon: &Polygon| {
            polygon
                .vertices
                .iter()
                .all(|it| it.edge != EdgeStyle::INTERNAL)
        };
        let solids = all.polygons.iter().enumerate();
        let solids = solids.filter(|it| !matches!(it.1.role, Role::Decor | Role::FrictionArea(_)));
        let outlines = solids.map(|(index, polygon)| (index, polygon, contour(polygon)));
        let outlines = outlines
            .map(|(index, polygon, contour)| (index, polygon, Bounds::of(&contour), contour));
        let (cages, obstacles): (Vec<_>, Vec<_>) = outlines.partition(|it| is_clockwise(&it.3));
        let ways_in = all
            .things
            .iter()
            .filter(|it| matches!(it.kind, ThingKind::Base { .. } | ThingKind::Wormhole(_)));
        let mut are_sound = true;
        for (index, polygon, bounds, cage) in
            cages.iter().filter(|it| is_closed(it.1)).take(MOST_CAGES)
        {
            // A clockwise outline may also be a hole in an obstacle.
            let is_hole = obstacles
                .iter()
                .any(|it| it.1.role == polygon.role && surrounds(&it.3, it.2, cage[0], size));
            let mut ways_in = ways_in.clone().take(2 * usize::from(u8::MAX));
            if is_hole
                || ways_in.any(|it| {
                    polygon.role == Role::Wall && surrounds(cage, *bounds, it.position, size)
                })
            {
                continue;
            }
            let message = "this outline runs clockwise, so things fly into it and cannot get out";
            let help =
                "an obstacle runs anticlockwise, and only a cage round the bases runs clockwise";
            self.at_polygon(
                *index,
                Diagnostic::warning("wrong-winding", message).with_help(help),
            );
            are_sound &= polygon.role != Role::Wall;
        }
        are_sound
    }
}
