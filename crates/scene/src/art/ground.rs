//! What never changes on a map, as one drawing for each square of blocks.

use glam::IVec2;
use xpilot_formats::map::{Block, centre_of};
use xpilot_pilot::Looks;

use super::RimEdge;
use super::symbols::{self, SIDE};
use crate::Colour;
use crate::shape::Sketch;
use crate::tiles::{self, Cover};

/// A chunk's side, in blocks.
pub(crate) const CHUNK: i32 = 16;

/// Fill and outline.
pub(crate) fn wall_colours(looks: &Looks) -> [Colour; 2] {
    let line = Colour::of_palette(looks.wall_colour);
    // Even a filled wall is darker than its outline, so that what stands on it can be seen.
    [
        line.dimmed(if looks.filled_walls { 0.45 } else { 0.18 }),
        line,
    ]
}

fn decor_colours(looks: &Looks) -> [Colour; 2] {
    let line = Colour::of_palette(looks.decor_colour).dimmed(0.74);
    [
        line.dimmed(if looks.filled_decor { 0.6 } else { 0.13 }),
        line,
    ]
}

/// The cells from zero up to `size`. `block` is also asked about those just outside.
pub(crate) fn chunk(size: IVec2, block: impl Fn(IVec2) -> Block) -> Sketch {
    styled_chunk(&Looks::default(), IVec2::ZERO, size, block)
}

/// Like [`chunk`], as a pilot likes it. `corner` is where its first cell lies on the map.
pub(crate) fn styled_chunk(
    looks: &Looks,
    corner: IVec2,
    size: IVec2,
    block: impl Fn(IVec2) -> Block,
) -> Sketch {
    let decor = |cell| match looks.decor {
        true => Cover::decor(block(cell)),
        false => Cover::None,
    };
    let decor = ground(size, decor, decor_colours(looks));
    let walls = ground(size, |cell| Cover::wall(block(cell)), wall_colours(looks));
    // By these dots a pilot judges speed in open space.
    let has_dots = looks.dot_spacing > 0 && looks.dot_size > 0;
    let has_dot = |cell| has_dots && (corner + cell) % i32::from(looks.dot_spacing) == IVec2::ZERO;
    let mut sketch = Sketch::new()
        .with(decor, |point| point * SIDE)
        .with(walls, |point| point * SIDE)
        .colour(Colour::BLUE.faded(0.55));
    for cell in tiles::cells(size) {
        if let Some(symbol) = symbols::still(block(cell)) {
            sketch = sketch.with(symbol, |point| point + centre_of(cell));
        } else if block(cell) == Block::Empty && has_dot(cell) {
            sketch = sketch.dots([centre_of(cell)], f32::from(looks.dot_size) / 2.0);
        }
    }
    sketch
}

fn ground(size: IVec2, cover: impl Fn(IVec2) -> Cover, [fill, line]: [Colour; 2]) -> Sketch {
    let filled = Sketch::new().colour(fill).tiles(tiles::area(size, &cover));
    let coasts = tiles::coasts(size, cover).into_iter();
    coasts.fold(filled.colour(line).width(1.6), |sketch, it| {
        sketch.coast(&it)
    })
}

/// The edges of a chunk's walls, in pixels.
pub(crate) fn rim(looks: &Looks, size: IVec2, block: impl Fn(IVec2) -> Block) -> Vec<RimEdge> {
    let ([_, line], mut edges) = (wall_colours(looks), Vec::new());
    if !looks.plain && !line.is_nearly_black() {
        for coast in tiles::coasts(size, |cell| Cover::wall(block(cell))) {
            let ends = coast.array_windows().map(|it| it.map(|point| point * SIDE));
            edges.extend(ends.map(|it| (it, Some(line))));
        }
    }
    edges
}
