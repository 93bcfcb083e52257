//! The scene stream: each frame as what it adds to the one before. `page/stream.js` reads it, and
//! `docs/scene-stream.md` has the layout.

mod numbers;
mod rows;
mod shapes;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::Hash;

use xpilot_scene::{Colour, Frame, Shape};

use crate::steering::{Applied, ShipStatus};
use numbers::Writer;
use rows::{List, Row};
use shapes::Textures;

/// The reader forgets its shapes and textures.
const NEW_SHAPES: u8 = 1;
/// The reader forgets its colours, its words and the last frame.
const NEW_TABLES: u8 = 2;
/// The frame ends with the pilot's own ship.
const OWN_SHIP: u8 = 4;
const THRUSTING: u8 = 8;
/// Time is counted in so many parts of a tick.
const TICK: u16 = 256;
/// Numbers that change would make the tables grow for ever, so they start again at this size.
const FULL_TABLE: usize = 4096;

/// What a frame tells beside its picture.
#[derive(Clone, Copy, Default)]
pub(crate) struct Header {
    /// Ticks in a second.
    pub(crate) tick_rate: f32,
    /// In ticks.
    pub(crate) time: f64,
    pub(crate) applied: Applied,
    /// Without it the page leaves the pilot's ship as it is drawn.
    pub(crate) ship: Option<ShipStatus>,
}

/// Follows what one reader knows, so the reader must get every message, in order.
#[derive(Default)]
pub(crate) struct Encoder {
    /// How many shapes the reader has. `None` before the first frame.
    shapes: Option<usize>,
    textures: Textures,
    /// Of the last frame, in parts of a [`TICK`].
    time: u64,
    colours: Table<Colour>,
    words: Table<String>,
    /// The instances and the texts of each layer.
    lists: [[List; 2]; 2],
}

impl Encoder {
    /// `shapes` may only have grown since the last call.
    pub(crate) fn encode(&mut self, frame: &Frame, shapes: &[Shape], header: Header) -> Vec<u8> {
        let time = (header.time * f64::from(TICK)) as u64;
        let elapsed = time.saturating_sub(std::mem::replace(&mut self.time, time));
        let elapsed = u16::try_from(elapsed).unwrap_or(u16::MAX);
        let own_ship = frame.own_ship.as_ref().zip(header.ship);
        let mut flags = match own_ship {
            Some((_, status)) if status.is_thrusting => OWN_SHIP | THRUSTING,
            Some(_) => OWN_SHIP,
            None => 0,
        };
        if self.shapes.is_none() {
            flags |= NEW_SHAPES | NEW_TABLES;
        } else if self.words.known.len().max(self.colours.known.len()) >= FULL_TABLE {
            (self.colours, self.words, self.lists) = Default::default();
            flags |= NEW_TABLES;
        }

        let mut layers = Writer::default();
        for (layer, [instances, texts]) in [&frame.world, &frame.hud].iter().zip(&mut self.lists) {
            let (origin, drift) = (layer.origin, layer.drift);
            for number in [origin.x, origin.y, drift.x, drift.y, layer.zoom] {
                layers.bytes(&number.to_le_bytes());
            }
            let rows = layer.instances.iter();
            let rows = rows.map(|it| Row::instance(it, self.colours.number(&it.colour)));
            instances.write(rows.collect(), elapsed, &mut layers);
            let rows = layer.texts.iter().map(|it| {
                let words = self.words.number(&it.text);
                Row::text(it, words, self.colours.number(&it.colour))
            });
            texts.write(rows.collect(), elapsed, &mut layers);
        }

        let mut out = Writer::default();
        out.bytes(&[flags]);
        out.bytes(&header.tick_rate.to_le_bytes());
        out.count(elapsed.into());
        out.count(header.applied.input as usize);
        out.count(header.applied.steps as usize);
        let known = self.shapes.replace(shapes.len()).unwrap_or(0);
        out.each(&shapes[known..], |out, shape| {
            shapes::write(out, shape, &mut self.textures)
        });
        out.each(&self.colours.take_new(), |out, it| out.bytes(&it.0));
        out.each(&self.words.take_new(), |out, words| {
            out.count(words.len());
            out.bytes(words.as_bytes());
        });
        out.bytes(&layers.finish());
        if let Some((ship, status)) = own_ship {
            for count in [ship.parts.start, ship.parts.end, ship.flame.0] {
                out.count(count);
            }
            out.pair(numbers::fixed(ship.engine, 1.0));
            out.bytes(&status.heading.to_le_bytes());
            out.bytes(&status.room.map(|it| it.unwrap_or(u8::MAX)));
        }
        out.finish()
    }
}

/// Numbers things in the order that they are first seen.
struct Table<T> {
    known: HashMap<T, usize>,
    new: Vec<T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            known: HashMap::new(),
            new: Vec::new(),
        }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn number(&mut self, thing: &T) -> usize {
        self.known.get(thing).copied().unwrap_or_else(|| {
            let number = self.known.len();
            self.known.insert(thing.clone(), number);
            self.new.push(thing.clone());
            number
        })
    }

    fn take_new(&mut self) -> Vec<T> {
        std::mem::take(&mut self.new)
    }
}
