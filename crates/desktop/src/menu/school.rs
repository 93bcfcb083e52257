//! The page of the lessons, with the pilot's medals.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, FontId, Rect, Shape, Stroke, Ui, vec2};
use xpilot_cockpit::{Medal, medal_colour, next_lesson, syllabus};

use super::data::MenuData;
use crate::Venue;
use crate::choice::Choice;
use crate::widgets::{self, BLUE, RULE, SLATE};

pub(super) fn show(ui: &mut Ui, data: &MenuData) -> Option<Choice> {
    let (lessons, records) = (syllabus(), data.records);
    let passed = lessons.iter().filter_map(|it| records.lesson(&it.id));
    widgets::heading(
        ui,
        &format!(
            "Flight school: {} of {} passed",
            passed.count(),
            lessons.len()
        ),
    );
    ui.label(
        "Each lesson takes about a minute. Any pass earns a medal, and a quick one earns gold.",
    );
    let current = match data.venue {
        Some(Venue::School(lesson)) => lesson,
        _ => next_lesson(records),
    };
    let mut choice = None;
    let least = (ui.available_width() / 4.0 - widgets::GAP).max(136.0);
    widgets::grid(ui, lessons.len(), least, |ui, index, width| {
        let lesson = &lessons[index];
        let best = records.lesson(&lesson.id);
        let line = best.map_or("Not passed yet".to_owned(), |it| {
            format!("{:.1} s, {}", it.seconds, it.medal)
        });
        let (response, ground) = widgets::card(
            ui,
            vec2(width, 76.0),
            &[&lesson.title, &line],
            lesson.id == current.id,
        );
        medal(ui, ground, index + 1, best.map(|it| it.medal));
        if response.clicked() {
            choice = Some(Choice::Learn(Arc::clone(lesson)));
        }
    });
    choice
}

/// With the lesson's number on it. One that is yet to be won is an empty ring.
fn medal(ui: &Ui, ground: Rect, number: usize, won: Option<Medal>) {
    let (painter, centre) = (ui.painter(), ground.center() + vec2(0.0, 8.0));
    if let Some(medal) = won {
        for side in [-1.0, 1.0] {
            let ribbon = [(4.0, -36.0), (18.0, -36.0), (6.0, -12.0), (-8.0, -12.0)];
            let ribbon = ribbon.map(|(x, y)| centre + vec2(side * x, y));
            painter.add(Shape::convex_polygon(ribbon.to_vec(), BLUE, Stroke::NONE));
        }
        painter.circle_filled(centre, 20.0, widgets::opaque(medal_colour(medal)));
        painter.circle_stroke(centre, 16.0, (1.0, Color32::from_black_alpha(110)));
    } else {
        painter.circle_stroke(centre, 20.0, (1.5, RULE));
    }
    let ink = won.map_or(SLATE, |_| Color32::BLACK);
    painter.text(
        centre,
        Align2::CENTER_CENTER,
        number,
        FontId::monospace(16.0),
        ink,
    );
}
