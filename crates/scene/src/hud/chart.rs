//! The radar's picture of the ground.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{Block, FillStyle, Grid, Polygons, Terrain};
use xpilot_pilot::view::Restyled;

use super::MARGIN;
use crate::art::Catalogue;
use crate::places::in_pixels;
use crate::rect::Rect;
use crate::shape::Sketch;
use crate::tiles::{self, Cover};
use crate::{Area, Colour, Fill, Picture, ShapeId, clip};

const WALL: Colour = Colour::hex(0x2f4db0);

/// A shape, with the part of the chart that it covers.
type Piece = (Rect, ShapeId);

pub(super) struct Chart {
    pixels: IVec2,
    /// Whether each piece must be small enough for the panel's margin to hide it.
    in_pieces: bool,
    ground: Vec<Piece>,
    /// What is laid over a polygon while it has another style, by the numbers of both.
    covers: HashMap<(u16, u8), Option<Piece>>,
}

impl Chart {
    pub(super) fn new(
        map: &Map,
        pixels: IVec2,
        in_pieces: bool,
        catalogue: &mut Catalogue,
    ) -> Self {
        Self {
            pixels,
            in_pieces,
            ground: match map.terrain() {
                Terrain::Blocks(grid) => block_chart(grid, pixels, in_pieces, catalogue),
                Terrain::Polygons(map) => polygon_chart(map, pixels, in_pieces, catalogue),
            },
            covers: HashMap::new(),
        }
    }

    /// In the order of drawing.
    pub(super) fn pieces(
        &mut self,
        map: &Map,
        restyled: &[Restyled],
        catalogue: &mut Catalogue,
    ) -> Vec<Piece> {
        let mut pieces = self.ground.clone();
        for &it in restyled {
            pieces.extend(
                *self
                    .covers
                    .entry((it.polygon, it.style))
                    .or_insert_with(|| {
                        let (rect, sketch) = cover(map.polygons()?, it, self.pixels.as_vec2())?;
                        let fits = !self.in_pieces || rect.size().max_element() < MARGIN;
                        fits.then(|| (rect, catalogue.define(sketch)))
                    }),
            );
        }
        pieces
    }
}

/// A polygon in the colour of its new style, or in black if that is kept off the radar.
fn cover(map: &Polygons, restyled: Restyled, size: Vec2) -> Option<(Rect, Sketch)> {
    let polygon = map.polygons.get(usize::from(restyled.polygon))?;
    let style = |number: u8| map.styles.fills.get(usize::from(number));
    let (old, new) = (style(polygon.style)?, style(restyled.style)?);
    let colour = match [old, new].map(|it| it.has(FillStyle::NOT_ON_RADAR)) {
        [true, true] => return None,
        [false, true] => Colour::BLACK,
        [_, false] => Colour::hex(new.colour).as_ground(),
    };
    let scale = size / map.size.as_vec2();
    let points = (polygon.vertices.iter()).map(|it| in_pixels(it.position) * scale);
    let points = clip::outline(points.collect(), Rect::new(Vec2::ZERO, size));
    let area = Area::within(
        &points,
        Fill {
            colour,
            texture: None,
        },
    )?;
    Some((Rect::holding(points), Sketch::new().area(area)))
}

fn polygon_chart(
    map: &Polygons,
    pixels: IVec2,
    in_pieces: bool,
    catalogue: &mut Catalogue,
) -> Vec<Piece> {
    let whole = Rect::new(Vec2::ZERO, pixels.as_vec2());
    let texture = Picture::radar_chart(map, whole.size());
    let fill = Fill {
        colour: Colour::BLACK,
        texture: texture.map(|it| (Arc::new(it), whole.max.with_x(0.0))),
    };
    let side = match in_pieces {
        // The hairline round a piece must be hidden too.
        true => IVec2::splat(MARGIN as i32 - 1),
        false => pixels,
    };
    let piece = |number: IVec2| {
        let rect = Rect::new((number * side).as_vec2(), side.as_vec2()).within(whole);
        let area = Area::within(&rect.corners(), fill.clone())?;
        Some((rect, catalogue.define(Sketch::new().area(area))))
    };
    tiles::cells((pixels + side - 1) / side)
        .filter_map(piece)
        .collect()
}

/// Where several blocks share a pixel, any wall among them lights it, so that thin ones show.
fn block_chart(
    grid: &Grid,
    pixels: IVec2,
    in_pieces: bool,
    catalogue: &mut Catalogue,
) -> Vec<Piece> {
    let cells = grid.size().min(pixels);
    let roomy = (pixels / grid.size()).min_element() >= 2;
    let covered = |cover: fn(Block) -> Cover, cell: IVec2| {
        if roomy {
            return cover(grid[cell]);
        }
        let [first, end] = [cell, cell + 1].map(|cell| cell * grid.size() / cells);
        if tiles::cells(end - first).any(|n| cover(grid[first + n]) != Cover::None) {
            Cover::Whole
        } else {
            Cover::None
        }
    };
    let side = match in_pieces {
        true => (MARGIN as i32 * cells / pixels).max(IVec2::ONE),
        false => cells,
    };
    let on_chart = |point: Vec2| match point * pixels.as_vec2() / cells.as_vec2() {
        // Pieces that met within a pixel would show a seam.
        point if in_pieces => point.round(),
        point => point,
    };
    let piece = |number: IVec2| {
        let first = number * side;
        let size = side.min(cells - first);
        let [decor, walls] = [Cover::decor, Cover::wall]
            .map(|cover| tiles::area(size, |cell| covered(cover, first + cell)));
        if decor.is_empty() && walls.is_empty() {
            return None;
        }
        let ground = Sketch::new().colour(Colour::OCHRE.faded(0.35)).tiles(decor);
        let ground = ground.colour(WALL).tiles(walls);
        let sketch = Sketch::new().with(ground, |point| on_chart(first.as_vec2() + point));
        let [min, max] = [first, first + size].map(|cell| on_chart(cell.as_vec2()));
        Some((Rect { min, max }, catalogue.define(sketch)))
    };
    tiles::cells((cells + side - 1) / side)
        .filter_map(piece)
        .collect()
}
