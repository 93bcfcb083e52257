//! A shape as the walls meet it.

use std::f32::consts::TAU;
use std::ops::Deref;
use std::sync::LazyLock;

use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_pilot::Heading;

use crate::clicks;
use crate::physics::{Movement, Physics};

const MOST_POINTS: usize = 24;

/// The points of a ship at one heading, or of a round thing, in clicks from its centre.
pub struct Outline {
    points: [IVec2; MOST_POINTS],
    count: usize,
}

impl Outline {
    pub(crate) fn new(shape: &Ship, heading: Heading, physics: &Physics) -> Self {
        let mut points = [IVec2::ZERO; MOST_POINTS];
        for (place, &point) in points.iter_mut().zip(shape.outline()) {
            *place = match physics.movement {
                Movement::Classic => clicks::from_pixels(heading.rotate(point)),
                Movement::Ng => clicks::nearest(heading.rotate(point)),
            };
        }
        Self {
            points,
            count: shape.outline().len().min(MOST_POINTS),
        }
    }

    /// A regular 24-gon, with its points so many pixels from the centre.
    pub fn round(radius: f32) -> Self {
        static UNITS: LazyLock<[Vec2; MOST_POINTS]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let (sin, cos) = libm::sincosf(index as f32 * TAU / MOST_POINTS as f32);
                Vec2::new(cos, sin)
            })
        });
        let points = UNITS.map(|unit| clicks::from_pixels(unit * radius));
        let count = match points[0] {
            IVec2::ZERO => 1,
            _ => MOST_POINTS,
        };
        Self { points, count }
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
