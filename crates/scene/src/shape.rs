//! Drawings that are defined once and then placed many times.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2};

use crate::{Area, Colour};

/// An index into [`Scene::shapes`](crate::Scene::shapes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(pub usize);

/// Areas and then paths, in painting order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    pub areas: Vec<Area>,
    pub paths: Vec<Path>,
}

impl Shape {
    /// Its paths, with neighbours that look alike together, as lists of points.
    pub(crate) fn strokes(
        &self,
    ) -> impl Iterator<Item = (Figure, Colour, impl Iterator<Item = &[Vec2]>)> {
        let is_alike = |a: &Path, b: &Path| (a.figure, a.colour) == (b.figure, b.colour);
        self.paths.chunk_by(is_alike).map(|alike| {
            let pieces = alike.iter().flat_map(|path| match path.figure {
                Figure::Tiles => path.points.chunks(4),
                _ => path.points.chunks(path.points.len()),
            });
            (alike[0].figure, alike[0].colour, pieces)
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    pub figure: Figure,
    pub points: Vec<Vec2>,
    pub colour: Colour,
}

/// What a path's points stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Line {
        width: f32,
        closed: bool,
    },
    /// A filled convex polygon.
    Convex,
    /// An area of any form, as convex pieces of four points each. They must join without a seam.
    Tiles,
    /// A soft light: an ellipse that [fades](Self::GLOW) to its rim. The two points are its centre,
    /// and the upper right corner of the rectangle round it.
    Glow,
}

impl Figure {
    /// A glow's opacity at some shares of the way to its rim. Between them it changes evenly.
    pub const GLOW: [(f32, f32); 4] = [(0.0, 1.0), (0.28, 0.55), (0.6, 0.15), (1.0, 0.0)];

    /// From the unit circle to the glow that has these points.
    pub fn ellipse(points: &[Vec2]) -> Affine2 {
        Affine2::from_scale_angle_translation(points[1] - points[0], 0.0, points[0])
    }

    pub(crate) fn is_closed(self) -> bool {
        !matches!(self, Self::Line { closed: false, .. })
    }
}

/// Lets drawings be written in whole numbers.
pub(crate) trait Point {
    fn vec2(self) -> Vec2;
}

impl Point for Vec2 {
    fn vec2(self) -> Vec2 {
        self
    }
}

impl Point for (i32, i32) {
    fn vec2(self) -> Vec2 {
        Vec2::new(self.0 as f32, self.1 as f32)
    }
}

/// Draws a [`Shape`], in white until told otherwise.
#[derive(Clone)]
pub(crate) struct Sketch {
    shape: Shape,
    colour: Colour,
    width: f32,
}

impl Sketch {
    pub(crate) fn new() -> Self {
        Self {
            shape: Shape::default(),
            colour: Colour::WHITE,
            width: 1.3,
        }
    }

    pub(crate) fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub(crate) fn opacity(self, opacity: f32) -> Self {
        self.colour(Colour::WHITE.faded(opacity))
    }

    pub(crate) fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    fn path(mut self, figure: Figure, points: impl IntoIterator<Item: Point>) -> Self {
        let mut points: Vec<_> = points.into_iter().map(Point::vec2).collect();
        if figure != Figure::Tiles {
            // A repeated point has no direction, which spoils the join there.
            points.dedup();
        }
        if !points.is_empty() {
            self.shape.paths.push(Path {
                figure,
                points,
                colour: self.colour,
            });
        }
        self
    }

    pub(crate) fn line(self, points: impl IntoIterator<Item: Point>) -> Self {
        let (width, closed) = (self.width, false);
        self.path(Figure::Line { width, closed }, points)
    }

    pub(crate) fn outline(self, points: impl IntoIterator<Item: Point>) -> Self {
        let (width, closed) = (self.width, true);
        self.path(Figure::Line { width, closed }, points)
    }

    /// A line, or an outline if it ends where it began.
    pub(crate) fn coast(self, points: &[Vec2]) -> Self {
        match points {
            [first, .., last] if first == last => self.outline(points[1..].iter().copied()),
            _ => self.line(points.iter().copied()),
        }
    }

