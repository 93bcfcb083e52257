//! The guide's words over the view: key hints, advice, warnings and the goal.

use glam::{Vec2, vec2};

use super::notices::{LINE, SIZE, wrap};
use super::{HudLayer, MARGIN, meters};
use crate::art::Art;
use crate::rect::Rect;
use crate::{Colour, KeyHint, Text};

/// The height kept for the key hints.
const KEY_STRIP: f32 = 30.0;

impl HudLayer<'_> {
    /// Gives the height of their top.
    pub(super) fn key_hints(&mut self) -> f32 {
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
        let mut corner =
            (self.view.min + vec2((self.view.size().x - total(hints)) / 2.0, PAD)).floor();
        for hint in hints {
            let faded = |colour: Colour| colour.faded(hint.opacity);
            let whole = Rect::new(corner, vec2(width(hint), KEY_STRIP - 2.0 * PAD));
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
        self.view.min.y + KEY_STRIP
    }

    /// Well below the instruments, so as to leave the ship's surroundings clear. Gives the height of
    /// its foot.
    pub(super) fn advice(&mut self) -> Option<f32> {
        let guide = self.situation.guide;
        let icon = if guide.item.is_some() { 26.0 } else { 0.0 };
        let room = self.view.size().x - 4.0 * MARGIN - icon;
        let lines = wrap(guide.advice?, Text::columns(room, SIZE));
        let size = extent(&lines) + vec2(icon, 0.0);
        let drop = (self.view.size().y * 0.24).max(110.0);
        let plate = Rect::new(
            (self.centre - vec2(size.x / 2.0, drop + size.y)).floor(),
            size,
        );
        self.plate(plate, Colour::RULE);
        if let Some(item) = guide.item {
            let at = vec2(plate.min.x + 20.0, plate.centre().y);
            self.pen.put(Art::Icon(item), at, Colour::GREEN);
        }
        self.paragraph(&lines, vec2(plate.min.x + icon, plate.max.y), Colour::WHITE);
        Some(plate.min.y)
    }

    /// The goal and the warnings. Gives the height at which talk may begin.
    pub(super) fn announcements(&mut self) -> f32 {
        const MOST_LINES: usize = 6;
        let guide = self.situation.guide;
        let mut corner = vec2(self.view.min.x + MARGIN, self.view.max.y - MARGIN).floor();
        let columns = Text::columns(self.view.size().x - 5.0 * MARGIN - meters::WIDTH, SIZE);
        let goal = guide
            .goal
            .filter(|_| guide.help.is_empty())
            .map(|goal| wrap(goal, columns))
            .unwrap_or_default();
        let warnings = guide.warnings.iter().flat_map(|it| wrap(it, columns));
        for (mut lines, colour) in [(goal, Colour::GREEN), (warnings.collect(), Colour::AMBER)] {
            if lines.len() > MOST_LINES {
                lines.truncate(MOST_LINES - 1);
                lines.push("…".to_owned());
            }
            if !lines.is_empty() {
                let size = extent(&lines);
                self.plate(
                    Rect::new(corner - size.with_x(0.0), size),
                    colour.faded(0.5),
                );
                self.paragraph(&lines, corner, colour);
                corner.y -= size.y + MARGIN / 2.0;
            }
        }
        corner.y
    }

    /// Within a plate that has this upper left corner.
    fn paragraph(&mut self, lines: &[String], corner: Vec2, colour: Colour) {
        for (n, line) in (0u8..).zip(lines) {
            let at = corner + vec2(MARGIN, -MARGIN / 2.0 - LINE * (f32::from(n) + 0.5));
            self.pen.write(Text::new(line, at, SIZE, colour));
        }
    }
}

/// The size of a plate for them.
fn extent(lines: &[String]) -> Vec2 {
    let columns = lines.iter().map(|line| line.chars().count()).max();
    let width = columns.unwrap_or(0) as f32 * SIZE * Text::ADVANCE;
    vec2(
        width.ceil() + 2.0 * MARGIN,
        lines.len() as f32 * LINE + MARGIN,
    )
}
