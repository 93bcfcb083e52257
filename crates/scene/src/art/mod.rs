//! Every drawing that does not depend on the map, and the catalogue that defines each once.

mod edges;
mod effects;
pub(crate) mod ground;
mod hull;
mod items;
pub(crate) mod polygons;
pub(crate) mod symbols;

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::map::Gravity;
use xpilot_pilot::Item;

pub(crate) use effects::{STAR_FIELD, halo};
pub(crate) use hull::{HullShapes, inside, sides};

use crate::rect::Rect;
use crate::shape::{Sketch, circle, polygon};
use crate::{Colour, Shape, ShapeId};

/// An edge that shows, with the ground on its left, and the colour of its line if it has one.
pub(crate) type RimEdge = ([Vec2; 2], Option<Colour>);

/// A white drawing about its own zero, which points to the right where it has a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Art {
    /// A filled unit square with hard edges.
    Slab,
    /// A filled unit square with soft edges, for what moves.
    Speck,
    /// The outline of a unit square.
    Border,
    /// From zero, one unit long.
    Line,
    /// Like a line, but thick and glowing.
    Ray,
    /// Of this radius, as are the next three.
    Ring(u8),
    Disc(u8),
    DashedRing(u8),
    Cross(u8),
    /// With this many corners, at radius 1.
    Polygon(u8),
    Shot,
    Light,
    Ball,
    Mine,
    /// Of this length, with its nose at zero.
    Missile(u8),
    /// Of an engine at zero that drives to the right. The pilot's own is a shape apart, so that a
    /// back end can [draw it sooner](crate::OwnShip).
    Flame {
        is_own: bool,
    },
    /// These six are [effects].
    Stars(u8),
    Fireball,
    ShockWave,
    LitEdge {
        half_pixels: u8,
        has_line: bool,
    },
    Tracer,
    Streak,
    /// A small arrowhead.
    Arrow,
    /// Wreckage or an asteroid at about radius 1, in one of a few forms.
    Shard(u8),
    Rock(u8),
    /// The triangle in which an item floats.
    Crate,
    Icon(Item),
    Cannon,
    Base,
    Treasure,
    /// Where a ball rests on a polygon map.
    BallHome,
    Target,
    Checkpoint,
    Wormhole,
    /// These two have their own colours.
    WormholeExit,
    Gravity(Gravity),
    /// One of the HUD's two dashed lines.
    HudLine,
}

impl Art {
    /// Whether its lines have a halo where things glow. What comes in great numbers has none.
    fn has_halo(self) -> bool {
        use Art::*;
        matches!(self, Ball | Mine | Rock(_) | Crate | Polygon(_))
            || matches!(self, Cannon | Base | Treasure | Target | Checkpoint)
    }

    fn sketch(self, glows: bool) -> Sketch {
        let sketch = Sketch::new();
        let unit = Rect::around(Vec2::ZERO, Vec2::ONE).corners();
        let along = [Vec2::ZERO, Vec2::X];
        match self {
            Self::Slab => sketch.tiles([unit]),
            Self::Speck => sketch.convex(unit),
            Self::Border => sketch.width(1.0).outline(unit),
            Self::Line => sketch.line(along),
            Self::Ray => {
                let glow = sketch.opacity(0.2).width(7.0).line(along);
                glow.opacity(1.0).width(3.0).line(along)
            }
            Self::Ring(radius) => sketch.ring(Vec2::ZERO, radius.into()),
            Self::Disc(radius) => sketch.dots([Vec2::ZERO], radius.into()),
            Self::DashedRing(radius) => sketch.dashed_ring(radius.into(), 9),
            Self::Cross(radius) => {
                let arm = i32::from(radius);
                sketch
                    .line([(-arm, 0), (arm, 0)])
                    .line([(0, -arm), (0, arm)])
            }
            Self::Polygon(corners) => sketch.outline(polygon(corners.into(), 1.0)),
            Self::Shot => glowing(2.0),
            Self::Light => glowing(3.0).with(Self::Cross(7).sketch(glows), |point| point),
            Self::Ball => sketch.width(1.6).pane(circle(Vec2::ZERO, 10.0)),
            Self::Mine => sketch
                .pane([(-8, 0), (-4, -3), (4, -3), (8, 0), (4, 3), (-4, 3)])
                .line([(0, 3), (0, 6)]),
            Self::Missile(length) => missile(length.into()),
            Self::Flame { .. } => effects::flame(glows),
            Self::Stars(depth) => effects::stars(depth),
            Self::Fireball => effects::fireball(),
            Self::ShockWave => effects::shock_wave(),
            Self::LitEdge {
                half_pixels,
                has_line,
            } => effects::lit_edge(f32::from(half_pixels) / 2.0, has_line),
            Self::Tracer => effects::tracer(),
            Self::Streak => effects::streak(),
            Self::Arrow => {
                sketch
                    .convex([(7, 0), (-5, 6), (-2, 0)])
                    .convex([(7, 0), (-2, 0), (-5, -6)])
            }
            Self::Shard(form) => sketch.outline(lump(form, 7, 0.6)),
            Self::Rock(form) => sketch.width(1.6).outline(lump(form, 12, 0.25)),
            Self::Crate => sketch.pane([(-16, 11), (0, -17), (16, 11)]),
            Self::Icon(item) => items::icon(item),
            Self::Cannon => symbols::cannon(),
            Self::Base => symbols::base(),
            Self::Treasure => symbols::treasure(),
            Self::BallHome => sketch.dashed_ring(15.0, 6),
            Self::Target => symbols::target(),
            Self::Checkpoint => sketch.pane(polygon(4, symbols::HALF)),
            Self::Wormhole => symbols::wormhole(),
            Self::WormholeExit => symbols::wormhole_exit(),
            Self::Gravity(kind) => symbols::gravity(kind),
            Self::HudLine => sketch
                .width(1.0)
                .dashes(vec2(-88.0, 0.0), vec2(88.0, 0.0), 8.0, 4.0),
        }
    }
}

