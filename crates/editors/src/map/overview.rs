//! The map as an image with a pixel for each block: for the minimap, and for looking from afar.

use egui::{
    Color32, ColorImage, Context, Painter, Rect, StrokeKind, TextureFilter, TextureHandle,
    TextureOptions, Ui, pos2, vec2,
};
use glam::Vec2;
use xpilot_formats::document::SymbolGrid;
use xpilot_formats::map::Block;
use xpilot_paint::colour;
use xpilot_scene::Colour;

use super::view::MapView;
use crate::{input, theme};

const MINIMAP_HEIGHT: f32 = 130.0;
const SAMPLING: TextureOptions = TextureOptions {
    minification: TextureFilter::Linear,
    mipmap_mode: Some(TextureFilter::Linear),
    ..TextureOptions::NEAREST
};

/// The image, and what it was made from.
#[derive(Default)]
pub(super) struct Overview(Option<(TextureHandle, SymbolGrid)>);

impl Overview {
    /// Only the rows that have changed are made anew.
    pub(super) fn follow(&mut self, context: &Context, grid: &SymbolGrid) {
        let height = grid.size().y as usize;
        match &mut self.0 {
            Some((texture, shown)) if shown.size() == grid.size() => {
                let changed: Vec<_> = grid.rows_unlike(shown).collect();
                if let (Some(&low), Some(&high)) = (changed.first(), changed.last()) {
                    texture.set_partial([0, height - 1 - high], image(grid, low, high), SAMPLING);
                }
                // Also if it is alike, so that the next comparison finds the rows shared.
                shown.clone_from(grid);
            }
            _ => {
                let texture = context.load_texture("map", image(grid, 0, height - 1), SAMPLING);
                // The minimap of this frame has the old one.
                self.0 = Some((texture, grid.clone()));
                context.request_repaint();
            }
        }
    }

    pub(super) fn paint(&self, painter: &Painter, rect: Rect) {
        if let Some((texture, _)) = &self.0 {
            painter.image(
                texture.id(),
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }

    /// Shows where the view is, and moves it to a click.
    pub(super) fn minimap(&self, ui: &mut Ui, view: &mut MapView) {
        let room = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), MINIMAP_HEIGHT));
        let response = input::canvas(ui, room, "Minimap");
        let Some(size) = self
            .0
            .as_ref()
            .map(|(texture, _)| texture.resolution_vec2())
        else {
            return;
        };
        let scale = (room.size() / size).min_elem();
        let rect = Rect::from_center_size(room.center(), size * scale);
        if let Some(at) = response.interact_pointer_pos() {
            (view.centre, view.fits) = (
                Vec2::new(at.x - rect.left(), rect.bottom() - at.y) / scale,
                false,
            );
        }
        let painter = ui.painter_at(room.expand(1.0));
        self.paint(&painter, rect);
        painter.rect_stroke(
            rect,
            0,
            theme::stroke(1.0, Colour::RULE),
            StrokeKind::Outside,
        );
        let [a, b] = [view.canvas.min, view.canvas.max].map(|corner| {
            let at = view.on_map(corner) * scale;
            rect.left_bottom() + vec2(at.x, -at.y)
        });
        let seen = Rect::from_two_pos(a, b);
        if !seen.contains_rect(rect) {
            painter.rect_stroke(
                seen.intersect(rect),
                0,
                theme::stroke(1.0, Colour::WHITE),
                StrokeKind::Middle,
            );
        }
    }
}

/// The rows from `high` down to `low`.
fn image(grid: &SymbolGrid, low: usize, high: usize) -> ColorImage {
    let of_symbol = |symbol: u8| {
        colour(Colour::of_block(
            Block::from_symbol(symbol.into()).unwrap_or_default(),
        ))
    };
    let colours: Vec<_> = (0..0x80).map(of_symbol).collect();
    let symbols = grid.rows().take(high + 1).skip(low).rev().flatten();
    let pixels = symbols.map(|&symbol| {
        colours
            .get(symbol as usize)
            .copied()
            .unwrap_or(Color32::BLACK)
    });
    ColorImage::new([grid.size().x as usize, high + 1 - low], pixels.collect())
}
