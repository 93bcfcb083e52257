//! Roughly where the things of a list are, so that a view can pass over 64 at a time.

use glam::{I64Vec2, IVec2, Vec2};
use wide::{f32x4, u8x16};
use xpilot_formats::map::Extent;
use xpilot_motion::clicks::{self, PIXEL};
use xpilot_motion::quad::{LANES, Quad};

use crate::picks::Picks;

const ROW: usize = Picks::MOST;

/// Places in 256ths of the map's sides, which wrap as the map does.
#[derive(Clone, Copy, Debug)]
struct Row {
    x: [u8; ROW],
    y: [u8; ROW],
    /// The least share of sparks with which each is shown.
    share: [u8; ROW],
}

#[derive(Clone, Debug)]
pub(crate) struct Plot {
    /// With 32 bits of fraction.
    per_click: I64Vec2,
    rows: Vec<Row>,
}

/// A rectangle on any plot of the map.
#[derive(Clone, Copy)]
pub(crate) struct PlotArea {
    corner: [u8x16; 2],
    extent: [u8x16; 2],
    share: u8x16,
}

impl Plot {
    pub(crate) fn new(extent: Extent) -> Self {
        Self {
            per_click: (256 << 32) / (extent.size() * PIXEL).as_i64vec2(),
            rows: Vec::new(),
        }
    }

    /// Until it is drawn again, everything may be anywhere.
    pub(crate) fn erase(&mut self) {
        self.rows.clear();
    }

    /// `position` is in clicks.
    pub(crate) fn draw<T>(&mut self, things: &[T], position: impl Fn(&T) -> IVec2) {
        self.rows.resize(things.len().div_ceil(ROW), Row::BLANK);
        for (row, things) in self.rows.iter_mut().zip(things.chunks(ROW)) {
            for (index, thing) in things.iter().enumerate() {
                let place = scaled(position(thing), self.per_click);
                (row.x[index], row.y[index]) = (place.x as u8, place.y as u8);
            }
        }
    }

    /// The same, four at a time.
    pub(crate) fn draw_quads(&mut self, positions: impl ExactSizeIterator<Item = Quad>) {
        const QUADS: usize = ROW / LANES;
        self.rows
            .resize(positions.len().div_ceil(QUADS), Row::BLANK);
        let per_click = self.per_click.as_vec2() / (1_u64 << 32) as f32;
        for (number, position) in positions.enumerate() {
            let (row, first) = (&mut self.rows[number / QUADS], number % QUADS * LANES);
            let bytes = |clicks: f32x4| clicks.fast_trunc_int().to_array().map(|it| it as u8);
            row.x[first..][..LANES].copy_from_slice(&bytes(position.x * per_click.x));
            row.y[first..][..LANES].copy_from_slice(&bytes(position.y * per_click.y));
        }
    }

    /// For a list that has just been drawn.
    pub(crate) fn grade<T>(&mut self, things: &[T], least_share: impl Fn(&T) -> u8) {
        for (row, things) in self.rows.iter_mut().zip(things.chunks(ROW)) {
            (row.share.iter_mut().zip(things)).for_each(|(share, it)| *share = least_share(it));
        }
    }

    /// It holds at least what is within `half` pixels of `centre`, and shows with this `share`.
    pub(crate) fn area(&self, centre: IVec2, half: Vec2, share: u8) -> PlotArea {
        // A pixel more makes up for rounding.
        let half = clicks::from_pixels((half + 1.0).clamp(Vec2::ZERO, Vec2::splat(65_536.0)));
        let [low, high] = [centre - half, centre + half].map(|at| scaled(at, self.per_click));
        PlotArea {
            share: u8x16::splat(share),
            corner: low.to_array().map(|side| u8x16::splat(side as u8)),
            extent: (high - low)
                .to_array()
                .map(|side| u8x16::splat(side.min(255) as u8)),
        }
    }

    /// In order and with their indices, those of the `things` that may be in the area.
    pub(crate) fn sift<'a, T>(&'a self, things: &'a [T], area: PlotArea) -> Sifted<'a, T> {
        Sifted {
            things,
            rows: &self.rows,
            area,
            rows_read: 0,
            inside: Picks::default(),
        }
    }
}

#[inline]
fn scaled(clicks: IVec2, per_click: I64Vec2) -> I64Vec2 {
    (clicks.as_i64vec2() * per_click) >> 32_i64
}

impl Row {
    const BLANK: Self = Self {
        x: [0; ROW],
        y: [0; ROW],
        share: [0; ROW],
    };

    /// A bit for each place inside.
    #[inline]
    fn inside(&self, area: &PlotArea) -> u64 {
        let at_most = |value: u8x16, limit: u8x16| value.min(limit).simd_eq(value);
        (0..ROW / 16).fold(0, |bits, part| {
            let [x, y, share] = [&self.x, &self.y, &self.share]
                .map(|bytes| u8x16::from_array(bytes.as_chunks().0[part]));
            let inside = at_most(x - area.corner[0], area.extent[0])
                & at_most(y - area.corner[1], area.extent[1])
                & at_most(share, area.share);
            bits | u64::from(inside.to_bitmask()) << (16 * part)
        })
    }
}

pub(crate) struct Sifted<'a, T> {
    things: &'a [T],
    rows: &'a [Row],
    area: PlotArea,
    rows_read: usize,
    /// What is left of the last row read.
    inside: Picks,
}

impl<'a, T> Iterator for Sifted<'a, T> {
    type Item = (usize, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(index) = self.inside.next() {
                return Some((index, self.things.get(index)?));
            }
            let first = self.rows_read * ROW;
            let bits = match self.rows.get(self.rows_read) {
                Some(row) => row.inside(&self.area),
                None if first < self.things.len() => u64::MAX,
                None => return None,
            };
            (self.inside, self.rows_read) = (Picks::new(first, bits), self.rows_read + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use xpilot_formats::map::Grid;

    use super::*;
    use crate::random::Random;

    #[test]
    fn it_keeps_all_that_is_in_sight_and_little_else() {
        let (mut random, mut seen, mut kept) = (Random::new(1), 0, 0);
        let mut pair = |most: IVec2| IVec2::new(random.int(0..=most.x), random.int(0..=most.y));
        for count in 0..300 {
            let grid = Grid::new(pair(IVec2::splat(3 * count)) + 1, true).unwrap();
            let last = grid.size_in_pixels() * PIXEL - 1;
            let things: Vec<_> = (0..count).map(|_| pair(last)).collect();
            let (centre, half) = (pair(last), pair(IVec2::splat(2000)).as_vec2());
            let shows = |&(_, &thing): &(usize, &IVec2)| {
                let offset = grid.offset(clicks::to_pixels(centre), clicks::to_pixels(thing));
                offset.abs().cmple(half).all()
            };
            let mut plot = Plot::new(grid.extent());
            let area = plot.area(centre, half, 0);
            assert!(plot.sift(&things, area).eq(things.iter().enumerate()));

            if count % 2 == 0 {
                plot.draw(&things, |&thing| thing);
            } else {
                plot.draw_quads(things.chunks(LANES).map(|four| {
                    let mut quad = Quad::default();
                    (0..four.len()).for_each(|lane| quad.set(lane, four[lane].as_vec2()));
                    quad
                }));
            }
            let in_sight = things.iter().enumerate().filter(shows);
            assert!(plot.sift(&things, area).filter(shows).eq(in_sight.clone()));
            seen += in_sight.count();
            kept += plot.sift(&things, area).count();
        }
        assert!(seen > 1000 && kept < seen * 5 / 4, "{kept} for {seen}");
    }
}
