//! The menu's sliders, switches and lists. To the page each is a number.

use serde::Serialize;
use xpilot_client::controls::Keysym;
use xpilot_settings::{Settings, Slider, Switch, mouse_actions, mouse_buttons};

#[derive(Clone, Copy)]
pub(super) enum Dial {
    Volume,
    Mute,
    Plain,
    ReducedMotion,
    Slider(Slider),
    Switch(Switch),
    MouseButton(Keysym, &'static str),
}

#[derive(Debug, Serialize)]
pub(super) struct DialRow {
    label: &'static str,
    /// Which of the menu's sheets it is on.
    sheet: &'static str,
    #[serde(flatten)]
    face: Face,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Face {
    Switch {
        value: bool,
    },
    Slider {
        value: f32,
        range: (f32, f32),
        step: f64,
        unit: &'static str,
    },
    Choice {
        value: usize,
        offers: Vec<String>,
    },
}

impl Dial {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let sliders = Slider::handling().chain([Slider::MouseSpeed]);
        ([Self::Volume, Self::Mute, Self::Plain, Self::ReducedMotion].into_iter())
            .chain(sliders.map(Self::Slider))
            .chain(Switch::SHIELD.map(Self::Switch))
            .chain(mouse_buttons().map(|(button, label)| Self::MouseButton(button, label)))
    }

    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Volume => "Volume",
            Self::Mute => "Mute",
            Self::Plain => "Plain picture",
            Self::ReducedMotion => "Reduced motion",
            Self::Slider(slider) => slider.label(),
            Self::Switch(switch) => switch.label(),
            Self::MouseButton(_, label) => label,
        }
    }

    pub(super) fn set(self, settings: &mut Settings, value: f32) {
        match self {
            Self::Volume => (settings.volume, settings.mute) = ((value as u8).min(100), false),
            Self::Mute => settings.mute = value != 0.0,
            Self::Plain => settings.preferences.looks.plain = value != 0.0,
            Self::ReducedMotion => settings.preferences.looks.reduced_motion = value != 0.0,
            Self::Slider(slider) => slider.set(settings, value),
            Self::Switch(switch) => *switch.of(settings) = value != 0.0,
            Self::MouseButton(button, _) => {
                let mut offers = [None].into_iter().chain(mouse_actions().map(Some));
                if let Some(action) = offers.nth(value as usize) {
                    settings.preferences.bindings.set_button(button, action);
                }
            }
        }
    }

    /// It changes nothing, but a [`Switch`] lends its value only for writing.
    pub(super) fn row(self, settings: &mut Settings) -> DialRow {
        let switch = |value| Face::Switch { value };
        let unit = match self {
            Self::Volume | Self::Slider(Slider::MouseSpeed) => "%",
            _ => "",
        };
        let slider = |value, range, step| Face::Slider {
            value,
            range,
            step,
            unit,
        };
        let face = match self {
            Self::Volume => slider(settings.volume.into(), (0.0, 100.0), 5.0),
            Self::Mute => switch(settings.mute),
            Self::Plain => switch(settings.preferences.looks.plain),
            Self::ReducedMotion => switch(settings.preferences.looks.reduced_motion),
            Self::Slider(it) => slider(it.get(settings), it.range().into_inner(), it.step()),
            Self::Switch(it) => switch(*it.of(settings)),
            Self::MouseButton(button, _) => choice(button, settings),
        };
        let sheet = match self {
            Self::Volume | Self::Mute | Self::Plain | Self::ReducedMotion => "general",
            Self::Slider(Slider::MouseSpeed) | Self::MouseButton(..) => "mouse",
            Self::Slider(_) | Self::Switch(_) => "handling",
        };
        let label = self.label();
        DialRow { label, sheet, face }
    }
}

/// A pilot's file may give a button more than the list can, and that is then offered last.
fn choice(button: Keysym, settings: &Settings) -> Face {
    let bound = settings.preferences.bindings.actions(button);
    let labels: Vec<_> = bound.map(|action| action.label()).collect();
    let usual = mouse_actions().map(|action| action.label());
    let mut offers: Vec<_> = ["Nothing"]
        .into_iter()
        .chain(usual)
        .map(str::to_owned)
        .collect();
    let value = match labels.join(", ") {
        now if now.is_empty() => 0,
        now => offers.iter().position(|it| *it == now).unwrap_or_else(|| {
            offers.push(now);
            offers.len() - 1
        }),
    };
    Face::Choice { value, offers }
}
