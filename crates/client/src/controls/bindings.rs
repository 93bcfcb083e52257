//! Which keys do what.

use super::action::{BUTTONS, TABLE};
use super::{Action, Keysym};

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

/// The preset `default`: the classic keys, with the arrows for flying and Escape for the menu.
impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self(Vec::new());
        for &(_, action, classic, added) in TABLE {
            bindings.add(action, added, Origin::Added);
            bindings.add(action, classic, Origin::Firm);
        }
        for (button, key) in BUTTONS {
            bindings.add(Action::Game(key), button, Origin::Mouse);
        }
        bindings
    }
}

impl Bindings {
    /// Replaces an action's keys by a list of keysym names with blanks between.
    /// Gives the names that are no keys; the others are bound all the same.
    #[must_use = "the pilot should hear of names that are no keys"]
    pub fn bind<'a>(&mut self, action: Action, names: &'a str) -> Vec<&'a str> {
        let words = names.split_whitespace();
        let keys: Vec<_> = words.clone().filter_map(Keysym::from_name).collect();
        self.0.retain(|old| match old.origin {
            Origin::Firm => old.action != action,
            Origin::Added => old.action != action && !keys.contains(&old.key),
            Origin::Mouse => true,
        });
        self.add(action, names, Origin::Firm);
        words
            .filter(|name| Keysym::from_name(name).is_none())
            .collect()
    }

    fn add(&mut self, action: Action, names: &str, origin: Origin) {
        for key in names.split_whitespace().filter_map(Keysym::from_name) {
            if !self.actions(key).any(|bound| bound == action) {
                self.0.push(Binding {
                    key,
                    action,
                    origin,
                });
            }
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
