//! The edges of the ground, which glow, and catch the light of fires.

use glam::Vec2;

use crate::art::{Art, Catalogue, RimEdge, halo};
use crate::pen::Pen;
use crate::{Colour, ShapeId};

/// In pixels: the longest stretch of an edge that is lit evenly.
const STRETCH: f32 = 17.5;
/// Light is rounded to so many levels, since a distant back end is told of every change.
const LEVELS: f32 = 12.0;
/// These bound the cost of a frame. Ground with more edges in one chunk stays plain.
const MOST_EDGES: usize = 400;
const MOST_LIT: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Light {
    pub(crate) at: Vec2,
    pub(crate) reach: f32,
    /// From 0 to 1.
    pub(crate) strength: f32,
}

impl Light {
    /// On a point of an edge that runs this way, with the ground on its left.
    fn on(&self, point: Vec2, along: Vec2) -> f32 {
        if self.at.distance_squared(point) >= self.reach * self.reach {
            return 0.0;
        }
        let (towards, distance) = (self.at - point).normalize_and_length();
        let facing = (0.45 + 2.0 * towards.perp_dot(along.normalize())).clamp(0.0, 1.0);
        self.strength * facing * (1.0 - distance / self.reach)
    }
}

/// The edges that show of some ground in one chunk.
#[derive(Default)]
pub(crate) struct Rim {
    halo: Option<ShapeId>,
    /// Its edges, cut into lengths that are lit evenly.
    stretches: Vec<RimEdge>,
}

impl Rim {
    pub(crate) fn new(edges: &[RimEdge], catalogue: &mut Catalogue) -> Self {
        if edges.len() > MOST_EDGES {
            return Self::default();
        }
        let lines = edges.chunk_by(|(one, colour), (next, same)| {
            let turn = (one[1] - one[0])
                .normalize()
                .dot((next[1] - next[0]).normalize());
            one[1] == next[0] && colour == same && turn > -0.8
        });
        let lines = lines.filter_map(|line| {
            let ([first, _], colour) = line[0];
            Some((
                colour?,
                [first].into_iter().chain(line.iter().map(|it| it.0[1])),
            ))
        });
        let halo = halo(&Vec::from_iter(
            lines.map(|(colour, line)| (colour, line.collect())),
        ));
        let stretches = edges.iter().flat_map(|&([from, to], colour)| {
            let count = (from.distance(to) / STRETCH).ceil();
            let point = move |n| from.lerp(to, f32::from(n) / count);
            (0..count as u16).map(move |n| ([n, n + 1].map(point), colour))
        });
        Self {
            halo: (!halo.is_blank()).then(|| catalogue.define(halo)),
            stretches: stretches.collect(),
        }
    }

    /// `corner` is where its chunk shows.
    pub(crate) fn draw(&self, corner: Vec2, lights: &[Light], pen: &mut Pen) {
        if let Some(halo) = self.halo {
            pen.place(halo, corner, Colour::WHITE);
        }
        let lit = self.stretches.iter().filter_map(|&([from, to], colour)| {
            let (middle, along) = (corner + from.midpoint(to), to - from);
            let level = lights.iter().map(|it| it.on(middle, along)).sum::<f32>();
            let level = (level.min(1.0) * LEVELS).round() / LEVELS;
            (level > 0.0).then_some((level, middle, along, colour.is_some()))
        });
        let mut lit = Vec::from_iter(lit);
        if lit.len() > MOST_LIT {
            lit.sort_by(|one, other| other.0.total_cmp(&one.0));
            lit.truncate(MOST_LIT);
        }
        for (level, middle, along, has_line) in lit {
            let half_pixels = (2.0 * along.length()).round().max(1.0) as u8;
            pen.put(
                Art::LitEdge {
                    half_pixels,
                    has_line,
                },
                middle,
                Colour::WHITE.faded(level),
            )
            .turned(along.to_angle());
        }
    }
}
