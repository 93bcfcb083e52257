//! Words over the view: messages, awards, advice and the key line.

use glam::{Vec2, vec2};
use xpilot_formats::printable;
use xpilot_pilot::Message;

use super::{AWARD_TICKS, Hud, MARGIN, award_colour, fade_out, meters};
use crate::art::{Art, scatter};
use crate::rect::Rect;
use crate::{Colour, Text};

const SIZE: f32 = 13.0;
const LINE: f32 = 17.0;
/// The height of the strip that names the keys.
const KEY_STRIP: f32 = 26.0;

/// In ticks: how long a message is bright, and how long news and talk stay.
const FRESH: u32 = 70;
const NEWS_LIFE: u32 = 280;
const TALK_LIFE: u32 = 1024;

impl Hud<'_> {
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

    pub(super) fn plate(&mut self, rect: Rect, border: Colour) {
        self.pen.fill(rect, Colour::PANEL.faded(0.9));
        self.pen.border(rect, border);
        self.taken.push(rect);
    }

    pub(super) fn notices(&mut self) {
        let bottom = self.key_line();
        let top = self.warnings();
        self.under_the_hud();

        // Each stack stops short of the instruments round the ship.
        let lines = |room: f32| ((room - 160.0) / LINE).clamp(2.0, 6.0) as usize;
        let width = self.view.size().x - 2.0 * MARGIN;
        let left = self.view.min.x + MARGIN;
        let talk = self.stack(true, width - meters::WIDTH, lines(top - self.centre.y));
        for (n, (line, colour)) in (0u8..).zip(talk.iter().rev()) {
            let at = vec2(left, top - LINE * (f32::from(n) + 0.5));
            self.message_line(Text::new(line, at, SIZE, *colour));
        }
        let news = self.stack(false, width, lines(self.centre.y - bottom));
        for (n, (line, colour)) in (0u8..).zip(&news) {
            let at = vec2(left, bottom + LINE * (f32::from(n) + 1.0));
            self.message_line(Text::new(line, at, SIZE, *colour));
        }
    }

    /// On a shade, so that walls do not cross it out.
    pub(super) fn message_line(&mut self, text: Text) {
        let shade = Colour([0, 0, 0, text.colour.0[3]]).faded(0.6);
        let margin = vec2(4.0, (LINE - SIZE) / 2.0);
        self.pen.fill(text.bounds().grown(margin), shade);
        self.pen.write(text);
    }

    /// The latest lines of talk or of news, last first.
    fn stack(&self, talk: bool, width: f32, most: usize) -> Vec<(String, Colour)> {
        let (life, fresh, stale) = if talk {
            (TALK_LIFE, Colour::AMBER, Colour::SILVER)
        } else {
            (NEWS_LIFE, Colour::WHITE, Colour::SLATE)
        };
        let age = |message: &Message| self.situation.age(message.tick);
        let messages = self.situation.messages.iter().rev();
        messages
            .filter(|message| message.is_talk() == talk && age(message) < life)
            .flat_map(|message| {
                let colour = if age(message) < FRESH { fresh } else { stale };
                let colour = colour.faded(fade_out(age(message), life));
                let lines = wrap(&message.text, Text::columns(width, SIZE));
                lines.into_iter().rev().map(move |line| (line, colour))
            })
            .take(most)
            .collect()
    }

    /// Gives the height of its top. Where the view is narrow, the last keys are left out.
    fn key_line(&mut self) -> f32 {
        const SIZE: f32 = 12.0;
        const GAP: usize = 2;
        let mut keys = self.situation.guide.keys;
        let columns = |keys: &[(String, &str)]| {
            let each = keys
                .iter()
                .map(|(key, does)| key.chars().count() + 1 + does.len() + GAP);
            each.sum::<usize>().saturating_sub(GAP)
        };
        let room = Text::columns(self.view.size().x - MARGIN, SIZE);
        while let ([fewer @ .., _], true) = (keys, columns(keys) > room) {
            keys = fewer;
        }
        if keys.is_empty() {
            return self.view.min.y;
        }
        let strip = Rect::new(self.view.min, self.view.size().with_y(KEY_STRIP));
        self.pen.fill(strip, Colour::PANEL);
        let advance = SIZE * Text::ADVANCE;
        let mut at = strip.centre() - Vec2::X * advance * columns(keys) as f32 / 2.0;
        for (key, does) in keys {
            for (word, colour, gap) in [(&**key, Colour::WHITE, 1), (does, Colour::SLATE, GAP)] {
                let text = Text::new(word, at, SIZE, colour);
                at.x += text.width() + advance * gap as f32;
                self.pen.write(text);
            }
        }
        strip.max.y
    }

    /// Gives the height at which talk may begin.
    fn warnings(&mut self) -> f32 {
        const MOST_LINES: usize = 6;
        let corner = vec2(self.view.min.x + MARGIN, self.view.max.y - MARGIN).floor();
        let width = self.view.size().x - 5.0 * MARGIN - meters::WIDTH;
        let warnings = self.situation.guide.warnings.iter();
        let mut lines: Vec<_> = warnings
            .flat_map(|warning| wrap(warning, Text::columns(width, SIZE)))
            .collect();
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES - 1);
            lines.push("…".to_owned());
        }
        let mut size = vec2(0.0, MARGIN / 2.0);
        for line in &lines {
            let at = corner + vec2(MARGIN, -size.y - LINE / 2.0);
            let text = Text::new(line, at, SIZE, Colour::AMBER);
            size = vec2(size.x.max(text.width().ceil()), size.y + LINE);
            self.pen.write(text);
        }
        if lines.is_empty() {
            return corner.y;
        }
        size += vec2(2.0 * MARGIN, MARGIN / 2.0);
        let plate = Rect::new(corner - size.with_x(0.0), size);
        self.plate(plate, Colour::AMBER.faded(0.5));
        plate.min.y - MARGIN / 2.0
    }

    /// Advice, and then the latest awards.
    fn under_the_hud(&mut self) {
        let situation = self.situation;
        let advice = situation.guide.advice;
        let advice = advice.map(|advice| (advice.to_owned(), Colour::SILVER));
        let awards = situation.awards.iter().rev().filter_map(|award| {
            let age = situation.age(award.tick);
            let colour = award_colour(award).faded(fade_out(age, AWARD_TICKS));
            (age < AWARD_TICKS).then(|| (format!("{} {:+.1}", award.label, award.points), colour))
        });
        for (n, (line, colour)) in (0..3u8).zip(advice.into_iter().chain(awards)) {
            let text = self.text(&line, 0.0, -106.0 - LINE * f32::from(n), colour);
            self.message_line(text.within(self.view.size().x).centred());
        }
    }
}

/// Breaks text at spaces, and inside a word only if that is longer than a line.
fn wrap(text: &str, columns: usize) -> Vec<String> {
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
