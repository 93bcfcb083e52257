//! What every robot knows of the map.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Block, Grid};
use xpilot_formats::options::Rules;

use crate::route::Search;

/// Clearance is not measured beyond this many blocks.
const WIDE_OPEN: u8 = 9;

/// From a block to its neighbours, the four straight ones first.
pub(crate) const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];

/// The cell that holds a position. Forecasts ask so often that a true `floor` would be their main
/// cost, so this one may be out by a hundredth of a pixel.
#[inline]
pub(crate) fn cell_at(position: Vec2) -> IVec2 {
    /// More blocks than a forecast strays beyond the map's lower edges.
    const SHIFT: i32 = 1024;
    (position * (1.0 / BLOCK as f32) + SHIFT as f32).as_ivec2() - SHIFT
}

/// The map and its rules, made ready for finding ways. One serves all the robots of a game.
#[derive(Debug)]
pub struct Chart {
    pub(crate) map: Arc<Map>,
    pub(crate) rules: Rules,
    /// It has wormholes or sources of gravity, so an open line may still be a bad one.
    pub(crate) has_traps: bool,
    /// The gravity, where it is the same all over.
    even_gravity: Option<Vec2>,
    clearance: Vec<u8>,
    /// Room to work in, as large as the map and so shared.
    search: Mutex<Search>,
}

impl Chart {
    pub fn new(map: Arc<Map>, rules: &Rules) -> Self {
        let grid = map.grid();
        let has_traps = grid
            .cells()
            .any(|(_, block)| matches!(block, Block::Wormhole(_) | Block::Gravity(_)));
        let gravity = map.gravity_at(IVec2::ZERO);
        let is_even = grid
            .cells()
            .all(|(cell, _)| map.gravity_at(cell) == gravity);
        Self {
            has_traps,
            even_gravity: is_even.then_some(gravity),
            clearance: measure_clearance(grid),
            search: Mutex::new(Search::new(grid)),
            rules: rules.clone(),
            map,
        }
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        self.map.grid()
    }

    #[inline]
    pub(crate) fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.grid().offset(from, to)
    }

    #[inline]
    pub(crate) fn distance(&self, from: Vec2, to: Vec2) -> f32 {
        self.offset(from, to).length()
    }

    #[inline]
    pub(crate) fn block_at(&self, position: Vec2) -> Block {
        self.grid().get(cell_at(position)).unwrap_or(Block::Wall)
    }

    #[inline]
    pub(crate) fn gravity(&self, position: Vec2) -> Vec2 {
        self.even_gravity
            .unwrap_or_else(|| self.map.gravity_at(cell_at(position)))
    }

    #[inline]
    pub(crate) fn friction(&self, position: Vec2) -> f32 {
        let rules = &self.rules;
        if rules.block_friction != rules.friction && self.block_at(position) == Block::Friction {
            rules.block_friction
        } else {
            rules.friction
        }
    }

    /// A king's moves to the nearest block that may be solid.
    #[inline]
    pub(crate) fn clearance(&self, cell: IVec2) -> u8 {
        self.grid()
            .index_of(cell)
            .map_or(0, |index| self.clearance[index])
    }

    pub(crate) fn ticks(&self, seconds: u32) -> u32 {
        seconds * self.rules.frames_per_second as u32
    }

    pub(crate) fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Unlike the map's own measure this one sees across the seam, where a ship need not slow down.
fn measure_clearance(grid: &Grid) -> Vec<u8> {
    let mut clearance = Vec::with_capacity(grid.size().element_product() as usize);
    let mut ring = Vec::new();
    for (cell, block) in grid.cells() {
        clearance.push(if block.is_solid() { 0 } else { WIDE_OPEN });
        ring.extend(block.is_solid().then_some(cell));
    }
    if !grid.wraps() {
        let size = grid.size();
        ring.extend((0..size.x).flat_map(|x| [IVec2::new(x, -1), IVec2::new(x, size.y)]));
        ring.extend((0..size.y).flat_map(|y| [IVec2::new(-1, y), IVec2::new(size.x, y)]));
    }
    for moves in 1..WIDE_OPEN {
        for cell in std::mem::take(&mut ring) {
            for next in STEPS.map(|step| cell + step) {
                if let Some(index) = grid
                    .index_of(next)
                    .filter(|&index| clearance[index] > moves)
                {
                    clearance[index] = moves;
                    ring.push(next);
                }
            }
        }
    }
    clearance
}
