//! The stretches of open space that walls part from each other.

use glam::IVec2;
use xpilot_formats::map::{Block, Facing, Grid};

/// The number of a stretch of open space.
pub(crate) type Region = usize;

const SOLID: u32 = u32::MAX;

/// A ship can fly between any two cells of a region, and to no other without a wormhole.
///
/// Blocks leave gaps of three sizes: none, 24 pixels between a slope and what faces it, and 35 or
/// more. The default ship is 16 pixels wide, so every gap counts as a way through. Cannons and
/// targets count as open, since they can be shot away.
pub(crate) struct Regions<'a> {
    grid: &'a Grid,
    /// By [`Grid::index_of`].
    regions: Vec<u32>,
    /// In blocks.
    sizes: Vec<usize>,
}

/// Whether a ship can pass the side of a block that lies in a direction from its centre.
pub(super) fn is_open(block: Block, side: IVec2) -> bool {
    match block {
        Block::Wall | Block::Fuel { .. } | Block::Treasure { .. } => false,
        Block::HalfWall(corner) => corner.diagonal().dot(side) < 0,
        // It swallows whatever tries.
        Block::Wormhole(kind) => !kind.is_entrance(),
        _ => true,
    }
}

/// The grid as a ship of 25 pixels or more finds it; `None` if that is no different.
pub(super) fn for_wide_ships(grid: &Grid) -> Option<Grid> {
    let mut narrowed = None;
    for (cell, block) in grid.cells() {
        let Block::HalfWall(corner) = block else {
            continue;
        };
        // Whatever touches the block's open corner stands 24 pixels from its slope.
        let out = -corner.diagonal();
        let touches = |step: IVec2| match grid.get(cell + step) {
            Some(Block::HalfWall(other)) => other.diagonal() != 2 * step - out,
            Some(block) => matches!(block, Block::Wall | Block::Fuel { .. }),
            None => true,
        };
        if [out, out.with_x(0), out.with_y(0)].into_iter().any(touches) {
            narrowed.get_or_insert_with(|| grid.clone())[cell] = Block::Wall;
        }
    }
    narrowed
}

impl<'a> Regions<'a> {
    pub(crate) fn new(grid: &'a Grid) -> Self {
        let mut all = Self {
            grid,
            regions: vec![SOLID; grid.size().element_product() as usize],
            sizes: Vec::new(),
        };
        for (index, (cell, block)) in grid.cells().enumerate() {
            let has_room = || Facing::ALL.iter().any(|side| is_open(block, side.unit()));
            if all.regions[index] == SOLID && has_room() {
                all.regions[index] = all.count() as u32;
                let size = all.flood(cell);
                all.sizes.push(size);
            }
        }
        all
    }

    /// Gives the size of the new region.
    fn flood(&mut self, start: IVec2) -> usize {
        let grid = self.grid;
        let (mut front, mut size) = (vec![start], 0);
        while let Some(cell) = front.pop() {
            let block = grid[cell];
            size += 1;
            for side in Facing::ALL.map(Facing::unit) {
                let next = cell + side;
                if let Some(index) = grid.index_of(next)
                    && self.regions[index] == SOLID
                    && is_open(block, side)
                    && is_open(grid[next], -side)
                {
                    self.regions[index] = self.count() as u32;
                    front.push(next.rem_euclid(grid.size()));
                }
            }
        }
        size
    }

    pub(crate) fn count(&self) -> usize {
        self.sizes.len()
    }

    pub(crate) fn largest(&self, among: impl Fn(Region) -> bool) -> Option<Region> {
        let regions = (0..self.count()).filter(|&region| among(region));
        regions.max_by_key(|&region| self.sizes[region])
    }

    /// `None` for a solid block.
    pub(crate) fn of(&self, cell: IVec2) -> Option<Region> {
        let region = self.regions[self.grid.index_of(cell)?];
        (region != SOLID).then_some(region as Region)
    }

    /// Those from which a ship can touch a side of a cell.
    pub(crate) fn beside(&self, cell: IVec2) -> impl Iterator<Item = Region> {
        let sides = Facing::ALL.map(Facing::unit).into_iter();
        sides.filter_map(move |side| {
            let block = self.grid.get(cell + side)?;
            self.of(cell + side).filter(|_| is_open(block, -side))
        })
    }
}
