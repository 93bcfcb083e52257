//! Whether a small box touches any block in which something can be stopped or swallowed, in one look-up.

use glam::{IVec2, UVec2};
use wide::i32x4;

use crate::clicks::BLOCK_CLICKS;
use crate::quad::{LANES, Lanes, Quad};

/// A patch is 8 x 8 blocks, and one begins at every fourth block. So any box of up to 5 x 5 blocks
/// lies within one of them.
const STRIDE: u32 = 4;
const LARGEST_BOX: u32 = 5;
/// Blocks that the patches reach beyond the map's lower edges.
const APRON: i32 = STRIDE as i32;

/// The bits of each box in a patch. From the top, the index has three bits each for its further
/// columns and rows, and two each for its first column and row.
static BOXES: [u64; 1024] = {
    let (mut boxes, mut index) = ([0; 1024], 0);
    while index < boxes.len() {
        let (columns, rows) = (index >> 7, index >> 4 & 7);
        let in_the_corner = ((u64::MAX / 0xff) >> (56 - columns * 8)) * ((2 << rows) - 1);
        boxes[index] = in_the_corner << ((index >> 2 & 3) * 8 + (index & 3));
        index += 1;
    }
    boxes
};

#[derive(Clone, Debug)]
pub(crate) struct OpenSpace {
    /// In column order. Each has a byte for a column and a bit for a block that is not open.
    patches: Vec<u64>,
    /// A column has two to this power.
    column_bits: u32,
}

impl OpenSpace {
    /// `size` is in blocks. `is_closed` is also asked about some that lie off the map.
    pub(crate) fn new(size: IVec2, is_closed: impl Fn(IVec2) -> bool) -> Self {
        let count = (size + APRON).as_uvec2() / STRIDE + 1;
        let column_bits = count.y.next_power_of_two().ilog2();
        let mut patches = vec![0; (count.x << column_bits) as usize];
        let is_closed = |x: u32, y: u32| is_closed(UVec2::new(x, y).as_ivec2() - APRON);
        let nibble =
            |x, y| (0..STRIDE).fold(0, |bits, n| bits | u64::from(is_closed(x, y + n)) << n);
        for x in 0..(count.x + 1) * STRIDE {
            let (column, shift) = (x / STRIDE, x % STRIDE * 8);
            let mut lower = nibble(x, 0);
            for row in 0..count.y {
                let upper = nibble(x, (row + 1) * STRIDE);
                let (bits, index) = (
                    (upper << STRIDE | lower) << shift,
                    column << column_bits | row,
                );
                if column < count.x {
                    patches[index as usize] |= bits;
                }
                if column > 0 {
                    patches[(index - (1 << column_bits)) as usize] |= bits << (8 * STRIDE);
                }
                lower = upper;
            }
        }
        for column in patches.chunks_mut(1 << column_bits) {
            column[count.y as usize..].fill(u64::MAX);
        }
        Self {
            patches,
            column_bits,
        }
    }

    /// The corners are in clicks. A box that is large, or far off the map, gets `false`.
    #[inline]
    pub(crate) fn holds(&self, low: IVec2, high: IVec2) -> bool {
        self.closed_in(low, high) == 0
    }

    /// Which blocks of the same box may be closed: a byte for each column from the box's first, and
    /// in it a bit for each row. Where it cannot tell, all bits are set.
    #[inline]
    pub(crate) fn closed_in(&self, low: IVec2, high: IVec2) -> u64 {
        let blocks =
            |clicks: IVec2| (clicks + APRON * BLOCK_CLICKS).as_uvec2() / BLOCK_CLICKS as u32;
        let (low, high) = (blocks(low), blocks(high));
        let (patch, extent) = (low / STRIDE, high.wrapping_sub(low));
        let is_beyond = patch.y >> self.column_bits != 0 || patch.x > u32::from(u16::MAX);
        if extent.max_element() >= LARGEST_BOX || is_beyond {
            return u64::MAX;
        }
        let corner = low % STRIDE;
        let closed = self.closed(
            patch.x << self.column_bits | patch.y,
            extent.x << 7 | extent.y << 4 | corner.x << 2 | corner.y,
        );
        closed >> (corner.x * 8 + corner.y)
    }

