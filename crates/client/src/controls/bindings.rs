//! Which keys do what.

use super::preset::{BUTTONS, SPARE_KEYS, WINDOW_KEYS};
use super::{Action, Keysym, Preset, table};

/// An action may have several keys, and a key several actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Binding {
    key: Keysym,
    action: Action,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// As XPilot has always had it, or as the pilot chose.
    Firm,
    /// Our addition. An old settings file cannot know of it, so it gives way to the pilot's choice.
    Added,
    Mouse,
}

impl Default for Bindings {
    fn default() -> Self {
        Preset::default().into()
    }
}

impl From<Preset> for Bindings {
    fn from(preset: Preset) -> Self {
        let mut bindings = Self(Vec::new());
        for &(_, action, classic, _) in table::rows() {
            keys_in(classic).for_each(|key| bindings.add(key, action, Origin::Firm));
        }
        for &(action, names) in WINDOW_KEYS {
            keys_in(names).for_each(|key| bindings.offer(key, action));
        }
        for (action, names) in preset.moves() {
            for key in keys_in(names) {
                bindings
                    .0
                    .retain(|old| old.key != key || !old.action.competes_with(action));
                bindings.offer(key, action);
            }
        }
        for (button, key) in (1..).map_while(Keysym::from_button).zip(BUTTONS) {
            bindings.add(button, Action::Game(key), Origin::Mouse);
        }
        bindings
    }
}

fn keys_in(names: &str) -> impl Iterator<Item = Keysym> {
    names.split_whitespace().filter_map(Keysym::from_name)
}

impl Bindings {
    /// Replaces an action's keys by a list of keysym names with blanks between.
    /// Gives the names that are no keys; the others are bound all the same.
    #[must_use = "the pilot should hear of names that are no keys"]
    pub fn bind<'a>(&mut self, action: Action, names: &'a str) -> Vec<&'a str> {
        self.set_keys(action, keys_in(names));
        let words = names.split_whitespace();
        words
            .filter(|name| Keysym::from_name(name).is_none())
            .collect()
    }

    /// Replaces an action's keys. The mouse's buttons stay as they are.
    pub fn set_keys(&mut self, action: Action, keys: impl IntoIterator<Item = Keysym>) {
        self.0
            .retain(|old| old.action != action || old.origin == Origin::Mouse);
        for key in keys {
            self.add(key, action, Origin::Firm);
        }
        // A macro needs room only while it has a text.
        if !matches!(action, Action::Macro(_)) {
            self.make_room(action);
        }
    }

    /// Replaces what a [button](Keysym::from_button) does while the mouse steers.
    pub fn set_button(&mut self, button: Keysym, actions: impl IntoIterator<Item = Action>) {
        self.0.retain(|old| old.key != button);
        for action in actions {
            self.add(button, action, Origin::Mouse);
        }
    }

    /// Takes our additions off the keys of the macros that have a text. Help, the menu and the like
    /// move to spare keys, since a pilot may have no other way to them.
    pub(super) fn make_room_for_macros(&mut self, texts: &[String]) {
        let is_silent = |action| matches!(action, Action::Macro(n) if texts.get(usize::from(n)).is_none_or(String::is_empty));
        let before = self.clone();
        for action in (0..).zip(texts).map(|(n, _)| Action::Macro(n)) {
            if !is_silent(action) {
                self.make_room(action);
            }
        }
        for &(action, _) in WINDOW_KEYS {
            let is_offered = |it: &Self| {
                it.0.iter()
                    .any(|old| old.action == action && old.origin == Origin::Added)
            };
            let spare = keys_in(SPARE_KEYS).find(|&key| self.actions(key).all(is_silent));
            if let Some(key) = spare.filter(|_| is_offered(&before) && !is_offered(self)) {
                self.offer(key, action);
            }
        }
    }

    /// Takes our additions off the keys of an action.
    fn make_room(&mut self, action: Action) {
        let keys: Vec<_> = self.keys(action).collect();
        self.0.retain(|old| {
            let is_rival = old.action != action && old.action.competes_with(action);
            !(old.origin == Origin::Added && is_rival && keys.contains(&old.key))
        });
    }

    /// Makes one of our additions, as the action's best key.
    fn offer(&mut self, key: Keysym, action: Action) {
        let origin = Origin::Added;
        self.0.insert(
            0,
            Binding {
                key,
                action,
                origin,
            },
        );
    }

    fn add(&mut self, key: Keysym, action: Action, origin: Origin) {
        if !self.actions(key).any(|bound| bound == action) {
            self.0.push(Binding {
                key,
                action,
                origin,
            });
        }
    }

    pub fn actions(&self, key: Keysym) -> impl Iterator<Item = Action> {
        let bound = self.0.iter().filter(move |binding| binding.key == key);
        bound.map(|binding| binding.action)
    }

    /// The keys to tell a pilot of, the best first. Those that today's keyboards lack are left out.
    pub fn keys(&self, action: Action) -> impl Iterator<Item = Keysym> {
        let extinct = ["Select", "Linefeed"].map(Keysym::from_name);
        self.0
            .iter()
            .filter(move |binding| binding.action == action && binding.origin != Origin::Mouse)
            .map(|binding| binding.key)
            .filter(move |&key| !extinct.contains(&Some(key)))
    }
}
