//! What every robot knows of the map.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Block, Clearance, Grid, cell_at, centre_of};
use xpilot_formats::options::Rules;

use crate::route::{Route, Search};

const HALF_BLOCK: f32 = BLOCK as f32 / 2.0;

/// The map and its rules, made ready for finding ways. One serves all the robots of a game.
#[derive(Debug)]
pub struct Chart {
    pub(crate) map: Arc<Map>,
    pub(crate) rules: Rules,
    clearance: Clearance,
    /// Room to work in, as large as the map and so shared.
    search: Mutex<Search>,
}

impl Chart {
    pub fn new(map: Arc<Map>, rules: &Rules) -> Self {
        Self {
            clearance: Clearance::new(map.grid()),
            search: Mutex::new(Search::new(map.grid())),
            rules: rules.clone(),
            map,
        }
    }

    pub(crate) fn grid(&self) -> &Grid {
        self.map.grid()
    }

    pub(crate) fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.grid().offset(from, to)
    }

    pub(crate) fn gravity(&self, position: Vec2) -> Vec2 {
        self.map.gravity_at(cell_at(position))
    }

    /// In blocks; see [`Clearance`].
    pub(crate) fn clearance(&self, cell: IVec2) -> u8 {
        self.clearance.at(self.grid(), cell)
    }

    pub(crate) fn is_open(&self, cell: IVec2) -> bool {
        self.grid().get(cell).is_some_and(|block| !block.is_solid())
    }

    /// Pixels to the nearest wall or edge: exact up to a block, and never too high beyond that.
    pub(crate) fn room(&self, position: Vec2) -> f32 {
        let cell = cell_at(position);
        let within = position - centre_of(cell);
        let to_border = HALF_BLOCK - within.abs().max_element();
        let clearance = self.clearance(cell);
        let mut room = to_border + f32::from(clearance.max(2) - 1) * BLOCK as f32;
        if clearance < 2 {
            for step in (0..9).map(|n| IVec2::new(n / 3 - 1, n % 3 - 1)) {
                let block = self.grid().get(cell + step).unwrap_or(Block::Wall);
                if block.is_solid() {
                    room = room.min(distance_to(block, within - (step * BLOCK).as_vec2()));
                }
            }
        }
        room
    }

    /// Whether something of this `radius` can go straight from `from` along `way`.
    pub(crate) fn is_clear(&self, from: Vec2, way: Vec2, radius: f32) -> bool {
        const LEAST_STRIDE: f32 = 8.0;
        let (direction, length) = way.normalize_and_length();
        let mut gone = 0.0;
        while gone < length {
            let spare = self.room(from + direction * gone) - radius;
            if spare < 0.0 {
                return false;
            }
            gone += spare.max(LEAST_STRIDE);
        }
        true
    }

    /// A way between two cells for a ship of this `thrust`, unless walls part them.
    pub(crate) fn route(&self, from: IVec2, to: IVec2, thrust: f32) -> Option<Route> {
        self.search
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .find(self, from, to, thrust)
    }
}

/// From a point, given from the block's centre. Cannons and treasures are kept as wide of as walls.
fn distance_to(block: Block, point: Vec2) -> f32 {
    let to_square = (point.abs() - HALF_BLOCK).max(Vec2::ZERO).length();
    match block {
        Block::HalfWall(corner) => {
            to_square.max(-point.dot(corner.diagonal().as_vec2()) * std::f32::consts::FRAC_1_SQRT_2)
        }
        _ => to_square,
    }
}