    pub(crate) fn glow(self, centre: impl Point, radii: Vec2) -> Self {
        let centre = centre.vec2();
        self.path(Figure::Glow, [centre, centre + radii])
    }

    /// Lays a wide, faint line under each of its lines.
    pub(crate) fn haloed(mut self) -> Self {
        let halos = self.shape.paths.iter().filter_map(|path| {
            let Figure::Line { width, closed } = path.figure else {
                return None;
            };
            let width = width + 3.6;
            Some(Path {
                figure: Figure::Line { width, closed },
                points: path.points.clone(),
                colour: path.colour.faded(0.16),
            })
        });
        let halos = Vec::from_iter(halos);
        self.shape.paths.splice(..0, halos);
        self
    }

    pub(crate) fn convex(self, points: impl IntoIterator<Item: Point>) -> Self {
        self.path(Figure::Convex, points)
    }

    pub(crate) fn tiles(self, tiles: impl IntoIterator<Item = [Vec2; 4]>) -> Self {
        self.path(Figure::Tiles, tiles.into_iter().flatten())
    }

    pub(crate) fn area(mut self, area: Area) -> Self {
        if !area.outlines.is_empty() {
            self.shape.areas.push(area);
        }
        self
    }

    /// A convex outline over a faint fill.
    pub(crate) fn pane(self, points: impl IntoIterator<Item: Point> + Clone) -> Self {
        let colour = self.colour;
        self.colour(colour.faded(0.14))
            .convex(points.clone())
            .colour(colour)
            .outline(points)
    }

    pub(crate) fn ring(self, centre: impl Point, radius: f32) -> Self {
        self.outline(circle(centre.vec2(), radius))
    }

    pub(crate) fn dots(self, centres: impl IntoIterator<Item: Point>, radius: f32) -> Self {
        centres.into_iter().fold(self, |sketch, centre| {
            sketch.convex(circle(centre.vec2(), radius))
        })
    }

    pub(crate) fn dashed_ring(self, radius: f32, dashes: u8) -> Self {
        let step = TAU / f32::from(dashes);
        (0..dashes).fold(self, |sketch, dash| {
            sketch.line(arc(Vec2::ZERO, radius, f32::from(dash) * step, step * 0.66))
        })
    }

    pub(crate) fn dashes(self, from: Vec2, to: Vec2, on: f32, off: f32) -> Self {
        let (direction, length) = (to - from).normalize_and_length();
        (0..(length / (on + off)).ceil() as u16).fold(self, |sketch, dash| {
            let start = f32::from(dash) * (on + off);
            sketch.line([start, length.min(start + on)].map(|along| from + direction * along))
        })
    }

    /// Adds another drawing's paths with each of their points moved.
    pub(crate) fn with(mut self, other: Self, place: impl Fn(Vec2) -> Vec2) -> Self {
        for mut path in other.shape.paths {
            for point in &mut path.points {
                *point = place(*point);
            }
            self.shape.paths.push(path);
        }
        self
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.shape.areas.is_empty() && self.shape.paths.is_empty()
    }

    pub(crate) fn finish(self) -> Shape {
        self.shape
    }
}

/// Enough corners to look round when enlarged a few times.
fn corners_for(radius: f32) -> f32 {
    (7.0 * radius.sqrt()).max(6.0)
}

pub(crate) fn circle(centre: Vec2, radius: f32) -> impl Iterator<Item = Vec2> + Clone {
    polygon(corners_for(radius) as u16, radius).map(move |point| centre + point)
}

/// A regular polygon with a corner to the right.
pub(crate) fn polygon(corners: u16, radius: f32) -> impl Iterator<Item = Vec2> + Clone {
    (0..corners).map(move |n| radius * Vec2::from_angle(TAU * f32::from(n) / f32::from(corners)))
}

pub(crate) fn arc(
    centre: Vec2,
    radius: f32,
    start: f32,
    sweep: f32,
) -> impl Iterator<Item = Vec2> + Clone {
    let steps = (corners_for(radius) * sweep.abs() / TAU).ceil();
    (0..=steps as u16)
        .map(move |n| centre + radius * Vec2::from_angle(start + sweep * f32::from(n) / steps))
}
