//! Which part of the world is on the screen.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Extent;
use xpilot_pilot::View;

use crate::rect::Rect;
use crate::tiles;

#[derive(Clone, Copy)]
pub(crate) struct VisibleArea {
    /// In pixels that run on past the edges of a map that wraps.
    pub(super) area: Rect,
    /// The map's size in pixels, if it wraps.
    period: Option<Vec2>,
}

impl VisibleArea {
    /// For what lies just outside but reaches in, or will within a tick.
    const MARGIN: f32 = 64.0;
    /// How many times a tiny wrapping map is repeated in each direction.
    const MOST_REPEATS: i32 = 6;

    pub(crate) fn new(extent: Extent, view: &View, size: Vec2) -> Self {
        let margin = Self::MARGIN + view.velocity.abs().min(size);
        let area = Rect::around(view.centre, size).grown(margin);
        Self { area, period: None }.repeating(extent, extent.wraps())
    }

    pub(super) fn repeating(self, extent: Extent, repeats: bool) -> Self {
        let period = repeats.then(|| extent.size().as_vec2());
        Self { period, ..self }
    }

    /// Of the squares that a map of this size is cut into, those in sight: the column and row of
    /// each, and where its lower left corner shows.
    pub(super) fn squares(self, map: Vec2, side: f32) -> impl Iterator<Item = (IVec2, Vec2)> {
        let count = (map / side).ceil().as_ivec2();
        let copies = self.copies_within(map / 2.0, map / 2.0);
        copies.flat_map(move |middle| {
            let corner = middle - map / 2.0;
            let Rect { min, max } = self.area.moved(-corner);
            let [first, end] = [(min / side).floor(), (max / side).ceil()]
                .map(|it| it.as_ivec2().clamp(IVec2::ZERO, count));
            let numbers = tiles::cells(end - first).map(move |n| first + n);
            numbers.map(move |number| (number, corner + number.as_vec2() * side))
        })
    }

    /// Every place on the screen where a position shows: several, if a small map wraps.
    pub(super) fn copies(self, position: Vec2) -> impl Iterator<Item = Vec2> {
        self.copies_within(position, Vec2::ZERO)
    }

    /// The same, for something that reaches so far from its position.
    pub(super) fn copies_within(self, position: Vec2, reach: Vec2) -> impl Iterator<Item = Vec2> {
        let area = self.area.grown(reach);
        let (period, repeats) = match self.period {
            Some(period) => (period, Self::MOST_REPEATS),
            None => (Vec2::ONE, 0),
        };
        let periods_to = |edge: Vec2| (edge - position) / period;
        let first = periods_to(area.min).ceil().as_ivec2();
        let last = periods_to(area.max).floor().as_ivec2();
        let (first, last) = (
            first.max(IVec2::splat(-repeats)),
            last.min(IVec2::splat(repeats)),
        );
        (first.y..=last.y).flat_map(move |y| {
            (first.x..=last.x).map(move |x| position + IVec2::new(x, y).as_vec2() * period)
        })
    }
}
