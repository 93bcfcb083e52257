//! Pictures of a whole map.

use glam::{Vec2, vec2};
use xpilot_formats::map::{Block, Mode, Terrain, centre_of};
use xpilot_formats::{Map, counted};

use super::flat::{self, Patches};
use super::{Camera, Picture};
use crate::art::Art;
use crate::art::symbols::{SIDE, checkpoint_name};
use crate::places::in_pixels;
use crate::rect::Rect;
use crate::shape::Sketch;
use crate::{Colour, Text, tiles};

const MARGIN: f32 = 12.0;
const CAPTION: f32 = 30.0;

/// How to draw a [whole map](Picture::of_map).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Poster {
    /// The picture's longer side. By default that of the map in the game, up to 2400.
    pub size: Option<f32>,
    /// Whether arrows show the pull at each place.
    pub gravity: bool,
}

impl Picture {
    /// The whole map with every symbol, the course of a race, and a caption. A kind of block that
    /// is too many for the picture's pixels is shown in flat colour.
    pub fn of_map(map: &Map, poster: Poster) -> Self {
        const LEAST_WIDTH: f32 = 320.0;
        let pixels = map.extent().size().as_vec2();
        let frame = vec2(0.0, CAPTION) + 2.0 * MARGIN;
        let side = (poster.size).unwrap_or_else(|| (pixels + frame).max_element().min(2400.0));
        let zoom = ((side - frame).max(Vec2::ONE) / pixels).min_element();
        let size = (pixels * zoom + frame).round();
        let size = size.with_x(
            size.x
                .max(poster.size.map_or(LEAST_WIDTH, |it| it.min(LEAST_WIDTH))),
        );

        let mut picture = Self::new(size);
        let centre = pixels / 2.0 - Vec2::Y * CAPTION / 2.0 / zoom;
        let place = Rect::around((size + Vec2::Y * CAPTION) / 2.0, pixels * zoom);
        let too_many = map
            .blocks()
            .map(|grid| flat::too_many(grid, size))
            .unwrap_or_default();
        picture.map_without(map, Camera { centre, zoom }, &too_many);
        if let Some(grid) = map.blocks()
            && too_many
                .iter()
                .any(|&kind| kind != flat::kind_of(Block::Empty))
        {
            let is_flat = |block| too_many.contains(&flat::kind_of(block));
            picture.patches = Some(Patches::new(grid, place, is_flat));
        }
        if poster.gravity {
            picture.gravity(map, zoom);
        }
        picture.course(map, zoom);
        picture.caption(map, place);
        picture
    }

    /// A small picture in flat colours, as large as fits within a size.
    pub fn thumbnail(map: &Map, within: Vec2) -> Self {
        let pixels = map.extent().size().as_vec2();
        let size = (pixels * (within / pixels).min_element())
            .round()
            .max(Vec2::ONE);
        match map.terrain() {
            Terrain::Blocks(grid) => Self {
                patches: Some(Patches::new(grid, Rect::new(Vec2::ZERO, size), |_| true)),
                ..Self::new(size)
            },
            Terrain::Polygons(polygons) => Self::polygon_thumbnail(map, polygons, size),
        }
    }

    /// Longer and warmer for a stronger pull.
    fn gravity(&mut self, map: &Map, zoom: f32) {
        /// On the canvas.
        const SPACING: f32 = 26.0;
        let step = (SPACING / (SIDE * zoom)).ceil() as i32;
        let blocks = map.extent().blocks();
        let cells = tiles::cells((blocks + step - 1) / step).map(|n| n * step + step / 2);
        for cell in cells.filter(|&cell| cell.cmplt(blocks).all()) {
            let (direction, pull) = map.gravity_at(cell).normalize_and_length();
            if pull < 0.005 || map.blocks().is_some_and(|grid| grid[cell] != Block::Empty) {
                continue;
            }
            let (colour, opacity) = match pull {
                ..0.3 => (Colour::GREEN, 0.55),
                ..1.0 => (Colour::AMBER, 0.8),
                _ => (Colour::RED, 1.0),
            };
            let length = step as f32 * SIDE * 0.9 * pull.sqrt().clamp(0.2, 1.0);
            let (colour, tip) = (
                colour.faded(opacity),
                centre_of(cell) + direction * length / 2.0,
            );
            let mut pen = self.world();
            pen.line(tip - direction * length, tip, colour);
            pen.put(Art::Arrow, tip, colour)
                .turned(direction.to_angle())
                .scaled(0.4 / zoom);
        }
    }

