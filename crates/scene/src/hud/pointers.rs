//! The way to the next checkpoint, and to the treasures.

use glam::{IVec2, Vec2, vec2};
use xpilot_formats::map::{BLOCK, Block, Mode, Site, centre_of};
use xpilot_pilot::Player;

use super::{HudLayer, competes};
use crate::art::Art;
use crate::art::symbols::checkpoint_letter;
use crate::rect::Rect;
use crate::{Colour, Text};

/// From the view's edges to the arrows, which leaves room for the key line.
const INSET: Vec2 = vec2(22.0, 44.0);

impl HudLayer<'_> {
    /// `order` is the score list's.
    pub(super) fn pointers(&mut self, order: &[&Player]) {
        match self.map.mode() {
            Mode::Race => self.course(order),
            Mode::Teams => self.treasures(),
            Mode::FreeForAll => {}
        }
    }

    fn course(&mut self, order: &[&Player]) {
        let next = self.situation.view.hud.next_checkpoint;
        let Some(cell) = self
            .map
            .checkpoints()
            .get(usize::from(next))
            .map(|it| it.cell())
        else {
            return;
        };
        let letter = checkpoint_letter(next);
        self.edge_arrow(cell, &letter.to_string(), Colour::AMBER);
        // At speed, a pilot's eyes do not leave the ship.
        if let Some(direction) = self.way_to(cell).try_normalize() {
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
        if let lap @ 1.. = order[place].standing.lap {
            let field = order.iter().filter(|player| competes(player)).count();
            lines.extend([format!("Lap {lap}"), format!("Place {}/{field}", place + 1)]);
        }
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
            !is_mine(site)
                && matches!(
                    map.grid()[site.cell()],
                    Block::Treasure { has_ball: true, .. }
                )
        };
        // A ball that nobody defends is worth little.
        let rank = |site: &&Site| {
            let manned = situation.players.iter().any(|it| it.team == site.team);
            (!manned, self.way_to(site.cell()).length() as u32)
        };
        let sites = || map.treasures().iter();
        let own = sites().filter(is_mine).min_by_key(rank);
        let prize = sites().filter(is_prize).min_by_key(rank);
        if let (Some(own), Some(prize)) = (own, prize) {
            self.edge_arrow(own.cell(), "Your treasure", Colour::FRIEND);
            self.edge_arrow(prize.cell(), "Enemy treasure", Colour::RED);
        }
    }

    fn way_to(&self, cell: IVec2) -> Vec2 {
        let from = self.situation.view.centre;
        self.map.grid().offset(from, centre_of(cell))
    }

    /// For a block that is out of sight: an arrow, its name and how many blocks away it is.
    fn edge_arrow(&mut self, cell: IVec2, name: &str, colour: Colour) {
        let way = self.way_to(cell);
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
            let written = self.pen.layer.texts.iter().map(Text::bounds);
            let mut taken = written.chain(self.taken.iter().copied());
            !taken.any(|other| other.overlaps(*arrow) || other.overlaps(label.bounds()))
        };
        let clear = (0..12).map(placed).find(is_clear);
        let (arrow, label) = clear.unwrap_or_else(|| placed(0));
        self.pen
            .put(Art::Arrow, arrow.centre(), colour)
            .turned(way.to_angle());
        self.taken.push(arrow);
        self.message_line(label);
    }
}
