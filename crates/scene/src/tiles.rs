//! Ground made of whole and half blocks, as an area and as its outline. Both are measured in blocks.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Corner, Facing};

use crate::rect::Rect;

/// How much of a cell is ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    None,
    Half(Corner),
    Whole,
}

impl Cover {
    pub(crate) fn wall(block: Block) -> Self {
        match block {
            Block::Wall | Block::Fuel { .. } => Self::Whole,
            Block::HalfWall(corner) => Self::Half(corner),
            _ => Self::None,
        }
    }

    pub(crate) fn decor(block: Block) -> Self {
        match block {
            Block::Decor | Block::Friction => Self::Whole,
            Block::HalfDecor(corner) => Self::Half(corner),
            _ => Self::None,
        }
    }

    fn reaches(self, side: IVec2) -> bool {
        match self {
            Self::None => false,
            Self::Half(corner) => corner.diagonal().dot(side) > 0,
            Self::Whole => true,
        }
    }
}

pub(crate) fn cells(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

fn corner_of(cell: IVec2, diagonal: IVec2) -> IVec2 {
    cell + (diagonal + 1) / 2
}

/// The ground in the cells from zero up to `size`, with whole blocks merged into rectangles.
pub(crate) fn area(size: IVec2, cover: impl Fn(IVec2) -> Cover) -> Vec<[Vec2; 4]> {
    let index = |x: i32, y: i32| (y * size.x + x) as usize;
    let mut left: Vec<_> = cells(size).map(cover).collect();
    let mut tiles = Vec::new();
    for cell in cells(size) {
        match left[index(cell.x, cell.y)] {
            Cover::None => {}
            Cover::Half(corner) => {
                let tip = corner.diagonal();
                let corners = [-tip.perp(), tip, tip, tip.perp()];
                tiles.push(corners.map(|diagonal| corner_of(cell, diagonal).as_vec2()));
            }
            Cover::Whole => {
                let whole = |x, y| left[index(x, y)] == Cover::Whole;
                let right = (cell.x..size.x).find(|&x| !whole(x, cell.y));
                let right = right.unwrap_or(size.x);
                let top = (cell.y..size.y).find(|&y| !(cell.x..right).all(|x| whole(x, y)));
                let top = top.unwrap_or(size.y);
                for y in cell.y..top {
                    left[index(cell.x, y)..index(right, y)].fill(Cover::None);
                }
                let (min, max) = (cell.as_vec2(), IVec2::new(right, top).as_vec2());
                tiles.push(Rect { min, max }.corners());
            }
        }
    }
    tiles
}

/// The edges between ground and space in the cells from zero up to `size`, joined into lines that
/// have a point only where they bend. A closed one ends on its first point. `cover` is also asked
/// about the cells just outside.
pub(crate) fn coasts(size: IVec2, cover: impl Fn(IVec2) -> Cover) -> Vec<Vec<Vec2>> {
    // Each edge has the ground on its left, so that one leads on to the next.
    let mut edges = Edges::default();
    for cell in cells(size) {
        let here = cover(cell);
        for side in Facing::ALL.map(Facing::unit) {
            if here.reaches(side) && !cover(cell + side).reaches(-side) {
                edges.add(cell, side - side.perp(), side + side.perp());
            }
        }
        if let Cover::Half(corner) = here {
            edges.add(cell, corner.diagonal().perp(), -corner.diagonal().perp());
        }
    }
    std::iter::from_fn(|| edges.take_line()).collect()
}

/// The ends of the edges that leave each point.
#[derive(Default)]
struct Edges(BTreeMap<[i32; 2], Vec<IVec2>>);

impl Edges {
    fn add(&mut self, cell: IVec2, from: IVec2, to: IVec2) {
        let ends = self.0.entry(corner_of(cell, from).into()).or_default();
        ends.push(corner_of(cell, to));
    }

    fn take_from(&mut self, point: IVec2) -> Option<IVec2> {
        let ends = self.0.get_mut(&point.to_array())?;
        let end = ends.pop();
        if ends.is_empty() {
            self.0.remove(&point.to_array());
        }
        end
    }

    /// Begins at a loose end while there is one, so that no line is cut in two.
    fn take_line(&mut self) -> Option<Vec<Vec2>> {
        let starts = || self.0.keys().copied().map(IVec2::from);
        // An edge is one block long, so only a neighbouring point can lead to another.
        let leads = |from: IVec2, to| {
            self.0
                .get(&from.to_array())
                .is_some_and(|it| it.contains(&to))
        };
        let loose =
            |&start: &IVec2| !cells(IVec2::splat(3)).any(|step| leads(start + step - 1, start));
        let mut here = starts().find(loose).or_else(|| starts().next())?;
        let mut line = vec![here.as_vec2()];
        let mut direction = IVec2::ZERO;
        while let Some(next) = self.take_from(here) {
            if next - here == direction {
                line.pop();
            }
            line.push(next.as_vec2());
            (direction, here) = (next - here, next);
        }
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bar of five blocks with a ramp at its right end.
    fn bar(cell: IVec2) -> Cover {
        match cell.into() {
            (1..=5, 1) => Cover::Whole,
            (6, 1) => Cover::Half(Corner::LowerLeft),
            _ => Cover::None,
        }
    }

    fn points<const N: usize>(points: [(i32, i32); N]) -> [Vec2; N] {
        points.map(|point| IVec2::from(point).as_vec2())
    }

    #[test]
    fn an_island_is_one_closed_line_without_inner_edges() {
        let expected = points([(1, 1), (7, 1), (6, 2), (1, 2), (1, 1)]);
        assert_eq!(coasts(IVec2::splat(8), bar), [expected]);
    }

    #[test]
    fn ground_that_runs_on_outside_has_no_edge_there() {
        let expected = points([(3, 2), (1, 2), (1, 1), (3, 1)]);
        assert_eq!(coasts(IVec2::splat(3), bar), [expected]);
    }

    #[test]
    fn whole_blocks_merge_into_one_tile() {
        let rectangle = points([(1, 1), (6, 1), (6, 2), (1, 2)]);
        let ramp = points([(6, 2), (6, 1), (6, 1), (7, 1)]);
        assert_eq!(area(IVec2::splat(8), bar), [rectangle, ramp]);
    }
}
