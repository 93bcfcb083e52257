//! From the names that a page gives keys to the keysyms that bindings name.

use std::collections::BTreeMap;

use serde::Serialize;
use xpilot_client::controls::{Action, Controls, Keymap, Keysym, Preferences};
use xpilot_pilot::Key;
use xpilot_settings::Settings;

use crate::messages::ToPage;

/// In front of the name of a key that is pressed with Alt.
const ALT: &str = "Alt+";

/// A page can do none of these, so its keys and its help leave them out.
const BEYOND_A_PAGE: [Action; 3] = [Action::Record, Action::PrintMessages, Action::SwapScale];

pub(crate) fn preferences(settings: &Settings) -> Preferences {
    let mut preferences = settings.preferences();
    for action in BEYOND_A_PAGE {
        preferences.bindings.set_keys(action, []);
    }
    preferences
}

/// Whether a key for it would do anything. The chat line is the browser's, with its own keys.
pub(crate) fn is_of_use(action: Action, preferences: &Preferences) -> bool {
    match action {
        Action::Macro(n) => !preferences.macros[usize::from(n)].is_empty(),
        Action::TalkCursor(_) => false,
        _ => !BEYOND_A_PAGE.contains(&action),
    }
}

/// Such as `keyThrust`. By this a button or a gamepad presses an action, whatever its keys are.
pub(crate) fn option(action: Action) -> &'static str {
    let found = Action::options().find(|it| it.1 == action);
    found.map_or("", |it| it.0)
}

pub(crate) fn action(option: &str) -> Option<Action> {
    Some(Action::options().find(|it| it.0 == option)?.1)
}

/// Of a button that stands for one option, or for a few with spaces between.
pub(crate) fn actions(options: &str) -> impl Iterator<Item = Action> {
    options.split(' ').take(4).filter_map(action)
}

/// `name` is a keyboard event's `code` or `key`, or a button of the mouse such as `Button1`.
pub(crate) fn keysym(name: &str) -> Option<Keysym> {
    match name.strip_prefix("Button") {
        Some(button) => Keysym::from_button(button.parse().ok()?),
        None => keyboard_key(name),
    }
}

pub(crate) fn keyboard_key(name: &str) -> Option<Keysym> {
    let rest = name.strip_prefix(ALT).unwrap_or(name);
    let typed = || rest.parse().ok().map(Keysym::from_char);
    let key = Keysym::from_w3c(rest).or_else(typed)?;
    Some(key.with_alt(rest != name))
}

/// Only a key that is bound, or a page could hold down keys without number.
pub(crate) fn bound(name: &str, controls: &Controls) -> Option<Keysym> {
    keysym(name).filter(|&key| controls.actions(key).next().is_some())
}

/// From what the page has found each `code` to type.
pub(crate) fn keymap(typed: &BTreeMap<String, char>) -> Keymap {
    let mut keymap = Keymap::default();
    for (code, &character) in typed {
        if let Some(place) = Keysym::from_w3c(code) {
            keymap.learn(place, Keysym::from_char(character));
        }
    }
    keymap
}

/// What the page needs to know of the keys, and again whenever its layout changes.
pub(crate) fn message(controls: &Controls) -> ToPage {
    let uses = uses(controls);
    ToPage::Keys {
        roles: roles(uses.keys().cloned(), controls),
        uses,
        pointer_speed: controls.preferences().pointer_speed,
    }
}

/// What a key does to the ship, as far as the page shows that by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Left,
    Right,
    Thrust,
}

/// For the keyboard's `keys`, the mouse's buttons and the options.
fn roles(keys: impl Iterator<Item = String>, controls: &Controls) -> BTreeMap<String, Vec<Role>> {
    let buttons = (1..=5).map(|number| format!("Button{number}"));
    let role = |action| match action {
        Action::Game(Key::TurnLeft) => Some(Role::Left),
        Action::Game(Key::TurnRight) => Some(Role::Right),
        Action::Game(Key::Thrust) => Some(Role::Thrust),
        _ => None,
    };
    let of_keys = keys.chain(buttons).filter_map(|name| {
        let roles: Vec<_> = controls.actions(keysym(&name)?).filter_map(role).collect();
        (!roles.is_empty()).then_some((name, roles))
    });
    let of_options = Action::options()
        .filter_map(|(option, action)| Some((option.to_owned(), vec![role(action)?])));
    of_keys.chain(of_options).collect()
}

