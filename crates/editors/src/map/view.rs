//! Which part of the map is on the screen.

use egui::{Event, MouseWheelUnit, Pos2, Rect, Ui, vec2};
use glam::{IVec2, Vec2};
use xpilot_formats::map::BLOCK;
use xpilot_scene::Camera;
use xpilot_workshop::edit::map::Area;

use crate::input;

/// The least and the most points to a block.
const SCALES: (f32, f32) = (0.25, 140.0);
/// What one notch of the wheel, or one key, zooms by.
pub(super) const ZOOM_STEP: f32 = 1.25;
/// The scale at which a single block is easy to see.
const CLOSE: f32 = 24.0;

pub(super) struct MapView {
    pub(super) canvas: Rect,
    /// In blocks from the map's lower left corner.
    pub(super) centre: Vec2,
    /// Points to a block.
    pub(super) scale: f32,
    /// Until the author pans or zooms, the whole map is kept in sight.
    pub(super) fits: bool,
}

impl Default for MapView {
    fn default() -> Self {
        Self {
            canvas: Rect::ZERO,
            centre: Vec2::ZERO,
            scale: CLOSE,
            fits: true,
        }
    }
}

impl MapView {
    /// Some of the map always stays in sight.
    pub(super) fn settle(&mut self, canvas: Rect, size: IVec2) {
        self.canvas = canvas;
        if self.fits {
            let room = Vec2::new(canvas.width(), canvas.height()) - 24.0;
            self.scale = (room / size.as_vec2())
                .min_element()
                .clamp(SCALES.0, BLOCK as f32);
            self.centre = size.as_vec2() / 2.0;
        }
        self.centre = self.centre.clamp(Vec2::ZERO, size.as_vec2());
    }

    pub(super) fn camera(&self) -> Camera {
        Camera {
            centre: self.centre * BLOCK as f32,
            zoom: self.scale / BLOCK as f32,
        }
    }

    pub(super) fn on_screen(&self, blocks: Vec2) -> Pos2 {
        let offset = (blocks - self.centre) * self.scale;
        self.canvas.center() + vec2(offset.x, -offset.y)
    }

    pub(super) fn on_map(&self, at: Pos2) -> Vec2 {
        let offset = (at - self.canvas.center()) / self.scale;
        self.centre + Vec2::new(offset.x, -offset.y)
    }

    pub(super) fn cell(&self, at: Pos2) -> IVec2 {
        self.on_map(at).floor().as_ivec2()
    }

    pub(super) fn rect(&self, area: Area) -> Rect {
        Rect::from_two_pos(
            self.on_screen(area.min.as_vec2()),
            self.on_screen((area.max + 1).as_vec2()),
        )
    }

    pub(super) fn in_sight(&self) -> Area {
        Area::between(self.cell(self.canvas.min), self.cell(self.canvas.max))
    }

    /// Moves the map by so many points.
    pub(super) fn pan(&mut self, by: egui::Vec2) {
        self.centre -= Vec2::new(by.x, -by.y) / self.scale;
        self.fits = false;
    }

    /// What is at `pivot` stays there.
    pub(super) fn zoom(&mut self, factor: f32, pivot: Pos2) {
        let held = self.on_map(pivot);
        self.scale = (self.scale * factor).clamp(SCALES.0, SCALES.1);
        self.pan(pivot - self.on_screen(held));
    }

    pub(super) fn look_at(&mut self, cell: IVec2) {
        (self.centre, self.scale, self.fits) = (cell.as_vec2() + 0.5, self.scale.max(CLOSE), false);
    }

    /// A wheel zooms. A touchpad pans, and zooms by a pinch or with Control.
    pub(super) fn take_wheel(&mut self, ui: &Ui, pointer: Pos2) {
        for event in input::events(ui) {
            match event {
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta,
                    modifiers,
                    ..
                } if !modifiers.command => self.pan(delta),
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta,
                    ..
                } => self.zoom(ZOOM_STEP.powf(delta.y / 40.0), pointer),
                Event::MouseWheel { delta, .. } => self.zoom(ZOOM_STEP.powf(delta.y), pointer),
                Event::Zoom(factor) => self.zoom(factor, pointer),
                _ => {}
            }
        }
    }
}
