//! The drawings of stars, fire and light, which have their own colours.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::scatter;
use crate::Colour;
use crate::rect::Rect;
use crate::shape::{Sketch, polygon};

/// The side of a square of stars, in pixels.
pub(crate) const STAR_FIELD: f32 = 1200.0;

const RED_HOT: Colour = Colour::hex(0xff4a14);
const ORANGE: Colour = Colour::hex(0xf58f14);
const YELLOW: Colour = Colour::hex(0xffd98a);

/// Nearer ones are fewer and larger. All are dim and cool, so that none is taken for a shot or a spark.
pub(super) fn stars(depth: u8) -> Sketch {
    let (count, side, colour) = match depth {
        0 => (130, 1.0, Colour::hex(0x8f9cff).faded(0.5)),
        1 => (45, 2.0, Colour::hex(0x8fa8ff).faded(0.3)),
        _ => (12, 2.0, Colour::hex(0x9cbcff).faded(0.6)),
    };
    let places = (0..count).map(|n| {
        let seed = u32::from(depth) << 16 | n << 1;
        (vec2(scatter(seed), scatter(seed + 1)) * STAR_FIELD).floor()
    });
    let squares = places.map(|it| Rect::new(it, Vec2::splat(side)).corners());
    Sketch::new().colour(colour).tiles(squares)
}

pub(super) fn flame(glows: bool) -> Sketch {
    let mut sketch = Sketch::new();
    if glows {
        sketch = (sketch.colour(RED_HOT.faded(0.7))).glow((-9, 0), vec2(32.0, 20.0));
    }
    sketch
        .colour(ORANGE.faded(0.75))
        .convex([(0, 2), (-5, 4), (-22, 0), (-5, -4), (0, -2)])
        .colour(YELLOW)
        .convex([(0, 1), (-3, 2), (-12, 0), (-3, -2), (0, -1)])
}

pub(super) fn fireball() -> Sketch {
    let haze = Sketch::new().colour(RED_HOT.faded(0.6));
    let haze = haze.glow(Vec2::ZERO, Vec2::splat(76.0));
    let billows = (0..3_u8).fold(haze.colour(ORANGE.faded(0.8)), |sketch, n| {
        let [turn, far] = [n, n + 8].map(|seed| scatter(seed.into()));
        let way = Vec2::from_angle(TAU * (f32::from(n) + 0.6 * turn) / 3.0);
        sketch.glow(way * (10.0 + 10.0 * far), Vec2::splat(38.0 - 12.0 * far))
    });
    // It is never white, since ships and shots are.
    let core = billows.colour(Colour::hex(0xffc45c));
    core.glow(Vec2::ZERO, Vec2::splat(32.0))
}

pub(super) fn shock_wave() -> Sketch {
    let sketch = Sketch::new().colour(ORANGE.faded(0.8));
    sketch.width(2.0).outline(polygon(40, 90.0))
}

/// About its middle, with the ground above it.
pub(super) fn lit_edge(length: f32, has_line: bool) -> Sketch {
    let bands = [(13.0, 0.17), (6.0, 0.28)].into_iter();
    let wash = bands.fold(Sketch::new(), |sketch, (depth, opacity)| {
        let sketch = sketch.colour(Colour::hex(0xff7a2a).faded(opacity));
        sketch.tiles([Rect::new(-Vec2::X * length / 2.0, vec2(length, depth)).corners()])
    });
    let ends = [-0.5, 0.5].map(|share| Vec2::X * length * share);
    match has_line {
        true => wash.colour(Colour::hex(0xffc46e)).width(2.0).line(ends),
        false => wash,
    }
}

/// A shot that flies to the right. Its dark rim sets it off against a fire.
pub(super) fn tracer() -> Sketch {
    Sketch::new()
        .colour(Colour::BLACK.faded(0.7))
        .convex(polygon(8, 4.2))
        .colour(Colour::hex(0x8fc4ff).faded(0.42))
        .convex([(4, 0), (1, 3), (-18, 0), (1, -3)])
        .colour(Colour::WHITE)
        .convex(polygon(8, 2.4))
}

/// A spark that is one unit wide, and flies fast to the right.
pub(super) fn streak() -> Sketch {
    Sketch::new().convex([vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-6.0, 0.0)])
}

/// The glow round some lines. Bands of tiles cost a third of what wide lines would.
pub(crate) fn halo(lines: &[(Colour, Vec<Vec2>)]) -> Sketch {
    let mut sketch = Sketch::new();
    for (reach, opacity) in [(6.0, 0.1), (2.8, 0.2)] {
        for (colour, line) in lines {
            sketch = sketch
                .colour(colour.faded(opacity))
                .tiles(band(line, reach));
        }
    }
    sketch
}

/// All within reach of a line, which is closed if it ends where it began.
fn band(line: &[Vec2], reach: f32) -> impl Iterator<Item = [Vec2; 4]> {
    let last = line.len() - 1;
    let across = move |n: usize| {
        let [before, after] = match line[0] == line[last] {
            true => [(n + last - 1) % last, n % last],
            false => [n.saturating_sub(1), n.min(last - 1)],
        };
        let [before, after] = [before, after].map(|n| (line[n + 1] - line[n]).normalize().perp());
        // At a sharp corner it is narrower, or it would stand out as a spike.
        let mitre = reach * (before + after) / (1.0 + before.dot(after)).max(0.5);
        [line[n] - mitre, line[n] + mitre]
    };
    (0..last).map(move |n| {
        let ([a, d], [b, c]) = (across(n), across(n + 1));
        [a, b, c, d]
    })
}
