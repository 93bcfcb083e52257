//! What stands on a block, drawn about the block's centre.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};
use xpilot_formats::map::{BLOCK, Block, Gravity, Wormhole};

use crate::Colour;
use crate::rect::Rect;
use crate::shape::{Sketch, arc};

pub(crate) const SIDE: f32 = BLOCK as f32;
pub(crate) const HALF: f32 = SIDE / 2.0;

/// Its letter, or its number where a polygon map has more checkpoints than there are letters.
pub(crate) fn checkpoint_name(place: u8) -> String {
    match place {
        ..26 => char::from(b'A' + place).to_string(),
        _ => format!("#{}", u16::from(place) + 1),
    }
}

pub(super) fn cannon() -> Sketch {
    let tip = vec2(SIDE / 3.0 - HALF, 0.0);
    Sketch::new().pane([vec2(-HALF, -HALF), tip, vec2(-HALF, HALF)])
}

pub(super) fn base() -> Sketch {
    Sketch::new()
        .width(2.4)
        .line([vec2(-HALF, -HALF), vec2(-HALF, HALF)])
}

pub(super) fn treasure() -> Sketch {
    let floor = [vec2(-HALF, -HALF), vec2(HALF, -HALF)];
    Sketch::new().pane(arc(Vec2::ZERO, HALF, 0.0, PI).chain(floor))
}

pub(super) fn target() -> Sketch {
    let square = |side| Rect::around(Vec2::ZERO, Vec2::splat(side)).corners();
    Sketch::new().pane(square(SIDE - 1.0)).outline(square(18.0))
}

pub(super) fn wormhole() -> Sketch {
    Sketch::new()
        .ring((0, 0), 16.5)
        .ring((4, 0), 11.5)
        .ring((8, 0), 6.5)
}

/// The drawing, in its own colours, of a symbol that never changes.
pub(crate) fn still(block: Block) -> Option<Sketch> {
    Some(match block {
        Block::Gravity(kind) => gravity(kind),
        Block::Wormhole(Wormhole::Exit) => wormhole_exit(),
        Block::Friction => [-9, 0, 9].into_iter().fold(
            Sketch::new().colour(Colour::SLATE.faded(0.4)),
            |sketch, y| sketch.line([(-12, y - 2), (-4, y + 2), (4, y - 2), (12, y + 2)]),
        ),
        _ => return None,
    })
}

pub(super) fn wormhole_exit() -> Sketch {
    let sketch = Sketch::new().colour(Colour::RED.faded(0.9));
    sketch.dashed_ring(14.0, 8).ring((0, 0), 5.0)
}

pub(super) fn gravity(kind: Gravity) -> Sketch {
    let sketch = Sketch::new().colour(Colour::RED.faded(0.8));
    let minus = |sketch: Sketch| sketch.ring((0, 0), 16.0).line([(-10, 0), (10, 0)]);
    let clockwise = |sketch: Sketch| {
        sketch
            .line(arc(Vec2::ZERO, 12.0, FRAC_PI_2, PI * 5.0 / 3.0))
            .line([(-4, 16), (1, 12), (-4, 7)])
    };
    match kind {
        Gravity::Attract => minus(sketch),
        Gravity::Repel => minus(sketch).line([(0, -10), (0, 10)]),
        Gravity::Clockwise => clockwise(sketch),
        Gravity::Anticlockwise => {
            Sketch::new().with(clockwise(sketch), |point| point.with_x(-point.x))
        }
        Gravity::Current(facing) => {
            let arrow = sketch
                .line([(-14, 0), (14, 0)])
                .line([(6, 8), (14, 0), (6, -8)]);
            Sketch::new().with(arrow, |point| facing.unit().as_vec2().rotate(point))
        }
    }
}
