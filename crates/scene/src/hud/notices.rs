//! Words over the view: messages and awards.

use glam::vec2;
use xpilot_formats::printable;
use xpilot_pilot::Message;

use super::{AWARD_TICKS, HudLayer, MARGIN, award_colour, fade_out, meters};
use crate::art::{Art, scatter};
use crate::rect::Rect;
use crate::{Colour, Text};

pub(super) const SIZE: f32 = 13.0;
pub(super) const LINE: f32 = 17.0;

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

    pub(super) fn plate(&mut self, rect: Rect, border: Colour) {
        self.pen.cover(rect, Colour::PANEL.faded(0.9));
        self.pen.border(rect, border);
        self.taken.push(rect);
    }

    pub(super) fn notices(&mut self) {
        let bottom = self.key_hints();
        let top = self.announcements();
        let ceiling = self.advice().unwrap_or(self.centre.y - 110.0);
        let lines = |room: f32| (room / LINE).clamp(0.0, 6.0) as usize;
        let news_lines = lines(ceiling - bottom - LINE / 2.0);
        let awards = self.awards(bottom, news_lines);

        // Each stack stops short of the instruments round the ship.
        let width = self.view.size().x - 2.0 * MARGIN;
        let left = self.view.min.x + MARGIN;
        let talk = self.stack(
            true,
            width - meters::WIDTH,
            lines(top - self.centre.y - 110.0),
        );
        for (n, (line, colour)) in (0u8..).zip(talk.iter().rev()) {
            let at = vec2(left, top - LINE * (f32::from(n) + 0.5));
            self.message_line(Text::new(line, at, SIZE, *colour));
        }
        let news = self.stack(false, width - awards, news_lines);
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
            .filter(|_| self.situation.show_messages)
            .flat_map(|message| {
                let colour = if age(message) < FRESH { fresh } else { stale };
                let colour = colour.faded(fade_out(age(message), life));
                let lines = wrap(&message.text, Text::columns(width, SIZE));
                lines.into_iter().rev().map(move |line| (line, colour))
            })
            .take(most)
            .collect()
    }

    /// The latest, in the lower right corner. Gives the width that they take.
    fn awards(&mut self, bottom: f32, most: usize) -> f32 {
        let situation = self.situation;
        let latest = situation.awards.iter().rev().take(most.min(3));
        let mut width = 0.0;
        for (n, award) in (1u8..).zip(latest.filter(|it| situation.age(it.tick) < AWARD_TICKS)) {
            let colour =
                award_colour(award).faded(fade_out(situation.age(award.tick), AWARD_TICKS));
            let line = format!("{:.16} {:+.1}", award.label, award.points);
            let at = vec2(self.view.max.x - MARGIN, bottom + LINE * f32::from(n));
            let text = Text::new(&line, at, SIZE, colour).right_aligned();
            width = (text.width() + MARGIN).max(width);
            self.message_line(text);
        }
        width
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
