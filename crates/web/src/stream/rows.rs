//! A list of instances or texts. A row is told by how it differs from its earlier self, carried on
//! by its velocity. A row that has none is told by how it differs from the row above.
//!
//! That saves bytes, and it also lets the page ease each thing from where it was being drawn.

use std::f32::consts::TAU;

use glam::{I64Vec2, Vec2, vec2};
use xpilot_scene::{Instance, Text};

use super::TICK;
use super::numbers::{Writer, fixed};

/// The parts of a unit that each field is counted in.
const POSITION: i64 = 8;
const VELOCITY: i64 = 4;
const ANGLE: f32 = 16384.0 / TAU;
const SCALE: f32 = 256.0;

/// In a row's first byte, beside a bit for each field that follows. Alone, it begins a run.
const CARRIED: u8 = 0x80;
/// In units: how far a row may be from where its velocities would have taken it.
const MOST_ASTRAY: f32 = 5.0;
/// So many rows of its shape are tried, on each side of where its earlier self is expected.
const SEARCHED: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Row {
    /// The number of a shape, or of a text's words.
    thing: usize,
    position: I64Vec2,
    velocity: I64Vec2,
    /// The angle and the spin.
    turn: I64Vec2,
    scale: I64Vec2,
    colour: usize,
}

impl Row {
    pub(super) fn instance(instance: &Instance, colour: usize) -> Self {
        Self {
            thing: instance.shape.0,
            position: fixed(instance.position, POSITION as f32),
            velocity: fixed(instance.velocity, VELOCITY as f32),
            turn: fixed(vec2(instance.angle % TAU, instance.spin), ANGLE),
            scale: fixed(instance.scale, SCALE),
            colour,
        }
    }

    pub(super) fn text(text: &Text, words: usize, colour: usize) -> Self {
        Self {
            thing: words,
            position: fixed(text.position, POSITION as f32),
            velocity: fixed(text.velocity, VELOCITY as f32),
            turn: I64Vec2::ZERO,
            scale: fixed(Vec2::X * text.size, SCALE),
            colour,
        }
    }

    /// `carry` in `page/stream.js` must round in just this way.
    fn carry(&mut self, elapsed: i64) {
        let travel = |speed: i64| (speed * elapsed).div_euclid(TICK.into());
        self.position += (self.velocity * (POSITION / VELOCITY)).map(travel);
        self.turn.x += travel(self.turn.y);
    }

    /// How unlike this is to a row that has been carried on by `ticks`. `None` if it cannot be the
    /// same thing, whenever in that time its velocity changed.
    fn mismatch(&self, carried: &Self, ticks: f32) -> Option<f32> {
        let miss = (self.position - carried.position).as_vec2() / POSITION as f32;
        let swerve = (self.velocity - carried.velocity).as_vec2() / VELOCITY as f32 * ticks;
        let share = miss.dot(swerve) / swerve.length_squared().max(f32::EPSILON);
        let astray = miss.distance_squared(swerve * share.clamp(0.0, 1.0));
        let looks = [self.turn != carried.turn, self.scale != carried.scale];
        let looks = f32::from(u8::from(looks[0]) + u8::from(looks[1]));
        (astray <= MOST_ASTRAY.powi(2)).then(|| astray + swerve.length_squared() + looks)
    }

    /// `skip` is counted in the last frame's rows for a row that is carried, and else in things.
    fn write(&self, base: &Self, kind: u8, skip: i64, out: &mut Writer) {
        let shift = self.position - base.position;
        let (whole, fine) = match shift % POSITION {
            I64Vec2::ZERO => (shift / POSITION, I64Vec2::ZERO),
            _ => (I64Vec2::ZERO, shift),
        };
        let pairs = [
            whole,
            fine,
            self.velocity - base.velocity,
            self.turn - base.turn,
            self.scale - base.scale,
        ];
        let [whole, fine, velocity, turn, scale] = pairs.map(|it| it != I64Vec2::ZERO);
        let colour = self.colour != base.colour;
        let fields = [skip != 0, whole, fine, velocity, turn, scale, colour];
        let bits = (0..).zip(fields).map(|(n, is)| u8::from(is) << n);
        out.bytes(&[kind | bits.sum::<u8>()]);
        if skip != 0 {
            out.signed(skip);
        }
        for pair in pairs.into_iter().filter(|&it| it != I64Vec2::ZERO) {
            out.pair(pair);
        }
        if colour {
            out.count(self.colour);
        }
    }
}

/// What the reader has from the last frame.
#[derive(Default)]
pub(super) struct List(Vec<Row>);

impl List {
    /// `elapsed` is the time since the last frame, in parts of a [`TICK`].
    pub(super) fn write(&mut self, rows: Vec<Row>, elapsed: u16, out: &mut Writer) {
        let mut last = LastRows::new(std::mem::replace(&mut self.0, rows), elapsed);
        let rows = &self.0;
        out.count(rows.len());
        let (mut done, mut next, mut above) = (0, 0, Row::default());
        while let Some(row) = rows.get(done) {
            let pairs = last.rows[next..].iter().zip(&rows[done..]);
            let run = pairs.take_while(|(old, new)| old.as_ref() == Some(new));
            let run = run.count();
            if run > 0 {
                out.bytes(&[CARRIED]);
                out.count(run);
                last.rows[next..][..run].fill(None);
                next += run;
            } else if let Some((index, earlier)) = last.take(row, next) {
                row.write(&earlier, CARRIED, index as i64 - next as i64, out);
                next = index + 1;
            } else {
                row.write(&above, 0, row.thing as i64 - above.thing as i64, out);
            }
            done += run.max(1);
            above = rows[done - 1];
        }
    }
}

/// The last frame's rows, carried on to this one. A scene names none of its things, but it keeps
/// most of them in their order.
struct LastRows {
    /// Each is taken once.
    rows: Vec<Option<Row>>,
    /// Each row's thing and index, sorted.
    by_thing: Vec<(usize, usize)>,
    ticks: f32,
}

impl LastRows {
    fn new(mut rows: Vec<Row>, elapsed: u16) -> Self {
        rows.iter_mut().for_each(|row| row.carry(elapsed.into()));
        let mut by_thing: Vec<_> = rows.iter().map(|row| row.thing).zip(0..).collect();
        by_thing.sort();
        Self {
            rows: rows.into_iter().map(Some).collect(),
            by_thing,
            ticks: f32::from(elapsed) / f32::from(TICK),
        }
    }

    /// The likeliest earlier self of `row`, and its index, which is expected to be `next`.
    fn take(&mut self, row: &Row, next: usize) -> Option<(usize, Row)> {
        let mismatch = |index: usize| {
            let earlier = self.rows.get(index)?.filter(|it| it.thing == row.thing)?;
            Some((row.mismatch(&earlier, self.ticks)?, index))
        };
        // Most rows are where they are expected, and so alike that no other need be tried.
        let (_, index) = mismatch(next).filter(|it| it.0 < 2.0).or_else(|| {
            let middle = self.by_thing.partition_point(|&it| it < (row.thing, next));
            let near = self.by_thing[middle.saturating_sub(SEARCHED)..].iter();
            let near = near.take(2 * SEARCHED).filter(|it| it.0 == row.thing);
            near.filter_map(|it| mismatch(it.1))
                .min_by(|one, other| one.0.total_cmp(&other.0))
        })?;
        Some((index, self.rows[index].take()?))
    }
}
