//! A polygon's edges within a rectangle, joined into as few lines as will do.

use glam::Vec2;

use crate::rect::Rect;
use crate::shape::Sketch;
use crate::{Colour, clip};

/// In pixels: a dash, and the way from its start to that of the next.
const DASH: f32 = 8.0;
const DASH_PERIOD: f32 = 12.0;

/// A longer line is cut in two, since painting one costs the square of its points if it is tangled.
const MOST_POINTS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stroke {
    pub(super) colour: Colour,
    pub(super) width: f32,
}

/// Takes the edges in their order.
pub(super) struct Edges {
    sketch: Sketch,
    rect: Rect,
    lines: Vec<(Stroke, Vec<Vec2>)>,
    /// How far into a dash's period the next dashed edge begins.
    phase: f32,
}

impl Edges {
    pub(super) fn new(sketch: Sketch, rect: Rect) -> Self {
        Self {
            sketch,
            rect,
            lines: Vec::new(),
            phase: 0.0,
        }
    }

    /// Lines reach past the rectangle, so that they mend what its fill has covered of the next one's.
    fn clip(&self, from: Vec2, to: Vec2, stroke: Stroke) -> Option<[f32; 2]> {
        let margin = Vec2::splat(stroke.width / 2.0 + 1.0);
        clip::line(from, to, self.rect.grown(margin)).filter(|_| from != to)
    }

    pub(super) fn solid(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        let Some(shares) = self.clip(from, to, stroke) else {
            return;
        };
        let [from, to] = shares.map(|share| from * (1.0 - share) + to * share);
        match self.lines.last_mut() {
            Some((last, line)) if *last == stroke && leads_on(line, from, to) => line.push(to),
            _ => self.lines.push((stroke, vec![from, to])),
        }
    }

    pub(super) fn dashed(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        let (length, phase) = (from.distance(to), self.phase);
        self.phase = (phase + length) % DASH_PERIOD;
        let Some(shares) = self.clip(from, to, stroke) else {
            return;
        };
        let [first, last] = shares.map(|share| ((share * length + phase) / DASH_PERIOD) as u32);
        for dash in first..=last {
            let start = dash as f32 * DASH_PERIOD - phase;
            let [start, end] = [start, start + DASH].map(|it| (it / length).clamp(0.0, 1.0));
            self.solid(from.lerp(to, start), from.lerp(to, end), stroke);
        }
    }

    pub(super) fn finish(self) -> Sketch {
        let lines = self.lines.into_iter();
        lines.fold(self.sketch, |sketch, (stroke, line)| {
            let sketch = sketch.colour(stroke.colour).width(stroke.width);
            match leads_on(&line, line[0], line[1]) {
                true => sketch.outline(line.into_iter().skip(1)),
                false => sketch.line(line),
            }
        })
    }
}

/// Whether an edge can be joined to the end of a line. A join cannot turn right back.
fn leads_on(line: &[Vec2], from: Vec2, to: Vec2) -> bool {
    let turn = |before: Vec2| (from - before).normalize().dot((to - from).normalize());
    line.len() < MOST_POINTS
        && matches!(*line, [.., before, end] if end == from && turn(before) > -0.8)
}
