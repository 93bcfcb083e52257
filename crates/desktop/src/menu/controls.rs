//! The page of keys, the mouse and the ship's handling.

use eframe::egui::{Key, Ui};
use xpilot_client::controls::{Action, Keymap, Keysym};
use xpilot_settings::{MOST_KEYS, Settings, Slider, Switch, TakenKey};

use crate::widgets::{self, AMBER};

#[derive(Default)]
pub(super) struct Rebinding {
    /// The action that waits for a key, and which of its keys that is to be.
    waiting: Option<(Action, usize)>,
    /// The last key to be bound, if it did something else before.
    taken: Option<TakenKey>,
}

impl Rebinding {
    /// Whether a key was awaited.
    pub(super) fn capture(
        &mut self,
        key: Keysym,
        keymap: &Keymap,
        settings: &mut Settings,
    ) -> bool {
        let Some((action, slot)) = self.waiting.take() else {
            return false;
        };
        if Keysym::from_name("Escape") != Some(key) {
            self.taken = settings.rebind(action, slot, key, keymap);
        }
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, keymap: &Keymap, settings: &mut Settings) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.waiting = None;
        }
        widgets::heading(ui, "Preset");
        ui.horizontal(|ui| {
            for (preset, label, is_current) in settings.presets() {
                if widgets::chip(ui, label, label, is_current).clicked() {
                    settings.choose_preset(preset);
                    self.taken = None;
                }
            }
        });
        widgets::note(
            ui,
            "Choose a key below to change it, or + to add one. Delete, Backspace or a right click removes it. A key keeps its place when the keyboard's layout changes, and may be pressed with Alt.",
        );
        let chosen = settings.preferences.bindings.on(keymap);
        let displaced = settings.displaced_keys(keymap);
        for (index, (heading, actions)) in Action::groups().enumerate() {
            widgets::heading(ui, heading);
            for action in actions {
                ui.scope(|ui| {
                    let keys: Vec<_> = chosen.keys(action).collect();
                    self.line(ui, action, &keys, keymap, settings);
                    if let Some((_, text)) = displaced.iter().find(|it| it.0 == action) {
                        ui.colored_label(AMBER, text);
                    }
                });
            }
            // These matter more than the keys of the groups after the first.
            if index == 0 {
                feel(ui, settings);
            }
        }
    }

    fn line(
        &mut self,
        ui: &mut Ui,
        action: Action,
        keys: &[Keysym],
        keymap: &Keymap,
        settings: &mut Settings,
    ) {
        ui.horizontal(|ui| {
            widgets::label_cell(ui, action.label());
            for slot in 0..keys.len() + usize::from(keys.len() < MOST_KEYS) {
                let is_waiting = self.waiting == Some((action, slot));
                let text = match keys.get(slot) {
                    _ if is_waiting => "Press a key".to_owned(),
                    Some(&key) => keymap.label(key),
                    None => "+".to_owned(),
                };
                let chip = widgets::chip(
                    ui,
                    &text,
                    &format!("{}: {text}", action.label()),
                    is_waiting,
                );
                let is_pressed = |key| ui.input(|input| input.key_pressed(key));
                let is_deleted =
                    chip.has_focus() && (is_pressed(Key::Delete) || is_pressed(Key::Backspace));
                if chip.clicked() {
                    self.waiting = Some((action, slot));
                } else if let Some(key) = keys
                    .get(slot)
                    .filter(|_| is_deleted || chip.secondary_clicked())
                {
                    settings.unbind(action, *key, keymap);
                }
            }
        });
        if let Some(taken) = self.taken.as_ref().filter(|it| it.by == action) {
            let shown = ui.horizontal_wrapped(|ui| {
                widgets::label_cell(ui, "");
                ui.colored_label(AMBER, taken.words(keymap));
                widgets::button(ui, "Keep both").clicked()
            });
            if shown.inner {
                settings.keep_both(taken, keymap);
                self.taken = None;
            }
        }
    }
}

/// How the ship answers, and the mouse.
fn feel(ui: &mut Ui, settings: &mut Settings) {
    widgets::heading(ui, "Feel");
    Slider::handling().for_each(|it| slider(ui, it, settings));
    for switch in Switch::SHIELD {
        widgets::switch(ui, switch.label(), switch.of(settings));
    }

    widgets::heading(ui, "Mouse");
    let steers = Switch::MouseSteers;
    widgets::switch(ui, steers.label(), steers.of(settings));
    slider(ui, Slider::MouseSpeed, settings);
    let preferences = &mut settings.preferences;
    let in_flight = xpilot_settings::mouse_actions().map(Some);
    let offered: Vec<_> = [None].into_iter().chain(in_flight).collect();
    for (button, label) in xpilot_settings::mouse_buttons() {
        let bound: Vec<_> = preferences.bindings.actions(button).collect();
        let index = offered
            .iter()
            .position(|&it| it == bound.first().copied())
            .unwrap_or(0);
        let labels: Vec<_> = bound.iter().map(|action| action.label()).collect();
        let text = if bound.is_empty() {
            "Nothing".to_owned()
        } else {
            labels.join(", ")
        };
        if let Some(index) = widgets::stepper(ui, label, &text, index, offered.len()) {
            preferences.bindings.set_button(button, offered[index]);
        }
    }
    widgets::note(
        ui,
        "The mouse is most exact with no turn resistance and a turn speed near 16.",
    );
}

fn slider(ui: &mut Ui, slider: Slider, settings: &mut Settings) {
    let (mut value, scale) = (slider.get(settings), (slider.range(), slider.step()));
    widgets::slider(ui, slider.label(), &mut value, scale, |it| {
        slider.reading(it)
    });
    slider.set(settings, value);
}

#[cfg(test)]
mod tests {
    use xpilot_client::controls::Controls;
    use xpilot_formats::Source;
    use xpilot_pilot::Key::{LockClose, Thrust};
    use xpilot_settings::{Flags, Sources, store};

    use super::*;

    fn stored(text: &str) -> Settings {
        let file = Source::new("settings", text);
        let sources = Sources::new(Flags::new(), Some(&file), None);
        sources.resolve("").unwrap().0
    }

    #[test]
    fn a_key_that_is_chosen_here_keeps_its_place_over_a_restart_with_another_layout() {
        let key = |name| Keysym::from_name(name).unwrap();
        let mut russian = Keymap::default();
        russian.learn(key("@y"), Keysym::from_char('н'));
        let (before, mut after) = (stored(""), stored(""));
        let mut page = Rebinding {
            waiting: Some((Action::Game(Thrust), 0)),
            taken: None,
        };
        assert!(page.capture(key("@y"), &russian, &mut after));
        assert_eq!(page.taken.unwrap().from, [Action::Game(LockClose)]);

        let file = store("", &before, &after);
        assert!(file.contains("keyThrust: @y Shift_R"), "{file}");
        let us = Controls::new(stored(&file).preferences);
        assert!(us.actions(key("@y")).eq([Action::Game(Thrust)]));
    }
}
