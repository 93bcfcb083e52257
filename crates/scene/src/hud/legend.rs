//! The help's pages of pictures: items, and what stands on a map.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use xpilot_formats::map::{Block, Wormhole};

use super::notices::wrap;
use crate::art::Art;
use crate::art::symbols::SIDE;
use crate::pen::Pen;
use crate::rect::Rect;
use crate::{Colour, Emblem, Layout, LegendEntry, Text};

/// These are in the HUD's units, for a canvas that has room for them.
const LETTERS: f32 = 13.0;
const LINE: f32 = 15.0;
const CELL: Vec2 = vec2(380.0, 52.0);
const PICTURE: f32 = 48.0;
/// Round the cells. The title and the footer are within it.
const BORDER: Vec2 = vec2(12.0, 40.0);

/// In canvas units: with smaller letters than these, the entries are spread over more pages.
const SMALLEST_LETTERS: f32 = 10.0;
const MOST_COLUMNS: usize = 3;

impl Layout {
    /// How many pictures a page of the help has room for.
    pub fn legend_entries(&self) -> usize {
        let scale = SMALLEST_LETTERS / (LETTERS * self.scale);
        let cells = (self.canvas().size() * 0.98 / scale - 2.0 * BORDER) / CELL;
        (cells.x as usize).clamp(1, MOST_COLUMNS) * (cells.y as usize).max(1)
    }
}

pub(super) fn draw(mut pen: Pen, title: &str, entries: &[LegendEntry], footer: &str, canvas: Rect) {
    let extent = |columns: usize| {
        vec2(columns as f32, entries.len().div_ceil(columns) as f32) * CELL + 2.0 * BORDER
    };
    let fit = |columns| {
        (canvas.size() * 0.98 / extent(columns))
            .min_element()
            .min(1.2)
    };
    let columns =
        (2..=MOST_COLUMNS).fold(1, |best, it| if fit(it) >= fit(best) { it } else { best });
    let (scale, rows) = (fit(columns), entries.len().div_ceil(columns));
    let sheet = Rect::around(canvas.centre(), extent(columns) * scale);
    pen.cover(sheet, Colour::PANEL);
    pen.border(sheet, Colour::BLUE.faded(0.6));

    let locate = |at: Vec2| vec2(sheet.min.x + at.x * scale, sheet.max.y - at.y * scale);
    let text = |text: &str, at, colour| Text::new(text, locate(at), LETTERS * scale, colour);
    let head = vec2(BORDER.x + 6.0, BORDER.y / 2.0);
    let foot = head.with_y(extent(columns).y - head.y);
    pen.write(text(&title.to_uppercase(), head, Colour::AMBER));
    pen.write(text(footer, foot, Colour::GREEN).within(sheet.size().x - 2.0 * head.x * scale));
    for (index, entry) in entries.iter().enumerate() {
        let corner = BORDER + vec2((index / rows) as f32, (index % rows) as f32) * CELL;
        let lines = wrap(&entry.words, Text::columns(CELL.x - PICTURE - 6.0, LETTERS));
        let lines = &lines[..lines.len().min(2)];
        let first = corner + vec2(PICTURE, (CELL.y - lines.len() as f32 * LINE) / 2.0);
        pen.write(text(entry.name, first, Colour::WHITE));
        for (n, line) in (1u8..).zip(lines) {
            pen.write(text(
                line,
                first + Vec2::Y * LINE * f32::from(n),
                Colour::SLATE,
            ));
        }
        let at = locate(corner + vec2(PICTURE - 4.0, CELL.y) / 2.0);
        picture(&mut pen, entry.emblem, at, scale);
    }
}

/// It is drawn at the game's size, and then scaled.
fn picture(pen: &mut Pen, emblem: Emblem, at: Vec2, scale: f32) {
    let (instances, texts) = (pen.layer.instances.len(), pen.layer.texts.len());
    match emblem {
        Emblem::Item(item) => {
            pen.put(Art::Crate, Vec2::ZERO, Colour::BLUE);
            (pen.put(Art::Icon(item), Vec2::Y * 2.5, Colour::hex(0xff6a50))).scaled(0.85);
        }
        Emblem::Ball => _ = pen.put(Art::Ball, Vec2::ZERO, Colour::WHITE),
        Emblem::Mine => _ = pen.put(Art::Mine, Vec2::ZERO, Colour::WHITE),
        Emblem::Block(block) => symbol(pen, block),
    }
    for instance in &mut pen.layer.instances[instances..] {
        instance.position = at + instance.position * scale;
        (instance.velocity, instance.spin) = (Vec2::ZERO, 0.0);
        instance.scale *= scale;
    }
    for text in &mut pen.layer.texts[texts..] {
        (text.position, text.size) = (at + text.position * scale, text.size * scale);
    }
}

fn symbol(pen: &mut Pen, block: Block) {
    let at = Vec2::ZERO;
    let (art, colour, angle) = match block {
        Block::Fuel { .. } => {
            pen.fuel_station(at, 0.7);
            return;
        }
        Block::Checkpoint(place) => return pen.checkpoint(place, at, Colour::AMBER),
        Block::ItemConcentrator => return pen.item_concentrator(at, 7.0),
        Block::AsteroidConcentrator => return pen.asteroid_concentrator(at, 7.0),
        Block::Wormhole(Wormhole::Exit) => (Art::WormholeExit, Colour::WHITE, 0.0),
        Block::Wormhole(_) => return pen.wormhole(at, 0.0),
        Block::Base { .. } => (Art::Base, Colour::WHITE, FRAC_PI_2),
        Block::Cannon { .. } => (Art::Cannon, Colour::WHITE, FRAC_PI_2),
        Block::Treasure { .. } => (Art::Treasure, Colour::RED, 0.0),
        Block::Target { .. } => (Art::Target, Colour::RED, 0.0),
        Block::Gravity(kind) => (Art::Gravity(kind), Colour::WHITE, 0.0),
        Block::Friction => return ripples(pen),
        _ => return pen.border(Rect::around(at, Vec2::splat(SIDE)), Colour::OCHRE),
    };
    pen.put(art, at, colour).turned(angle);
}

/// The map has these in its pieces of ground, and not as a drawing of their own.
fn ripples(pen: &mut Pen) {
    for y in [-9.0, 0.0, 9.0] {
        for (x, rise) in [(-12.0, 2.0), (-4.0, -2.0), (4.0, 2.0)] {
            pen.line(vec2(x, y - rise), vec2(x + 8.0, y + rise), Colour::SLATE);
        }
    }
}
