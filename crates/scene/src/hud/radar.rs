//! The whole map in small, at the top of the panel.

use std::collections::HashMap;

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::map::Mode;
use xpilot_pilot::view::Blip;

use super::chart::Chart;
use super::{HudLayer, MARGIN};
use crate::art::Art;
use crate::places::in_pixels;
use crate::rect::Rect;
use crate::{Colour, tiles};

/// The map's picture, at each size that has been needed, whole or in pieces.
#[derive(Default)]
pub(super) struct Radar(HashMap<(IVec2, bool), Chart>);

impl Radar {
    /// Draws at the top of the room, and gives the height of its foot.
    pub(super) fn draw(&mut self, hud: &mut HudLayer, room: Rect) -> f32 {
        let (map, extent) = (hud.map, hud.map.extent());
        let (blocks, world) = (extent.blocks().as_vec2(), extent.size().as_vec2());
        let size = (world * room.size().x / world.max_element()).round();
        let size = size.max(Vec2::ONE);
        let corner = vec2(room.centre().x - size.x / 2.0, room.max.y - size.y).floor();
        let screen = Rect::new(corner, size);

        // Nothing can be clipped, so a sliding chart is cut into pieces that the margin can hide.
        let slides = hud.situation.looks.sliding_radar
            && extent.wraps()
            && (size / blocks).max_element() <= MARGIN;
        let pixels = size.as_ivec2();
        let chart = (self.0.entry((pixels, slides)))
            .or_insert_with(|| Chart::new(map, pixels, slides, hud.pen.catalogue));
        let pieces = chart.pieces(map, &hud.situation.view.restyled, hud.pen.catalogue);
        let me = hud.situation.view.centre * size / world;
        let slide = slides.then(|| (size / 2.0 - me).round().rem_euclid(size));

        hud.pen.fill(screen, Colour::BLACK);
        for (Rect { min, max }, shape) in pieces {
            for lap in tiles::cells(IVec2::splat(2)) {
                let at = corner + slide.unwrap_or_default() - lap.as_vec2() * size;
                if (at + min).cmplt(screen.max).all() && (at + max).cmpgt(screen.min).all() {
                    hud.pen.place(shape, at, Colour::WHITE);
                }
            }
        }
        if slides {
            let outer = screen.grown(Vec2::splat(MARGIN));
            for (min, max) in [
                (outer.min, outer.max.with_y(screen.min.y)),
                (outer.min, outer.max.with_x(screen.min.x)),
                (outer.min.with_y(screen.max.y), outer.max),
                (outer.min.with_x(screen.max.x), outer.max),
            ] {
                hud.pen.fill(Rect { min, max }, Colour::PANEL);
            }
        }
        hud.pen.border(screen.grown(Vec2::ONE), Colour::RULE);
        hud.blips(screen, slide);
        corner.y
    }
}

impl HudLayer<'_> {
    fn blips(&mut self, screen: Rect, slide: Option<Vec2>) {
        let (map, view) = (self.map, self.situation.view);
        let scale = screen.size() / map.extent().size().as_vec2();
        let place = |position: Vec2| match slide {
            Some(slide) => screen.min + (position * scale + slide).rem_euclid(screen.size()),
            None => (screen.min + position * scale).clamp(screen.min, screen.max),
        };

        for target in view.targets.iter().filter(|target| target.standing) {
            if let Some(site) = map.targets().get(usize::from(target.index)) {
                let colour = self.situation.side(site.team);
                let at = place(in_pixels(site.position));
                let mine = self.situation.is_my_team(site.team);
                let art = if mine { Art::Border } else { Art::Slab };
                self.pen.put(art, at, colour).scaled(4.0);
            }
        }
        for site in map.treasures().iter().filter(|_| map.mode() == Mode::Teams) {
            let colour = self.situation.side(site.team);
            self.pen
                .put(Art::Treasure, place(in_pixels(site.position)), colour)
                .scaled(0.22);
            if !self.situation.is_my_team(site.team) {
                self.pen
                    .put(Art::Disc(2), place(in_pixels(site.position)), colour);
            }
        }
        if let Some(site) = map.checkpoints().get(usize::from(view.hud.next_checkpoint)) {
            self.pen
                .put(
                    Art::Polygon(4),
                    place(in_pixels(site.position)),
                    Colour::AMBER,
                )
                .scaled(5.0);
        }
        for blip in &view.radar {
            let (art, colour) = match (blip.size, blip.friend) {
                (Blip::SHIP.., true) => (Art::Ring(3), Colour::FRIEND),
                (Blip::SHIP.., false) => (Art::Disc(2), Colour::WHITE),
                (Blip::BALL, _) => (Art::Cross(3), Colour::AMBER),
                _ => (Art::Disc(1), Colour::SILVER),
            };
            self.pen.put(art, place(blip.position), colour);
        }

        let me = place(view.centre);
        self.pen.put(Art::Disc(3), me, Colour::AMBER);
        self.pen
            .line(me, me + view.hud.heading.unit() * 10.0, Colour::AMBER);
    }
}
