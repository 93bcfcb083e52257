//! The map, drawn a chunk at a time as each first comes into sight.

use std::collections::HashMap;
use std::ops::Range;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_pilot::Looks;

use super::fixtures::{self, Fixture};
use super::polygons::PolygonPieces;
use super::{Light, Rim, WorldLayer};
use crate::art::ground::{self, CHUNK};
use crate::art::symbols::SIDE;
use crate::rect::Rect;
use crate::{Colour, ShapeId};

/// A chunk's side, in pixels.
const CHUNK_SIDE: f32 = CHUNK as f32 * SIDE;

#[derive(Default)]
pub(crate) struct MapChunks {
    /// By their columns and rows.
    chunks: HashMap<IVec2, Chunk>,
    /// What they were drawn with.
    looks: Looks,
    polygons: Option<PolygonPieces>,
}

struct Chunk {
    /// Its blocks, and the dots of open space.
    shape: ShapeId,
    rim: Rim,
    polygon_pieces: Range<usize>,
    /// What is drawn anew each tick, with its place from the chunk's corner.
    fixtures: Vec<(Vec2, Fixture)>,
}

impl MapChunks {
    pub(super) fn draw(&mut self, world: &mut WorldLayer, lights: &[Light]) {
        let (map, looks) = (world.map, world.situation.looks);
        if self.looks != looks {
            *self = Self::default();
            self.looks = looks;
        }
        let extent = map.extent();
        // What lies over the seam can be hit even where the view does not wrap, so it is shown.
        let ground = (world.visible).repeating(extent, !extent.has_edges());
        let in_sight = Vec::from_iter(ground.squares(extent.size().as_vec2(), CHUNK_SIDE));
        let mut pieces = Vec::new();
        for &(number, at) in &in_sight {
            if !self.chunks.contains_key(&number) {
                let chunk = self.define(map, number, world);
                self.chunks.insert(number, chunk);
            }
            let chunk = &self.chunks[&number];
            world.pen.place(chunk.shape, at, Colour::WHITE);
            pieces.extend(chunk.polygon_pieces.clone().map(|piece| (piece, at)));
        }
        for (number, at) in &in_sight {
            self.chunks[number].rim.draw(*at, lights, &mut world.pen);
        }
        if let (Some(polygons), Some(map)) = (&mut self.polygons, map.polygons()) {
            polygons.draw(map, world.situation.view, &pieces, lights, &mut world.pen);
        }
        if extent.has_edges() {
            beyond(world, ground::wall_colours(&looks));
        } else if !extent.wraps() {
            // No ship is seen there, so it is dimmed.
            beyond(world, [Colour::BLACK.faded(0.6), Colour::SLATE.faded(0.5)]);
        }
        for (number, corner) in in_sight {
            if !extent.wraps() && corner != number.as_vec2() * CHUNK_SIDE {
                continue;
            }
            for &(place, fixture) in &self.chunks[&number].fixtures {
                if world.visible.area.contains(corner + place) {
                    world.fixture(fixture, corner + place);
                }
            }
        }
    }

    fn define(&mut self, map: &Map, number: IVec2, world: &mut WorldLayer) -> Chunk {
        let (extent, corner) = (map.extent(), number * CHUNK);
        let size = (extent.blocks() - corner).min(IVec2::splat(CHUNK));
        let block = |cell| {
            map.blocks()
                .and_then(|it| it.get(corner + cell))
                .unwrap_or_default()
        };
        let blocks = ground::styled_chunk(&self.looks, corner, size, block);
        let square = Rect::new(number.as_vec2() * CHUNK_SIDE, Vec2::splat(CHUNK_SIDE));
        let polygon_pieces = map.polygons().map(|polygons| {
            let pieces = (self.polygons).get_or_insert_with(|| PolygonPieces::new(polygons));
            pieces.cut(polygons, square.within(Rect::of_map(extent)))
        });
        let fixtures = fixtures::of(map).filter(|&(place, _)| square.contains(place));
        Chunk {
            shape: world.pen.catalogue.define(blocks),
            rim: Rim::new(&ground::rim(&self.looks, size, block), world.pen.catalogue),
            polygon_pieces: polygon_pieces.unwrap_or_default(),
            fixtures: fixtures.map(|(at, it)| (at - square.min, it)).collect(),
        }
    }
}

/// Fills what is seen beyond the map's sides, and draws a line along them.
fn beyond(world: &mut WorldLayer, [fill, line]: [Colour; 2]) {
    let (inside, area) = (Rect::of_map(world.map.extent()), world.visible.area);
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
