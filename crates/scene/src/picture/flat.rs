//! Blocks as patches of flat colour, painted straight into pixels.
//!
//! A drawn symbol costs the same however small it is. A patch costs only the pixels that it covers.

use std::mem::{Discriminant, discriminant};

use glam::{IVec2, Vec2, Vec3, vec2};
use resvg::tiny_skia::Pixmap;
use xpilot_formats::map::{Block, Facing, Grid};

use crate::Colour;
use crate::rect::Rect;

/// The least side, in pixels, of a thing that pilots look for.
pub(super) const SPECK: f32 = 3.0;
/// No patch needs more pixels on a side than this to show its form.
const FINEST: f32 = 4.0;

/// Roughly how many points it takes to draw a symbol, a block at the edge of the ground, and an
/// empty block's share of the dots.
const SYMBOL_POINTS: f32 = 100.0;
const EDGE_POINTS: f32 = 8.0;
const EMPTY_POINTS: f32 = 0.5;
/// How many points a picture may draw: this many for each pixel, within the bounds below.
const POINTS_PER_PIXEL: f32 = 0.25;
const FEWEST_POINTS: f32 = 200_000.0;
/// This also keeps a picture under the million elements that SVG readers take.
const MOST_POINTS: f32 = 5_000_000.0;

/// Blocks of one kind are either all drawn or all flat.
pub(super) type Kind = Discriminant<Block>;

pub(super) fn kind_of(block: Block) -> Kind {
    discriminant(&whole(block))
}

fn whole(block: Block) -> Block {
    match block {
        Block::HalfWall(_) => Block::Wall,
        Block::HalfDecor(_) => Block::Decor,
        block => block,
    }
}

/// The kinds of which the map has too many to draw on a canvas of this size. The costliest give
/// way first, so a few bases among a great many wormholes are still drawn.
pub(super) fn too_many(grid: &Grid, canvas: Vec2) -> Vec<Kind> {
    let mut costs: Vec<(Kind, f32)> = Vec::new();
    for (cell, block) in grid.cells() {
        let is_alike = |side: &Facing| grid.get(cell + side.unit()) == Some(block);
        let points = match block {
            Block::Empty => EMPTY_POINTS,
            Block::Wall | Block::Decor if Facing::ALL.iter().all(is_alike) => continue,
            Block::Wall | Block::Decor | Block::HalfWall(_) | Block::HalfDecor(_) => EDGE_POINTS,
            _ => SYMBOL_POINTS,
        };
        match costs.iter_mut().find(|(kind, _)| *kind == kind_of(block)) {
            Some((_, cost)) => *cost += points,
            None => costs.push((kind_of(block), points)),
        }
    }
    costs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut left = (canvas.element_product() * POINTS_PER_PIXEL).clamp(FEWEST_POINTS, MOST_POINTS);
    costs.retain(|(_, cost)| {
        left -= cost;
        left < 0.0
    });
    costs.into_iter().map(|(kind, _)| kind).collect()
}

/// What lies under all else in a picture.
pub(super) struct Patches {
    /// By rows from the bottom.
    blocks: Vec<Block>,
    size: IVec2,
    /// Where the map is on the canvas.
    place: Rect,
}

impl Patches {
    pub(super) fn new(grid: &Grid, place: Rect, is_flat: impl Fn(Block) -> bool) -> Self {
        let size = grid.size();
        let patch = |cell| Some(grid[cell]).filter(|&block| is_flat(block));
        let blocks = crate::tiles::cells(size).map(|cell| patch(cell).unwrap_or_default());
        Self {
            blocks: blocks.collect(),
            size,
            place,
        }
    }

    /// The size of an image of the canvas that may be stretched to it.
    pub(super) fn resolution(&self, canvas: IVec2) -> IVec2 {
        let block = (self.place.size() / self.size.as_vec2()).max_element();
        (canvas.as_vec2() * (FINEST / block).min(1.0))
            .ceil()
            .as_ivec2()
    }

    /// Fills all of the image, which stands for the whole `canvas`. Each pixel is the average of
    /// the blocks under it, so a wall that is thinner than a pixel does not come and go.
    pub(super) fn paint(&self, image: &mut Pixmap, canvas: IVec2) {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let scale = vec2(width as f32, height as f32) / canvas.as_vec2();
        let corner = self.place.min * scale;
        let block = self.place.size() * scale / self.size.as_vec2();
        let columns: Vec<_> = (0..width)
            .flat_map(|x| overlaps(x, corner.x, block.x, self.size.x))
            .collect();
        let pixels = image.data_mut().as_chunks_mut().0;
        let mut sums = vec![Vec3::ZERO; width];
        for (y, line) in pixels.chunks_mut(width).rev().enumerate() {
            sums.fill(Vec3::ZERO);
            for row in overlaps(y, corner.y, block.y, self.size.y) {
                let blocks = &self.blocks[row.block * self.size.x as usize..];
                for column in &columns {
                    if !matches!(blocks[column.block], Block::Empty) {
                        sums[column.pixel] += light(blocks[column.block], column, &row);
                    }
                }
            }
            for (pixel, sum) in line.iter_mut().zip(&sums) {
                let level = |sum: f32| (sum + 0.5) as u8;
                *pixel = [level(sum.x), level(sum.y), level(sum.z), u8::MAX];
            }
        }
        if block.min_element() >= SPECK {
            return;
        }
        for (cell, &kind) in crate::tiles::cells(self.size).zip(&self.blocks) {
            if let Block::Base { .. } | Block::Treasure { .. } | Block::Checkpoint(_) = kind {
                let first = (corner + (cell.as_vec2() + 0.5) * block - SPECK / 2.0).round();
                let (x, y) = (first.x, first.y);
                for y in y as usize..((y + SPECK) as usize).min(height) {
                    let line = &mut pixels[(height - 1 - y) * width..][..width];
                    line[(x as usize).min(width)..((x + SPECK) as usize).min(width)]
                        .fill(Colour::of_block(kind).0);
                }
            }
        }
    }
}

/// What a pixel and a block share along one axis.
struct Overlap {
    pixel: usize,
    block: usize,
    /// As a part of the pixel.
    share: f32,
    /// These two are in blocks, and the middle is measured from the block's own.
    length: f32,
    middle: f32,
}

/// The blocks under a pixel, of a line of `count` that begins at `start`.
fn overlaps(pixel: usize, start: f32, side: f32, count: i32) -> impl Iterator<Item = Overlap> {
    let [from, to] = [pixel, pixel + 1].map(|edge| (edge as f32 - start) / side);
    (from as usize..(to.ceil() as usize).min(count as usize)).map(move |block| {
        let [from, to] = [from, to].map(|edge| (edge - block as f32).clamp(0.0, 1.0));
        Overlap {
            pixel,
            block,
            share: (to - from) * side,
            length: to - from,
            middle: (from + to - 1.0) / 2.0,
        }
    })
}

/// What a block adds to a pixel's red, green and blue.
fn light(block: Block, x: &Overlap, y: &Overlap) -> Vec3 {
    let covered = match block {
        Block::HalfWall(corner) | Block::HalfDecor(corner) => {
            let depth = corner.diagonal().as_vec2().dot(vec2(x.middle, y.middle));
            (0.5 + depth / (x.length + y.length).max(f32::EPSILON)).clamp(0.0, 1.0)
        }
        _ => 1.0,
    };
    let [red, green, blue, _] = Colour::of_block(whole(block)).0;
    Vec3::new(red.into(), green.into(), blue.into()) * (covered * x.share * y.share)
}
