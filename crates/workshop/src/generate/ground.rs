//! Carved ground, and the putting of things on it.

use glam::IVec2;
use xpilot_formats::map::{BASE_TURNER, Block, Facing, Grid, Team};

use super::dice::Dice;
use super::rock::{Rock, lattice};
use crate::analysis::regions::Regions;

pub(super) struct Ground {
    pub(super) grid: Grid,
    base_turners: Vec<IVec2>,
}

impl Ground {
    /// Only the largest open space is kept, so whatever is put in the open can be reached.
    pub(super) fn new(rock: &Rock) -> Self {
        let carved = rock.blocks();
        let regions = Regions::new(&carved);
        let largest = regions.largest(|_| true);
        let mut grid = carved.clone();
        for cell in lattice(grid.size()).filter(|&cell| regions.of(cell) != largest) {
            grid[cell] = Block::Wall;
        }
        let base_turners = Vec::new();
        Self { grid, base_turners }
    }

    pub(super) fn is_empty(&self, cell: IVec2) -> bool {
        self.grid.get(cell) == Some(Block::Empty)
    }

    /// Whether a cell has so many empty blocks on every side.
    pub(super) fn is_roomy(&self, cell: IVec2, room: i32) -> bool {
        lattice(IVec2::splat(2 * room + 1)).all(|step| self.is_empty(cell + step - room))
    }

    /// Whether an empty cell has flat wall behind it, and room ahead.
    pub(super) fn is_ledge(&self, cell: IVec2, facing: Facing) -> bool {
        let ahead = facing.unit();
        let is_backed =
            |cell| self.is_empty(cell) && self.grid.get(cell - ahead) == Some(Block::Wall);
        is_backed(cell)
            && [ahead.perp(), -ahead.perp()]
                .iter()
                .all(|&side| is_backed(cell + side))
            && self.is_roomy(cell + 2 * ahead, 1)
    }

    pub(super) fn ledges(&self, facings: &[Facing]) -> Vec<(IVec2, Facing)> {
        let cells = lattice(self.grid.size());
        let ledges = cells.flat_map(|cell| facings.iter().map(move |&facing| (cell, facing)));
        ledges
            .filter(|&(cell, facing)| self.is_ledge(cell, facing))
            .collect()
    }

    /// Up to `count` of the spots, each as far as can be from those before it, and `gap` at least.
    pub(super) fn spread<T: Copy>(
        &self,
        spots: &[(IVec2, T)],
        count: usize,
        gap: i32,
        dice: &mut Dice,
    ) -> Vec<(IVec2, T)> {
        let mut chosen = Vec::new();
        let mut room = vec![i32::MAX; spots.len()];
        let mut next = (!spots.is_empty()).then(|| dice.pick(spots));
        while let Some(spot) = next.filter(|_| chosen.len() < count) {
            chosen.push(spot);
            for (room, (cell, _)) in room.iter_mut().zip(spots) {
                *room = self.grid.distance_squared(spot.0, *cell).min(*room);
            }
            let farthest = (0..spots.len()).max_by_key(|&index| room[index]);
            next = farthest
                .filter(|&index| room[index] >= gap * gap)
                .map(|index| spots[index]);
        }
        chosen
    }

    /// Sets a fuel station into the wall behind a ledge.
    pub(super) fn fuel(&mut self, (cell, facing): (IVec2, Facing)) {
        self.grid[cell - facing.unit()] = Block::Fuel { team: None };
    }

    /// A base in the open, turned by a `$`. `None` if there is no room.
    pub(super) fn base(&mut self, cell: IVec2, facing: Facing, team: Option<Team>) -> Option<()> {
        self.is_roomy(cell, 1).then(|| {
            self.grid[cell] = Block::Base { facing, team };
            self.base_turners.push(cell + facing.unit());
        })
    }

    /// As a map file has them.
    pub(super) fn rows(&self) -> String {
        let size = self.grid.size();
        let symbol = |cell| match self.grid[cell] {
            Block::Empty if self.base_turners.contains(&cell) => BASE_TURNER,
            // Text editors trim blanks from the ends of lines.
            Block::Empty if cell.x == size.x - 1 => '.',
            block => block.symbol(),
        };
        let row = |y| (0..size.x).map(move |x| symbol(IVec2::new(x, y)));
        (0..size.y)
            .rev()
            .flat_map(|y| row(y).chain(['\n']))
            .collect()
    }
}
