//! A ship as it was written, before defaults and checks.

use std::ops::Range;

use glam::IVec2;

use super::syntax::Point;
use super::{Part, REACH, Ship};
use crate::Diagnostic;

#[derive(Default)]
pub(super) struct Draft {
    pub(super) name: Option<String>,
    pub(super) author: Option<String>,
    /// The text that a finding about the outline as a whole points at.
    pub(super) outline_span: Option<Range<usize>>,
    /// Why the outline lacks points that were written for it, if it does.
    pub(super) lost_points: Option<Diagnostic>,
    points: [Vec<Point>; Part::COUNT],
}

impl Draft {
    pub(super) fn points(&self, part: Part) -> &[Point] {
        &self.points[part as usize]
    }

    pub(super) fn points_mut(&mut self, part: Part) -> &mut Vec<Point> {
        &mut self.points[part as usize]
    }

    /// Fills in the defaults, and pulls every point within reach. `None` without three points.
    pub(super) fn resolve(&self) -> Option<Ship> {
        let limit = IVec2::splat(REACH);
        let list = |part| -> Vec<IVec2> {
            let points = self.points(part).iter();
            points.map(|point| point.at.clamp(-limit, limit)).collect()
        };
        let list_or = |part, default| match list(part) {
            points if points.is_empty() => vec![default],
            points => points,
        };
        let outline = list(Part::Outline);
        if outline.len() < 3 {
            return None;
        }
        let nose = outline[least(&outline, |p| (-p.x, p.y.abs()))];
        let main_gun = list_or(Part::MainGun, nose)[0];
        Some(Ship {
            name: self.name.clone(),
            author: self.author.clone(),
            engine: list_or(Part::Engine, tail(&outline))[0],
            main_gun,
            left_guns: list(Part::LeftGun),
            right_guns: list(Part::RightGun),
            left_rear_guns: list(Part::LeftRearGun),
            right_rear_guns: list(Part::RightRearGun),
            left_lights: list_or(Part::LeftLight, outline[leftmost(&outline)]),
            right_lights: list_or(Part::RightLight, outline[rightmost(&outline)]),
            missile_racks: list_or(Part::MissileRack, main_gun),
            outline,
        })
    }
}

/// The index of the first point with the least key.
fn least(points: &[IVec2], key: impl Fn(IVec2) -> (i32, i32)) -> usize {
    (0..points.len())
        .min_by_key(|&index| key(points[index]))
        .unwrap_or_default()
}

pub(super) fn leftmost(outline: &[IVec2]) -> usize {
    least(outline, |p| (-p.y, p.x))
}

pub(super) fn rightmost(outline: &[IVec2]) -> usize {
    least(outline, |p| (p.y, p.x))
}

/// Where the keyword format puts an engine that is not given.
pub(super) fn tail(outline: &[IVec2]) -> IVec2 {
    outline[least(outline, |p| (p.x, 0))].with_y(0)
}

/// Where the old format puts the engine.
pub(super) fn midway(left_light: IVec2, right_light: IVec2) -> IVec2 {
    (left_light + right_light) / 2
}
