//! Which keys do what.

use super::preset::{BUTTONS, LAPTOP_KEYS, SPARE_KEYS, WINDOW_KEYS};
use super::{Action, Keymap, Keysym, Preset, table};

/// An action may have several keys, and a key several actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(Vec<Binding>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Binding {
    key: Keysym,
    action: Action,
    bound_by: BoundBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BoundBy {
    /// As XPilot has always had it.
    Classic,
    /// By the pilot.
    Chosen,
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
            places_in(classic).for_each(|key| bindings.add(key, action, BoundBy::Classic));
        }
        for &(action, names) in WINDOW_KEYS {
            keys_in(names).for_each(|key| bindings.offer(key, action));
        }
        for (action, names) in preset.moves() {
            for key in places_in(names) {
                bindings
                    .0
                    .retain(|old| old.key != key || !old.action.competes_with(action));
                bindings.offer(key, action);
            }
        }
        bindings.offer_laptop_keys();
        for (button, key) in (1..).map_while(Keysym::from_button).zip(BUTTONS) {
            bindings.add(button, Action::Game(key), BoundBy::Mouse);
        }
        bindings
    }
}

fn keys_in(names: &str) -> impl Iterator<Item = Keysym> {
    names.split_whitespace().filter_map(Keysym::from_name)
}

/// Those that type stand for their places on a US keyboard.
fn places_in(names: &str) -> impl Iterator<Item = Keysym> {
    keys_in(names).flat_map(|key| Keymap::default().locate(key))
}

impl Bindings {
    /// The bindings as they work on one keyboard: a key that is named by what it types becomes the
    /// place that types it.
    ///
    /// The preset's use of that place gives way if it is one of our additions, or if the two only
    /// meet because of the layout. A classic key keeps its work when the pilot names that very key.
    #[must_use]
    pub fn on(&self, keymap: &Keymap) -> Self {
        let is_typed = |it: &&Binding| it.key.character().is_some() && !it.key.is_place();
        let typed: Vec<_> = self.0.iter().filter(is_typed).collect();
        let gives_way = |old: &Binding| {
            typed.iter().any(|new| {
                let is_weaker = match old.bound_by {
                    BoundBy::Added => true,
                    BoundBy::Classic => old.key.character() != new.key.character(),
                    BoundBy::Chosen | BoundBy::Mouse => false,
                };
                // A macro needs room only while it has a text.
                let is_rival = old.action != new.action
                    && old.action.competes_with(new.action)
                    && !matches!(new.action, Action::Macro(_));
                is_weaker && is_rival && keymap.locate(new.key).contains(&old.key)
            })
        };
        let mut located = Self(Vec::new());
        for binding in self.0.iter().filter(|binding| !gives_way(binding)) {
            for key in keymap.locate(binding.key) {
                located.add(key, binding.action, binding.bound_by);
            }
        }
        located
    }

    /// Gives a key with Alt to each action that a laptop could not reach otherwise.
    pub fn offer_laptop_keys(&mut self) {
        for &(action, names) in LAPTOP_KEYS {
            let keys: Vec<_> = self.keys(action).collect();
            if !keys.is_empty() && !keys.into_iter().any(Keysym::is_on_laptops) {
                for key in places_in(names) {
                    if self.actions(key).next().is_none() {
                        self.offer(key, action);
                    }
                }
            }
        }
    }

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
            .retain(|old| old.action != action || old.bound_by == BoundBy::Mouse);
        for key in keys {
            self.add(key, action, BoundBy::Chosen);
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
            self.add(button, action, BoundBy::Mouse);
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
                    .any(|old| old.action == action && old.bound_by == BoundBy::Added)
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
            !(old.bound_by == BoundBy::Added && is_rival && keys.contains(&old.key))
        });
    }

    /// Makes one of our additions, as the action's best key.
    fn offer(&mut self, key: Keysym, action: Action) {
        let bound_by = BoundBy::Added;
        self.0.insert(
            0,
            Binding {
                key,
                action,
                bound_by,
            },
        );
    }

    fn add(&mut self, key: Keysym, action: Action, bound_by: BoundBy) {
        if !self.actions(key).any(|bound| bound == action) {
            self.0.push(Binding {
                key,
                action,
                bound_by,
            });
        }
    }

    /// This compares names. Ask the bindings [on a keyboard](Self::on) about a key that was pressed.
    pub fn actions(&self, key: Keysym) -> impl Iterator<Item = Action> {
        let bound = self.0.iter().filter(move |binding| binding.key == key);
        bound.map(|binding| binding.action)
    }

    /// The keys to tell a pilot of, the best first. Those that today's keyboards lack are left out.
    pub fn keys(&self, action: Action) -> impl Iterator<Item = Keysym> {
        let extinct = ["Select", "Linefeed"].map(Keysym::from_name);
        self.0
            .iter()
            .filter(move |binding| binding.action == action && binding.bound_by != BoundBy::Mouse)
            .map(|binding| binding.key)
            .filter(move |&key| !extinct.contains(&Some(key)))
    }
}
