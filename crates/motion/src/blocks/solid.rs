//! The shapes of solid blocks, as convex polygons in clicks from the block's lower left corner.

use std::sync::LazyLock;

use glam::{I64Vec2, IVec2};
use xpilot_formats::map::{Corner, Facing};
use xpilot_pilot::Heading;

use crate::clicks::BLOCK_CLICKS;
use crate::outline::sides;

const SIDE: i64 = BLOCK_CLICKS as i64;
const HALF: i64 = SIDE / 2;
const LOWER_LEFT: I64Vec2 = I64Vec2::new(0, 0);
const LOWER_RIGHT: I64Vec2 = I64Vec2::new(SIDE, 0);
const UPPER_RIGHT: I64Vec2 = I64Vec2::new(SIDE, SIDE);
const UPPER_LEFT: I64Vec2 = I64Vec2::new(0, SIDE);

const CANNON_HEIGHT: i64 = SIDE / 3;
const CANNON_RIGHT: [I64Vec2; 3] = [LOWER_LEFT, I64Vec2::new(CANNON_HEIGHT, HALF), UPPER_LEFT];
const CANNON_UP: [I64Vec2; 3] = [LOWER_LEFT, LOWER_RIGHT, I64Vec2::new(HALF, CANNON_HEIGHT)];
const CANNON_LEFT: [I64Vec2; 3] = [
    LOWER_RIGHT,
    UPPER_RIGHT,
    I64Vec2::new(SIDE - CANNON_HEIGHT, HALF),
];
const CANNON_DOWN: [I64Vec2; 3] = [
    UPPER_RIGHT,
    UPPER_LEFT,
    I64Vec2::new(HALF, SIDE - CANNON_HEIGHT),
];

/// Sixteen chords stay within a tenth of a pixel of the dome.
static TREASURE: LazyLock<Vec<I64Vec2>> = LazyLock::new(|| {
    let dome = (0..=16).map(|n| {
        (Heading::new(4 * n).unit() * HALF as f32)
            .round()
            .as_i64vec2()
            + HALF
    });
    [LOWER_LEFT, LOWER_RIGHT].into_iter().chain(dome).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solid {
    Block,
    HalfBlock(Corner),
    Cannon(Facing),
    Treasure,
    /// A wormhole's mouth. It ends a move that enters it, but things may be inside it.
    Mouth,
}

impl Solid {
    /// Anticlockwise.
    #[inline]
    pub(super) fn corners(self) -> &'static [I64Vec2] {
        match self {
            Self::Block | Self::Mouth => &[LOWER_LEFT, LOWER_RIGHT, UPPER_RIGHT, UPPER_LEFT],
            Self::HalfBlock(Corner::LowerLeft) => &[LOWER_LEFT, LOWER_RIGHT, UPPER_LEFT],
            Self::HalfBlock(Corner::LowerRight) => &[LOWER_LEFT, LOWER_RIGHT, UPPER_RIGHT],
            Self::HalfBlock(Corner::UpperRight) => &[LOWER_RIGHT, UPPER_RIGHT, UPPER_LEFT],
            Self::HalfBlock(Corner::UpperLeft) => &[LOWER_LEFT, UPPER_RIGHT, UPPER_LEFT],
            Self::Cannon(Facing::Right) => &CANNON_RIGHT,
            Self::Cannon(Facing::Up) => &CANNON_UP,
            Self::Cannon(Facing::Left) => &CANNON_LEFT,
            Self::Cannon(Facing::Down) => &CANNON_DOWN,
            Self::Treasure => &TREASURE,
        }
    }

    /// Each face's first end and the way to its other; the solid lies to the left.
    #[inline]
    pub(super) fn faces(self) -> impl Iterator<Item = (I64Vec2, I64Vec2)> {
        sides(self.corners()).map(|(from, to)| (from, to - from))
    }

    /// Whether it is wall along the whole of the block's side in this direction.
    pub(super) fn seals(self, side: IVec2) -> bool {
        match self {
            Self::Block => true,
            Self::HalfBlock(corner) => corner.diagonal().dot(side) > 0,
            Self::Cannon(_) | Self::Treasure | Self::Mouth => false,
        }
    }

    /// Whether `point` is strictly inside. On a face, an endlessly small step along `first` decides,
    /// and then a smaller one along `second`.
    pub(super) fn holds(self, point: I64Vec2, first: I64Vec2, second: I64Vec2) -> bool {
        self.faces()
            .all(|(from, along)| [point - from, first, second].map(|v| along.perp_dot(v)) > [0; 3])
    }
}
