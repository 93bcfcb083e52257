//! How far it is to the walls.
//!
//! Asking `motion` about every block along a line would cost more than the rest of a game's step.
//! So on a block map a feeler leaps across squares of open blocks, and asks only about a block
//! that is partly solid.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use wide::{f32x4, i32x4};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Block, Grid};
use xpilot_motion::{Geometry, Space, Surface, clicks};
use xpilot_pilot::View;

pub(crate) const COUNT: usize = 8;
/// The length of a feeler, in blocks and in pixels.
const BLOCKS: i32 = 10;
pub(crate) const LENGTH: f32 = (BLOCKS * BLOCK) as f32;
/// Blocks that are listed beyond each edge of the map, so that no feeler has to wrap.
const MARGIN: i32 = BLOCKS + 2;

/// For a block that is not open, in place of the side of its open square.
const WALL: i8 = 0;
const PARTLY_SOLID: i8 = -1;

#[derive(Debug)]
pub(crate) struct Feelers {
    pub(crate) space: Space,
    /// `None` on a polygon map.
    squares: Option<Squares>,
}

/// For each block and each diagonal, the side of the largest open square that starts there.
#[derive(Debug)]
struct Squares {
    height: i32,
    sides: Vec<[i8; 4]>,
}

impl Squares {
    fn new(grid: &Grid) -> Self {
        let size = grid.size() + 2 * MARGIN;
        let mut sides = vec![[WALL; 4]; size.element_product() as usize];
        let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(IVec2::from);
        for (diagonal, sign) in signs.into_iter().enumerate() {
            // Each block comes after its neighbours on the diagonal's side. The rim stays wall.
            let inward = |n, side, sign| if sign > 0 { side - 1 - n } else { n };
            for x in (1..size.x - 1).map(|n| inward(n, size.x, sign.x)) {
                for y in (1..size.y - 1).map(|n| inward(n, size.y, sign.y)) {
                    let at = |right, up| ((x + right) * size.y + y + up) as usize;
                    let beyond = [at(sign.x, 0), at(0, sign.y), at(sign.x, sign.y)];
                    let least = beyond.iter().map(|&it| sides[it][diagonal]).min();
                    sides[at(0, 0)][diagonal] = match grid.get(IVec2::new(x, y) - MARGIN) {
                        None | Some(Block::Wall | Block::Fuel { .. }) => WALL,
                        Some(block) if block.is_solid() => PARTLY_SOLID,
                        Some(_) => least.unwrap_or(WALL).clamp(0, BLOCKS as i8) + 1,
                    };
                }
            }
        }
        let height = size.y;
        Self { height, sides }
    }
}

/// Four feelers that leap together, since one alone would mostly wait for its own last result.
/// Lengths are in blocks, and places are measured from a corner [`MARGIN`] blocks from the ship's.
#[derive(Clone, Copy)]
struct Bundle {
    axes: [Axis; 2],
    diagonal: f32x4,
    gone: f32x4,
    /// Of the squares where they are.
    sides: f32x4,
}

#[derive(Clone, Copy)]
struct Axis {
    direction: f32x4,
    sign: f32x4,
    /// The length of feeler that crosses a block.
    slowness: f32x4,
    /// The start, a little ahead so that a side which has been reached has been crossed.
    nudged: f32x4,
    /// From the start to the side by which it enters block 0.
    to_first_side: f32x4,
}

impl Axis {
    fn new(start: f32, direction: f32x4) -> Self {
        let sign = (direction.simd_lt(f32x4::ZERO)).select(-f32x4::ONE, f32x4::ONE);
        Self {
            direction,
            sign,
            slowness: sign / direction.abs().fast_max(f32x4::splat(1e-9)),
            nudged: sign * 1e-4 + start,
            to_first_side: (f32x4::ONE - sign) * 0.5 - start,
        }
    }
}

impl Bundle {
    fn new(start: Vec2, directions: [Vec2; 4]) -> Self {
        let x = Axis::new(start.x, directions.map(|it| it.x).into());
        let y = Axis::new(start.y, directions.map(|it| it.y).into());
        Self {
            axes: [x, y],
            diagonal: f32x4::splat(1.5) - x.sign - y.sign * 0.5,
            gone: f32x4::ZERO,
            sides: f32x4::ZERO,
        }
    }

    /// Takes each across its square. Tells whether any has further to go.
    #[inline(always)]
    fn leap(&mut self, sides: &[i8], height: i32) -> bool {
        let [x, y] = &self.axes;
        let block = |it: &Axis| {
            (it.nudged + it.direction * self.gone)
                .fast_trunc_int()
                .round_float()
        };
        let (column, row) = (block(x), block(y));
        let index = (column * height as f32 + row) * 4.0 + self.diagonal;
        let [a, b, c, d] = index.fast_trunc_int().to_array();
        let side = |index: i32| i32::from(sides[index as usize]);
        self.sides = i32x4::from_array([side(a), side(b), side(c), side(d)]).round_float();
        let exit = |it: &Axis, block: f32x4| {
            (block + it.to_first_side + it.sign * self.sides) * it.slowness
        };
        let (exit, end) = (
            exit(x, column).fast_min(exit(y, row)),
            f32x4::splat(BLOCKS as f32),
        );
        let is_open = self.sides.simd_gt(f32x4::ZERO);
        self.gone = is_open.select(exit.fast_min(end), self.gone);
        (is_open & exit.simd_lt(end)).any()
    }
}

