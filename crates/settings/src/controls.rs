//! What a page of controls offers, and what each choice does, in a window or in a browser.

use std::ops::RangeInclusive;

use xpilot_client::controls::{Action, Keymap, Keysym, Preset};
use xpilot_pilot::{Control, HandlingSet};

use crate::Settings;

/// The most keys that a page gives an action. More would not fit its line.
pub const MOST_KEYS: usize = 4;

/// A number that the pilot sets by feel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slider {
    Handling(HandlingSet, Control),
    MouseSpeed,
}

impl Slider {
    pub fn handling() -> impl Iterator<Item = Self> {
        let sets = [HandlingSet::Active, HandlingSet::Spare].into_iter();
        sets.flat_map(|set| Control::ALL.map(|control| Self::Handling(set, control)))
    }

    pub fn label(self) -> &'static str {
        let Self::Handling(set, control) = self else {
            return "Mouse speed";
        };
        let [active, spare] = match control {
            Control::Power => ["Power", "Spare power"],
            Control::TurnSpeed => ["Turn speed", "Spare turn speed"],
            Control::TurnResistance => ["Turn resistance", "Spare turn resistance"],
        };
        match set {
            HandlingSet::Active => active,
            HandlingSet::Spare => spare,
        }
    }

    pub fn range(self) -> RangeInclusive<f32> {
        match self {
            Self::Handling(_, control) => control.range(),
            Self::MouseSpeed => 10.0..=400.0,
        }
    }

    pub fn step(self) -> f64 {
        match self {
            Self::Handling(_, Control::TurnResistance) => 0.01,
            Self::Handling(..) => 1.0,
            Self::MouseSpeed => 10.0,
        }
    }

    /// A value as the pilot reads it.
    pub fn reading(self, value: f32) -> String {
        match self {
            Self::Handling(_, Control::TurnResistance) => format!("{value:.2}"),
            Self::Handling(..) => format!("{value:.0}"),
            Self::MouseSpeed => format!("{value:.0}%"),
        }
    }

    pub fn get(self, settings: &Settings) -> f32 {
        match self {
            Self::Handling(HandlingSet::Active, it) => settings.login.handling.get(it),
            Self::Handling(HandlingSet::Spare, it) => settings.login.spare_handling.get(it),
            Self::MouseSpeed => settings.preferences.pointer_speed.into(),
        }
    }

    /// Holds the value to the range. NaN changes nothing.
    pub fn set(self, settings: &mut Settings, value: f32) {
        let login = &mut settings.login;
        match self {
            Self::Handling(HandlingSet::Active, it) => login.handling.set(it, value),
            Self::Handling(HandlingSet::Spare, it) => login.spare_handling.set(it, value),
            Self::MouseSpeed if value.is_nan() => {}
            Self::MouseSpeed => {
                let (least, most) = self.range().into_inner();
                settings.preferences.pointer_speed = value.clamp(least, most).round() as u16;
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Switch {
    AutoShield,
    ToggleShield,
    MouseSteers,
}

impl Switch {
    pub const SHIELD: [Self; 2] = [Self::AutoShield, Self::ToggleShield];

    pub fn label(self) -> &'static str {
        match self {
            Self::AutoShield => "Firing lowers the shield",
            Self::ToggleShield => "Shield key switches",
            Self::MouseSteers => "The mouse steers",
        }
    }

    pub fn of(self, settings: &mut Settings) -> &mut bool {
        match self {
            Self::AutoShield => &mut settings.preferences.auto_shield,
            Self::ToggleShield => &mut settings.preferences.toggle_shield,
            Self::MouseSteers => &mut settings.preferences.pointer_control,
        }
    }
}

/// The mouse's buttons, each with its label.
pub fn mouse_buttons() -> impl Iterator<Item = (Keysym, &'static str)> {
    (1..).map_while(Keysym::from_button).zip([
        "Left button",
        "Middle button",
        "Right button",
        "Wheel up",
        "Wheel down",
    ])
}

/// What one of the mouse's buttons can be given to do.
pub fn mouse_actions() -> impl Iterator<Item = Action> {
    let actions = Action::options().map(|(_, action)| action);
    actions.filter(|action| matches!(action, Action::Game(_)))
}

/// A key that has been bound, and the actions that have lost it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TakenKey {
    pub key: Keysym,
    pub by: Action,
    pub from: Vec<Action>,
}

impl TakenKey {
    pub fn words(&self, keymap: &Keymap) -> String {
        let lost: Vec<_> = self.from.iter().map(|action| action.label()).collect();
        let key = keymap.label(self.key);
        format!("{key} was taken from {}.", lost.join(" and "))
    }
}

impl Settings {
    /// What [`choose_preset`](Self::choose_preset) can be given, with its label and whether it is
    /// the one in use.
    pub fn presets(&self) -> Vec<(Option<Preset>, &'static str, bool)> {
        let has_own = self.inherited_keys.is_some();
        let current = self.preset.or((!has_own).then_some(Preset::Default));
        let offered = [
            (Some(Preset::Default), "Default: arrows"),
            (Some(Preset::Wasd), "WASD"),
            (Some(Preset::Classic), "Classic"),
            (None, "Your .xpilotrc"),
        ];
        (offered.into_iter())
            .filter(|(preset, _)| preset.is_some() || has_own)
            .map(|(preset, label)| (preset, label, preset == current))
            .collect()
    }

    /// Makes `key` the action's key in that `slot`, or one more if it has fewer, and takes it from
    /// whatever else it did. Slots count the keys of the bindings on that keyboard.
    pub fn rebind(
        &mut self,
        action: Action,
        slot: usize,
        key: Keysym,
        keymap: &Keymap,
    ) -> Option<TakenKey> {
        let (key, macros) = (keymap.place(key), &self.preferences.macros);
        let is_rival = |&other: &Action| match other {
            Action::Macro(n) if macros[usize::from(n)].is_empty() => false,
            _ => other != action && other.competes_with(action),
        };
        let local = self.preferences.bindings.on(keymap);
        let from: Vec<_> = local.actions(key).filter(is_rival).collect();
        for &rival in &from {
            self.unbind(rival, key, keymap);
        }
        self.change_keys(action, keymap, |keys| match keys.get_mut(slot) {
            Some(old) => *old = key,
            None => keys.push(key),
        });
        let by = action;
        (!from.is_empty()).then_some(TakenKey { key, by, from })
    }

    pub fn unbind(&mut self, action: Action, key: Keysym, keymap: &Keymap) {
        self.change_keys(action, keymap, |keys| keys.retain(|&old| old != key));
    }

    /// Gives the key back to the actions that lost it, so that it does their work too.
    pub fn keep_both(&mut self, taken: &TakenKey, keymap: &Keymap) {
        for &rival in &taken.from {
            self.change_keys(rival, keymap, |keys| keys.push(taken.key));
        }
    }

    /// Each action with a key that sends a talk macro instead, and what to say of that.
    pub fn displaced_keys(&self, keymap: &Keymap) -> Vec<(Action, String)> {
        let chosen = self.preferences.bindings.on(keymap);
        let in_play = self.preferences.bindings_on(keymap);
        let displaced = |(_, action)| {
            let is_lost = |&key: &Keysym| in_play.keys(action).all(|it| it != key);
            let lost = keymap.label(chosen.keys(action).find(is_lost)?);
            let instead = in_play.keys(action).next();
            let instead = instead.map(|key| format!(", so use {}", keymap.label(key)));
            let words = format!("{lost} sends your macro{}.", instead.unwrap_or_default());
            Some((action, words))
        };
        Action::options().filter_map(displaced).collect()
    }

    /// What a server must be told, for a ship that had the handling of `before`.
    pub fn tunings_since(&self, before: &Self) -> Vec<(HandlingSet, Control, f32)> {
        let tuning = |slider: Slider| match (slider, slider.get(self)) {
            (Slider::Handling(set, control), value) if value != slider.get(before) => {
                Some((set, control, value))
            }
            _ => None,
        };
        Slider::handling().filter_map(tuning).collect()
    }

    /// All of the action's keys are then bound by the places that they have on this keyboard.
    fn change_keys(
        &mut self,
        action: Action,
        keymap: &Keymap,
        edit: impl FnOnce(&mut Vec<Keysym>),
    ) {
        let bindings = &mut self.preferences.bindings;
        let mut keys = bindings.on(keymap).keys(action).collect();
        edit(&mut keys);
        bindings.set_keys(action, keys);
    }
}
