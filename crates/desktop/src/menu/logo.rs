//! The title picture at the head of the menu, or in a small window the game's name alone.

use eframe::egui::{Color32, Rect, Sense, Ui, vec2};
use glam::Vec2;
use xpilot_scene::Picture;

use crate::widgets::HEIGHT;

/// The title picture needs a window of this size.
const ROOMY: [f32; 2] = [948.0, 700.0];
const TITLE_HEIGHT: f32 = 100.0;

/// The title picture runs on behind the rest of the row.
pub(super) fn show(ui: &mut Ui) {
    let window = ui.ctx().content_rect().size();
    let is_roomy = window.x >= ROOMY[0] && window.y >= ROOMY[1];
    let (size, draw): (_, fn(Vec2) -> Picture) = match is_roomy {
        true => (vec2(ui.available_width(), TITLE_HEIGHT), Picture::title),
        false => (vec2(4.5 * HEIGHT, HEIGHT), Picture::logo),
    };
    let (taken, _) = ui.allocate_exact_size(vec2(4.5 * HEIGHT, size.y), Sense::hover());
    let canvas = Rect::from_min_size(taken.min, size);
    let picture = draw(Vec2::new(size.x, size.y));
    if is_roomy {
        ui.painter().rect_filled(canvas, 0.0, Color32::BLACK);
    }
    xpilot_paint::picture(&ui.painter().with_clip_rect(canvas), canvas, &picture);
}
