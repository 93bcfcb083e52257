//! The whole message of the day of the server that the pilot is on.

use eframe::egui::{Label, Sense, Ui};

use crate::Venue;
use crate::menu::data::MenuData;
use crate::widgets::{self, focus};

/// The arrows scroll by so many.
const LINES_AT_A_TIME: usize = 6;

pub(super) fn show(ui: &mut Ui, data: &MenuData, is_open: &mut bool) {
    let motd = data.flight.game().and_then(|game| game.motd.as_deref());
    let Some(motd) = motd.map(str::trim_end).filter(|it| !it.is_empty()) else {
        return;
    };
    match data.venue {
        Some(Venue::Remote(name, _)) => widgets::heading(ui, &format!("Message from {name}")),
        _ => widgets::heading(ui, "Message of the day"),
    }
    let label = "Read the whole message";
    *is_open ^= widgets::chip(ui, label, label, *is_open).clicked();
    if *is_open {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for lines in Vec::from_iter(motd.lines()).chunks(LINES_AT_A_TIME) {
                let text = Label::new(lines.join("\n")).sense(Sense::click());
                focus::stop(&ui.add(text), false);
            }
        });
    }
}
