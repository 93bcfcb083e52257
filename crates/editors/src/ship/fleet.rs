//! The ships of the open file.

use egui::{Button, ScrollArea, Shape, Ui, vec2};
use xpilot_formats::document::{Design, ShipsDocument};
use xpilot_formats::ship::Part;
use xpilot_formats::{counted, printable};
use xpilot_scene::Colour;

use crate::theme;
use crate::workspace::Workspace;

const ROW: f32 = 36.0;

/// Gives the ship to show from now on, if that changes.
pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace<ShipsDocument>,
    current: usize,
) -> Option<usize> {
    theme::caption(
        ui,
        &format!(
            "{} in this file",
            counted(workspace.document().designs().len(), "ship")
        ),
    );
    let mut chosen = ui.horizontal(|ui| commands(ui, workspace, current)).inner;
    let ships = workspace.document();
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut list = ScrollArea::vertical().auto_shrink(false);
    // A ship that is added, pasted or changed by an undo is brought into sight.
    let id = ui.make_persistent_id("last ship");
    let last = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, current), current));
    if last != current {
        list = list
            .vertical_scroll_offset((current as f32 * ROW - ui.available_height() / 2.0).max(0.0));
    }
    list.show_rows(ui, ROW, ships.designs().len(), |ui, rows| {
        for (index, design) in ships.designs().enumerate().take(rows.end).skip(rows.start) {
            if row(ui, design, index, index == current) {
                chosen = Some(index);
                ui.data_mut(|data| data.insert_temp(id, index));
            }
        }
    });
    chosen
}

fn commands(
    ui: &mut Ui,
    workspace: &mut Workspace<ShipsDocument>,
    current: usize,
) -> Option<usize> {
    let ships = workspace.history.edit();
    let design = ships.get(current).cloned();
    let add = ui.button("Add").clicked();
    let [duplicate, delete] = ["Duplicate", "Delete"].map(|label| {
        ui.add_enabled(design.is_some(), Button::new(label))
            .clicked()
    });
    match design {
        _ if add => Some(ships.push(Design::default())),
        Some(mut design) if duplicate => {
            design.name = format!("{} copy", design.name).trim().to_owned();
            Some(ships.push(design))
        }
        Some(design)
            if delete && (design != Design::default() || ships.damage(current).is_some()) =>
        {
            let mut fewer = ships.clone();
            fewer.remove(current);
            let loss = format!("This deletes {} from the file.", name(&design, current));
            workspace.ask_before(fewer, loss, "Delete it");
            None
        }
        Some(_) if delete => {
            ships.remove(current);
            Some(current.min(ships.designs().len().saturating_sub(1)))
        }
        _ => None,
    }
}

fn name(design: &Design, index: usize) -> String {
    match design.name.trim() {
        "" => format!("Ship {}", index + 1),
        name => printable(name),
    }
}

fn row(ui: &mut Ui, design: &Design, index: usize, is_current: bool) -> bool {
    let name = name(design, index);
    let button = Button::selectable(is_current, format!("     {name}"))
        .right_text("")
        .truncate();
    let response = ui
        .add(button.min_size(vec2(ui.available_width(), ROW)))
        .accessible_name(name);
    let centre = response.rect.left_center() + vec2(20.0, 0.0);
    let outline = design.points(Part::Outline);
    let place = |n: usize| {
        centre
            + vec2(
                outline[n % outline.len()].x as f32,
                -(outline[n % outline.len()].y as f32),
            )
    };
    let sides = (0..outline.len())
        .map(|n| Shape::line_segment([place(n), place(n + 1)], theme::stroke(1.0, Colour::WHITE)));
    ui.painter_at(response.rect).extend(sides);
    response.clicked()
}
