//! A polygon has a single outline. So it reaches each hole by a *slit*: an internal edge that leads
//! there, and another that leads back.

use glam::IVec2;
use xpilot_formats::map::{EdgeStyle, Vertex};

use super::areas::{Contour, Piece, edges, is_clockwise, side};

/// The vertices of its outline, at most. Making that takes as many steps for each hole.
pub(crate) fn count_with_slits(piece: &[Contour]) -> usize {
    piece.iter().map(|it| it.len() + 2).sum::<usize>() - 2
}

/// One outline for a piece, with `style` for each edge that is no slit.
pub(crate) fn with_slits(piece: &[Contour], style: impl Fn([IVec2; 2]) -> u8) -> Vec<Vertex> {
    let vertices = |contour: &Contour| -> Vec<_> {
        let vertex = |edge: [IVec2; 2]| Vertex {
            position: edge[0],
            edge: style(edge),
        };
        edges(contour).map(vertex).collect()
    };
    let mut outline = vertices(&piece[0]);
    let mut holes: Vec<_> = piece[1..].iter().map(vertices).collect();
    for hole in &mut holes {
        let rightmost = (0..hole.len()).max_by_key(|&at| hole[at].position.to_array());
        hole.rotate_left(rightmost.unwrap_or(0));
    }
    // From the right, so that whatever a slit might run into is part of the outline already.
    holes.sort_by_key(|hole| std::cmp::Reverse(hole[0].position.to_array()));
    for mut hole in holes {
        let at = in_sight(&outline, hole[0].position, hole[1].position);
        let slit = |from: Vertex| Vertex {
            edge: EdgeStyle::INTERNAL,
            ..from
        };
        // A hole that touches the outline needs none.
        if outline[at].position != hole[0].position {
            hole.push(slit(hole[0]));
            hole.insert(0, slit(outline[at]));
        }
        outline.splice(at..at, hole);
    }
    outline
}

/// The index of a vertex that can be seen from a hole's rightmost point, after which the hole goes
/// on to `next`.
fn in_sight(outline: &[Vertex], from: IVec2, next: IVec2) -> usize {
    let count = outline.len();
    let point = |at: usize| outline[at % count].position;
    // The nearest edge that lies straight to the right.
    let hits = (0..count).filter_map(|at| {
        let [low, high] = [point(at), point(at + 1)];
        let is_ahead = low.y < high.y && (low.y..=high.y).contains(&from.y);
        let distance = is_ahead.then(|| side([low, high], from))?;
        (distance >= 0).then(|| (distance as f64 / f64::from(high.y - low.y), at))
    });
    let Some((_, hit)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return 0;
    };
    let edge = [point(hit), point(hit + 1)];
    // One of its ends is in sight, unless other vertices come between. Then the one nearest in
    // direction is. A point that the outline passes twice faces the hole on only one of the passes.
    let faces_hole = |at: usize| {
        let [before, here, after] = [point(at + count - 1), point(at), point(at + 1)];
        let hole = if here == from { next } else { from };
        let sides = [[before, here], [here, after]].map(|edge| side(edge, hole) >= 0);
        match side([before, here], after) >= 0 {
            true => sides[0] && sides[1],
            false => sides[0] || sides[1],
        }
    };
    let is_between = |at: &usize| {
        let here = point(*at);
        here.x >= from.x && (edge[0].y..=edge[1].y).contains(&here.y) && side(edge, here) >= 0
    };
    let slope_and_distance = |at: usize| {
        let offset = (point(at) - from).abs().as_dvec2();
        (offset.y / offset.x.max(0.5), offset.element_sum())
    };
    let candidates = (0..count).filter(is_between).filter(|&at| faces_hole(at));
    let best = candidates.map(|at| (slope_and_distance(at), at));
    let best = best.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    best.map_or(hit, |(_, at)| at)
}

/// The piece from which [`with_slits`] would make this very outline, if there is one.
pub(crate) fn without_slits(outline: &[Vertex]) -> Option<Piece> {
    let points: Contour = outline.iter().map(|vertex| vertex.position).collect();
    let (mut piece, mut open, mut slits) = (vec![Vec::new()], vec![0], Vec::new());
    for (vertex, [from, to]) in outline.iter().zip(edges(&points)) {
        if vertex.edge != EdgeStyle::INTERNAL {
            piece[*open.last()?].push(from);
        } else if slits.pop_if(|slit| *slit == [to, from]).is_some() {
            open.pop();
        } else {
            slits.push([from, to]);
            open.push(piece.len());
            piece.push(Vec::new());
        }
    }
    let is_hole = |contour: &Contour| contour.len() >= 3 && is_clockwise(contour);
    let is_sound = piece[0].len() >= 3 && piece[1..].iter().all(is_hole);
    let again = || with_slits(&piece, |_| 0).into_iter().map(|it| it.position);
    (is_sound && again().eq(points)).then_some(piece)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::areas::{Bounds, FillRule, OverlayRule, combine};
    use super::super::crossings::{Meeting, neighbours};
    use super::*;

    fn area(contour: &[IVec2]) -> i64 {
        edges(contour).map(|edge| side(edge, IVec2::ZERO)).sum()
    }

    proptest! {
        #[test]
        fn slits_cross_nothing_and_change_no_area(
            cuts in prop::collection::vec((0..14, 0..14, 1..3, 1..3, 0..5_usize), 1..40),
        ) {
            let cut = |&(x, y, width, height, corner): &(i32, i32, i32, i32, usize)| {
                let at = IVec2::new(x, y);
                let mut contour = Bounds::new(at * 840, (at + IVec2::new(width, height)) * 840).contour();
                (corner < 4).then(|| contour.remove(corner));
                contour
            };
            let rock = [Bounds::new(IVec2::ZERO, IVec2::splat(15 * 840)).contour()];
            let cuts: Vec<_> = cuts.iter().map(cut).collect();
            for piece in combine(&rock, OverlayRule::Difference, &cuts, FillRule::NonZero) {
                let outline = with_slits(&piece, |_| 1);
                let points: Contour = outline.iter().map(|it| it.position).collect();
                prop_assert_eq!(area(&points), piece.iter().map(|it| area(it)).sum::<i64>());
                let mut all: Vec<_> = edges(&points).collect();
                prop_assert!(all.iter().all(|[from, to]| from != to));
                prop_assert!(neighbours(&mut all).all(|it| !matches!(it, Meeting::Cross(_))));
                let solid = outline.iter().filter(|it| it.edge == 1).count();
                prop_assert_eq!(solid, piece.iter().map(Vec::len).sum::<usize>());
            }
        }
    }

    #[test]
    fn slits_can_be_taken_out_again() {
        let square = |min, max| Bounds::new(IVec2::splat(min), IVec2::splat(max));
        let mut piece = square(0, 100).around(square(10, 20));
        piece.push(square(0, 100).around(square(50, 70)).remove(1));
        let outline = with_slits(&piece, |_| 1);
        assert_eq!(outline.len(), 16);
        let lengths: Vec<_> = without_slits(&outline)
            .unwrap()
            .iter()
            .map(Vec::len)
            .collect();
        assert_eq!(lengths, [4, 4, 4]);
    }
}
