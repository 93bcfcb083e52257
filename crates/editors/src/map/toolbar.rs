//! The map editor's commands, by button and by key.

use egui::{Button, ComboBox, Event, Key, Modifiers, Ui, ViewportCommand, vec2};
use xpilot_formats::counted;
use xpilot_formats::document::SymbolGrid;
use xpilot_formats::map::{Block, MAX_SIDE};
use xpilot_workshop::edit::map::{self, Area, Transform};

use super::MapEditor;
use super::resize::Resize;
use super::tools::Tool;
use super::view::ZOOM_STEP;
use crate::{input, theme};

/// Their keys are the letters that are no map symbol.
const TOOLS: [(Tool, &str, char); 5] = [
    (Tool::Pencil, "Pencil", 'p'),
    (Tool::Line, "Line", 'l'),
    (Tool::Rectangle, "Rectangle", 'o'),
    (Tool::Fill, "Fill", 'u'),
    (Tool::Select, "Select", 'v'),
];

const SYMMETRIES: [(Option<Transform>, &str); 4] = [
    (None, "No symmetry"),
    (Some(Transform::MirrorSideways), "Left and right"),
    (Some(Transform::MirrorUpsideDown), "Top and bottom"),
    (Some(Transform::Half), "Half a turn"),
];

/// Each with the key that does it together with Control.
const TURNS: [(Transform, &str, Key); 3] = [
    (Transform::Clockwise, "Rotate", Key::R),
    (Transform::MirrorSideways, "Mirror", Key::M),
    (Transform::MirrorUpsideDown, "Flip", Key::F),
];

/// With Control, each does the same as a key that many laptops lack.
const ZOOM_KEYS: [(Key, Key); 4] = [
    (Key::Plus, Key::PageUp),
    (Key::Equals, Key::PageUp),
    (Key::Minus, Key::PageDown),
    (Key::Num0, Key::Home),
];

/// How far an arrow key pans, in points.
const PAN_STEP: f32 = 80.0;

