//! Whether a map has more detail than XPilot NG's server has room for.
//!
//! For each square of the map, that server lists the corners that a ship could reach in one move
//! from there, and it exits if the list is full. In the open a move goes further, so more corners count.

use glam::IVec2;
use xpilot_formats::Diagnostic;
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, EdgeStyle, Polygons, Role};

const SQUARE: i32 = 32 * CLICKS_IN_A_PIXEL;
/// How many squares a move reaches beside a wall, and in the open.
const REACH: [i32; 2] = [2, 17];
const MOST_IN_REACH: u32 = 349;
/// It also lists the edges in each square and just round it.
const MOST_IN_A_SQUARE: u32 = 70;
const MOST_EDGES: usize = 65_000;

/// A warning, with the index of a polygon that is concerned. It is an estimate.
pub(crate) fn too_dense(all: &Polygons) -> Option<(usize, Diagnostic)> {
    let polygons = all
        .polygons
        .iter()
        .enumerate()
        .filter(|it| it.1.role != Role::Decor);
    let edges = polygons.flat_map(|(index, polygon)| {
        let solid = polygon.edges().filter(|edge| edge.2 != EdgeStyle::INTERNAL);
        solid.map(move |(from, to, _)| (index, from, to))
    });
    let edges: Vec<_> = edges.collect();
    let (index, why) = match edges.get(MOST_EDGES) {
        Some(edge) => (edge.0, format!("it has more than {MOST_EDGES} solid edges")),
        None => {
            let size = all.size * CLICKS_IN_A_PIXEL;
            let crowd = crowded(edges.iter().map(|it| [it.1, it.2]), size)?;
            let nearest = edges
                .iter()
                .min_by_key(|it| (it.1.rem_euclid(size) - crowd).abs().max_element())?;
            let IVec2 { x, y } = crowd / CLICKS_IN_A_PIXEL;
            let why = format!(
                "too many corners lie together, {x} pixels from the left and {y} from the bottom"
            );
            (nearest.0, why)
        }
    };
    let message = format!("XPilot NG's server will probably refuse the map, since {why}");
    let help = "simplify the outlines there, or make them decor; our own server has no such limit";
    Some((
        index,
        Diagnostic::warning("too-dense-for-ng", message).with_help(help),
    ))
}

/// The middle of a square that has too many corners near it.
fn crowded(edges: impl Iterator<Item = [IVec2; 2]>, size: IVec2) -> Option<IVec2> {
    // A margin of copies stands for the seams.
    let (squares, margin) = ((size + SQUARE - 1) / SQUARE, REACH[1] + 1);
    let padded = squares + 2 * margin;
    let index = |square: IVec2| (square.y * padded.x + square.x) as usize;
    // In each square: the corners, and a count that is above zero if an edge passes.
    let mut counts = vec![glam::UVec2::ZERO; padded.element_product() as usize];
    for [from, to] in edges {
        let square = |point: IVec2| index(point.rem_euclid(size) / SQUARE);
        counts[square(from)].x += 1;
        let steps = (to - from).abs().max_element() / SQUARE + 1;
        for step in 0..steps {
            counts[square(from + (to - from) / steps * step)].y = 1;
        }
    }
    let mut sums = vec![glam::UVec2::ZERO; counts.len()];
    for at in (1..padded.y).flat_map(|y| (1..padded.x).map(move |x| IVec2::new(x, y))) {
        let [left, below, both] =
            [IVec2::X, IVec2::Y, IVec2::ONE].map(|back| sums[index(at - back)]);
        sums[index(at)] = counts[index((at - margin).rem_euclid(squares))] + left + below - both;
    }
    let within = |square: IVec2, reach: i32| {
        let (low, high) = (square + margin - reach - 1, square + margin + reach);
        sums[index(high)] + sums[index(low)]
            - sums[index(low.with_x(high.x))]
            - sums[index(low.with_y(high.y))]
    };
    let mut all = (0..squares.y).flat_map(|y| (0..squares.x).map(move |x| IVec2::new(x, y)));
    let found = all.find(|&square| {
        let reach = || {
            (REACH[0]..REACH[1])
                .find(|&reach| within(square, reach - 1).y > 0)
                .unwrap_or(REACH[1])
        };
        within(square, 0).x > MOST_IN_A_SQUARE
            || within(square, REACH[1]).x > MOST_IN_REACH
                && within(square, reach()).x > MOST_IN_REACH
    });
    Some(found? * SQUARE + SQUARE / 2)
}