/// What the page must do about a key by itself. A browser lets it take the pointer or show a
/// keyboard only while it handles the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum KeyUse {
    /// Send it, and keep it from the browser.
    Send,
    Talk,
    Menu,
    Mouse,
    /// The whole screen.
    Fill,
}

/// For each key that is bound. One that the pilot has named by its character is also listed by
/// that, for the press that first tells the page where it is.
fn uses(controls: &Controls) -> BTreeMap<String, KeyUse> {
    let preferences = controls.preferences();
    let mut uses = BTreeMap::new();
    for (_, action) in Action::options() {
        let key_use = match action {
            // The browser keeps the function keys that have nothing to say.
            Action::Macro(n) if preferences.macros[usize::from(n)].is_empty() => continue,
            Action::FullScreen => KeyUse::Fill,
            Action::Talk => KeyUse::Talk,
            Action::Menu => KeyUse::Menu,
            Action::PointerControl => KeyUse::Mouse,
            _ => KeyUse::Send,
        };
        let named = preferences
            .bindings
            .keys(action)
            .filter(|key| typed(*key).is_some());
        for key in controls.bindings().keys(action).chain(named) {
            let alt = if key.has_alt() { ALT } else { "" };
            let name = typed(key).map_or_else(|| key.w3c_name(), String::from);
            let entry = uses.entry(format!("{alt}{name}")).or_insert(key_use);
            if *entry == KeyUse::Send {
                *entry = key_use;
            }
        }
    }
    uses
}

fn typed(key: Keysym) -> Option<char> {
    key.character().filter(|_| !key.is_place())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_button_can_be_pressed_by_its_option() {
        for button in xpilot_cockpit::Button::ALL {
            assert_eq!(action(option(button.action())), Some(button.action()));
        }
    }

    #[test]
    fn only_bound_keys_can_be_held() {
        let controls = Controls::new(preferences(&Settings::new("")));
        let found = ["0x1234567", "ж", "Digit9", "KeyA"].map(|it| bound(it, &controls).is_some());
        assert_eq!(found, [false, false, false, true]);
    }

    #[test]
    fn every_bound_action_has_its_key_in_the_browser() {
        let controls = Controls::new(preferences(&Settings::new("")));
        let uses = uses(&controls);
        let keys: Vec<_> = uses.keys().map(|it| bound(it, &controls)).collect();
        for (option, action) in Action::options() {
            if !matches!(action, Action::Macro(_)) && controls.labels(action).next().is_some() {
                let best = controls.bindings().keys(action).next();
                assert!(keys.contains(&best), "{option}");
            }
        }
        let some = ["KeyM", "Escape", "Alt+KeyM", "Space"].map(|name| uses[name]);
        assert_eq!(
            some,
            [KeyUse::Talk, KeyUse::Menu, KeyUse::Mouse, KeyUse::Send]
        );
        assert!(!uses.contains_key("F5"));
    }

    #[test]
    fn the_page_is_told_which_keys_buttons_and_options_steer() {
        let controls = Controls::new(preferences(&Settings::new("")));
        let roles = roles(uses(&controls).into_keys(), &controls);
        let some = ["ArrowLeft", "keyTurnRight", "Button2", "ShiftRight"].map(|it| &roles[it][..]);
        let (left, right, thrust) = ([Role::Left], [Role::Right], [Role::Thrust]);
        assert_eq!(some, [left, right, thrust, thrust]);
        assert!(!roles.contains_key("Enter"));
    }

    #[test]
    fn a_key_that_is_named_by_its_character_follows_the_page_s_layout() {
        let mut preferences = Preferences::default();
        assert!(preferences.bindings.bind(Action::Talk, "z").is_empty());
        let mut controls = Controls::new(preferences);
        let talks = |controls: &Controls| {
            ["KeyY", "KeyZ", "z"].map(|it| uses(controls)[it] == KeyUse::Talk)
        };
        assert_eq!(talks(&controls), [false, true, true]);
        controls.set_keymap(keymap(&[("KeyY".into(), 'z'), ("KeyZ".into(), 'y')].into()));
        assert_eq!(talks(&controls), [true, false, true]);
    }
}
