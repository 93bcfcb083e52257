//! Labelled pictures of one ship, and of many.

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::Ship;
use xpilot_formats::ship::{Part, REACH};

use super::Picture;
use crate::rect::Rect;
use crate::{Colour, Text, tiles};

/// A ship with its label.
#[derive(Clone, Copy, Debug)]
pub struct Exhibit<'a> {
    pub name: &'a str,
    pub ship: &'a Ship,
    /// It is drawn all the same, and marked.
    pub is_refused: bool,
}

fn attachments() -> impl Iterator<Item = Part> {
    Part::all().filter(|&part| part != Part::Outline)
}

impl Picture {
    /// The most ships on a [sheet](Self::of_ships).
    pub const MAX_EXHIBITS: usize = 2000;

    /// One ship on its grid, with a list of its attachments.
    pub fn of_ship(exhibit: Exhibit) -> Self {
        const ZOOM: f32 = 14.0;
        const PANEL: Rect = Rect {
            min: vec2(510.0, 0.0),
            max: vec2(800.0, 500.0),
        };
        let (ship, centre) = (exhibit.ship, vec2(262.0, 258.0));
        let mut picture = Self::new(PANEL.max);
        picture.graph_paper(centre, ZOOM);
        picture.ship(ship, centre, ZOOM);

        let (left, room) = (PANEL.min.x + 18.0, PANEL.size().x - 36.0);
        picture.overlay().fill(PANEL, Colour::PANEL);
        picture.ship_name(exhibit, vec2(left, 472.0), 20.0, room);
        let (line, colour) = match exhibit.is_refused {
            true => ("refused: see xp-ship check", Colour::RED),
            false => (ship.author().unwrap_or_default(), Colour::SLATE),
        };
        let line = Text::new(line, vec2(left, 448.0), 12.0, colour);
        picture.overlay().write(line.within(room));
        let present = attachments().filter(|&part| !ship.points(part).is_empty());
        for (row, part) in (0_u8..).zip(present) {
            let at = vec2(left + 46.0, 416.0 - 38.0 * f32::from(row));
            let points = ship
                .points(part)
                .iter()
                .map(|at| format!("{},{} ", at.x, at.y));
            let points = points.collect::<String>();
            picture.mark(part, at - vec2(28.0, 7.0), 12.0);
            let mut pen = picture.overlay();
            pen.write(Text::new(part.keyword(), at, 13.0, Colour::of_part(part)));
            pen.write(Text::new(
                points.trim_end(),
                at - Vec2::Y * 15.0,
                12.0,
                Colour::SILVER,
            ));
        }
        picture.hull(ship.outline(), vec2(left + 18.0, 36.0), 1.0);
        let note = Text::new(
            "as in the game",
            vec2(left + 46.0, 36.0),
            12.0,
            Colour::SLATE,
        );
        picture.overlay().write(note);
        picture
    }

    /// Ships in rows, each over its name, and a key to the marks. Those beyond
    /// [`MAX_EXHIBITS`](Self::MAX_EXHIBITS) are left out.
    pub fn of_ships(exhibits: &[Exhibit]) -> Self {
        const CELL: Vec2 = vec2(160.0, 170.0);
        const KEY: f32 = 58.0;
        let count = exhibits.len().min(Self::MAX_EXHIBITS) as i32;
        let columns = ((count as f32 * 1.3).sqrt().ceil() as i32).max(4);
        let cells = IVec2::new(columns, (count + columns - 1) / columns);
        let size = cells.as_vec2() * CELL + Vec2::Y * KEY;
        let mut picture = Self::new(size);
        for (cell, &exhibit) in tiles::cells(cells).zip(&exhibits[..count as usize]) {
            let corner = vec2(0.0, size.y) + cell.as_vec2() * CELL * vec2(1.0, -1.0);
            picture.ship(exhibit.ship, corner + vec2(CELL.x / 2.0, -76.0), 4.0);
            let width = Text::new(exhibit.name, Vec2::ZERO, 12.0, Colour::WHITE).width();
            let room = CELL.x - 8.0;
            let at = corner + vec2((CELL.x - width.min(room)) / 2.0, 16.0 - CELL.y);
            picture.ship_name(exhibit, at, 12.0, room);
        }
        let key = Rect::new(Vec2::ZERO, size.with_y(KEY));
        picture.overlay().fill(key, Colour::PANEL);
        for (cell, part) in tiles::cells(IVec2::new(5, 2)).zip(attachments()) {
            let at = vec2(22.0, 40.0) + cell.as_vec2() * vec2(124.0, -22.0);
            picture.mark(part, at, 4.0);
            let label = Text::new(part.keyword(), at + Vec2::X * 16.0, 11.0, Colour::SILVER);
            picture.overlay().write(label);
        }
        if exhibits.iter().any(|exhibit| exhibit.is_refused) {
            let label = Text::new("red: refused", vec2(512.0, 18.0), 11.0, Colour::RED);
            picture.overlay().write(label);
        }
        picture
    }

    fn ship_name(&mut self, exhibit: Exhibit, at: Vec2, size: f32, room: f32) {
        let colour = if exhibit.is_refused {
            Colour::RED
        } else {
            Colour::WHITE
        };
        let name = Text::new(exhibit.name, at, size, colour);
        self.overlay().write(name.within(room));
    }

    fn graph_paper(&mut self, centre: Vec2, zoom: f32) {
        let (mut pen, reach) = (self.overlay(), REACH as f32 * zoom);
        for n in -REACH..=REACH {
            let opacity = match n {
                0 => 1.0,
                _ if n % 5 == 0 => 0.65,
                _ => 0.28,
            };
            for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
                let at = centre + along * n as f32 * zoom;
                pen.line(
                    at - across * reach,
                    at + across * reach,
                    Colour::RULE.faded(opacity),
                );
                if n % 5 == 0 {
                    let at = at - across * (reach + 26.0);
                    pen.write(Text::new(&n.to_string(), at, 11.0, Colour::SLATE).centred());
                }
            }
        }
        for (axis, way) in [("x", Vec2::X), ("y", Vec2::Y)] {
            let at = centre + way * (reach + 24.0) + Vec2::Y * way.x * 14.0 - Vec2::Y * way.y * 8.0;
            pen.write(Text::new(axis, at, 13.0, Colour::SLATE).centred());
        }
    }
}
