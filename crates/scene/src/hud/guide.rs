//! The guide's words over the view: key hints, advice, warnings, the goal and whom a spectator follows.

use glam::{Vec2, vec2};

use super::notices::{LINE, SIZE, wrap};
use super::{HudLayer, MARGIN};
use crate::art::Art;
use crate::rect::Rect;
use crate::{Colour, KeyHint, Text};

/// The height kept for the key hints.
pub(super) const KEY_STRIP: f32 = 30.0;

impl HudLayer<'_> {
    pub(super) fn key_hints(&mut self) {
        const SIZE: f32 = 12.0;
        const PAD: f32 = 5.0;
        let width = |hint: &KeyHint| {
            let columns = hint.keys.chars().count() + hint.does.len();
            (columns as f32 * SIZE * Text::ADVANCE + 5.0 * PAD).ceil()
        };
        let total = |hints: &[KeyHint]| hints.iter().map(|it| width(it) + PAD).sum::<f32>();
        let mut hints = self.situation.guide.keys;
        while let ([fewer @ .., _], true) = (hints, total(hints) > self.view.size().x - MARGIN) {
            hints = fewer;
        }
        let size = vec2(total(hints), KEY_STRIP - 2.0 * PAD);
        let corner = (self.view.min + vec2((self.view.size().x - size.x) / 2.0, PAD)).floor();
        let strip = (!hints.is_empty()).then(|| self.take_room(Rect::new(corner, size)));
        let Some(Rect {
            min: mut corner, ..
        }) = strip.flatten()
        else {
            return;
        };
        for hint in hints {
            let faded = |colour: Colour| colour.faded(hint.opacity);
            let whole = Rect::new(corner, size.with_x(width(hint)));
            let at = vec2(corner.x + PAD, whole.centre().y);
            let keys = Text::new(&hint.keys, at, SIZE, faded(Colour::WHITE));
            let cap = Rect::new(
                corner,
                whole.size().with_x((keys.width() + 2.0 * PAD).ceil()),
            );
            self.pen.fill(whole, faded(Colour::PANEL));
            self.pen.fill(cap, faded(Colour::RULE));
            self.pen.write(keys);
            let at = at.with_x(cap.max.x + PAD);
            self.pen
                .write(Text::new(hint.does, at, SIZE, faded(Colour::SILVER)));
            corner.x = whole.max.x + PAD;
        }
    }

    /// Well below the instruments, so as to leave the ship's surroundings clear.
    pub(super) fn advice(&mut self) {
        let guide = self.situation.guide;
        let Some(advice) = guide.advice else { return };
        let icon = if guide.item.is_some() { 26.0 } else { 0.0 };
        let room = self.view.size().x - 4.0 * MARGIN - icon;
        // A lesson's line is all that there is to read.
        let (letters, border) = match guide.lesson {
            Some(_) if guide.is_correction => (15.0, Colour::AMBER),
            Some(_) => (15.0, Colour::BLUE),
            None => (SIZE, Colour::RULE),
        };
        let lines = wrap(advice, Text::columns(room, letters));
        let size = extent(&lines, letters) + vec2(icon, 0.0);
        let mut corner = self.centre - vec2(size.x / 2.0, size.y);
        corner.y = (corner.y - (self.view.size().y * 0.24).max(110.0)).max(self.view.min.y);
        let Some(plate) = self.plate(Rect::new(corner.ceil(), size), border) else {
            return;
        };
        if let Some(item) = guide.item {
            let at = vec2(plate.min.x + 20.0, plate.centre().y);
            self.pen.put(Art::Icon(item), at, Colour::GREEN);
        }
        let colour = match guide.is_correction {
            true => Colour::AMBER,
            false => Colour::WHITE,
        };
        self.paragraph(
            &lines,
            vec2(plate.min.x + icon, plate.max.y),
            letters,
            colour,
        );
    }

    /// Whom they follow, and how their wish to play stands.
    pub(super) fn spectator_s_lines(&mut self) {
        let Some(watching) = self.situation.watching else {
            return;
        };
        let whom = match watching.followed.and_then(|id| self.situation.player(id)) {
            Some(player) if watching.follows_action => format!("The action: {}", player.nick),
            Some(player) => format!("Watching {}", player.nick),
            None => "No ship to watch".to_owned(),
        };
        let wish = match watching.queue_place {
            Some(place) => Some(format!("Number {place} in the queue")),
            None if watching.wants_to_play => Some("Joining…".to_owned()),
            None => watching.refusal.clone(),
        };
        self.announce([&whom].into_iter().chain(&wish), Colour::FRIEND);
    }

    /// The goal, the offer and the warnings.
    pub(super) fn announcements(&mut self) {
        let guide = self.situation.guide;
        self.announce(guide.goal.filter(|_| guide.help.is_empty()), Colour::GREEN);
        self.announce(guide.offer, Colour::FRIEND);
        self.announce(guide.warnings, Colour::AMBER);
    }

    /// On one plate, at the upper left.
    fn announce(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>, colour: Colour) {
        const MOST_LINES: usize = 6;
        let width = self.view.size().x - 5.0 * MARGIN - self.meter_width();
        let wrapped = |text: &str| wrap(text, Text::columns(width, SIZE));
        let mut lines = Vec::from_iter(texts.into_iter().flat_map(|it| wrapped(it.as_ref())));
        if lines.is_empty() {
            return;
        }
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES - 1);
            lines.push("…".to_owned());
        }
        let size = extent(&lines, SIZE);
        let corner = vec2(self.view.min.x + MARGIN, self.view.max.y - MARGIN - size.y);
        if let Some(plate) = self.plate(Rect::new(corner.floor(), size), colour.faded(0.5)) {
            self.paragraph(&lines, plate.min.with_y(plate.max.y), SIZE, colour);
        }
    }

    /// Within a plate that has this upper left corner.
    fn paragraph(&mut self, lines: &[String], corner: Vec2, letters: f32, colour: Colour) {
        for (n, line) in (0u8..).zip(lines) {
            let at = corner + vec2(MARGIN, -MARGIN / 2.0 - LINE * (f32::from(n) + 0.5));
            self.pen.write(Text::new(line, at, letters, colour));
        }
    }
}

/// The size of a plate for them.
fn extent(lines: &[String], letters: f32) -> Vec2 {
    let columns = lines.iter().map(|line| line.chars().count()).max();
    let width = columns.unwrap_or(0) as f32 * letters * Text::ADVANCE;
    vec2(
        width.ceil() + 2.0 * MARGIN,
        lines.len() as f32 * LINE + MARGIN,
    )
}
