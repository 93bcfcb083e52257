//! Words over the view: messages and awards.

use glam::{Vec2, vec2};
use xpilot_formats::printable;
use xpilot_pilot::{Award, Message};

use super::guide::KEY_STRIP;
use super::room::SURROUNDINGS;
use super::{AWARD_TICKS, HudLayer, MARGIN, award_colour, fade_out};
use crate::art::{Art, scatter};
use crate::rect::Rect;
use crate::{Colour, Text};

pub(super) const SIZE: f32 = 13.0;
pub(super) const LINE: f32 = 17.0;
/// From a message's letters to the edges of its shade.
pub(super) const SHADE: Vec2 = vec2(4.0, (LINE - SIZE) / 2.0);

const MOST_ROWS: usize = 6;

/// In ticks: how long a message is bright, and how long news and talk stay.
const FRESH: u32 = 70;
const NEWS_LIFE: u32 = 280;
const TALK_LIFE: u32 = 1024;

impl HudLayer<'_> {
    /// A steady veil with a little noise. Nothing here may flash.
    pub(super) fn blindness(&mut self) {
        let view = self.situation.view;
        if view.blinded == 0 {
            return;
        }
        self.pen.fill(self.view, Colour::hex(0x05081a).faded(0.92));
        for n in 0..200 {
            let seed = view.tick.wrapping_mul(400).wrapping_add(2 * n);
            let share = vec2(scatter(seed), scatter(seed.wrapping_add(1)));
            let at = self.view.min + self.view.size() * share;
            self.pen
                .put(Art::Speck, at, Colour::BLUE.faded(0.4))
                .scaled(2.0);
        }
        let text = self.text("Blinded", 0.0, 0.0, Colour::SILVER);
        self.pen.write(text.centred());
    }

    /// As near to the place that is wanted as there is room. Gives where that is.
    pub(super) fn plate(&mut self, wanted: Rect, border: Colour) -> Option<Rect> {
        let plate = self.take_room(wanted)?;
        self.pen.fill(plate, Colour::PANEL.faded(0.9));
        self.pen.border(plate, border);
        Some(plate)
    }

    pub(super) fn notices(&mut self) {
        let (left, width) = (self.view.min.x + MARGIN, self.view.size().x - 2.0 * MARGIN);
        let top = (self.view.max.y - MARGIN).floor() - LINE / 2.0;
        let bottom = self.view.min.y + KEY_STRIP + LINE;

        let talk_width = width - self.meter_width() - MARGIN;
        let rows = self.rows(vec2(left, top), talk_width);
        let talk = self.stack(true, talk_width, rows.len());
        for (at, (line, colour)) in rows.into_iter().zip(talk.iter().rev()) {
            self.message_line(Text::new(line, at, SIZE, *colour));
        }
        let news_width = width - self.awards(bottom);
        let rows = self.rows(vec2(left, bottom), news_width);
        let news = self.stack(false, news_width, rows.len());
        for (at, (line, colour)) in rows.into_iter().zip(&news) {
            self.message_line(Text::new(line, at, SIZE, *colour));
        }
    }

    /// Where lines of this width can begin, from the `first` towards the ship, and short of it.
    /// They are one block: the largest that is clear.
    fn rows(&self, first: Vec2, width: f32) -> Vec<Vec2> {
        let way = self.centre.y - first.y;
        let count = ((way.abs() - SURROUNDINGS.y / 2.0) / LINE + 0.5) as u16;
        let rows = (0..count).map(|n| first + Vec2::Y * LINE.copysign(way) * f32::from(n));
        let line = |at: Vec2| Rect::new(at - Vec2::Y * SIZE / 2.0, vec2(width, SIZE));
        let rows = Vec::from_iter(rows);
        let blocks = rows.split(|&at| !self.is_clear(line(at).grown(SHADE)));
        let blocks = blocks.map(|block| &block[..block.len().min(MOST_ROWS)]);
        // Of equals, that gives the last, which is then the one at the view's edge.
        let largest = blocks.rev().max_by_key(|block| block.len());
        largest.unwrap_or_default().to_vec()
    }

    /// On a shade, so that walls do not cross it out.
    pub(super) fn message_line(&mut self, text: Text) {
        let shade = text.bounds().grown(SHADE);
        (self.pen).fill(shade, Colour([0, 0, 0, text.colour.0[3]]).faded(0.6));
        self.pen.write(text);
        self.taken.push(shade);
    }

    /// The latest lines of talk or of news, last first. A message is there whole or not at all, but
    /// the very latest is cut short rather than lost.
    fn stack(&self, talk: bool, width: f32, most: usize) -> Vec<(String, Colour)> {
        let (life, fresh, stale) = if talk {
            (TALK_LIFE, Colour::AMBER, Colour::SILVER)
        } else {
            (NEWS_LIFE, Colour::WHITE, Colour::SLATE)
        };
        let age = |message: &Message| self.situation.age(message.tick);
        let messages = self.situation.messages.iter().rev();
        let shown = messages
            .filter(|message| message.is_talk() == talk && age(message) < life)
            .filter(|_| self.situation.show_messages);
        let (columns, mut stack) = (Text::columns(width, SIZE), Vec::new());
        for message in shown {
            let colour = if age(message) < FRESH { fresh } else { stale };
            let colour = colour.faded(fade_out(age(message), life));
            let mut lines = wrap(&message.text, columns);
            if stack.len() + lines.len() > most {
                if !stack.is_empty() || most == 0 {
                    break;
                }
                lines.truncate(most);
                lines[most - 1] = format!("{:.*}…", columns - 1, lines[most - 1]);
            }
            stack.extend(lines.into_iter().rev().map(|line| (line, colour)));
        }
        stack
    }

    /// The latest, in the lower right corner. Gives the width that they take.
    fn awards(&mut self, bottom: f32) -> f32 {
        let situation = self.situation;
        let latest = situation.awards.iter().rev().take(3);
        let text = |award: &Award| {
            let colour =
                award_colour(award).faded(fade_out(situation.age(award.tick), AWARD_TICKS));
            let line = format!("{:.16} {:+.1}", award.label, award.points);
            Text::new(&line, Vec2::ZERO, SIZE, colour)
        };
        let fresh = latest.filter(|it| situation.age(it.tick) < AWARD_TICKS);
        let texts: Vec<_> = fresh.map(text).collect();
        let Some(width) = texts.iter().map(Text::width).reduce(f32::max) else {
            return 0.0;
        };
        let rows = self.rows(vec2(self.view.max.x - MARGIN - width, bottom), width);
        for (at, mut text) in rows.into_iter().zip(texts) {
            text.position = at + Vec2::X * width;
            self.message_line(text.right_aligned());
        }
        width + MARGIN
    }
}

/// Breaks text at spaces, and inside a word only if that is longer than a line.
pub(super) fn wrap(text: &str, columns: usize) -> Vec<String> {
    let text = printable(text);
    let mut rest = text.trim();
    let mut lines = Vec::new();
    while let Some((end, next)) = rest.char_indices().nth(columns) {
        let space = rest[..end + next.len_utf8()].rfind(' ');
        let (line, more) = rest.split_at(space.unwrap_or(end));
        lines.push(line.to_owned());
        rest = more.trim_start();
    }
    lines.push(rest.to_owned());
    lines
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn lines_break_at_spaces_and_lose_nothing() {
        assert_eq!(wrap("get the ball now", 7), ["get the", "ball", "now"]);
        assert_eq!(wrap("øøøøø ø", 3), ["øøø", "øø", "ø"]);
    }
}
