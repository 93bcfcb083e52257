//! The map as cells of about a block each: how far the nearest wall is, and where a ship can go next.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Extent};

pub(crate) const BLOCK_SIDE: f32 = BLOCK as f32;
pub(crate) const HALF_BLOCK: f32 = BLOCK_SIDE / 2.0;
/// Clearance is not measured beyond this many cells.
const WIDE_OPEN: u8 = 9;

/// A *hop* leads from a cell to a neighbour. These are all of them, the four straight ones first.
pub(super) const HOPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

/// A bit for each of the [`HOPS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Hops(u8);

impl Hops {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(u8::MAX);

    pub(super) fn those(mut wanted: impl FnMut(usize) -> bool) -> Self {
        Self((0..HOPS.len()).fold(0, |bits, hop| bits | u8::from(wanted(hop)) << hop))
    }

    #[inline]
    pub(super) fn has(self, hop: usize) -> bool {
        self.0 >> hop & 1 != 0
    }

    pub(super) fn add(&mut self, hop: usize) {
        self.0 |= 1 << hop;
    }

    pub(super) fn iter(self) -> impl Iterator<Item = (usize, IVec2)> {
        (HOPS.into_iter().enumerate()).filter(move |&(hop, _)| self.has(hop))
    }
}

/// To the nearest, for a number within a few million. Forecasts round so often that a cast, which
/// must check its range, would be a good part of their cost.
#[inline]
pub(crate) fn rounded(number: f32) -> i32 {
    /// Added to this, a number has no bits left for its fraction.
    const WHOLE: f32 = (3 << 22) as f32;
    (number + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()) as i32
}

/// The offsets to all cells within so many king's moves, in column order.
pub(super) fn square(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |x| (-reach..=reach).map(move |y| IVec2::new(x, y)))
}

/// A cell's clearance in the low four bits. A block map keeps the shape of a solid block above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(pub(super) u8);

impl Cell {
    pub(super) const WALL: Self = Self(0);
    pub(super) const FIRST_SHAPE: u8 = 16;

    /// A king's moves to the nearest cell that may have something solid in it.
    #[inline]
    pub(super) fn clearance(self) -> u8 {
        self.0 % Self::FIRST_SHAPE
    }
}

#[derive(Debug)]
pub(super) struct Cells {
    pub(super) size: IVec2,
    /// In pixels. It is a little under a block where the map is no whole number of blocks, so that
    /// the cells meet at the seam.
    side: Vec2,
    per_pixel: Vec2,
    pub(super) least_side: f32,
    wraps: bool,
    /// A wall may lie between two open cells, or between two points that both have room.
    pub(super) has_thin_walls: bool,
    /// In column order, with a border of what lies beyond each edge, so that all have neighbours.
    cells: Vec<Cell>,
    /// Those that a ship can make from each cell, if no cannon or target stands in its way.
    hops: Vec<Hops>,
}

impl Cells {
    /// Each of them is a wall until it is measured.
    pub(super) fn new(extent: Extent, has_thin_walls: bool) -> Self {
        let size = extent.blocks();
        let side = extent.size().as_vec2() / size.as_vec2();
        let count = (size + 2).element_product() as usize;
        Self {
            size,
            side,
            per_pixel: side.recip(),
            least_side: side.min_element(),
            wraps: !extent.has_edges(),
            has_thin_walls,
            cells: vec![Cell::WALL; count],
            hops: vec![Hops::NONE; count],
        }
    }

    /// `solid` gives a value for each cell that may have something solid in it.
    pub(super) fn measure(&mut self, solid: impl Fn(IVec2) -> Option<Cell>) {
        let mut clearance = Vec::with_capacity(self.size.element_product() as usize);
        (self.all()).for_each(|cell| clearance.push(WIDE_OPEN * u8::from(solid(cell).is_none())));
        spread_clearance(&mut clearance, self.size, self.wraps);
        for x in -1..self.size.x + 1 {
            for beside in (-1..self.size.y + 1).map(|y| IVec2::new(x, y)) {
                let (Some(cell), index) = (self.on_map(beside), self.index(beside)) else {
                    continue;
                };
                self.cells[index] = match clearance[(cell.x * self.size.y + cell.y) as usize] {
                    0 => solid(cell).unwrap_or(Cell::WALL),
                    moves => Cell(moves),
                };
            }
        }
    }

