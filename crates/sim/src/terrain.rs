//! The map, with quick answers to what is asked of it most.

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, GravityField};
use xpilot_motion::{Blocks, clicks};

use crate::view::Plot;

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub(crate) blocks: Blocks,
    pub(crate) item_concentrators: Vec<IVec2>,
    pub(crate) asteroid_concentrators: Vec<IVec2>,
    pub(crate) stations: Plot,
    pub(crate) cannons: Plot,
}

impl Terrain {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        let grid = map.grid();
        let (mut item_concentrators, mut asteroid_concentrators) = (Vec::new(), Vec::new());
        grid.cells().for_each(|(cell, block)| match block {
            Block::ItemConcentrator => item_concentrators.push(cell),
            Block::AsteroidConcentrator => asteroid_concentrators.push(cell),
            _ => {}
        });
        let (mut stations, mut cannons) = (Plot::new(grid), Plot::new(grid));
        stations.draw(map.fuel_stations(), |site| clicks::centre_of(site.cell));
        cannons.draw(map.cannons(), |post| clicks::centre_of(post.cell));
        Self {
            item_concentrators,
            asteroid_concentrators,
            stations,
            cannons,
            blocks: Blocks::new(map),
        }
    }

    pub(crate) fn with_gravity(&self, gravity: GravityField) -> Self {
        Self {
            blocks: self.blocks.with_gravity(gravity),
            ..self.clone()
        }
    }
}
