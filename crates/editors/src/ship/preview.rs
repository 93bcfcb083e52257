//! The ship as it will look in flight: at the game's size, and enlarged.

use std::time::Duration;

use egui::{Align2, Color32, Painter, Pos2, Sense, Ui, vec2};
use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_formats::document::Design;
use xpilot_formats::ship::Part;
use xpilot_paint::colour;
use xpilot_scene::Colour;

use crate::theme;

const HEIGHT: f32 = 170.0;
/// Radians a second.
const SPIN: f32 = 0.7;
const FRAME_TIME: Duration = Duration::from_millis(40);

/// Things that leave a ship, one after another.
struct Stream {
    part: Part,
    /// From the nose, in radians.
    angle: f32,
    spread: f32,
    /// Pixels a second.
    speed: f32,
    /// In seconds, as is the life.
    interval: f32,
    life: f32,
}

impl Stream {
    const EXHAUST: Self = Self {
        part: Part::Engine,
        angle: std::f32::consts::PI,
        spread: 0.3,
        speed: 45.0,
        interval: 0.02,
        life: 0.45,
    };

    fn shots(part: Part, angle: f32) -> Self {
        Self {
            part,
            angle,
            spread: 0.0,
            speed: 60.0,
            interval: 0.45,
            life: 0.6,
        }
    }
}

#[derive(Default)]
pub(super) struct Preview {
    /// In seconds.
    time: f32,
    is_paused: bool,
}

impl Preview {
    pub(super) fn show(&mut self, ui: &mut Ui, design: &Design) {
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        self.is_paused ^= response.clicked();
        let rect = response.on_hover_text("Click to stop or start").rect;
        painter.rect_filled(rect, 3, Color32::BLACK);
        let Some(ship) = Ship::parse_unchecked(&design.to_string()) else {
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "The preview needs three points",
                theme::SMALL,
                colour(Colour::SLATE),
            );
            return;
        };
        if !self.is_paused && ui.input(|input| input.focused) {
            // An hour is long enough not to be seen, and short enough for an `f32`.
            self.time = (self.time + ui.input(|input| input.unstable_dt).min(0.1)) % 3600.0;
            ui.ctx().request_repaint_after(FRAME_TIME);
        }
        let (small, large) = rect.split_left_right_at_fraction(0.36);
        for (half, zoom, label) in [(small, 1.0, "game size"), (large, 3.0, "3 x")] {
            let painter = painter.with_clip_rect(half);
            self.draw(&painter, &ship, half.center(), zoom);
            painter.text(
                half.center_bottom() - vec2(0.0, 3.0),
                Align2::CENTER_BOTTOM,
                label,
                theme::SMALL,
                colour(Colour::SLATE),
            );
        }
    }

    fn draw(&self, painter: &Painter, ship: &Ship, centre: Pos2, zoom: f32) {
        let on_screen = |at: Vec2| centre + vec2(at.x, -at.y) * zoom;
        let turned = |at: IVec2, time: f32| Vec2::from_angle(time * SPIN).rotate(at.as_vec2());
        let now = |at| on_screen(turned(at, self.time));
        let outline = ship.outline();
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            painter.line_segment([now(from), now(to)], theme::stroke(1.3, Colour::WHITE));
        }
        let streams = [
            (Stream::EXHAUST, Colour::AMBER, 0.6),
            (Stream::shots(Part::MainGun, 0.0), Colour::WHITE, 1.3),
            (Stream::shots(Part::LeftGun, 0.15), Colour::WHITE, 1.3),
            (Stream::shots(Part::RightGun, -0.15), Colour::WHITE, 1.3),
            (Stream::shots(Part::LeftRearGun, 3.0), Colour::WHITE, 1.3),
            (Stream::shots(Part::RightRearGun, -3.0), Colour::WHITE, 1.3),
            (
                Stream {
                    interval: 2.0,
                    ..Stream::shots(Part::MissileRack, 0.0)
                },
                Colour::of_part(Part::MissileRack),
                1.8,
            ),
        ];
        for (stream, tint, radius) in streams {
            let latest = (self.time / stream.interval).floor();
            for number in
                (0..=(stream.life / stream.interval) as u8).map(|back| latest - f32::from(back))
            {
                let born = number * stream.interval;
                let age = self.time - born;
                // The golden ratio scatters them evenly, and the same way in every frame.
                let scatter = (number * 0.618).rem_euclid(1.0) * 2.0 - 1.0;
                let way = Vec2::from_angle(born * SPIN + stream.angle + scatter * stream.spread);
                let tint =
                    colour(tint).gamma_multiply((2.0 - 2.0 * age / stream.life).clamp(0.0, 1.0));
                for &at in ship.points(stream.part) {
                    painter.circle_filled(
                        on_screen(turned(at, born) + way * stream.speed * age),
                        radius * zoom.sqrt(),
                        tint,
                    );
                }
            }
        }
        let lit = if self.time % 1.0 < 0.5 {
            Part::LeftLight
        } else {
            Part::RightLight
        };
        for &at in ship.points(lit) {
            painter.circle_filled(now(at), 2.0 * zoom.sqrt(), colour(Colour::of_part(lit)));
        }
    }
}
