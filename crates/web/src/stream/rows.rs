//! A list of instances or texts. A row is either copied from the last frame, or told by how it
//! differs from the row above.

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use xpilot_scene::{Instance, Text};

use super::numbers::{Writer, fixed};

/// The parts of a unit that each field is counted in.
const POSITION: i32 = 8;
const VELOCITY: f32 = 4.0;
const ANGLE: f32 = 16384.0 / TAU;
const SCALE: f32 = 256.0;

/// The first byte of a run of copies. That of any other row has a bit for each field that follows.
const COPY: u8 = 0x80;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Row {
    /// The number of a shape, or of a text's words.
    thing: usize,
    position: [i32; 2],
    velocity: [i32; 2],
    /// The angle and the spin.
    turn: [i32; 2],
    scale: [i32; 2],
    colour: usize,
}

impl Row {
    pub(super) fn instance(instance: &Instance, colour: usize) -> Self {
        Self {
            thing: instance.shape.0,
            position: fixed(instance.position, POSITION as f32),
            velocity: fixed(instance.velocity, VELOCITY),
            turn: fixed(vec2(instance.angle % TAU, instance.spin), ANGLE),
            scale: fixed(instance.scale, SCALE),
            colour,
        }
    }

    pub(super) fn text(text: &Text, words: usize, colour: usize) -> Self {
        Self {
            thing: words,
            position: fixed(text.position, POSITION as f32),
            velocity: fixed(text.velocity, VELOCITY),
            turn: [0; 2],
            scale: fixed(Vec2::X * text.size, SCALE),
            colour,
        }
    }

    fn write(&self, above: &Self, out: &mut Writer) {
        let step = [0, 1].map(|n| self.position[n] - above.position[n]);
        let is_whole = step.iter().all(|it| it % POSITION == 0);
        let fields = [
            self.thing != above.thing,
            step != [0; 2] && is_whole,
            !is_whole,
            self.velocity != above.velocity,
            self.turn != above.turn,
            self.scale != above.scale,
            self.colour != above.colour,
        ];
        out.bytes(&[(0..).zip(fields).map(|(n, is)| u8::from(is) << n).sum()]);
        let [thing, whole, fine, velocity, turn, scale, colour] = fields;
        if thing {
            out.count(self.thing);
        }
        for (follows, pair) in [
            (whole, step.map(|it| it / POSITION)),
            (fine, step),
            (velocity, self.velocity),
            (turn, self.turn),
            (scale, self.scale),
        ] {
            if follows {
                out.pair(pair);
            }
        }
        if colour {
            out.count(self.colour);
        }
    }
}

/// What the reader has from the last frame.
#[derive(Default)]
pub(super) struct List {
    rows: Vec<Row>,
    places: HashMap<Row, usize>,
}

impl List {
    pub(super) fn write(&mut self, rows: Vec<Row>, out: &mut Writer) {
        out.count(rows.len());
        let (mut done, mut above) = (0, Row::default());
        while let Some(row) = rows.get(done) {
            if let Some(&start) = self.places.get(row) {
                let pairs = self.rows[start..].iter().zip(&rows[done..]);
                let run = pairs.take_while(|(old, new)| old == new).count();
                out.bytes(&[COPY]);
                out.count(start);
                out.count(run);
                done += run;
            } else {
                row.write(&above, out);
                done += 1;
            }
            above = rows[done - 1];
        }
        self.places.clear();
        self.places.extend(rows.iter().copied().zip(0..));
        self.rows = rows;
    }
}
