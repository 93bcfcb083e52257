//! Whether a small box touches any block that can stop or swallow something, in one look-up.

use glam::{IVec2, UVec2, Vec2};
use xpilot_formats::map::{Block, Grid};

use crate::clicks::BLOCK_CLICKS;
use crate::quad::{LANES, Lanes, Quad};

/// A patch is 8 x 8 blocks, and one begins at every fourth block. So any box of up to 5 x 5 blocks
/// lies within one of them.
const STRIDE: u32 = 4;
const LARGEST_BOX: u32 = 5;
/// Blocks that the patches reach beyond the map's lower edges.
const APRON: i32 = STRIDE as i32;

/// The bits of a box in a patch's corner, by 8 times its further columns plus its further rows.
const BOXES: [u64; 64] = {
    let (mut boxes, mut size) = ([0; 64], 0);
    while size < 64 {
        boxes[size] = ((u64::MAX / 0xff) >> (56 - size / 8 * 8)) * ((2 << (size % 8)) - 1);
        size += 1;
    }
    boxes
};

#[derive(Debug)]
pub(super) struct OpenSpace {
    /// In column order. Each has a byte for a column and a bit for a block that is not open.
    patches: Vec<u64>,
    count: UVec2,
}

impl OpenSpace {
    pub(super) fn new(grid: &Grid) -> Self {
        let count = (grid.size() + APRON).as_uvec2() / STRIDE + 1;
        let mut patches = vec![0; count.element_product() as usize];
        let is_closed = |x: u32, y: u32| {
            let block = grid.get(UVec2::new(x, y).as_ivec2() - APRON);
            block.is_none_or(|block| block.is_solid() || matches!(block, Block::Wormhole(_)))
        };
        let nibble =
            |x, y| (0..STRIDE).fold(0, |bits, n| bits | u64::from(is_closed(x, y + n)) << n);
        for x in 0..(count.x + 1) * STRIDE {
            let (column, shift) = (x / STRIDE, x % STRIDE * 8);
            let mut lower = nibble(x, 0);
            for row in 0..count.y {
                let upper = nibble(x, (row + 1) * STRIDE);
                let (bits, index) = ((upper << STRIDE | lower) << shift, column * count.y + row);
                if column < count.x {
                    patches[index as usize] |= bits;
                }
                if column > 0 {
                    patches[(index - count.y) as usize] |= bits << (8 * STRIDE);
                }
                lower = upper;
            }
        }
        Self { patches, count }
    }

    /// The corners are in clicks, and `low` is not far off the map. A large box gets `false`.
    #[inline]
    pub(super) fn holds(&self, low: IVec2, high: IVec2) -> bool {
        let blocks =
            |clicks: IVec2| (clicks + APRON * BLOCK_CLICKS).as_uvec2() / BLOCK_CLICKS as u32;
        let (low, high) = (blocks(low), blocks(high));
        let (patch, extent) = (low / STRIDE, high.wrapping_sub(low));
        if extent.max_element() >= LARGEST_BOX || patch.y >= self.count.y {
            return false;
        }
        let index = patch.x as usize * self.count.y as usize + patch.y as usize;
        self.is_open(
            index,
            low.x % STRIDE * 8 + low.y % STRIDE,
            extent.x * 8 + extent.y,
        )
    }

    /// The same for four boxes. The answer for one that is off the map means nothing.
    #[inline]
    pub(super) fn holds_each(&self, low: Quad, high: Quad) -> Lanes {
        // The half click keeps the product's rounding from crossing into another block.
        let apron = Quad::splat(Vec2::splat((APRON * BLOCK_CLICKS) as f32 + 0.5));
        let blocks = |clicks: Quad| ((clicks + apron) * (1.0 / BLOCK_CLICKS as f32)).trunc();
        let (low, high) = (blocks(low), blocks(high));
        let (patch, extent) = ((low * (1.0 / STRIDE as f32)).trunc(), high - low);
        let number = |of: Quad, rows: f32| (of.x * rows + of.y).fast_trunc_int().to_array();
        let indices = number(patch, self.count.y as f32);
        let (corners, sizes) = (
            number(low - patch * STRIDE as f32, 8.0),
            number(extent, 8.0),
        );
        let open = (0..LANES).fold(0, |open, lane| {
            let (corner, size) = (corners[lane] as u32, sizes[lane] as u32);
            open | Lanes::from(self.is_open(indices[lane] as usize, corner, size)) << lane
        });
        open & extent.at_most(Quad::splat(Vec2::splat((LARGEST_BOX - 1) as f32)))
    }

    #[inline]
    fn is_open(&self, patch: usize, corner: u32, size: u32) -> bool {
        let closed = self.patches.get(patch).copied().unwrap_or(u64::MAX);
        closed.wrapping_shr(corner) & BOXES[size as usize % BOXES.len()] == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clicks;
    use crate::random::Random;

    #[test]
    fn a_small_box_is_open_just_when_all_its_blocks_are() {
        let mut random = Random::new(1);
        let mut pair = |most: IVec2| IVec2::new(random.int(0..=most.x), random.int(0..=most.y));
        for wraps in [false, true].repeat(20) {
            let size = pair(IVec2::splat(20)) + 1;
            let mut grid = Grid::new(size, wraps).unwrap();
            for _ in 0..size.element_product() / 20 {
                grid[pair(size - 1)] = Block::Wall;
            }
            let space = OpenSpace::new(&grid);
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
                let [low, high] = [low, high].map(|corner| Quad::splat(corner.as_vec2()));
                assert_eq!(
                    space.holds_each(low, high),
                    if is_open && is_small { 15 } else { 0 }
                );
            }
            assert!(!space.holds(IVec2::splat(-500_000), IVec2::splat(-499_999)));
        }
    }
}