    /// The same for four boxes, each with a `margin` round it. The answer for one that is off the
    /// map means nothing.
    #[inline]
    pub(crate) fn holds_each(&self, low: Quad, high: Quad, margin: i32) -> Lanes {
        let blocks = |clicks: Quad, margin: i32| {
            // The half click keeps the product's rounding from crossing into another block.
            let shift = (APRON * BLOCK_CLICKS + margin) as f32 + 0.5;
            [clicks.x, clicks.y]
                .map(|it| ((it + shift) * (1.0 / BLOCK_CLICKS as f32)).fast_trunc_int())
        };
        let ([x, y], [right, top]) = (blocks(low, -margin), blocks(high, margin));
        let (columns, rows) = (right - x, top - y);
        let patches = (x >> STRIDE.ilog2()) << self.column_bits | y >> STRIDE.ilog2();
        let corner = |block: i32x4| block & i32x4::splat(STRIDE as i32 - 1);
        let boxes = columns << 7_u32 | rows << 4_u32 | corner(x) << 2_u32 | corner(y);
        let (patches, boxes) = (patches.to_array(), boxes.to_array());
        let open = (0..LANES).rfold(0, |open, lane| {
            2 * open + Lanes::from(self.closed(patches[lane] as u32, boxes[lane] as u32) == 0)
        });
        let is_small = |further: i32x4| further.simd_lt(i32x4::splat(LARGEST_BOX as i32));
        open & (is_small(columns) & is_small(rows)).to_bitmask()
    }

    #[inline]
    fn closed(&self, patch: u32, of_box: u32) -> u64 {
        let closed = self.patches.get(patch as usize).unwrap_or(&u64::MAX);
        closed & BOXES[of_box as usize % BOXES.len()]
    }
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;
    use xpilot_formats::map::{Block, Grid};

    use super::*;
    use crate::{blocks, clicks};

    #[test]
    fn a_small_box_is_open_just_when_all_its_blocks_are() {
        let mut random = Pcg32::new(1, 1);
        let mut pair =
            |most: IVec2| most.map(|most| (random.next_u32() % (most as u32 + 1)) as i32);
        for wraps in [false, true].repeat(20) {
            let size = pair(IVec2::splat(20)) + 1;
            let mut grid = Grid::new(size, wraps).unwrap();
            for _ in 0..size.element_product() / 20 {
                grid[pair(size - 1)] = Block::Wall;
            }
            let space = OpenSpace::new(size, |cell| blocks::is_closed(&grid, cell));
            for _ in 0..500 {
                let low = pair((size + APRON) * BLOCK_CLICKS) - APRON * BLOCK_CLICKS;
                let high = low + pair(IVec2::splat(6 * BLOCK_CLICKS));
                let (from, to) = (clicks::cell(low), clicks::cell(high));
                let mut cells = (from.x..=to.x).flat_map(|x| (from.y..=to.y).map(move |y| [x, y]));
                let is_open = cells.all(|cell| grid.get(cell.into()) == Some(Block::Empty));
                let is_small = (to - from).max_element() < LARGEST_BOX as i32;
                assert_eq!(
                    space.holds(low, high),
                    is_open && is_small,
                    "{from} to {to}"
                );
                for x in 0..=to.x - from.x {
                    for y in 0..=to.y - from.y {
                        let bit = space.closed_in(low, high).wrapping_shr((8 * x + y) as u32) & 1;
                        let block = grid.get(from + IVec2::new(x, y));
                        assert_eq!(bit == 0, is_small && block == Some(Block::Empty));
                    }
                }
                let [low, high] = [low, high].map(|corner| Quad::splat(corner.as_vec2()));
                assert_eq!(
                    space.holds_each(low, high, 0),
                    if is_open && is_small { 15 } else { 0 }
                );
            }
            for far in [IVec2::new(-500_000, 0), IVec2::new(0, -500_000)] {
                assert_eq!(space.closed_in(far, far + 1), u64::MAX);
            }
        }
    }
}
