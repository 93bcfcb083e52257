//! The parts of outlines and lines that lie within a rectangle.

use glam::Vec2;

use crate::rect::Rect;

/// What lies outside is laid along the rectangle's sides, so the same points are enclosed within it.
pub(crate) fn outline(mut points: Vec<Vec2>, Rect { min, max }: Rect) -> Vec<Vec2> {
    for (axis, limit, sign) in [
        (0, min.x, 1.0),
        (0, max.x, -1.0),
        (1, min.y, 1.0),
        (1, max.y, -1.0),
    ] {
        let is_inside = |point: Vec2| (point[axis] - limit) * sign >= 0.0;
        let mut kept = Vec::new();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            if is_inside(from) {
                kept.push(from);
            }
            if is_inside(from) != is_inside(to) {
                // An edge that is gone along twice, as to a hole and back, must be cut at one point.
                let (from, to) = if is_inside(from) {
                    (from, to)
                } else {
                    (to, from)
                };
                let mut cut = from.lerp(to, (limit - from[axis]) / (to[axis] - from[axis]));
                cut[axis] = limit;
                kept.push(cut);
            }
        }
        points = kept;
    }
    points
}

/// Where a line enters and leaves, as shares of its length.
pub(crate) fn line(from: Vec2, to: Vec2, rect: Rect) -> Option<[f32; 2]> {
    if !Rect::holding([from, to]).overlaps(rect) {
        return None;
    }
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for axis in (0..2).filter(|&axis| from[axis] != to[axis]) {
        let [a, b] = [rect.min, rect.max].map(|it| (it - from)[axis] / (to - from)[axis]);
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (enters < leaves).then_some([enters, leaves])
}

/// The part of an edge that belongs to the rectangle from zero up to `size`, and to none beside it.
pub(crate) fn edge(from: Vec2, to: Vec2, size: Vec2) -> Option<[Vec2; 2]> {
    // Moved by a little, the rectangle holds what runs along its left and lower sides.
    let shares = line(from, to, Rect::new(Vec2::splat(-0.01), size))?;
    let [from, to] = shares.map(|share| from * (1.0 - share) + to * share);
    (from.distance(to) > 0.1).then_some([from, to])
}
