//! How far it is to the walls.
//!
//! Asking `motion` about every block along a line would cost more than the rest of a game's step.
//! So on a block map a feeler leaps across squares of open blocks, and asks only about a block
//! that is partly solid.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{BLOCK, Block, Grid};
use xpilot_motion::{Geometry, Space, Surface, clicks};
use xpilot_pilot::View;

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
        for diagonal in 0..4 {
            let sign = IVec2::new(1 - (diagonal as i32 & 2), 1 - 2 * (diagonal as i32 & 1));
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

impl Feelers {
    pub(crate) fn new(map: Arc<Map>) -> Self {
        Self {
            squares: map.blocks().map(Squares::new),
            space: Space::new(map),
        }
    }

    /// For each of these unit vectors, the pixels from the view's centre to the first wall, or the [`LENGTH`].
    pub(crate) fn feel<const N: usize>(&self, view: &View, directions: [Vec2; N]) -> [f32; N] {
        const SIDE: f32 = BLOCK as f32;
        let from = clicks::confine(self.space.extent(), clicks::from_pixels(view.centre));
        let Some(Squares { height, sides }) = &self.squares else {
            return directions
                .map(|it| self.exactly(view, from, it, 0.0, LENGTH).unwrap_or(LENGTH));
        };
        // Lengths are in blocks from here on, and places are measured from a corner `MARGIN` blocks away.
        let cell = clicks::cell(from);
        let start = clicks::to_pixels(from - cell * clicks::BLOCK_CLICKS) / SIDE + MARGIN as f32;
        let corner = cell.x * height + cell.y;
        directions.map(|direction| {
            let is_back = direction.cmplt(Vec2::ZERO);
            let diagonal = 2 * usize::from(is_back.x) + usize::from(is_back.y);
            let sign = Vec2::select(is_back, Vec2::NEG_ONE, Vec2::ONE);
            let slowness = sign / direction.abs().max(Vec2::splat(1e-9));
            let (to_near_sides, nudged) = (Vec2::from(is_back) - start, start + 1e-4 * sign);
            let mut gone = 0.0;
            while gone < BLOCKS as f32 {
                let block = (nudged + direction * gone).as_ivec2();
                let side = sides[(corner + block.x * height + block.y) as usize][diagonal];
                if side == WALL {
                    return gone * SIDE;
                }
                let far_sides = block.as_vec2() + to_near_sides + sign * f32::from(side.abs());
                let exit = (far_sides * slowness).min_element();
                if side == PARTLY_SOLID
                    && let Some(hit) = self.exactly(view, from, direction, gone * SIDE, exit * SIDE)
                {
                    return hit.min(LENGTH);
                }
                gone = exit;
            }
            LENGTH
        })
    }

    /// The first wall along the part of a feeler from `near` to `far` pixels.
    fn exactly(&self, view: &View, from: IVec2, along: Vec2, near: f32, far: f32) -> Option<f32> {
        // Rounding to clicks must not step over a block's face.
        let (near, far) = ((near - 1.0).max(0.0), far + 1.0);
        let [start, end] = [near, far].map(|pixels| from + clicks::from_pixels(along * pixels));
        let on_map = clicks::confine(self.space.extent(), start);
        let walls = self.space.walls(|surface| is_solid(surface, view));
        let contact = walls.between(on_map, on_map + end - start)?;
        Some(near + contact.when.as_f32() * (far - near))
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
            for _ in 0..5000 {
                let from = size.map(|side| dice.below(side as usize) as i32);
                if feelers.space.walls(|_| true).embedded(from).is_some() {
                    continue;
                }
                view.centre = clicks::to_pixels(from);
                let along = dice.heading().unit();
                let exact = feelers.exactly(&view, from, along, 0.0, LENGTH - 1.0);
                let [felt] = feelers.feel(&view, [along]);
                hits += usize::from(exact.is_some());
                let error = (felt - exact.unwrap_or(LENGTH)).abs();
                assert!(error < 1.0, "{felt}, not {exact:?}, from {from} by {along}");
            }
            assert!(hits > 1000);
        }
    }
}
