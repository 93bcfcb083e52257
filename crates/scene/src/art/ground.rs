//! What never changes on a map, as one drawing for each square of blocks.

use glam::IVec2;
use xpilot_formats::map::{Block, Wormhole, centre_of};

use super::symbols::{self, SIDE};
use crate::Colour;
use crate::shape::Sketch;
use crate::tiles::{self, Cover};

/// A chunk's side, in blocks.
pub(crate) const CHUNK: i32 = 16;
pub(crate) const WALL_FILL: Colour = Colour::hex(0x0c1533);

/// Blocks between the dots by which a pilot judges speed in open space.
const DOT_SPACING: i32 = 4;
/// Fill and outline.
const WALL: [Colour; 2] = [WALL_FILL, Colour::BLUE];
const DECOR: [Colour; 2] = [Colour::hex(0x120c02), Colour::hex(0x8a5800)];

/// Whether it moves or changes with the game, so that [`chunk`] leaves it out.
pub(crate) fn is_fixture(block: Block) -> bool {
    matches!(
        block,
        Block::Fuel { .. }
            | Block::Cannon { .. }
            | Block::Base { .. }
            | Block::Treasure { .. }
            | Block::Target { .. }
            | Block::Wormhole(Wormhole::BothWays | Wormhole::Entrance)
            | Block::Checkpoint(_)
            | Block::ItemConcentrator
            | Block::AsteroidConcentrator
    )
}

/// The cells from zero up to `size`. `block` is also asked about those just outside.
pub(crate) fn chunk(size: IVec2, block: impl Fn(IVec2) -> Block) -> Sketch {
    let decor = ground(size, |cell| Cover::decor(block(cell)), DECOR);
    let walls = ground(size, |cell| Cover::wall(block(cell)), WALL);
    let mut sketch = Sketch::new()
        .with(decor, |point| point * SIDE)
        .with(walls, |point| point * SIDE)
        .colour(Colour::BLUE.faded(0.55));
    for cell in tiles::cells(size) {
        if let Some(symbol) = symbols::still(block(cell)) {
            sketch = sketch.with(symbol, |point| point + centre_of(cell));
        } else if block(cell) == Block::Empty && cell % DOT_SPACING == IVec2::ZERO {
            sketch = sketch.dots([centre_of(cell)], 1.0);
        }
    }
    sketch
}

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
