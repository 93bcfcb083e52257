//! What never changes on a map, drawn a chunk at a time as each first comes into sight.

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Grid, centre_of};
use xpilot_pilot::Looks;

use super::WorldLayer;
use crate::art::Catalogue;
use crate::art::ground::{self, CHUNK};
use crate::art::symbols::SIDE;
use crate::rect::Rect;
use crate::{Colour, ShapeId, tiles};

#[derive(Default)]
pub(crate) struct MapChunks {
    /// By their lower left cells.
    chunks: HashMap<IVec2, Chunk>,
    /// What they were drawn with.
    looks: Looks,
}

struct Chunk {
    shape: ShapeId,
    /// The cells, counted from its corner, that are drawn anew each tick.
    fixtures: Vec<IVec2>,
}

impl MapChunks {
    pub(super) fn draw(&mut self, world: &mut WorldLayer) {
        let (grid, looks) = (world.map.grid(), &world.situation.looks);
        if std::mem::replace(&mut self.looks, *looks) != *looks {
            self.chunks.clear();
        }
        let half = Vec2::splat(CHUNK as f32 * SIDE / 2.0);
        let mut in_sight = Vec::new();
        for corner in tiles::cells((grid.size() + CHUNK - 1) / CHUNK).map(|n| n * CHUNK) {
            let centre = corner.as_vec2() * SIDE + half;
            for at in world.visible.copies_within(centre, half) {
                let chunk = self
                    .chunks
                    .entry(corner)
                    .or_insert_with(|| Chunk::define(grid, corner, looks, world.pen.catalogue));
                world.pen.place(chunk.shape, at - half, Colour::WHITE);
                in_sight.push((corner, at - half));
            }
        }
        if !grid.wraps() {
            edge(world);
        }
        for (corner, at) in in_sight {
            for &cell in &self.chunks[&corner].fixtures {
                let at = at + centre_of(cell);
                if world.visible.area.overlaps(Rect::around(at, Vec2::ZERO)) {
                    world.fixture(corner + cell, at);
                }
            }
        }
    }
}

/// Beyond the edge of the world, all is ground.
fn edge(world: &mut WorldLayer) {
    let inside = Rect::new(Vec2::ZERO, world.map.grid().size_in_pixels().as_vec2());
    let (area, [fill, line]) = (
        world.visible.area,
        ground::wall_colours(&world.situation.looks),
    );
    let Rect { min, max } = area;
    let (low, high) = (min.y.max(0.0), max.y.min(inside.max.y));
    let beyond = [
        (min, max.with_y(0.0)),
        (min.with_y(inside.max.y), max),
        (min.with_y(low), Vec2::new(0.0, high)),
        (inside.max.with_y(low), max.with_y(high)),
    ];
    for (min, max) in beyond {
        if min.cmplt(max).all() {
            world.pen.fill(Rect { min, max }, fill);
        }
    }
    let [a, b, c, d] = inside.corners();
    for (min, max) in [(a, b), (b, c), (d, c), (a, d)] {
        if area.overlaps(Rect { min, max }) {
            let (from, to) = (min.max(area.min), max.min(area.max));
            world.pen.line(from, to, line);
        }
    }
}

impl Chunk {
    fn define(grid: &Grid, corner: IVec2, looks: &Looks, catalogue: &mut Catalogue) -> Self {
        let size = (grid.size() - corner).min(IVec2::splat(CHUNK));
        let block = |cell| grid.get(corner + cell).unwrap_or_default();
        let fixtures = tiles::cells(size).filter(|&cell| ground::is_fixture(block(cell)));
        Self {
            shape: catalogue.define(ground::styled_chunk(looks, corner, size, block)),
            fixtures: fixtures.collect(),
        }
    }
}
