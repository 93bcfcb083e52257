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
pub(crate) fn cell_at(position: Vec2) -> IVec2 {
    let blocks = position * (1.0 / BLOCK as f32) - 0.5;
    IVec2::new(rounded(blocks.x), rounded(blocks.y))
}

/// The map and its rules, made ready for finding ways. One serves all the robots of a game.
#[derive(Debug)]
pub struct Chart {
    pub(crate) map: Arc<Map>,
    pub(crate) rules: Rules,
    /// It has wormholes or sources of gravity, so an open line may still be a bad one.
    pub(crate) has_traps: bool,
    /// The gravity and the friction, where they are the same all over.
    pub(crate) even_gravity: Option<Vec2>,
    pub(crate) even_friction: Option<f32>,
    clearance: Vec<u8>,
    /// Room to work in, as large as the map and so shared.
    search: Mutex<Search>,
}

impl Chart {
    pub fn new(map: Arc<Map>, rules: &Rules) -> Self {
        let grid = map.grid();
        let (mut has_traps, mut has_friction) = (false, false);
        grid.cells().for_each(|(_, block)| {
            has_traps |= matches!(block, Block::Wormhole(_) | Block::Gravity(_));
            has_friction |= block == Block::Friction;
        });
        Self {
            has_traps,
            even_gravity: map.even_gravity(),
            even_friction: (!has_friction).then_some(rules.friction),
            clearance: measure_clearance(grid),
            search: Mutex::new(Search::new(grid)),
            rules: rules.clone(),
            map,
        }
    }

    /// Takes on changed rules, and the same map with the gravity that they give. Measuring the walls
    /// again would hold up a game on a large map.
    pub fn follow_rules(&mut self, map: Arc<Map>, rules: &Rules) {
        self.even_gravity = map.even_gravity();
        self.even_friction = self.even_friction.map(|_| rules.friction);
        (self.map, self.rules) = (map, rules.clone());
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
        self.even_friction
            .unwrap_or_else(|| match self.block_at(position) {
                Block::Friction => self.rules.block_friction,
                _ => self.rules.friction,
            })
    }

    /// A king's moves to the nearest block that may be solid.
    #[inline]
    pub(crate) fn clearance(&self, cell: IVec2) -> u8 {
        self.grid()
            .index_of(cell)
            .map_or(0, |index| self.clearance[index])
    }

    /// A bit for each of the [`STEPS`] from `cell` that leads to a block that may be solid.
    #[inline]
    pub(crate) fn walls_around(&self, cell: IVec2) -> u8 {
        let size = self.grid().size();
        if cell.min_element() <= 0 || cell.cmpge(size - 1).any() {
            return walls_among(|step| self.clearance(cell + step));
        }
        let column = |x: i32| &self.clearance[((cell.x + x) * size.y + cell.y - 1) as usize..][..3];
        let around = [column(-1), column(0), column(1)];
        walls_among(|step| around[(step.x + 1) as usize][(step.y + 1) as usize])
    }

    pub(crate) fn ticks(&self, seconds: u32) -> u32 {
        self.rules.ticks(seconds as i32) as u32
    }

    pub(crate) fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline]
fn walls_among(clearance: impl Fn(IVec2) -> u8) -> u8 {
    (STEPS.iter()).rfold(0, |walls, &step| 2 * walls + u8::from(clearance(step) == 0))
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
    use xpilot_formats::map::{GravityField, Mode};

    use super::*;

    #[test]
    fn new_rules_are_followed_without_measuring_the_walls_again() {
        let grid = Grid::new(IVec2::splat(20), true).unwrap();
        let map = |rules| {
            let gravity = GravityField::new(&grid, rules);
            let (name, mode) = (String::new, Mode::FreeForAll);
            Arc::new(Map::new(name(), name(), mode, grid.clone(), gravity))
        };
        let (old, mut new) = (Rules::default(), Rules::default());
        (new.gravity, new.friction) = (0.5, 0.25);
        let mut chart = Chart::new(map(&old), &old);
        // No measuring gives this, so it stays only if there is none.
        chart.clearance[0] = u8::MAX;
        chart.follow_rules(map(&new), &new);
        assert_eq!(chart.clearance[0], u8::MAX);
        assert_eq!(chart.friction(Vec2::ZERO), 0.25);
        assert_eq!(chart.gravity(Vec2::ZERO).y, 0.5);
        assert_eq!(chart.rules, new);
    }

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
                let walls = around.filter(|&step| grid.get(cell + step) != Some(Block::Empty));
                let nearest = walls.map(|step| step.abs().max_element()).min();
                assert_eq!(i32::from(moves), nearest.unwrap_or(9), "{cell} of {size:?}");
            }
        }
    }
}
