//! The whole map in small, at the top of the panel.

use std::collections::HashMap;

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::map::{Block, Grid, Mode, centre_of};
use xpilot_pilot::view::Blip;

use super::Hud;
use crate::art::Art;
use crate::rect::Rect;
use crate::shape::Sketch;
use crate::tiles::{self, Cover};
use crate::{Colour, ShapeId};

const WALL: Colour = Colour::hex(0x2f4db0);

/// The map's picture, at each size that has been needed.
#[derive(Default)]
pub(super) struct Radar(HashMap<IVec2, ShapeId>);

impl Radar {
    /// Draws at the top of the room, and gives the height of its foot.
    pub(super) fn draw(&mut self, hud: &mut Hud, room: Rect) -> f32 {
        let grid = hud.map.grid();
        let blocks = grid.size().as_vec2();
        let size = (blocks * room.size().x / blocks.max_element()).round();
        let size = size.max(Vec2::ONE);
        let corner = vec2(room.centre().x - size.x / 2.0, room.max.y - size.y).floor();
        let screen = Rect::new(corner, size);

        let chart = *self
            .0
            .entry(size.as_ivec2())
            .or_insert_with(|| hud.pen.catalogue.define(chart(grid, size.as_ivec2())));
        hud.pen.fill(screen, Colour::BLACK);
        hud.pen.place(chart, corner, Colour::WHITE);
        hud.pen.border(screen.grown(Vec2::ONE), Colour::RULE);
        hud.blips(screen);
        corner.y
    }
}

/// Where several blocks share a pixel, any wall among them lights it, so that thin ones show.
fn chart(grid: &Grid, pixels: IVec2) -> Sketch {
    let cells = grid.size().min(pixels);
    let roomy = (pixels / grid.size()).min_element() >= 2;
    let area = |cover: fn(Block) -> Cover| {
        tiles::area(cells, |cell| {
            if roomy {
                return cover(grid[cell]);
            }
            let [first, end] = [cell, cell + 1].map(|cell| cell * grid.size() / cells);
            if tiles::cells(end - first).any(|n| cover(grid[first + n]) != Cover::None) {
                Cover::Whole
            } else {
                Cover::None
            }
        })
    };
    let ground = Sketch::new()
        .colour(Colour::OCHRE.faded(0.35))
        .tiles(area(Cover::decor))
        .colour(WALL)
        .tiles(area(Cover::wall));
    Sketch::new().with(ground, |point| point * pixels.as_vec2() / cells.as_vec2())
}

impl Hud<'_> {
    fn blips(&mut self, screen: Rect) {
        let (map, view) = (self.map, self.situation.view);
        let scale = screen.size() / map.grid().size_in_pixels().as_vec2();
        let place = |position: Vec2| (screen.min + position * scale).clamp(screen.min, screen.max);

        for target in view.targets.iter().filter(|target| target.standing) {
            if let Some(site) = map.targets().get(usize::from(target.index)) {
                let colour = self.situation.side(site.team);
                let at = place(centre_of(site.cell));
                let mine = self.situation.is_my_team(site.team);
                let art = if mine { Art::Border } else { Art::Slab };
                self.pen.put(art, at, colour).scaled(4.0);
            }
        }
        for site in map.treasures().iter().filter(|_| map.mode() == Mode::Teams) {
            let colour = self.situation.side(site.team);
            self.pen
                .put(Art::Treasure, place(centre_of(site.cell)), colour)
                .scaled(0.22);
            if !self.situation.is_my_team(site.team) {
                self.pen
                    .put(Art::Disc(2), place(centre_of(site.cell)), colour);
            }
        }
        if let Some(&cell) = map.checkpoints().get(usize::from(view.hud.next_checkpoint)) {
            self.pen
                .put(Art::Polygon(4), place(centre_of(cell)), Colour::AMBER)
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
