//! What is wrong with the map, and the way to each place.

use egui::{CursorIcon, Label, RichText, ScrollArea, Sense, Ui};
use glam::IVec2;
use xpilot_formats::map::Mode;
use xpilot_formats::{Map, Place, counted, options};
use xpilot_paint::colour;
use xpilot_scene::Colour;
use xpilot_workshop::analysis::Finding;

use super::checker::Checker;
use crate::theme;

pub(super) enum Jump {
    Cell(IVec2),
    Option(&'static str),
}

/// A problem with several blocks leads to the one after the `spotlight`.
pub(super) fn show(ui: &mut Ui, checker: &Checker, spotlight: Option<IVec2>) -> Option<Jump> {
    let mut jump = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if let Some(map) = checker.map() {
            ui.weak(summary(map));
            if checker.findings().is_empty() {
                ui.colored_label(colour(Colour::GREEN), "Nothing is wrong with this map.");
            }
        }
        for finding in checker.findings() {
            ui.separator();
            jump = show_one(ui, finding, spotlight).or(jump.take());
        }
    });
    jump
}

fn summary(map: &Map) -> String {
    let game = match map.mode() {
        Mode::FreeForAll => "A dogfight",
        Mode::Teams => "A team game",
        Mode::Race => "A race",
    };
    format!("{game} with {}", counted(map.bases().len(), "base"))
}

fn show_one(
    ui: &mut Ui,
    Finding {
        diagnostic, cells, ..
    }: &Finding,
    spotlight: Option<IVec2>,
) -> Option<Jump> {
    let next = cells
        .iter()
        .position(|&cell| Some(cell) == spotlight)
        .map_or(0, |last| (last + 1) % cells.len());
    let jump = cells.get(next).map(|&cell| Jump::Cell(cell));
    let jump = jump.or_else(|| Some(Jump::Option(option_at(diagnostic.place.as_ref()?)?)));
    let text = RichText::new(&diagnostic.message).color(theme::of_severity(diagnostic.severity));
    let response = ui.add(Label::new(text).sense(Sense::click()));
    if let Some(help) = &diagnostic.help {
        ui.label(RichText::new(help).small().weak());
    }
    if jump.is_some() {
        return jump.filter(|_| response.on_hover_cursor(CursorIcon::PointingHand).clicked());
    }
    if let Some(place) = &diagnostic.place {
        ui.label(
            RichText::new(format!("line {} of the file", place.line()))
                .small()
                .weak(),
        );
    }
    None
}

/// The option that the place's line sets.
fn option_at(place: &Place) -> Option<&'static str> {
    let (_, line) = place.source().lines().nth(place.line() - 1)?;
    let name: String = line.split_once(':')?.0.split_whitespace().collect();
    Some(options::find(&name)?.name())
}
