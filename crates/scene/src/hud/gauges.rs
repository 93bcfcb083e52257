//! The green instruments round the ship.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use xpilot_formats::map::BLOCK;
use xpilot_pilot::{Item, Player};

use super::Hud;
use super::meters::Changes;
use crate::Colour;
use crate::art::Art;
use crate::rect::Rect;

/// From the ship to the lines above and below it.
const FRAME: f32 = 70.0;
const GREEN: Colour = Colour::GREEN;

/// Fuel below which the gauge stays bright, turns amber, and turns red.
const FUEL_NOTICE: u16 = 500;
const FUEL_WARNING: u16 = 200;
const FUEL_CRITICAL: u16 = 100;

impl<'a> Hud<'a> {
    pub(super) fn gauges(&mut self, changes: &Changes) {
        for y in [FRAME, -FRAME] {
            let at = self.centre + vec2(0.0, y + 0.5);
            self.pen.put(Art::HudLine, at, GREEN.faded(0.5));
        }
        self.lock();
        self.fuel(changes.fuel_is_news());
        if self.situation.show_items {
            self.items();
        }

        let hud = &self.situation.view.hud;
        if !hud.modifiers.is_empty() {
            let text = self.text(&hud.modifiers, -56.0, -FRAME - 12.0, GREEN);
            self.pen.write(text.right_aligned());
        }
        if changes.autopilot_is_on() {
            let text = self.text("Autopilot", 0.0, FRAME + 30.0, GREEN);
            self.pen.write(text.centred());
        }
    }

    fn locked(&self) -> Option<&'a Player> {
        self.situation.player(self.situation.view.hud.lock?.pilot)
    }

    fn lock(&mut self) {
        let (Some(lock), Some(player)) = (self.situation.view.hud.lock, self.locked()) else {
            return;
        };
        let y = FRAME + 12.0;
        let name = self.text(&player.nick, -68.0, y, GREEN).within(120.0);
        self.pen.write(name);
        let portrait = self.pen.catalogue.hull(player.ship.outline()).filled;
        self.pen
            .place(portrait, self.centre + vec2(-80.0, y - 1.0), GREEN)
            .turned(FRAC_PI_2)
            .scaled(0.5);
        let corner = self.centre + vec2(-88.0, FRAME);
        self.taken.push(Rect::new(corner, Vec2::splat(20.0)));

        let lives = player.standing.lives;
        let figure = match (self.situation.limited_lives, lock.bearing) {
            (true, _) if lives == 0 => Some(("×0".to_owned(), Colour::RED)),
            (true, _) => Some((format!("×{lives}"), GREEN)),
            (false, Some((_, distance))) => {
                Some((format!("{:03}", i32::from(distance) / BLOCK), GREEN))
            }
            (false, None) => None,
        };
        if let Some((figure, colour)) = figure {
            self.pen
                .write(self.text(&figure, 88.0, y, colour).right_aligned());
        }

        if let Some((heading, distance)) = lock.bearing {
            let diagonal = self.map.grid().size_in_pixels().as_vec2().length();
            let radius = (diagonal / f32::from(distance) / 2.0).clamp(2.0, 4.0) as u8;
            let dot = if self.situation.is_friend(player) {
                Art::Ring(radius)
            } else {
                Art::Disc(radius)
            };
            self.pen
                .put(dot, self.centre + heading.unit() * 54.0, GREEN);
        }
    }

    fn fuel(&mut self, is_news: bool) {
        let hud = &self.situation.view.hud;
        let colour = match hud.fuel {
            ..FUEL_CRITICAL => Colour::RED.faded(self.situation.throb()),
            FUEL_CRITICAL..FUEL_WARNING => Colour::AMBER,
            fuel if is_news || fuel < FUEL_NOTICE => GREEN,
            _ => GREEN.faded(0.8),
        };
        let gauge = Rect::new(self.centre + vec2(80.0, -63.0), vec2(8.0, 127.0));
        let share = (f32::from(hud.fuel) / f32::from(hud.fuel_capacity.max(1))).min(1.0);
        let inside = gauge.grown(Vec2::splat(-2.0));
        self.pen.border(gauge, colour.faded(0.55));
        self.pen.fill(
            Rect::new(inside.min, inside.size() * vec2(1.0, share)),
            colour,
        );
        self.taken.push(gauge);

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
        let hud = &self.situation.view.hud;
        for (n, (item, count)) in (0..).zip(hud.items.held()) {
            let x = -80.0 - 44.0 * f32::from(n / ROWS);
            let y = 57.0 - 19.0 * f32::from(n % ROWS);
            let place = Rect::around(self.centre + vec2(x, y), Vec2::splat(20.0));
            let chosen = hud.selected_item == Some(item);
            let colour = match chosen {
                true => Colour::WHITE,
                false if self.hides_a_ship(place) => GREEN.faded(0.3),
                false => GREEN,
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
            let offset = self.map.grid().offset(view.centre, ship.position);
            let at = self.centre + offset * self.magnification;
            Rect::around(at, Vec2::splat(44.0)).overlaps(place)
        })
    }
}