    /// A line from each checkpoint to the next, the short way round where the map wraps.
    fn course(&mut self, map: &Map, zoom: f32) {
        let stops = &map.checkpoints()[..map.checkpoints().len().min(256)];
        let colour = Colour::AMBER.faded(0.55);
        let legs = stops.iter().zip(stops.iter().cycle().skip(1));
        for (from, to) in legs
            .map(|(a, b)| (in_pixels(a.position), in_pixels(b.position)))
            .filter(|(from, to)| from != to)
        {
            let leg = map.extent().offset(from, to);
            let mut starts = vec![from];
            if leg != to - from {
                starts.push(to - leg);
            }
            let clear = leg.normalize() * (SIDE * 0.7).min(leg.length() / 3.0);
            for start in starts {
                let (on, off) = (6.0 / zoom, 5.0 / zoom);
                let dashes = Sketch::new().dashes(start + clear, start + leg - clear, on, off);
                let shape = self.scrap(dashes);
                let mut pen = self.world();
                pen.place(shape, Vec2::ZERO, colour);
                pen.put(Art::Arrow, start + leg / 2.0, colour)
                    .turned(leg.to_angle())
                    .scaled(0.8 / zoom);
            }
        }
        // The letters in the checkpoints themselves are too small to read by now.
        for (index, stop) in (0..=u8::MAX).zip(stops).filter(|_| zoom < 0.6) {
            // A faulty block map may have a letter twice.
            let place = match map.blocks().map(|grid| grid[stop.cell()]) {
                Some(Block::Checkpoint(place)) => place,
                _ => index,
            };
            let at = in_pixels(stop.position) + Vec2::Y * (SIDE + 5.0 / zoom);
            let text = Text::new(&checkpoint_name(place), at, 13.0 / zoom, Colour::AMBER);
            self.world().write(text.centred());
        }
    }

    /// Also a frame, which covers whatever runs off the map.
    fn caption(&mut self, map: &Map, inside: Rect) {
        let (size, Rect { min, max }) = (self.size, inside.grown(Vec2::ONE));
        let mut pen = self.overlay();
        for (min, max) in [
            (Vec2::ZERO, size.with_y(min.y)),
            (Vec2::ZERO, size.with_x(min.x)),
            (vec2(0.0, max.y), size),
            (vec2(max.x, 0.0), size),
        ] {
            pen.fill(Rect { min, max }, Colour::PANEL);
        }
        let (sides, unit) = match map.terrain() {
            Terrain::Blocks(grid) => (grid.size(), ""),
            Terrain::Polygons(polygons) => (polygons.size, " pixels"),
        };
        let bases = counted(map.bases().len(), "base");
        let mut facts = format!("{} x {}{unit}, {bases}", sides.x, sides.y);
        facts += match map.mode() {
            Mode::FreeForAll => "",
            Mode::Teams => ", teams",
            Mode::Race => ", race",
        };
        facts += if map.extent().wraps() { ", wraps" } else { "" };
        let (y, mut room) = ((MARGIN + CAPTION) / 2.0, size.x - 2.0 * MARGIN);
        let facts = Text::new(&facts, vec2(size.x - MARGIN, y), 12.0, Colour::SLATE);
        if facts.width() < room * 0.55 {
            room -= facts.width() + MARGIN;
            pen.write(facts.right_aligned());
        }
        let title = Text::new(map.name(), vec2(MARGIN, y), 16.0, Colour::WHITE).within(room);
        let gap = title.width() + MARGIN;
        let author = Text::new(map.author(), vec2(MARGIN + gap, y), 12.0, Colour::SLATE);
        pen.write(title);
        if room - gap > 60.0 {
            pen.write(author.within(room - gap));
        }
    }
}
