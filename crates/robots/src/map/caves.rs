//! Which open cells hang together, so that no search need look for a way that is not there.

use glam::IVec2;

use super::cells::Cells;

/// For each unbroken run of open cells up a column, in order: the index of its first cell, and a
/// number that all the runs of its cave share.
#[derive(Debug)]
pub(super) struct Caves(Vec<(u32, u32)>);

impl Caves {
    pub(super) fn new(cells: &Cells) -> Self {
        const DOWN: usize = 3;
        // A thin wall may part two runs where one starts, and have a door further up.
        let may_be_a_door = |cell| cells.has_thin_walls && cells.near(cell).clearance() < 2;
        let is_start =
            |cell: IVec2| cell.y == 0 || !cells.hops(cell).has(DOWN) || may_be_a_door(cell);
        let mut starts = Vec::new();
        (cells.all())
            .filter(|&cell| cells.is_open(cell) && is_start(cell))
            .for_each(|cell| starts.push(cell));
        let indices = starts.iter().map(|&cell| cells.index(cell) as u32);
        let mut caves = Self(indices.zip(0..).collect());
        // Wherever two runs meet, one of them starts.
        for (run, &start) in starts.iter().enumerate() {
            let next = (cells.hops(start).iter()).filter_map(|(_, hop)| cells.on_map(start + hop));
            for cell in next.filter(|&cell| cells.is_open(cell)) {
                let [a, b] = [run, caves.run_of(cells, cell)].map(|run| caves.first_run(run));
                caves.0[a.max(b)].1 = a.min(b) as u32;
            }
        }
        (0..starts.len()).for_each(|run| caves.0[run].1 = caves.first_run(run) as u32);
        caves
    }

    /// Follows the links from run to earlier run, and shortens them on the way.
    fn first_run(&mut self, mut run: usize) -> usize {
        while self.0[run].1 as usize != run {
            self.0[run].1 = self.0[self.0[run].1 as usize].1;
            run = self.0[run].1 as usize;
        }
        run
    }

    fn run_of(&self, cells: &Cells, open: IVec2) -> usize {
        let index = cells.index(open) as u32;
        self.0.partition_point(|&(start, _)| start <= index) - 1
    }

    /// `None` for a cell that no ship could ever be in.
    pub(super) fn at(&self, cells: &Cells, cell: IVec2) -> Option<u32> {
        let cell = cells.on_map(cell).filter(|&it| cells.is_open(it))?;
        Some(self.0[self.run_of(cells, cell)].1)
    }
}

#[cfg(test)]
mod tests {
    use rand_pcg::rand_core::Rng;
    use xpilot_formats::map::{Block, Corner, Grid};

    use super::*;
    use crate::map::blocks;

    #[test]
    fn two_cells_share_a_cave_just_when_hops_lead_from_one_to_the_other() {
        let mut dice = rand_pcg::Pcg32::new(1, 1);
        for wraps in [false, true].repeat(30) {
            let mut grid = Grid::new(IVec2::new(9, 7), wraps).unwrap();
            for (cell, _) in grid.clone().cells().skip(1) {
                let corner = Corner::ALL.get(dice.next_u32() as usize % 9);
                grid[cell] = corner.map_or(Block::Empty, |&it| Block::HalfWall(it));
            }
            let (cells, mut reached) = (blocks::cells_of(&grid), vec![IVec2::ZERO]);
            for done in 0..63 {
                let Some(&from) = reached.get(done) else {
                    break;
                };
                for (_, hop) in cells.hops(from).iter() {
                    let next = cells.on_map(from + hop);
                    reached.extend(next.filter(|next| !reached.contains(next)));
                }
            }
            let caves = Caves::new(&cells);
            for (cell, _) in grid.cells() {
                let cave = caves
                    .at(&cells, cell)
                    .filter(|&it| Some(it) == caves.at(&cells, IVec2::ZERO));
                let is_shared = cave.is_some() || cell == IVec2::ZERO;
                assert_eq!(is_shared, reached.contains(&cell), "{cell} of {grid:?}");
            }
        }
    }
}
