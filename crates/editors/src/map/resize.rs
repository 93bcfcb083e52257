//! The dialog that changes a map's size.

use egui::{Button, Context, DragValue, Grid, Ui, vec2};
use glam::IVec2;
use xpilot_formats::document::{MapDocument, SymbolGrid};
use xpilot_formats::map::MAX_SIDE;
use xpilot_formats::{Severity, counted};
use xpilot_workshop::edit::map::{Area, copy, is_blank};

use crate::theme;
use crate::workspace::Workspace;

pub(super) struct Resize {
    /// With what the file has beyond the map's edges, which a larger size takes in.
    uncut: SymbolGrid,
    /// Where the map lies in that.
    old: Area,
    size: IVec2,
    /// The part of the map that stays put: 0, 1 or 2 along each axis.
    anchor: IVec2,
    /// How many blocks that are not empty an area leaves out. It is kept, since counting is slow.
    loss: Option<(Area, usize)>,
}

impl Resize {
    pub(super) fn new(map: &MapDocument) -> Self {
        let (uncut, size) = (map.uncut_symbols(), map.symbols.size());
        Self {
            old: Area::new((uncut.size() - size).with_x(0), size),
            uncut,
            size,
            anchor: IVec2::ONE,
            loss: None,
        }
    }

    /// Whether the dialog is done.
    pub(super) fn show(
        &mut self,
        context: &Context,
        workspace: &mut Workspace<MapDocument>,
    ) -> bool {
        let ([resize, cancel], dismissed) = theme::modal(context, "Resize the map", |ui| {
            ui.horizontal(|ui| {
                for (name, side) in [("Width", &mut self.size.x), ("Height", &mut self.size.y)] {
                    let label = ui.label(name);
                    ui.add(DragValue::new(side).range(1..=MAX_SIDE))
                        .labelled_by(label.id);
                }
                ui.weak(format!("1 to {MAX_SIDE} blocks"));
            });
            ui.label("What is drawn stays at the");
            self.anchors(ui);
            match self.lost() {
                0 => ui.weak("Nothing is cut off."),
                lost => ui.colored_label(
                    theme::of_severity(Severity::Warning),
                    format!("This cuts off {}.", counted(lost, "block")),
                ),
            };
            let button = |ui: &mut Ui, label| {
                ui.add(Button::new(label).min_size(vec2(90.0, 26.0)))
                    .clicked()
            };
            ui.horizontal(|ui| ["Resize it", "Cancel"].map(|label| button(ui, label)))
                .inner
        });
        if resize {
            let mut map = workspace.document().clone();
            map.symbols = copy(&self.uncut, self.area(), map.blank());
            match self.lost() {
                0 => *workspace.history.edit() = map,
                lost => {
                    let loss = format!("The new size cuts off {}.", counted(lost, "block"));
                    workspace.ask_before(map, loss, "Cut them off");
                }
            }
        }
        resize || cancel || dismissed
    }

    fn anchors(&mut self, ui: &mut Ui) {
        let names = [
            ["top left", "top", "top right"],
            ["left", "centre", "right"],
            ["bottom left", "bottom", "bottom right"],
        ];
        Grid::new("anchors").spacing([3.0, 3.0]).show(ui, |ui| {
            for (y, row) in (0..3).rev().zip(names) {
                for (anchor, name) in (0..).map(|x| IVec2::new(x, y)).zip(row) {
                    if ui
                        .add_sized(
                            [110.0, 24.0],
                            Button::new(name).selected(anchor == self.anchor),
                        )
                        .clicked()
                    {
                        self.anchor = anchor;
                    }
                }
                ui.end_row();
            }
        });
    }

    /// The new map, in the cells of `uncut`.
    fn area(&self) -> Area {
        let shift = (self.old.size() - self.size) * self.anchor / 2;
        Area::new(self.old.min + shift, self.size)
    }

    fn lost(&mut self) -> usize {
        let (grid, area) = (&self.uncut, self.area());
        if area == self.old {
            return 0;
        }
        self.loss.take_if(|(counted, _)| *counted != area);
        let is_lost = |&cell: &IVec2| !area.contains(cell) && !grid.get(cell).is_none_or(is_blank);
        self.loss
            .get_or_insert_with(|| (area, Area::of(grid).cells().filter(is_lost).count()))
            .1
    }
}
