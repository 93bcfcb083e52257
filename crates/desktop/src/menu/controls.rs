//! The page of keys, the mouse and the ship's handling.

use eframe::egui::{Key, Ui};
use xpilot_client::controls::{Action, Bindings, Keymap, Keysym, Preset};
use xpilot_pilot::{Control, Handling};
use xpilot_settings::Settings;

use crate::widgets::{self, AMBER};

/// The most keys that an action gets here. More would not fit its line.
const MOST_KEYS: usize = 4;
const BUTTONS: [&str; 5] = [
    "Left button",
    "Middle button",
    "Right button",
    "Wheel up",
    "Wheel down",
];

#[derive(Default)]
pub(super) struct Rebinding {
    /// The action that waits for a key, and which of its keys that is to be.
    waiting: Option<(Action, usize)>,
    taken: Option<Taken>,
}

/// The last key to be bound, and what it did before.
struct Taken {
    key: Keysym,
    by: Action,
    from: Vec<Action>,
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
        if Keysym::from_name("Escape") == Some(key) {
            return true;
        }
        let key = keymap.place(key);
        let is_rival = |&other: &Action| other != action && other.competes_with(action);
        let is_silent = |other: &Action| matches!(other, &Action::Macro(n) if settings.preferences.macros[usize::from(n)].is_empty());
        let local = settings.preferences.bindings.on(keymap);
        let bound = local.actions(key);
        let from: Vec<_> = bound.filter(is_rival).filter(|it| !is_silent(it)).collect();
        let bindings = &mut settings.preferences.bindings;
        for &rival in &from {
            change(bindings, keymap, rival, |keys| {
                keys.retain(|&old| old != key)
            });
        }
        change(bindings, keymap, action, |keys| match keys.get_mut(slot) {
            Some(old) => *old = key,
            None => keys.push(key),
        });
        self.taken = (!from.is_empty()).then_some(Taken {
            key,
            by: action,
            from,
        });
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, keymap: &Keymap, settings: &mut Settings) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.waiting = None;
        }
        widgets::heading(ui, "Preset");
        if presets(ui, settings) {
            self.taken = None;
        }
        widgets::note(
            ui,
            "Choose a key below to change it, or + to add one. Delete, Backspace or a right click removes it. A key keeps its place when the keyboard's layout changes, and may be pressed with Alt.",
        );
        let chosen = settings.preferences.bindings.on(keymap);
        let in_play = settings.preferences.bindings_on(keymap);
        for (index, (heading, actions)) in Action::groups().enumerate() {
            widgets::heading(ui, heading);
            for action in actions {
                ui.scope(|ui| {
                    let bindings = &mut settings.preferences.bindings;
                    let keys: Vec<_> = chosen.keys(action).collect();
                    self.line(ui, action, &keys, keymap, bindings);
                    if let Some(text) = displacement(action, &keys, keymap, &in_play) {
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
        bindings: &mut Bindings,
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
                    change(bindings, keymap, action, |keys| {
                        keys.retain(|old| old != key)
                    });
                }
            }
        });
        if let Some(Taken { key, from, .. }) = self.taken.as_ref().filter(|it| it.by == action) {
            let lost: Vec<_> = from.iter().map(|action| action.label()).collect();
            let shown = ui.horizontal_wrapped(|ui| {
                widgets::label_cell(ui, "");
                ui.colored_label(
                    AMBER,
                    format!(
                        "{} was taken from {}.",
                        keymap.label(*key),
                        lost.join(" and ")
                    ),
                );
                widgets::button(ui, "Keep both").clicked()
            });
            if shown.inner {
                for &rival in from {
                    change(bindings, keymap, rival, |keys| keys.push(*key));
                }
                self.taken = None;
            }
        }
    }
}

/// What to say if one of the action's keys sends a talk macro instead.
fn displacement(
    action: Action,
    chosen: &[Keysym],
    keymap: &Keymap,
    in_play: &Bindings,
) -> Option<String> {
    let is_lost = |&&key: &&Keysym| in_play.keys(action).all(|it| it != key);
    let lost = keymap.label(*chosen.iter().find(is_lost)?);
    let instead = in_play.keys(action).next();
    let instead = instead.map(|key| format!(", so use {}", keymap.label(key)));
    Some(format!(
        "{lost} sends your macro{}.",
        instead.unwrap_or_default()
    ))
}

/// All of the action's keys are then bound by the places that they have on this keyboard.
fn change(
    bindings: &mut Bindings,
    keymap: &Keymap,
    action: Action,
    edit: impl FnOnce(&mut Vec<Keysym>),
) {
    let mut keys = bindings.on(keymap).keys(action).collect();
    edit(&mut keys);
    bindings.set_keys(action, keys);
}

/// Whether one was chosen.
fn presets(ui: &mut Ui, settings: &mut Settings) -> bool {
    let has_own = settings.inherited_keys.is_some();
    let offered = [
        (Some(Preset::Default), "Default: arrows"),
        (Some(Preset::Wasd), "WASD"),
        (Some(Preset::Classic), "Classic"),
        (None, "Your .xpilotrc"),
    ];
    let current = settings.preset.or((!has_own).then_some(Preset::Default));
    let mut is_chosen = false;
    ui.horizontal(|ui| {
        for (preset, label) in offered.into_iter().filter(|it| it.0.is_some() || has_own) {
            if widgets::chip(ui, label, label, preset == current).clicked() {
                settings.choose_preset(preset);
                is_chosen = true;
            }
        }
    });
    is_chosen
}

/// How the ship answers, and the mouse.
fn feel(ui: &mut Ui, settings: &mut Settings) {
    let preferences = &mut settings.preferences;
    widgets::heading(ui, "Feel");
    handling(
        ui,
        ["Power", "Turn speed", "Turn resistance"],
        &mut settings.login.handling,
    );
    handling(
        ui,
        ["Spare power", "Spare turn speed", "Spare turn resistance"],
        &mut settings.login.spare_handling,
    );
    widgets::switch(ui, "Firing lowers the shield", &mut preferences.auto_shield);
    widgets::switch(ui, "Shield key switches", &mut preferences.toggle_shield);

    widgets::heading(ui, "Mouse");
    widgets::switch(ui, "The mouse steers", &mut preferences.pointer_control);
    widgets::slider(
        ui,
        "Mouse speed",
        &mut preferences.pointer_speed,
        (10..=400, 10.0),
        |it| format!("{it}%"),
    );
    let in_flight = Action::options()
        .map(|it| it.1)
        .filter(|it| matches!(it, Action::Game(_)));
    let offered: Vec<_> = [None].into_iter().chain(in_flight.map(Some)).collect();
    for (button, label) in (1..).map_while(Keysym::from_button).zip(BUTTONS) {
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

fn handling(ui: &mut Ui, labels: [&str; 3], handling: &mut Handling) {
    for (control, label) in Control::ALL.into_iter().zip(labels) {
        let (step, decimals) = if control == Control::TurnResistance {
            (0.01, 2)
        } else {
            (1.0, 0)
        };
        let mut value = handling.get(control);
        widgets::slider(ui, label, &mut value, (control.range(), step), |it| {
            format!("{it:.decimals$}")
        });
        handling.set(control, value);
    }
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
