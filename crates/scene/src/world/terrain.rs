//! What never changes on a map, drawn a chunk at a time as each first comes into sight.

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Block, Grid, centre_of};

use super::World;
use crate::art::Catalogue;
use crate::art::symbols::{self, SIDE};
use crate::rect::Rect;
use crate::shape::Sketch;
use crate::tiles::{self, Cover};
use crate::{Colour, ShapeId};

/// A chunk's side, in blocks.
const CHUNK: i32 = 16;
/// Blocks between the dots by which a pilot judges speed in open space.
const DOT_SPACING: i32 = 4;

#[derive(Default)]
pub(crate) struct Terrain {
    /// By their lower left cells.
    chunks: HashMap<IVec2, Chunk>,
}

struct Chunk {
    shape: ShapeId,
    /// The cells, counted from its corner, that are drawn anew each tick.
    fixtures: Vec<IVec2>,
}

impl Terrain {
    pub(super) fn draw(&mut self, world: &mut World) {
        let grid = world.map.grid();
        let half = Vec2::splat(CHUNK as f32 * SIDE / 2.0);
        let mut in_sight = Vec::new();
        for corner in tiles::cells((grid.size() + CHUNK - 1) / CHUNK).map(|n| n * CHUNK) {
            let centre = corner.as_vec2() * SIDE + half;
            for at in world.sight.copies_within(centre, half) {
                let chunk = self
                    .chunks
                    .entry(corner)
                    .or_insert_with(|| Chunk::define(grid, corner, world.pen.catalogue));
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
                if world.sight.area.overlaps(Rect::around(at, Vec2::ZERO)) {
                    world.fixture(corner + cell, at);
                }
            }
        }
    }
}

/// Beyond the edge of the world, all is ground.
fn edge(world: &mut World) {
    let inside = Rect::new(Vec2::ZERO, world.map.grid().size_in_pixels().as_vec2());
    let area = world.sight.area;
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
            world.pen.fill(Rect { min, max }, WALL_FILL);
        }
    }
    let [a, b, c, d] = inside.corners();
    for (min, max) in [(a, b), (b, c), (d, c), (a, d)] {
        if area.overlaps(Rect { min, max }) {
            let (from, to) = (min.max(area.min), max.min(area.max));
            world.pen.line(from, to, Colour::BLUE);
        }
    }
}

const WALL_FILL: Colour = Colour::hex(0x0c1533);

impl Chunk {
    fn define(grid: &Grid, corner: IVec2, catalogue: &mut Catalogue) -> Self {
        let size = (grid.size() - corner).min(IVec2::splat(CHUNK));
        let block = |cell| grid.get(corner + cell).unwrap_or_default();
        let decor = ground(size, |cell| Cover::decor(block(cell)), DECOR);
        let walls = ground(size, |cell| Cover::wall(block(cell)), WALL);
        let mut sketch = Sketch::new()
            .with(decor, |point| point * SIDE)
            .with(walls, |point| point * SIDE)
            .colour(Colour::BLUE.faded(0.55));
        let mut fixtures = Vec::new();
        for cell in tiles::cells(size) {
            if super::fixtures::changes(block(cell)) {
                fixtures.push(cell);
            } else if let Some(symbol) = symbols::still(block(cell)) {
                sketch = sketch.with(symbol, |point| point + centre_of(cell));
            } else if block(cell) == Block::Empty && cell % DOT_SPACING == IVec2::ZERO {
                sketch = sketch.dots([centre_of(cell)], 1.0);
            }
        }
        Self {
            shape: catalogue.define(sketch),
            fixtures,
        }
    }
}

/// Fill and outline.
const WALL: [Colour; 2] = [WALL_FILL, Colour::BLUE];
const DECOR: [Colour; 2] = [Colour::hex(0x120c02), Colour::hex(0x8a5800)];

fn ground(size: IVec2, cover: impl Fn(IVec2) -> Cover, [fill, line]: [Colour; 2]) -> Sketch {
    let filled = Sketch::new().colour(fill).tiles(tiles::area(size, &cover));
    let coasts = tiles::coasts(size, cover).into_iter();
    coasts.fold(filled.colour(line).width(1.6), |sketch, coast| {
        if coast.first() == coast.last() {
            sketch.outline(coast.into_iter().skip(1))
        } else {
            sketch.line(coast)
        }
    })
}
