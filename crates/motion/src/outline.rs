//! A ship's shape as the walls meet it.

use std::ops::Deref;

use glam::IVec2;
use xpilot_formats::Ship;
use xpilot_pilot::Heading;

use crate::clicks;

const MOST_POINTS: usize = 24;

/// The points of a ship's outline at one heading, in clicks from its centre.
pub struct Outline {
    points: [IVec2; MOST_POINTS],
    count: usize,
}

impl Outline {
    pub fn new(shape: &Ship, heading: Heading) -> Self {
        let mut points = [IVec2::ZERO; MOST_POINTS];
        for (place, &point) in points.iter_mut().zip(shape.outline()) {
            *place = clicks::from_pixels(heading.rotate(point));
        }
        Self {
            points,
            count: shape.outline().len().min(MOST_POINTS),
        }
    }
}

impl Deref for Outline {
    type Target = [IVec2];

    fn deref(&self) -> &[IVec2] {
        &self.points[..self.count]
    }
}

/// The two ends of each side of a closed line.
pub(crate) fn sides<T: Copy>(points: &[T]) -> impl Iterator<Item = (T, T)> {
    let next = move |index: usize| *points.get(index + 1).unwrap_or(&points[0]);
    (points.iter().enumerate()).map(move |(index, &point)| (point, next(index)))
}

/// The lower left and upper right corners of the box around an outline.
#[inline]
pub(crate) fn bounds(outline: &[IVec2]) -> (IVec2, IVec2) {
    outline
        .iter()
        .fold((IVec2::MAX, IVec2::MIN), |(low, high), &point| {
            (low.min(point), high.max(point))
        })
}
