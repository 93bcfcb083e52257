//! A ship's outline, in each of the ways that it is drawn.

use glam::{IVec2, Vec2, vec2};

use super::Catalogue;
use crate::shape::Sketch;
use crate::{Colour, ShapeId};

/// The light round a ship. A cloaked one has none.
const AURA: Colour = Colour([0x7a, 0xa8, 0xff, 0x70]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct HullShapes {
    pub(crate) plain: ShapeId,
    pub(crate) filled: ShapeId,
    pub(crate) dashed: ShapeId,
    pub(crate) shield_radius: u8,
}

impl HullShapes {
    pub(super) fn define(outline: &[IVec2], catalogue: &mut Catalogue) -> Self {
        let points: Vec<_> = outline.iter().map(|point| point.as_vec2()).collect();
        let sides = sides(&points);
        // Side by side, since shapes often retrace a line, and a join cannot turn right back.
        let mut aura = Sketch::new();
        if catalogue.glows {
            aura = (aura.colour(AURA)).glow(Vec2::ZERO, Vec2::splat(32.0));
        }
        let drawn = |opacity| {
            let body = aura.clone().opacity(opacity).tiles(inside(&sides));
            let strokes = sides.iter().filter(|[from, to]| from != to);
            strokes.fold(body.opacity(1.0).width(1.4), |sketch, &[from, to]| {
                let cap = (to - from).normalize() * 0.4;
                sketch.line([from - cap, to + cap])
            })
        };
        let dashed = sides.iter().fold(Sketch::new(), |sketch, &[from, to]| {
            sketch.dashes(from, to, 3.0, 3.0)
        });
        let reach = points.iter().map(|point| point.length());
        Self {
            plain: catalogue.define(drawn(0.1)),
            filled: catalogue.define(drawn(0.7)),
            dashed: catalogue.define(dashed),
            shield_radius: (reach.fold(0.0, f32::max) as u8 + 1).max(17),
        }
    }
}

pub(crate) fn sides(outline: &[Vec2]) -> Vec<[Vec2; 2]> {
    let next = outline.iter().cycle().skip(1);
    outline.iter().zip(next).map(|(&a, &b)| [a, b]).collect()
}

/// The inside of an outline that may cross itself, by the even-odd rule. It is cut into level
/// strips at every corner and crossing, so that within a strip the sides keep their order.
pub(crate) fn inside(sides: &[[Vec2; 2]]) -> Vec<[Vec2; 4]> {
    let mut levels: Vec<f32> = sides.iter().map(|side| side[0].y).collect();
    for (n, &side) in sides.iter().enumerate() {
        levels.extend(sides[..n].iter().filter_map(|&other| crossing(side, other)));
    }
    levels.sort_by(f32::total_cmp);
    levels.dedup();

    let at = |[a, b]: [Vec2; 2], y: f32| vec2(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y), y);
    let mut tiles = Vec::new();
    for &[low, high] in levels.array_windows() {
        let middle = low.midpoint(high);
        let mut cut: Vec<_> = sides.to_vec();
        cut.retain(|[a, b]| (a.y < middle) != (b.y < middle));
        cut.sort_by(|&one, &other| at(one, middle).x.total_cmp(&at(other, middle).x));
        for &[left, right] in cut.as_chunks().0 {
            tiles.push([
                at(left, low),
                at(right, low),
                at(right, high),
                at(left, high),
            ]);
        }
    }
    tiles
}

/// The height at which two sides cross.
fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<f32> {
    let slant = (b - a).perp_dot(d - c);
    let along = [d - c, b - a].map(|side| (c - a).perp_dot(side) / slant);
    let meets = along.iter().all(|share| (0.0..1.0).contains(share));
    meets.then(|| a.lerp(b, along[0]).y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bow_tie_fills_its_two_wings_only() {
        let [a, b, c, d] = [(0., 0.), (10., 10.), (10., 0.), (0., 10.)].map(Vec2::from);
        let tiles = inside(&[[a, b], [b, c], [c, d], [d, a]]);
        let area = |&[a, b, c, d]: &[Vec2; 4]| (c - a).perp_dot(d - b) / 2.0;
        assert_eq!(tiles.iter().map(area).sum::<f32>(), 50.0);
    }
}
