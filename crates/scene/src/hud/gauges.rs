//! The instruments round the ship.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use xpilot_formats::map::BLOCK;
use xpilot_pilot::{Item, Player};

use super::HudLayer;
use super::meters::Changes;
use crate::Colour;
use crate::art::Art;
use crate::rect::Rect;

/// From the ship to the lines above and below it.
const FRAME: f32 = 70.0;

impl<'a> HudLayer<'a> {
    pub(super) fn gauges(&mut self, changes: &Changes) {
        let (looks, view, ink) = (self.situation.looks, self.situation.view, self.ink());
        for side in [1.0, -1.0] {
            if looks.horizontal_lines {
                let at = self.centre + vec2(0.0, side * FRAME + 0.5);
                self.pen.put(Art::HudLine, at, ink.faded(0.5));
            }
            if looks.vertical_lines {
                let at = self.centre + vec2(side * 92.0 + 0.5, 0.0);
                let line = self.pen.put(Art::HudLine, at, ink.faded(0.5));
                line.turned(FRAC_PI_2).scaled(FRAME / 88.0);
            }
        }
        let trail = view.velocity * f32::from(looks.speed_pointer) * self.magnification;
        if trail != Vec2::ZERO {
            self.pen.line(self.centre, self.centre - trail, ink);
        }
        self.lock();
        self.fuel(changes.fuel_is_news());
        if self.situation.show_items || changes.items_are_news() || view.hud.selected_item.is_some()
        {
            self.items();
        }

        let hud = &self.situation.view.hud;
        if !hud.modifiers.is_empty() {
            let text = self.text(&hud.modifiers, -56.0, -FRAME - 12.0, ink);
            self.pen.write(text.right_aligned());
        }
        if changes.autopilot_is_on() {
            let text = self.text("Autopilot", 0.0, FRAME + 30.0, ink);
            self.pen.write(text.centred());
        }
    }

    fn ink(&self) -> Colour {
        Colour::of_palette(self.situation.looks.hud_colour)
    }

    fn locked(&self) -> Option<&'a Player> {
        self.situation.player(self.situation.view.hud.lock?.pilot)
    }

    fn lock(&mut self) {
        let (Some(lock), Some(player)) = (self.situation.view.hud.lock, self.locked()) else {
            return;
        };
        let (y, ink) = (FRAME + 12.0, self.ink());
        let name = self.text(&player.nick, -68.0, y, ink).within(120.0);
        self.pen.write(name);
        let portrait = self.pen.catalogue.hull(player.ship.outline()).filled;
        self.pen
            .place(portrait, self.centre + vec2(-80.0, y - 1.0), ink)
            .turned(FRAC_PI_2)
            .scaled(0.5);
        let corner = self.centre + vec2(-88.0, FRAME);
        self.taken.push(Rect::new(corner, Vec2::splat(20.0)));

        let lives = player.standing.lives;
        let figure = match (self.situation.limited_lives, lock.bearing) {
            (true, _) if lives == 0 => Some(("×0".to_owned(), Colour::RED)),
            (true, _) => Some((format!("×{lives}"), ink)),
            (false, Some((_, distance))) => {
                Some((format!("{:03}", i32::from(distance) / BLOCK), ink))
            }
            (false, None) => None,
        };
        if let Some((figure, colour)) = figure {
            self.pen
                .write(self.text(&figure, 88.0, y, colour).right_aligned());
        }

        if let Some((heading, distance)) = lock.bearing {
            let diagonal = self.map.extent().size().as_vec2().length();
            let radius = (diagonal / f32::from(distance) / 2.0).clamp(2.0, 4.0) as u8;
            let dot = if self.situation.is_friend(player) {
                Art::Ring(radius)
            } else {
                Art::Disc(radius)
            };
            let colour = Colour::of_palette(self.situation.looks.lock_colour);
            self.pen
                .put(dot, self.centre + heading.unit() * 54.0, colour);
        }
    }

    fn fuel(&mut self, is_news: bool) {
        let (hud, looks) = (&self.situation.view.hud, self.situation.looks);
        let colour = match hud.fuel {
            fuel if fuel < looks.fuel_critical => Colour::RED.faded(self.situation.throb()),
            fuel if fuel < looks.fuel_warning => Colour::AMBER,
            fuel if is_news || looks.fuel_notify.is_none_or(|notify| fuel < notify) => self.ink(),
            _ => return,
        };
        if looks.fuel_gauge {
            let gauge = Rect::new(self.centre + vec2(80.0, -63.0), vec2(8.0, 127.0));
            let share = (f32::from(hud.fuel) / f32::from(hud.fuel_capacity.max(1))).min(1.0);
            let inside = gauge.grown(Vec2::splat(-2.0));
            let level = Rect::new(inside.min, inside.size() * vec2(1.0, share));
            self.pen.border(gauge, colour.faded(0.55));
            self.pen.fill(level, colour);
            self.taken.push(gauge);
        }

        let tank = match hud.selected_tank {
            0 if hud.items[Item::Tank] == 0 => "fuel".to_owned(),
            0 => "main".to_owned(),
            tank => format!("tank {tank}:"),
        };
        let text = self.text(&format!("{tank} {}", hud.fuel), 88.0, -FRAME - 12.0, colour);
        self.pen.write(text.right_aligned());
    }

    /// In columns that grow to the left.
    fn items(&mut self) {
        const ROWS: u8 = 7;
        let (hud, ink) = (&self.situation.view.hud, self.ink());
        for (n, (item, count)) in (0..).zip(hud.items.held()) {
            let x = -80.0 - 44.0 * f32::from(n / ROWS);
            let y = 57.0 - 19.0 * f32::from(n % ROWS);
            let place = Rect::around(self.centre + vec2(x, y), Vec2::splat(20.0));
            let chosen = hud.selected_item == Some(item);
            let colour = match chosen {
                true => Colour::WHITE,
                false if self.hides_a_ship(place) => ink.faded(0.3),
                false => ink,
            };
            self.pen.put(Art::Icon(item), place.centre(), colour);
            if chosen {
                self.pen.border(place, colour);
            }
            self.taken.push(place);
            let count = self.text(&count.to_string(), x - 12.0, y, colour);
            self.pen.write(count.right_aligned());
        }
    }

    fn hides_a_ship(&self, place: Rect) -> bool {
        let view = self.situation.view;
        view.ships.iter().any(|ship| {
            let offset = self.map.extent().offset(view.centre, ship.position);
            let at = self.centre + offset * self.magnification;
            Rect::around(at, Vec2::splat(44.0)).overlaps(place)
        })
    }
}