fn missile(length: i32) -> Sketch {
    let tail = -length.max(8);
    Sketch::new()
        .colour(Colour::AMBER)
        .convex([(tail, 2), (tail - 8, 0), (tail, -2)])
        .colour(Colour::WHITE)
        .convex([(0, 0), (-4, 2), (tail, 2), (tail, -2), (-4, -2)])
        .convex([(tail + 7, 0), (tail, 5), (tail, -5)])
}

fn glowing(radius: f32) -> Sketch {
    Sketch::new()
        .opacity(0.18)
        .dots([Vec2::ZERO], 2.2 * radius)
        .colour(Colour::WHITE)
        .dots([Vec2::ZERO], radius)
}

/// A number from 0 up to 1 that looks unrelated to its neighbours'.
pub(crate) fn scatter(seed: u32) -> f32 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    (mixed >> 16) as f32 / 65536.0
}

fn lump(form: u8, corners: u8, roughness: f32) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |n| {
        let dent = scatter(u32::from(form) << 8 | u32::from(n)) - 0.5;
        Vec2::from_angle(TAU * f32::from(n) / f32::from(corners)) * (1.0 + 1.4 * roughness * dent)
    })
}

/// The shapes defined so far.
#[derive(Default)]
pub(crate) struct Catalogue {
    shapes: Vec<Shape>,
    /// Whether the drawings that are asked for from now on glow. Each is kept both ways.
    pub(crate) glows: bool,
    art: HashMap<(Art, bool), ShapeId>,
    hulls: [HashMap<Vec<IVec2>, HullShapes>; 2],
}

impl Catalogue {
    pub(crate) fn of(shapes: &[Shape]) -> Self {
        let shapes = shapes.to_vec();
        Self {
            shapes,
            ..Self::default()
        }
    }

    pub(crate) fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    pub(crate) fn define(&mut self, sketch: Sketch) -> ShapeId {
        self.shapes.push(sketch.finish());
        ShapeId(self.shapes.len() - 1)
    }

    /// Only for pictures: a game's shapes never change.
    pub(crate) fn redefine(&mut self, shape: ShapeId, sketch: Sketch) {
        self.shapes[shape.0] = sketch.finish();
    }

    pub(crate) fn art(&mut self, art: Art) -> ShapeId {
        if let Some(&shape) = self.art.get(&(art, self.glows)) {
            return shape;
        }
        let shape = self.define(match art.sketch(self.glows) {
            sketch if self.glows && art.has_halo() => sketch.haloed(),
            sketch => sketch,
        });
        self.art.insert((art, self.glows), shape);
        shape
    }

    pub(crate) fn hull(&mut self, outline: &[IVec2]) -> HullShapes {
        if let Some(&hull) = self.hulls[usize::from(self.glows)].get(outline) {
            return hull;
        }
        let hull = HullShapes::define(outline, self);
        self.hulls[usize::from(self.glows)].insert(outline.to_vec(), hull);
        hull
    }
}
