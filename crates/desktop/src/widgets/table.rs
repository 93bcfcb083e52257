//! Names, each with its figures.

use eframe::egui::{Align2, Color32, Role, Sense, Ui, WidgetInfo, vec2};

use super::{RULE, SLATE, write};

const ROW: f32 = 18.0;
/// The most that a column of figures takes.
const FIGURE: f32 = 96.0;

/// The first column has the names.
pub(crate) fn table<const N: usize>(
    ui: &mut Ui,
    head: [&str; N],
    rows: impl Iterator<Item = ([String; N], Color32)>,
) {
    let width = ui.available_width();
    let figure = FIGURE.min((width * 0.72 / (N - 1) as f32).floor());
    let head = (head.map(str::to_owned), SLATE);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for (cells, colour) in [head].into_iter().chain(rows) {
            let (row, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, cells.join(", ")));
            ui.painter()
                .hline(row.x_range(), row.bottom() + 2.0, (1.0, RULE));
            let edge = |column: usize| row.right() - (N - column) as f32 * figure;
            write(
                ui,
                row.with_max_x(edge(1)),
                Align2::LEFT_CENTER,
                &cells[0],
                colour,
            );
            for (column, text) in cells.iter().enumerate().skip(1) {
                let cell = row.with_min_x(edge(column)).with_max_x(edge(column + 1));
                write(ui, cell, Align2::RIGHT_CENTER, text, colour);
            }
        }
    });
}

pub(crate) fn percent(share: Option<f32>) -> String {
    share.map_or("-".to_owned(), |it| format!("{:.0}%", 100.0 * it))
}