impl Feelers {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        Self {
            squares: map.blocks().map(Squares::new),
            space: Space::new(map),
        }
    }

    /// For each of these unit vectors, the pixels from the view's centre to the first wall, or the [`LENGTH`].
    pub(crate) fn feel(&self, view: &View, directions: &[Vec2; COUNT]) -> [f32; COUNT] {
        const SIDE: f32 = BLOCK as f32;
        let from = clicks::confine(self.space.extent(), clicks::from_pixels(view.centre));
        let Some(Squares { height, sides }) = &self.squares else {
            return directions.map(|along| self.exactly(view, from, along, 0.0));
        };
        let cell = clicks::cell(from);
        let start = clicks::to_pixels(from - cell * clicks::BLOCK_CLICKS) / SIDE + MARGIN as f32;
        let sides = sides[(cell.x * height + cell.y) as usize..].as_flattened();
        let fours = directions.as_chunks().0;
        let mut bundles = [Bundle::new(start, fours[0]), Bundle::new(start, fours[1])];
        while bundles[0].leap(sides, *height) | bundles[1].leap(sides, *height) {}

        let mut pixels = [0.0; COUNT];
        for (number, bundle) in bundles.iter().enumerate() {
            let pixels = &mut pixels[4 * number..][..4];
            pixels.copy_from_slice((bundle.gone * SIDE).as_array());
            let unsure = bundle.sides.simd_lt(f32x4::ZERO).to_bitmask();
            for lane in (0..4)
                .take_while(|_| unsure != 0)
                .filter(|it| unsure >> it & 1 == 1)
            {
                pixels[lane] = self.exactly(view, from, fours[number][lane], pixels[lane]);
            }
        }
        pixels
    }

    /// The same for one feeler, which is known to be clear for so many pixels.
    fn exactly(&self, view: &View, from: IVec2, along: Vec2, clear: f32) -> f32 {
        // Rounding to clicks must not step over a block's face.
        let near = (clear - 1.0).max(0.0);
        let [start, end] = [near, LENGTH].map(|pixels| from + clicks::from_pixels(along * pixels));
        let on_map = clicks::confine(self.space.extent(), start);
        let walls = self.space.walls(|surface| is_solid(surface, view));
        let contact = walls.between(on_map, on_map + end - start);
        contact.map_or(LENGTH, |it| near + it.when.as_f32() * (LENGTH - near))
    }
}

fn is_solid(surface: Surface, view: &View) -> bool {
    match surface {
        Surface::Edge | Surface::Wall | Surface::Treasure(_) | Surface::BallArea => true,
        Surface::BallTarget(_) | Surface::Wormhole(_) => false,
        Surface::Cannon(index) => {
            (view.cannons.iter()).all(|it| it.standing || usize::from(it.index) != index)
        }
        Surface::Target(index) => {
            (view.targets.iter()).all(|it| it.standing || usize::from(it.index) != index)
        }
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::{Source, map, options::Layers};

    use super::*;
    use crate::dice::Dice;

    #[test]
    fn leaping_finds_the_walls_that_motion_does() {
        let small = "edgeWrap: yes\nmapData: \\multiline: End\n_  q\n c  \n  * \nEnd\n";
        let open = "mapData: \\multiline: End\n_  \n s \n   \nEnd\n";
        for text in [include_str!("../../../assets/maps/citadel.xp"), small, open] {
            let loaded = map::load(&Source::new("map", text), &Layers::stock());
            let feelers = Feelers::new(loaded.map.unwrap().into());
            let (mut dice, mut view) = (Dice::new(1), View::default());
            let (size, mut hits) = (feelers.space.extent().size() * clicks::PIXEL, 0);
            for _ in 0..500 {
                let from = size.map(|side| dice.below(side as usize) as i32);
                if feelers.space.walls(|_| true).embedded(from).is_some() {
                    continue;
                }
                view.centre = clicks::to_pixels(from);
                let directions = [(); COUNT].map(|()| dice.heading().unit());
                for (felt, along) in feelers.feel(&view, &directions).into_iter().zip(directions) {
                    let exact = feelers.exactly(&view, from, along, 0.0);
                    hits += usize::from(exact < LENGTH);
                    // One that runs right through a corner may count as passing on either side.
                    let agrees = [0, -2, 2].into_iter().any(|clicks| {
                        let beside = from + (along.perp() * clicks as f32).round().as_ivec2();
                        (felt - feelers.exactly(&view, beside, along, 0.0)).abs() < 1.0
                    });
                    assert!(agrees, "{felt}, not {exact}, from {from} by {along}");
                }
            }
            assert!(hits > 1000);
        }
    }
}
