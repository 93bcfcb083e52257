//! From the names that a page gives keys to the keysyms that bindings name.

use std::collections::BTreeMap;

use serde::Serialize;
use xpilot_client::controls::{Action, Bindings, Keysym, Preferences};

/// As a keyboard event's `code` or `key` has them, and as X has. Others, such as `Tab`, are alike.
const RENAMED: &[(&str, &str)] = &[
    ("ShiftLeft", "Shift_L"),
    ("ShiftRight", "Shift_R"),
    ("ControlLeft", "Control_L"),
    ("ControlRight", "Control_R"),
    ("AltLeft", "Alt_L"),
    ("AltRight", "Alt_R"),
    ("NumpadAdd", "KP_Add"),
    ("NumpadSubtract", "KP_Subtract"),
    ("NumpadMultiply", "KP_Multiply"),
    ("NumpadDivide", "KP_Divide"),
    ("NumpadDecimal", "KP_Decimal"),
    ("NumpadEnter", "KP_Enter"),
    ("Enter", "Return"),
    ("Backspace", "BackSpace"),
    ("ArrowLeft", "Left"),
    ("ArrowRight", "Right"),
    ("ArrowUp", "Up"),
    ("ArrowDown", "Down"),
    ("PageUp", "Prior"),
    ("PageDown", "Next"),
    ("CapsLock", "Caps_Lock"),
    ("NumLock", "Num_Lock"),
    ("ScrollLock", "Scroll_Lock"),
    ("PrintScreen", "Print"),
    ("ContextMenu", "Menu"),
];
const ALIKE: [&str; 7] = ["Tab", "Escape", "Home", "End", "Insert", "Delete", "Pause"];

/// `name` is a key, a character, a button such as `Button1`, or an option such as
/// `keyThrust`, which stands for the first key that is bound to it.
pub(crate) fn keysym(name: &str, bindings: &Bindings) -> Option<Keysym> {
    let key = if let Ok(character) = name.parse() {
        Some(Keysym::from_char(character))
    } else if let Some(button) = name.strip_prefix("Button") {
        Keysym::from_button(button.parse().ok()?)
    } else if let Some((_, action)) = Action::options().find(|it| it.0 == name) {
        bindings.keys(action).next()
    } else if let Some(&(_, renamed)) = RENAMED.iter().find(|it| it.0 == name) {
        Keysym::from_name(renamed)
    } else {
        Keysym::from_name(&name.replace("Numpad", "KP_"))
    };
    // Or a page could hold down keys without number.
    key.filter(|&key| bindings.actions(key).next().is_some())
}

/// What the page must do about a key by itself. A browser lets it take the pointer or show a
/// keyboard only while it handles the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Duty {
    /// Send it, and keep it from the browser.
    Send,
    Talk,
    Menu,
    Mouse,
    Mute,
    /// The whole screen.
    Fill,
}

/// For each key that is bound.
pub(crate) fn duties(preferences: &Preferences) -> BTreeMap<String, Duty> {
    let Preferences {
        bindings, macros, ..
    } = preferences;
    // The browser keeps the function keys that have nothing to say.
    let is_useful = |action: &Action| match *action {
        Action::Macro(n) => macros.get(usize::from(n)).is_some_and(|it| !it.is_empty()),
        _ => true,
    };
    let named = RENAMED.iter().map(|it| it.0).chain(ALIKE).map(String::from);
    // Latin, Greek and Cyrillic.
    let typed = (' '..'\u{500}').filter(|c| !c.is_control() && !c.is_uppercase());
    let names = named
        .chain(typed.map(String::from))
        .chain((0..=9).map(|digit| format!("Numpad{digit}")))
        .chain((1..=12).map(|number| format!("F{number}")));
    let duty = |name: String| {
        let actions = bindings.actions(keysym(&name, bindings)?);
        let duties = actions.filter(is_useful).map(|action| match action {
            Action::Mute => Duty::Mute,
            Action::FullScreen => Duty::Fill,
            Action::Talk => Duty::Talk,
            Action::Menu => Duty::Menu,
            Action::PointerControl => Duty::Mouse,
            _ => Duty::Send,
        });
        Some((name, duties.max_by_key(|&duty| duty != Duty::Send)?))
    };
    names.filter_map(duty).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bound_keys_can_be_held() {
        let found = ["0x1234567", "ж", "a"].map(|it| keysym(it, &Bindings::default()).is_some());
        assert_eq!(found, [false, false, true]);
    }

    #[test]
    fn every_bound_action_has_its_key_in_the_browser() {
        let bindings = Bindings::default();
        let duties = duties(&Preferences::default());
        let keys: Vec<_> = duties.keys().map(|it| keysym(it, &bindings)).collect();
        for (option, action) in Action::options() {
            if !matches!(action, Action::Macro(_)) && bindings.keys(action).next().is_some() {
                assert!(keys.contains(&keysym(option, &bindings)), "{option}");
            }
        }
        let some = ["m", "Escape", "NumpadEnter", " "].map(|name| duties[name]);
        assert_eq!(some, [Duty::Talk, Duty::Menu, Duty::Mouse, Duty::Send]);
        assert!(!duties.contains_key("F5"));
    }
}
