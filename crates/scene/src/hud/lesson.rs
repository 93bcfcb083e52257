//! The card of a lesson: its title, how much of it is done, and its clock.

use glam::{Vec2, vec2};

use super::{HudLayer, MARGIN};
use crate::art::Art;
use crate::rect::Rect;
use crate::{Colour, Text};

const SIZE: Vec2 = vec2(300.0, 64.0);
/// Between two parts of the bar, each of which is an exercise.
const GAP: f32 = 4.0;

impl HudLayer<'_> {
    pub(super) fn lesson_card(&mut self) {
        let Some(card) = self.situation.guide.lesson else {
            return;
        };
        let size = SIZE.min(self.view.size() - 2.0 * MARGIN).floor();
        let corner = vec2(self.view.min.x + MARGIN, self.view.max.y - MARGIN - size.y);
        let Some(plate) = self.plate(Rect::new(corner.floor(), size), Colour::RULE) else {
            return;
        };
        let room = plate.grown(vec2(-MARGIN, -15.0));
        let clock = format!("{:.1} s", card.seconds);
        let clock = Text::new(&clock, room.max, 14.0, Colour::WHITE).right_aligned();
        let title = Text::new(
            &card.title,
            room.max.with_x(room.min.x),
            14.0,
            Colour::GREEN,
        );
        let targets = Text::new(&card.targets, room.min, 11.0, Colour::SLATE);
        (self.pen).write(title.within(room.size().x - clock.width() - GAP));
        self.pen.write(clock);
        self.pen.write(targets.within(room.size().x));

        let pitch = (room.size().x + GAP) / card.exercises.max(1) as f32;
        let part = vec2((pitch - GAP).max(1.0), 4.0);
        for index in 0..card.exercises {
            let colour = if index < card.done {
                Colour::GREEN
            } else {
                Colour::RULE
            };
            let x = room.min.x + index as f32 * pitch + part.x / 2.0;
            let at = vec2(x, room.centre().y - 1.0);
            self.pen.put(Art::Slab, at, colour).stretched(part);
        }
    }
}
