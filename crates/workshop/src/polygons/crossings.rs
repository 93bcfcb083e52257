//! Where edges cross.

use glam::IVec2;

use super::areas::{Bounds, side};

/// How two edges lie to each other.
pub(crate) enum Meeting {
    /// They are apart, or only touch.
    None,
    /// They share a stretch of one line.
    Along,
    Cross(IVec2),
}

/// An item for each pair of edges that overlap from left to right. That may be all pairs, so a
/// caller must be ready to stop early.
pub(crate) fn neighbours(edges: &mut [[IVec2; 2]]) -> impl Iterator<Item = Meeting> {
    let left = |[from, to]: &[IVec2; 2]| from.x.min(to.x);
    edges.sort_unstable_by_key(left);
    let edges = &*edges;
    edges.iter().enumerate().flat_map(move |(index, &edge)| {
        let bounds = Bounds::of(&edge);
        let later = edges[index + 1..].iter();
        (later.take_while(move |other| left(other) <= bounds.max.x)).map(move |&other| {
            let [from, to] = other;
            match from.y.max(to.y) < bounds.min.y || from.y.min(to.y) > bounds.max.y {
                true => Meeting::None,
                false => meeting(edge, other),
            }
        })
    })
}

fn meeting(edge: [IVec2; 2], other: [IVec2; 2]) -> Meeting {
    let [a, b] = other.map(|end| side(edge, end));
    let [c, d] = edge.map(|end| side(other, end).signum());
    if a == 0 && b == 0 {
        let [one, two] = [Bounds::of(&edge), Bounds::of(&other)];
        let shared = one.max.min(two.max) - one.min.max(two.min);
        return match shared.max_element() > 0 {
            true => Meeting::Along,
            false => Meeting::None,
        };
    }
    if a.signum() * b.signum() >= 0 || c * d >= 0 {
        return Meeting::None;
    }
    let [from, to] = other.map(|end| end.as_dvec2());
    Meeting::Cross(from.lerp(to, a as f64 / (a - b) as f64).as_ivec2())
}
