//! The map on the screen, and the pointer on the map.

use egui::{Color32, CursorIcon, Key, Painter, PointerButton, Response, StrokeKind, Ui};
use glam::{IVec2, Vec2};
use xpilot_formats::document::SymbolGrid;
use xpilot_paint::{self as paint, colour};
use xpilot_scene::{Colour, Symbols};
use xpilot_workshop::edit::map::{self, Area, Transform};

use super::MapEditor;
use super::tools::Tool;
use crate::input::{self, Gesture};
use crate::theme;

/// Below this many points to a block, a block is a patch of colour. That bounds the work of a frame.
const DETAIL: f32 = 7.0;
/// Below this, lines between the blocks would hide them.
const GRID_LINES: f32 = 10.0;
/// The most blocks that are marked for one problem.
const MARKS: usize = 500;

const BEYOND: Color32 = Color32::from_rgb(0x12, 0x14, 0x1c);

impl MapEditor {
    pub(super) fn canvas(&mut self, ui: &mut Ui, is_live: bool) {
        let rect = ui.available_rect_before_wrap();
        let response = input::canvas(ui, rect, "Map");
        self.view
            .settle(rect, self.workspace.document().symbols.size());
        self.hovered = None;
        if is_live {
            self.take_pointer(ui, &response);
        }

        let document = self.workspace.document();
        let mut shown = document.symbols.clone();
        let landing = self.hovered.and_then(|cell| self.tools.landing(cell));
        if let Some((area, piece)) = landing.zip(self.tools.piece.as_ref()) {
            map::paste(&mut shown, piece, area.min, document.blank());
        }
        let painter = ui.painter_at(rect);
        self.overview.follow(ui.ctx(), &shown);
        self.paint_map(&painter, &shown);
        self.paint_marks(&painter, Area::of(&shown), landing);
    }

    fn take_pointer(&mut self, ui: &Ui, response: &Response) {
        let has_keys = !ui.ctx().egui_wants_keyboard_input();
        let grabs =
            has_keys && !self.tools.is_dragging() && ui.input(|input| input.key_down(Key::Space));
        if response.dragged_by(PointerButton::Middle) || grabs && response.dragged() {
            self.view.pan(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos() {
            self.view.take_wheel(ui, pointer);
            self.hovered = Some(self.view.cell(pointer));
            ui.ctx().set_cursor_icon(if grabs {
                CursorIcon::Grab
            } else {
                CursorIcon::Crosshair
            });
        }
        let touches = input::touches(ui, response.rect);
        for (index, (touch, at)) in touches.iter().enumerate() {
            let (history, cell) = (&mut self.workspace.history, self.view.cell(*at));
            // Only the pencil needs each point on the way.
            let is_passing = self.tools.tool != Tool::Pencil
                && matches!(touches.get(index + 1), Some((Gesture::Move, _)));
            match touch {
                Gesture::Press(PointerButton::Primary, keys) if keys.command => {
                    history
                        .now()
                        .symbols
                        .get(cell)
                        .into_iter()
                        .for_each(|symbol| self.tools.take_up(symbol));
                }
                Gesture::Press(
                    button @ (PointerButton::Primary | PointerButton::Secondary),
                    keys,
                ) if !grabs => {
                    self.spotlight = None;
                    self.tools.press(
                        history,
                        cell,
                        *button == PointerButton::Secondary,
                        keys.shift,
                    );
                }
                Gesture::Move if !is_passing => self.tools.drag_to(history, cell),
                Gesture::Release => self.tools.release(history),
                Gesture::Press(..) | Gesture::Move => {}
            }
        }
        if !touches.is_empty() {
            // The status line and the minimap were drawn before this.
            ui.ctx().request_repaint();
        }
    }

    fn paint_map(&mut self, painter: &Painter, grid: &SymbolGrid) {
        let (view, whole) = (&self.view, Area::of(grid));
        let rect = view.rect(whole);
        painter.rect_filled(view.canvas, 0, BEYOND);
        painter.rect_filled(rect, 0, Color32::BLACK);
        if view.scale < DETAIL {
            self.overview.paint(painter, rect);
            painter.rect_stroke(
                rect,
                0,
                theme::stroke(1.0, Colour::BLUE),
                StrokeKind::Outside,
            );
            return;
        }
        if let Some(seen) = view
            .in_sight()
            .within(whole)
            .filter(|_| view.scale >= GRID_LINES)
        {
            let stroke = |n: i32| {
                (
                    1.0,
                    if n % 10 == 0 {
                        colour(Colour::RULE)
                    } else {
                        theme::GRID
                    },
                )
            };
            for x in seen.min.x..=seen.max.x {
                painter.vline(
                    view.on_screen(Vec2::splat(x as f32)).x,
                    rect.y_range(),
                    stroke(x),
                );
            }
            for y in seen.min.y..=seen.max.y {
                painter.hline(
                    rect.x_range(),
                    view.on_screen(Vec2::splat(y as f32)).y,
                    stroke(y),
                );
            }
        }
        let at = |cell| grid.get(cell).unwrap_or(' ');
        self.picture
            .clear(Vec2::new(view.canvas.width(), view.canvas.height()));
        self.picture.symbols(
            &Symbols {
                size: grid.size(),
                at: &at,
                resolved: self.checker.map(),
            },
            view.camera(),
        );
        paint::picture(painter, view.canvas, &self.picture);
    }

    fn paint_marks(&self, painter: &Painter, whole: Area, landing: Option<Area>) {
        let (view, seen) = (&self.view, self.view.in_sight());
        let block = |cell: IVec2| view.rect(Area::between(cell, cell));
        let rect = view.rect(whole);
        let axis = (1.0, colour(Colour::GREEN).gamma_multiply(0.4));
        if let Some(Transform::MirrorSideways | Transform::Half) = self.tools.symmetry {
            painter.vline(rect.center().x, rect.y_range(), axis);
        }
        if let Some(Transform::MirrorUpsideDown | Transform::Half) = self.tools.symmetry {
            painter.hline(rect.x_range(), rect.center().y, axis);
        }
        for finding in self.checker.findings().iter().rev() {
            let stroke = (1.5, theme::of_severity(finding.diagnostic.severity));
            // A map without a base has that fault nowhere in particular.
            let cells = finding
                .cells
                .iter()
                .filter(|_| finding.diagnostic.code != "no-base");
            for &cell in cells.take(MARKS).filter(|&&cell| seen.contains(cell)) {
                painter.rect_stroke(block(cell).expand(2.0), 2, stroke, StrokeKind::Outside);
            }
        }
        if let Some(cell) = self.spotlight {
            painter.circle_stroke(
                block(cell).center(),
                view.scale + 12.0,
                theme::stroke(2.0, Colour::WHITE),
            );
        }
        if let Some(area) = landing.or(self.tools.selection) {
            let tint = colour(Colour::GREEN);
            painter.rect(
                view.rect(area),
                0,
                tint.gamma_multiply(0.08),
                (1.5, tint),
                StrokeKind::Outside,
            );
        }
        if let Some(cell) = self
            .hovered
            .filter(|&cell| whole.contains(cell) && landing.is_none())
        {
            painter.rect_stroke(
                block(cell),
                0,
                theme::stroke(1.0, Colour::WHITE),
                StrokeKind::Middle,
            );
        }
    }
}