impl MapEditor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.tools(ui);
            ui.separator();
            self.selection_commands(ui);
            ui.separator();
            if ui
                .button("Smooth")
                .on_hover_text(
                    "Turns the corners of walls into slopes, in the selection or everywhere",
                )
                .clicked()
            {
                let symbols = &mut self.workspace.history.edit().symbols;
                map::smooth(symbols, self.tools.selection.unwrap_or(Area::of(symbols)));
            }
            if ui.button("Resize").clicked() {
                self.resize = Some(Resize::new(self.workspace.document()));
            }
            self.view.fits |= ui.button("Show all").on_hover_text("Ctrl+0").clicked();
        });
    }

    fn tools(&mut self, ui: &mut Ui) {
        for (tool, name, key) in TOOLS {
            let button = Button::new(name).selected(self.tools.tool == tool);
            if ui.add(button).on_hover_text(format!("Key {key}")).clicked() {
                self.tools.choose(tool);
            }
        }
        ui.checkbox(&mut self.tools.solid, "Solid")
            .on_hover_text("Rectangles are filled");
        let chosen = SYMMETRIES
            .iter()
            .find(|(turn, _)| *turn == self.tools.symmetry);
        let list = ComboBox::from_id_salt("symmetry")
            .width(130.0)
            .selected_text(chosen.map_or("", |(_, name)| name));
        let list = list.popup_style(theme::apply.into()).show_ui(ui, |ui| {
            for (turn, name) in SYMMETRIES {
                ui.selectable_value(&mut self.tools.symmetry, turn, name);
            }
        });
        list.response
            .accessible_name("Symmetry")
            .on_hover_text("What you draw also appears on the other half");
    }

    fn selection_commands(&mut self, ui: &mut Ui) {
        for (name, key, cuts) in [("Cut", "Ctrl+X", true), ("Copy", "Ctrl+C", false)] {
            if ui
                .add_enabled(self.tools.selection.is_some(), Button::new(name))
                .on_hover_text(key)
                .clicked()
            {
                self.copy(ui, cuts);
            }
        }
        if ui.button("Paste").on_hover_text("Ctrl+V").clicked() {
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
        }
        for (turn, name, key) in TURNS {
            let hint = format!(
                "Ctrl+{}: the pasted piece, the selection, or else the symbol",
                key.name()
            );
            if ui.button(name).on_hover_text(hint).clicked() {
                self.turn(turn);
            }
        }
    }

    pub(super) fn take_keys(&mut self, ui: &Ui) {
        for (key, same) in ZOOM_KEYS {
            if input::shortcut(ui, Modifiers::COMMAND, key) {
                self.take_key(same, Modifiers::NONE);
            }
        }
        let mut place = None;
        for event in input::events(ui) {
            if let Event::Key { physical_key, .. } = event {
                place = physical_key;
            }
            match event {
                Event::Key {
                    key: Key::Escape,
                    pressed: true,
                    ..
                } => {
                    self.tools.cancel(&mut self.workspace.history);
                    self.spotlight = None;
                }
                _ if self.tools.is_dragging() => {}
                Event::Copy => self.copy(ui, false),
                Event::Cut => self.copy(ui, true),
                Event::Paste(text) => self.paste(&text),
                Event::Text(text) => text
                    .chars()
                    .for_each(|typed| self.take_letter(latin(typed, place))),
                Event::Key {
                    key,
                    pressed: true,
                    modifiers,
                    ..
                } => self.take_key(key, modifiers),
                _ => {}
            }
        }
    }

    fn take_letter(&mut self, typed: char) {
        match TOOLS.iter().find(|&&(.., key)| key == typed) {
            Some(&(tool, ..)) => self.tools.choose(tool),
            None if typed != ' ' && Block::from_symbol(typed).is_some() => {
                self.tools.take_up(typed)
            }
            None => {}
        }
    }

    fn take_key(&mut self, key: Key, modifiers: Modifiers) {
        let middle = self.view.canvas.center();
        match key {
            Key::Delete | Key::Backspace => {
                self.tools.erase_selection(self.workspace.history.edit())
            }
            Key::PageUp => self.view.zoom(ZOOM_STEP, middle),
            Key::PageDown => self.view.zoom(ZOOM_STEP.recip(), middle),
            Key::Home => self.view.fits = true,
            Key::A if modifiers.command => {
                self.tools.choose(Tool::Select);
                self.tools.selection = Some(Area::of(&self.workspace.document().symbols));
            }
            _ => {
                if let Some(step) = input::arrow(key) {
                    self.view
                        .pan(vec2(-step.x as f32, step.y as f32) * PAN_STEP);
                } else if let Some(&(turn, ..)) =
                    TURNS.iter().find(|it| it.2 == key && modifiers.command)
                {
                    self.turn(turn);
                }
            }
        }
    }

    fn turn(&mut self, turn: Transform) {
        let mut turned = self.workspace.document().clone();
        let changes = match self.tools.turn(&mut turned, turn) {
            Ok(changes) => changes,
            Err(why) => return self.workspace.refuse(why),
        };
        let before = self.workspace.document();
        if turned.symbols.size() != before.symbols.size() {
            let beyond = filled(&before.uncut_symbols()) - filled(&before.symbols);
            if beyond > 0 {
                let loss = format!(
                    "Rotating drops {} that the file has beyond the map's edges.",
                    counted(beyond, "block")
                );
                return self.workspace.ask_before(turned, loss, "Rotate it");
            }
        }
        *self.workspace.history.edit() = turned;
        if !changes.is_empty() {
            let told = |(old, new)| format!("Team {old}'s bases in the copy go to team {new}. ");
            self.workspace
                .tell(Ok(changes.into_iter().map(told).collect()));
        }
    }

    /// As the text that a map file has, so that it can go to and from any editor.
    fn copy(&mut self, ui: &Ui, cuts: bool) {
        let Some(area) = self.tools.selection else {
            return self.workspace.refuse("Nothing is selected");
        };
        ui.ctx()
            .copy_text(map::copy(&self.workspace.document().symbols, area, ' ').to_string());
        if cuts {
            self.tools.erase_selection(self.workspace.history.edit());
        }
        self.workspace.tell(Ok(format!(
            "Copied {} x {} blocks.",
            area.size().x,
            area.size().y
        )));
    }

    fn paste(&mut self, text: &str) {
        match map::piece_from_text(text) {
            Some(piece) => self.tools.take_piece(piece),
            None => self.workspace.refuse(format!(
                "The clipboard must hold rows of symbols, up to {MAX_SIDE} by {MAX_SIDE}"
            )),
        }
    }
}

/// How many blocks are not empty.
fn filled(grid: &SymbolGrid) -> usize {
    grid.rows()
        .flatten()
        .filter(|&&it| !map::is_blank(it))
        .count()
}

/// A keyboard of another script, such as a Russian one, types no letter that names a tool or a
/// symbol. Its letters stand for those that a US keyboard has in their places.
fn latin(typed: char, place: Option<Key>) -> char {
    const FIRST_GREEK: char = '\u{370}';
    match place.and_then(|key| key.name().parse::<char>().ok()) {
        Some(us) if typed >= FIRST_GREEK && typed.is_uppercase() => us,
        Some(us) if typed >= FIRST_GREEK => us.to_ascii_lowercase(),
        _ => typed,
    }
}
