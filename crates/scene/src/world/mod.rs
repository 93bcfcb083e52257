//! The world layer: the map, and all that flies over it.

mod chunks;
mod effects;
mod fixtures;
mod labels;
mod objects;
mod polygons;
mod ships;
mod visible;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_formats::map::centre_of;

pub(crate) use chunks::MapChunks;
pub(crate) use effects::Effects;
pub(crate) use visible::VisibleArea;

use crate::art::Art;
use crate::hud::{AWARD_TICKS, award_colour, fade_out};
use crate::pen::Pen;
use crate::{Colour, Instance, OwnShip, Situation, Text};
use effects::{Light, Rim};
use labels::{Labels, Rank};

pub(crate) struct WorldLayer<'a> {
    pub(crate) pen: Pen<'a>,
    pub(crate) map: &'a Map,
    pub(crate) situation: &'a Situation<'a>,
    pub(crate) visible: VisibleArea,
    pub(crate) labels: Labels,
}

impl WorldLayer<'_> {
    pub(crate) fn draw(mut self, chunks: &mut MapChunks, effects: &Effects) -> Option<OwnShip> {
        self.pen.catalogue.glows = !self.situation.looks.plain;
        let lights = effects.draw(&mut self);
        chunks.draw(&mut self, &lights);
        self.objects();
        let own_ship = self.ships();
        self.awards();
        self.labels.write(&mut self.pen);
        self.pen.catalogue.glows = false;
        own_ship
    }

    /// A ring means a friend, here as on the radar, so that nobody has to go by colour.
    fn friend_mark(&mut self, at: Vec2) -> &mut Instance {
        self.pen.put(Art::Ring(3), at, Colour::FRIEND)
    }

    /// Points drift up from where they were won.
    fn awards(&mut self) {
        const RISE: Vec2 = Vec2::new(0.0, 0.4);
        for award in self.situation.awards {
            let age = self.situation.age(award.tick);
            if age >= AWARD_TICKS {
                continue;
            }
            let colour = award_colour(award).faded(fade_out(age, AWARD_TICKS));
            let risen = RISE * (age as f32 + self.situation.ticks().fract());
            for at in self.visible.copies(centre_of(award.cell) + risen) {
                let text = Text::new(&format!("{:+.1}", award.points), at, 14.0, colour);
                self.labels.offer(
                    Rank::Award,
                    text.centred().moving(RISE),
                    Some(Vec2::Y * 20.0),
                );
            }
        }
    }
}
