//! The bar of commands at the top, and the line of news at the bottom.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, DragValue, Key, Label, Layout, Modifiers, Panel, Popup, RichText, Ui};
use xpilot_paint::colour;
use xpilot_scene::Colour;

use super::{Editable, Event, Then, Workspace};
use crate::input::shortcut;
use crate::{Request, theme};

const MAX_ROBOTS: usize = 24;

impl<D: Editable> Workspace<D> {
    /// Comes first in a frame. `starts` fills the menu New, and gives the document chosen there.
    /// While the editor `has_dialog` of its own, no key starts a command.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        has_dialog: bool,
        starts: impl FnOnce(&mut Ui) -> Option<D>,
    ) {
        theme::apply(ui.style_mut());
        self.is_covered = has_dialog || self.dialog.is_some() || Popup::is_any_open(ui.ctx());
        let is_press = |event: &egui::Event| {
            matches!(
                event,
                egui::Event::PointerButton { pressed: true, .. }
                    | egui::Event::Key { pressed: true, .. }
            )
        };
        if ui.input(|input| input.events.iter().any(is_press)) {
            self.news = None;
        }
        self.show_dialog(ui.ctx());
        Panel::top("commands").frame(theme::panel()).show(ui, |ui| {
            ui.horizontal(|ui| {
                self.file_commands(ui, starts);
                ui.separator();
                self.history_commands(ui);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.ways_out(ui));
            });
        });
    }

    /// Comes last in a frame. A drag, or the typing in one field, is one step to undo.
    pub(crate) fn end_frame(&mut self, ui: &Ui) {
        if !ui.input(|input| input.pointer.any_down()) {
            self.check_encoding();
            // An edit and the change of encoding that it needs are one step.
            if !ui.ctx().egui_wants_keyboard_input() && self.dialog.is_none() {
                self.history.commit();
            }
            self.update_recovery();
        }
        if self.dialog.is_some() && !self.is_covered {
            ui.ctx().request_repaint();
        }
    }

    /// `hint` is shown while there is no news, and `place` at the right.
    pub(crate) fn status(&self, ui: &mut Ui, hint: &str, place: &str) {
        let text = match &self.news {
            None => RichText::new(hint).weak(),
            Some(Ok(news)) => RichText::new(news).color(colour(Colour::GREEN)),
            Some(Err(error)) => {
                RichText::new(theme::sentence(error)).color(theme::of_severity(error.severity))
            }
        };
        Panel::bottom("status")
            .frame(theme::panel())
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.label(place);
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(Label::new(text).truncate())
                        });
                    });
                });
            });
    }

    /// Whether a key may start a command. Not in the middle of a drag, which it would cut in two.
    fn pressed(&self, ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
        !self.is_covered()
            && !ui.input(|input| input.pointer.any_down())
            && shortcut(ui, modifiers, key)
    }

    fn file_commands(&mut self, ui: &mut Ui, starts: impl FnOnce(&mut Ui) -> Option<D>) {
        let config = MenuConfig::new().style(|style: &mut egui::Style| {
            theme::apply(style);
            egui::containers::menu::menu_style(style);
        });
        let (_, menu) = MenuButton::new("New").config(config).ui(ui, starts);
        if let Some(document) = menu.and_then(|menu| menu.inner) {
            self.once_safe(Then::Begin(document));
        }
        let save_as = self.pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        if ui.button("Open").on_hover_text("Ctrl+O").clicked()
            || self.pressed(ui, Modifiers::COMMAND, Key::O)
        {
            self.once_safe(Then::ChooseFile);
        }
        if ui.button("Save").on_hover_text("Ctrl+S").clicked()
            || self.pressed(ui, Modifiers::COMMAND, Key::S)
        {
            self.save(Then::Stay);
        }
        if ui.button("Save as").on_hover_text("Ctrl+Shift+S").clicked() || save_as {
            self.save_as(Then::Stay);
        }
    }

    fn history_commands(&mut self, ui: &mut Ui) {
        // A text field undoes its own typing.
        let pressed = |modifiers, key| {
            !ui.ctx().egui_wants_keyboard_input() && self.pressed(ui, modifiers, key)
        };
        let redo = pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || pressed(Modifiers::COMMAND, Key::Y);
        let undo = pressed(Modifiers::COMMAND, Key::Z);
        if ui
            .add_enabled(self.history.can_undo(), Button::new("Undo"))
            .on_hover_text("Ctrl+Z")
            .clicked()
            || undo
        {
            self.history.undo();
        }
        if ui
            .add_enabled(self.history.can_redo(), Button::new("Redo"))
            .on_hover_text("Ctrl+Y")
            .clicked()
            || redo
        {
            self.history.redo();
        }
    }

    /// From right to left.
    fn ways_out(&mut self, ui: &mut Ui) {
        if ui.button("Close").on_hover_text("Ctrl+W").clicked()
            || self.pressed(ui, Modifiers::COMMAND, Key::W)
        {
            self.once_safe(Then::Leave(Request::Close));
        }
        ui.separator();
        let fly = Button::new(RichText::new("Test flight (F5)").color(colour(Colour::GREEN)));
        if ui.add(fly).clicked() || self.pressed(ui, Modifiers::NONE, Key::F5) {
            self.event = Some(Event::TestFlight);
        }
        let robots = ui.add(
            DragValue::new(&mut self.robots)
                .range(0..=MAX_ROBOTS)
                .speed(0.1),
        );
        robots.labelled_by(ui.weak("Robots").id);
        ui.centered_and_justified(|ui| ui.add(Label::new(self.title()).truncate()));
    }
}
