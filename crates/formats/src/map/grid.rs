//! The rectangle of blocks, and how places on it are measured.

use std::ops::{Index, IndexMut};

use glam::{IVec2, Vec2};

use super::{Block, Extent};

/// The side of a block, in pixels.
pub const BLOCK: i32 = 35;

/// The most blocks on a side, not counting `extraBorder`. Positions travel as 16-bit pixels.
pub const MAX_SIDE: i32 = 900;

/// Blocks by *cell*: x to the right and y **up**, from the lower left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    extent: Extent,
    /// In column order.
    blocks: Vec<Block>,
}

impl Eq for Grid {}

impl Grid {
    /// An empty grid; `None` unless each side is from 1 to [`MAX_SIDE`] plus a border.
    pub fn new(size: IVec2, wraps: bool) -> Option<Self> {
        (size.min_element() >= 1 && size.max_element() <= MAX_SIDE + 2).then(|| Self {
            extent: Extent::new(size * BLOCK, wraps),
            blocks: vec![Block::Empty; size.element_product() as usize],
        })
    }

    /// In blocks.
    #[inline]
    pub fn size(&self) -> IVec2 {
        self.extent.blocks()
    }

    #[inline]
    pub fn size_in_pixels(&self) -> IVec2 {
        self.size() * BLOCK
    }

    #[inline]
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// Whether the world is a torus.
    #[inline]
    pub fn wraps(&self) -> bool {
        self.extent.wraps()
    }

    /// A cell's number in column order, after wrapping; `None` beyond an edge that does not wrap.
    #[inline]
    pub fn index_of(&self, cell: IVec2) -> Option<usize> {
        self.extent.index_of(cell)
    }

    /// The block at a cell, after wrapping; `None` beyond an edge that does not wrap.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<Block> {
        self.index_of(cell).map(|index| self.blocks[index])
    }

    /// Every cell in *column order*, by which the protocol numbers things: x ascending, and within
    /// a column from the bottom up.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Block)> {
        (0..)
            .zip(self.blocks.chunks_exact(self.size().y as usize))
            .flat_map(|(x, column)| {
                (0..)
                    .zip(column)
                    .map(move |(y, &block)| (IVec2::new(x, y), block))
            })
    }

    /// In column order.
    pub(super) fn blocks_mut(&mut self) -> &mut [Block] {
        &mut self.blocks
    }

    /// Between two cells on the grid, the short way round where the world wraps.
    pub fn distance_squared(&self, a: IVec2, b: IVec2) -> i32 {
        let direct = (a - b).abs();
        if self.wraps() {
            direct.min(self.size() - direct).length_squared()
        } else {
            direct.length_squared()
        }
    }

    /// The offset between two pixel positions, the short way round where the world wraps.
    #[inline]
    pub fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.extent.offset(from, to)
    }
}

/// # Panics
/// Beyond an edge that does not wrap.
impl Index<IVec2> for Grid {
    type Output = Block;

    #[inline]
    fn index(&self, cell: IVec2) -> &Block {
        &self.blocks[self.index_of(cell).expect("the cell is on the grid")]
    }
}

impl IndexMut<IVec2> for Grid {
    fn index_mut(&mut self, cell: IVec2) -> &mut Block {
        let index = self.index_of(cell).expect("the cell is on the grid");
        &mut self.blocks[index]
    }
}

/// The cell that holds a pixel position.
#[inline]
pub fn cell_at(position: Vec2) -> IVec2 {
    (position / BLOCK as f32).floor().as_ivec2()
}

/// The pixel position of a cell's centre.
#[inline]
pub fn centre_of(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * BLOCK as f32
}
