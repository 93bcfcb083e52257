//! The blocks as robots need them: one byte each, for a wall's shape or the distance to the nearest.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Block, Corner, Grid};

pub(crate) const BLOCK_SIDE: f32 = BLOCK as f32;
pub(crate) const HALF_BLOCK: f32 = BLOCK_SIDE / 2.0;
/// Clearance is not measured beyond this many blocks.
const WIDE_OPEN: u8 = 9;

/// A *hop* leads from a block to a neighbour. These are all of them, the four straight ones first.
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

/// To the nearest, for a number within a few million. Forecasts round so often that a cast, which
/// must check its range, would be a good part of their cost.
#[inline]
pub(crate) fn rounded(number: f32) -> i32 {
    /// Added to this, a number has no bits left for its fraction.
    const WHOLE: f32 = (3 << 22) as f32;
    (number + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()) as i32
}

/// The cell that holds a position, to within a hundredth of a pixel.
#[inline]
pub(super) fn cell_at(position: Vec2) -> IVec2 {
    let blocks = position * (1.0 / BLOCK as f32) - 0.5;
    IVec2::new(rounded(blocks.x), rounded(blocks.y))
}

/// The clearance of an open block, or else the kind of a solid one above four empty bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(pub(super) u8);

impl Cell {
    /// Treasures are kept as wide of as walls.
    pub(super) const WALL: Self = Self(0);
    /// A cannon or a target, which may be down. The four kinds of half wall follow it.
    pub(super) const FIXTURE: Self = Self(16);

    fn new(block: Block, clearance: u8) -> Self {
        match block {
            Block::Cannon { .. } | Block::Target { .. } => Self::FIXTURE,
            Block::HalfWall(corner) => Self(Self::FIXTURE.0 * (2 + corner as u8)),
            _ => Self(clearance),
        }
    }

    /// A king's moves to the nearest block that may be solid.
    #[inline]
    pub(super) fn clearance(self) -> u8 {
        self.0 % Self::FIXTURE.0
    }

    /// Towards the corner that a half wall fills.
    #[inline]
    pub(super) fn slope(self) -> Option<IVec2> {
        let corner = (self.0 / Self::FIXTURE.0).checked_sub(2)?;
        Some(Corner::ALL.get(usize::from(corner))?.diagonal())
    }

    /// Whether any ship could ever be in it.
    #[inline]
    pub(super) fn may_open(self) -> bool {
        self.clearance() > 0 || self == Self::FIXTURE
    }
}

#[derive(Debug)]
pub(super) struct Cells {
    pub(super) size: IVec2,
    wraps: bool,
    /// In column order, with a border of what lies beyond each edge, so that all have neighbours.
    cells: Vec<Cell>,
}

impl Cells {
    pub(super) fn new(grid: &Grid) -> Self {
        let (size, clearance) = (grid.size(), measure_clearance(grid));
        let mut cells = Vec::with_capacity((size + 2).element_product() as usize);
        let at = |cell| Some(Cell::new(grid.get(cell)?, clearance[grid.index_of(cell)?]));
        for x in -1..size.x + 1 {
            cells.extend((-1..size.y + 1).map(|y| at(IVec2::new(x, y)).unwrap_or(Cell::WALL)));
        }
        let wraps = grid.wraps();
        Self { size, wraps, cells }
    }

    /// The same cell, brought back over the seam if it is beyond. `None` beyond an edge.
    #[inline]
    pub(super) fn on_map(&self, cell: IVec2) -> Option<IVec2> {
        if (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32 {
            return Some(cell);
        }
        self.wraps.then(|| self.across_the_seam(cell))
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

    /// A diagonal hop passes between two blocks, which must be open or slope away from it.
    #[inline]
    pub(super) fn can_hop(&self, from: IVec2, hop: IVec2) -> bool {
        let leaves_room = |side: IVec2| {
            let beside = self.near(from + side);
            beside.clearance() > 0 || beside.slope() == Some(2 * side - hop)
        };
        self.near(from + hop).may_open()
            && (hop.element_product() == 0
                || leaves_room(hop * IVec2::X) && leaves_room(hop * IVec2::Y))
    }
}

/// Each round spreads the knowledge of walls by one block: along the columns, and then across them.
fn measure_clearance(grid: &Grid) -> Vec<u8> {
    let (width, height) = (grid.size().x as usize, grid.size().y as usize);
    let mut clearance = Vec::with_capacity(width * height);
    (grid.cells()).for_each(|(_, block)| clearance.push(WIDE_OPEN * u8::from(!block.is_solid())));
    // Beyond an edge is the other side, or a wall.
    let beyond = |other_side: u8| other_side * u8::from(grid.wraps());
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
    clearance
}

#[cfg(test)]
mod tests {
    use super::*;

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
            for ((cell, _), moves) in grid.cells().zip(measure_clearance(&grid)) {
                let around = (-9..=9).flat_map(|x| (-9..=9).map(move |y| IVec2::new(x, y)));
                let walls = around.filter(|&hop| grid.get(cell + hop) != Some(Block::Empty));
                let nearest = walls.map(|hop| hop.abs().max_element()).min();
                assert_eq!(i32::from(moves), nearest.unwrap_or(9), "{cell} of {size:?}");
            }
        }
    }
}
