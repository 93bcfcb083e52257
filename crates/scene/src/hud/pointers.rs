//! The way to the next checkpoint, to the treasures, and to a lesson's marker.

use glam::{Vec2, vec2};
use xpilot_formats::map::{BLOCK, Block, Mode, Site};
use xpilot_pilot::Player;

use super::notices::SHADE;
use super::{HudLayer, competes};
use crate::art::Art;
use crate::art::symbols::checkpoint_name;
use crate::places::in_pixels;
use crate::rect::Rect;
use crate::{Colour, Marker, MarkerShape, Text};

/// From the view's edges to the arrows, which leaves room for the key line.
const INSET: Vec2 = vec2(22.0, 44.0);

impl HudLayer<'_> {
    pub(super) fn pointers(&mut self) {
        if let Some(lesson) = self.situation.guide.lesson {
            return (lesson.marker.iter()).for_each(|it| self.marker_arrow(it));
        }
        match (self.map.mode(), self.next_checkpoint()) {
            (Mode::Race, Some((place, letter))) => self.edge_arrow(place, &letter, Colour::AMBER),
            (Mode::Teams, _) if self.situation.watching.is_none() => self.treasures(),
            _ => {}
        }
    }

    fn marker_arrow(&mut self, marker: &Marker) {
        let name = match marker.shape {
            MarkerShape::Ring => "Ring",
            MarkerShape::Pad => "Pad",
            MarkerShape::Cross => "Cross",
        };
        self.edge_arrow(marker.place, name, Colour::AMBER);
    }

    fn next_checkpoint(&self) -> Option<(Vec2, String)> {
        let next = self.situation.view.hud.next_checkpoint;
        let site = self.map.checkpoints().get(usize::from(next))?;
        Some((in_pixels(site.position), checkpoint_name(next)))
    }

    /// `order` is the score list's.
    pub(super) fn race_readings(&mut self, order: &[&Player]) {
        let Some((checkpoint, letter)) = self.next_checkpoint() else {
            return;
        };
        // At speed, a pilot's eyes do not leave the ship.
        if let Some(direction) = self.way_to(checkpoint).try_normalize() {
            self.pen
                .put(Art::Arrow, self.centre + direction * 42.0, Colour::AMBER)
                .turned(direction.to_angle());
        }

        let racer = self
            .situation
            .watched()
            .map_or(self.situation.me, |it| it.id);
        let Some(place) = order.iter().position(|player| player.id == racer) else {
            return;
        };
        let mut lines = vec![format!("Next {letter}")];
        let lap = order[place].standing.lap;
        lines.push(match self.situation.laps {
            Some(laps) => format!("Lap {} of {laps}", lap.max(1).min(laps)),
            None => format!("Lap {}", lap.max(1)),
        });
        if lap > 0 {
            let field = order.iter().filter(|player| competes(player)).count();
            lines.push(format!("Place {}/{field}", place + 1));
        }
        let guide = self.situation.guide;
        lines.extend(guide.lap_time.map(|it| format!("Time {it:.1}")));
        lines.extend(guide.best_lap.map(|it| format!("Best {it:.2}")));
        for (n, line) in (0u8..).zip(lines) {
            let y = 57.0 - 19.0 * f32::from(n);
            self.pen.write(self.text(&line, 98.0, y, Colour::AMBER));
        }
    }

    /// The nearest of one's own, and the nearest from which a ball can be stolen.
    fn treasures(&mut self) {
        let (map, situation) = (self.map, self.situation);
        let is_mine = |site: &&Site| situation.is_my_team(site.team);
        let is_prize = |site: &&Site| {
            let block = map.blocks().map(|grid| grid[site.cell()]);
            !is_mine(site)
                && !matches!(
                    block,
                    Some(Block::Treasure {
                        has_ball: false,
                        ..
                    })
                )
        };
        // A ball that nobody defends is worth little.
        let rank = |site: &&Site| {
            let manned = situation.players.iter().any(|it| it.team == site.team);
            (
                !manned,
                self.way_to(in_pixels(site.position)).length() as u32,
            )
        };
        let sites = || map.treasures().iter();
        let own = sites().filter(is_mine).min_by_key(rank);
        let prize = sites().filter(is_prize).min_by_key(rank);
        if let (Some(own), Some(prize)) = (own, prize) {
            self.edge_arrow(in_pixels(own.position), "Your treasure", Colour::FRIEND);
            self.edge_arrow(in_pixels(prize.position), "Enemy treasure", Colour::RED);
        }
    }

    pub(super) fn way_to(&self, place: Vec2) -> Vec2 {
        self.map.extent().offset(self.situation.view.centre, place)
    }

    /// For a thing that is out of sight: an arrow, its name and how many blocks away it is.
    fn edge_arrow(&mut self, place: Vec2, name: &str, colour: Colour) {
        let way = self.way_to(place);
        let room = self.view.size() / 2.0 - INSET;
        let beyond = (way.abs() * self.magnification / room).max_element();
        if beyond <= 1.0 {
            return;
        }
        let label = format!("{name} {:.0}", way.length() / BLOCK as f32);
        let label = Text::new(&label, Vec2::ZERO, 12.0, colour).centred();
        let edge = way * self.magnification / beyond;
        let inwards = -edge / room * vec2(label.width() / 2.0 + 14.0, 18.0);
        let placed = |step: u8| {
            let at = self.centre + edge * (1.0 - 0.05 * f32::from(step));
            let mut label = label.clone();
            label.position += at + inwards;
            (Rect::around(at, Vec2::splat(16.0)), label)
        };
        // It comes nearer to keep clear of messages, meters and the other arrow.
        let is_clear = |(arrow, label): &(Rect, Text)| {
            self.is_clear(*arrow) && self.is_clear(label.bounds().grown(SHADE))
        };
        let named = (0..12).map(placed).find(is_clear);
        let bare = || (0..12).map(|it| placed(it).0).find(|&it| self.is_clear(it));
        let Some(arrow) = named.as_ref().map(|it| it.0).or_else(bare) else {
            return;
        };
        self.pen
            .put(Art::Arrow, arrow.centre(), colour)
            .turned(way.to_angle());
        self.taken.push(arrow);
        if let Some((_, label)) = named {
            self.message_line(label);
        }
    }
}
