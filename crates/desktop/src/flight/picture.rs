//! Painting a flight, at the display's rate.

use std::time::{Duration, Instant};

use eframe::egui::{Rect, Ui};
use glam::Vec2;
use xpilot_paint as paint;

use super::FlightScreen;

/// How long the server may be silent before the pilot is told.
const LONG_SILENCE: Duration = Duration::from_secs(2);

impl FlightScreen {
    /// Gives the part of the window that shows the world. Without `refresh`, the time between two of
    /// the display's frames, the window is repainted only as views arrive.
    pub(crate) fn show(&mut self, ui: &Ui, refresh: Option<Duration>) -> Rect {
        let (began, context) = (Instant::now(), ui.ctx());
        let canvas = context.content_rect();
        let layout = self.layout(Vec2::new(canvas.width(), canvas.height()));
        let view = canvas.with_min_x(layout.view_left());
        let silence = (self.game()).map(|game| game.view_arrived.max(self.last_paused).elapsed());
        let silence = silence.filter(|&it| it >= LONG_SILENCE);
        self.cockpit.options.silence = silence.map(|it| it.as_secs());
        self.cockpit.draw(began, layout);

        let moves = refresh.is_some() && self.game().is_some();
        let t = self.cockpit.progress(began).filter(|_| moves);
        if let Some(scene) = self.cockpit.scene() {
            paint::scene(ui.painter(), canvas, scene, t.unwrap_or(0.0));
        }
        if let Some(refresh) = refresh.filter(|_| moves && self.cockpit.is_moving(began)) {
            // The display sets the pace. This delay, a little under its period, only keeps a driver
            // that does not wait for it from taking a whole core. egui takes its own guess off.
            let guess = Duration::from_secs_f32(ui.input(|input| input.predicted_dt));
            context
                .request_repaint_after(guess + (refresh * 3 / 4).saturating_sub(began.elapsed()));
        }
        // A silent server wakes nobody.
        context.request_repaint_after(Duration::from_secs(1));
        view
    }
}
