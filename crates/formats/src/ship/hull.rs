//! Which pixels belong to a ship.
//!
//! Original servers decide this on a raster and not by geometry. We must agree with them to the
//! pixel, so edges are drawn with their rounding.

use glam::IVec2;

use super::REACH;

const SIDE: usize = 2 * REACH as usize + 1;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Enclosed,
    Outline,
    Outside,
}

/// An outline's own pixels and every pocket that it encloses.
pub(super) struct HullRaster([[Cell; SIDE]; SIDE]);

impl HullRaster {
    pub(super) fn new(outline: &[IVec2]) -> Self {
        let mut hull = Self([[Cell::Enclosed; SIDE]; SIDE]);
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            for pixel in edge(from, to) {
                hull.claim(pixel, Cell::Outline);
            }
        }
        let mut front: Vec<_> = pixels()
            .filter(|p| p.abs().max_element() == REACH)
            .collect();
        while let Some(pixel) = front.pop() {
            if hull.claim(pixel, Cell::Outside) {
                let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
                front.extend(steps.map(|step| pixel + step));
            }
        }
        hull
    }

    /// Marks a pixel, unless it is marked already or off the raster.
    fn claim(&mut self, pixel: IVec2, kind: Cell) -> bool {
        let free = index(pixel).filter(|&(x, y)| self.0[x][y] == Cell::Enclosed);
        if let Some((x, y)) = free {
            self.0[x][y] = kind;
        }
        free.is_some()
    }

    pub(super) fn contains(&self, pixel: IVec2) -> bool {
        index(pixel).is_some_and(|(x, y)| self.0[x][y] != Cell::Outside)
    }

    pub(super) fn nearest(&self, point: IVec2) -> Option<IVec2> {
        pixels()
            .filter(|&pixel| self.contains(pixel))
            .min_by_key(|pixel| pixel.as_i64vec2().distance_squared(point.as_i64vec2()))
    }

    /// The hindmost pixel on the centre line.
    pub(super) fn stern(&self) -> Option<IVec2> {
        (-REACH..=REACH)
            .map(|x| IVec2::new(x, 0))
            .find(|&pixel| self.contains(pixel))
    }
}

fn index(pixel: IVec2) -> Option<(usize, usize)> {
    let along = |n: i32| usize::try_from(n + REACH).ok().filter(|&n| n < SIDE);
    along(pixel.x).zip(along(pixel.y))
}

fn pixels() -> impl Iterator<Item = IVec2> {
    (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| IVec2::new(x, y)))
}

/// Steps along the longer axis from its lower end; the other coordinate rounds towards that end.
fn edge(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let extent = (to - from).abs();
    let axis = usize::from(extent.y > extent.x);
    let (start, end) = if from[axis] <= to[axis] {
        (from, to)
    } else {
        (to, from)
    };
    let steps = extent[axis].max(1);
    (0..=steps).map(move |step| start + (end - start) * step / steps)
}
