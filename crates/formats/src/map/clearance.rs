//! How much open space surrounds each block.

use glam::IVec2;

use super::{Block, Grid};

/// For each block, a king's moves to the nearest one that can stop or swallow something. It lets
/// whoever is far from any wall skip looking for one.
///
/// The map's rim counts as such a block, even where it wraps, so the figure is never too high.
#[derive(Clone, Debug)]
pub struct Clearance(Vec<u8>);

impl Clearance {
    pub fn new(grid: &Grid) -> Self {
        let (rim, height) = (grid.size() - 1, grid.size().y as usize);
        let mut moves = Vec::with_capacity(grid.size().element_product() as usize);
        grid.cells().for_each(|(cell, block)| {
            let open = !block.is_solid() && !matches!(block, Block::Wormhole(_));
            let inland = cell.min_element() > 0 && cell.cmplt(rim).all();
            moves.push(if open && inland { u8::MAX } else { 0 });
        });
        // Twice over, the second time backwards. The rim is 0, so every neighbour read exists.
        for _ in 0..2 {
            for at in 0..moves.len() {
                if moves[at] > 0 {
                    let before = [1, height - 1, height, height + 1].map(|back| moves[at - back]);
                    let nearest = before.into_iter().fold(u8::MAX, u8::min);
                    moves[at] = moves[at].min(nearest.saturating_add(1));
                }
            }
            moves.reverse();
        }
        Self(moves)
    }

    /// `grid` is the one that this was made from.
    #[inline]
    pub fn at(&self, grid: &Grid, cell: IVec2) -> u8 {
        grid.index_of(cell).map_or(0, |index| self.0[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_distance_to_the_nearest_wall_or_the_rim() {
        let mut grid = Grid::new(IVec2::new(23, 17), true).unwrap();
        let walls = [IVec2::new(5, 9), IVec2::new(16, 4)];
        walls.iter().for_each(|&cell| grid[cell] = Block::Wall);
        let clearance = Clearance::new(&grid);
        for (cell, _) in grid.cells() {
            let to_rim = cell.min(grid.size() - 1 - cell).min_element();
            let nearest = walls
                .iter()
                .map(|&wall| (wall - cell).abs().max_element())
                .fold(to_rim, i32::min);
            assert_eq!(i32::from(clearance.at(&grid, cell)), nearest, "{cell}");
        }
    }
}