    /// In column order.
    pub(super) fn all(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.x).flat_map(move |x| (0..size.y).map(move |y| IVec2::new(x, y)))
    }

    /// The cell that holds a position, to within a hundredth of a pixel. It may be off the map.
    #[inline]
    pub(super) fn at(&self, position: Vec2) -> IVec2 {
        let cells = position * self.per_pixel - 0.5;
        IVec2::new(rounded(cells.x), rounded(cells.y))
    }

    #[inline]
    pub(super) fn centre_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.side
    }

    /// The same cell, brought back over the seam if it is beyond. `None` beyond an edge.
    #[inline]
    pub(super) fn on_map(&self, cell: IVec2) -> Option<IVec2> {
        if (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32 {
            return Some(cell);
        }
        self.wraps.then(|| self.across_the_seam(cell))
    }

    /// The same for a cell that is beyond no edge.
    #[inline]
    pub(super) fn wrapped(&self, cell: IVec2) -> IVec2 {
        self.on_map(cell).unwrap_or_default()
    }

    #[cold]
    fn across_the_seam(&self, cell: IVec2) -> IVec2 {
        cell.rem_euclid(self.size)
    }

    /// Of a cell on the map, or next to one.
    #[inline]
    pub(super) fn index(&self, cell: IVec2) -> usize {
        ((cell.x + 1) * (self.size.y + 2) + cell.y + 1) as u32 as usize
    }

    /// One more than the highest index.
    pub(super) fn count(&self) -> usize {
        self.cells.len()
    }

    /// For a cell on the map, or next to one.
    #[inline]
    pub(super) fn near(&self, cell: IVec2) -> Cell {
        self.cells[self.index(cell)]
    }

    #[inline]
    pub(super) fn get(&self, cell: IVec2) -> Cell {
        self.on_map(cell).map_or(Cell::WALL, |cell| self.near(cell))
    }

    /// The three columns of three that have a cell of the map in their middle.
    #[inline]
    pub(super) fn around(&self, cell: IVec2) -> [&[Cell]; 3] {
        let column = |x: i32| &self.cells[self.index(cell + IVec2::new(x, -1))..][..3];
        [column(-1), column(0), column(1)]
    }

    /// From a cell on the map.
    #[inline]
    pub(super) fn hops(&self, cell: IVec2) -> Hops {
        self.hops[self.index(cell)]
    }

    pub(super) fn set_hops(&mut self, cell: IVec2, hops: Hops) {
        let index = self.index(cell);
        self.hops[index] = hops;
    }

    /// Whether any route could pass a cell of the map.
    #[inline]
    pub(super) fn is_open(&self, cell: IVec2) -> bool {
        self.hops(cell) != Hops::NONE
    }

    /// Whether any hop leads over the seam.
    pub(super) fn is_seam_open(&self) -> bool {
        let bottom = (0..self.size.x).map(|x| IVec2::new(x, 0));
        let left = (0..self.size.y).map(|y| IVec2::new(0, y));
        bottom.chain(left).any(|cell| {
            (self.hops(cell).iter()).any(|(_, hop)| self.on_map(cell + hop) != Some(cell + hop))
        })
    }
}

/// Each round spreads the knowledge of walls by one cell: along the columns, and then across them.
fn spread_clearance(clearance: &mut [u8], size: IVec2, wraps: bool) {
    let (width, height) = (size.x as usize, size.y as usize);
    // Beyond an edge is the other side, or a wall.
    let beyond = |other_side: u8| other_side * u8::from(wraps);
    let spread = |column: &[u8]| -> Vec<u8> {
        let long = [&[beyond(column[height - 1])], column, &[beyond(column[0])]].concat();
        let threes = long.iter().zip(&long[1..]).zip(&long[2..]);
        threes.map(|((&a, &b), &c)| a.min(b).min(c)).collect()
    };
    for _ in 1..WIDE_OPEN {
        let edge = |x: usize| spread(&clearance[x * height..][..height]);
        let [first, last]: [Vec<_>; 2] =
            [0, width - 1].map(|x| edge(x).into_iter().map(beyond).collect());
        let (mut before, mut here) = (last, edge(0));
        for x in 0..width {
            let (column, rest) = clearance[x * height..].split_at_mut(height);
            let after = rest.get(..height).map_or_else(|| first.clone(), spread);
            for (((moves, &a), &b), &c) in column.iter_mut().zip(&before).zip(&here).zip(&after) {
                *moves = (*moves).min(1 + a.min(b).min(c));
            }
            (before, here) = (here, after);
        }
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::map::{Block, Grid};

    use super::*;
    use crate::map::blocks;

    #[test]
    fn clearance_is_the_distance_to_the_nearest_wall_or_edge() {
        for (size, wraps) in [
            ([31, 23], true),
            ([31, 23], false),
            ([1, 5], true),
            ([4, 1], false),
        ] {
            let mut grid = Grid::new(size.into(), wraps).unwrap();
            let walls = [IVec2::new(0, 4), IVec2::new(16, 22)].map(|cell| cell % grid.size());
            walls.iter().for_each(|&cell| grid[cell] = Block::Wall);
            let cells = blocks::cells_of(&grid);
            for cell in cells.all() {
                let walls = square(9).filter(|&hop| grid.get(cell + hop) != Some(Block::Empty));
                let nearest = walls.map(|hop| hop.abs().max_element()).min();
                let moves = i32::from(cells.near(cell).clearance());
                assert_eq!(moves, nearest.unwrap_or(9), "{cell} of {size:?}");
            }
        }
    }
}
