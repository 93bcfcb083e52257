//! A sentence with gaps for the pilot's own keys.

use std::sync::Arc;

use xpilot_client::controls::Action;
use xpilot_pilot::Key;

/// Text in which a key option in braces, such as `{keyThrust}`, stands for that key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words(Arc<str>);

impl Words {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.into())
    }

    /// With each key as `name` gives it: a key of the keyboard, or a touch button.
    pub fn spell(&self, mut name: impl FnMut(Key) -> String) -> String {
        let mut line = String::new();
        for (text, gap) in pieces(&self.0) {
            line += text;
            line.extend(gap.and_then(key_named).map(&mut name));
        }
        line
    }

    /// The keys that it names, so that their buttons can be shown.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        pieces(&self.0).filter_map(|(_, gap)| key_named(gap?))
    }
}

/// Each run of plain text, with what stands in the braces after it.
pub(crate) fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.split_inclusive('}').map(|piece| {
        match piece.strip_suffix('}').and_then(|it| it.rsplit_once('{')) {
            Some((text, gap)) => (text, Some(gap.trim())),
            None => (piece, None),
        }
    })
}

/// The keys that the game hears, by the names of the options that bind them.
pub(crate) fn key_options() -> impl Iterator<Item = (&'static str, Key)> {
    Action::options().filter_map(|(name, action)| match action {
        Action::Game(key) => Some((name, key)),
        _ => None,
    })
}

fn key_named(name: &str) -> Option<Key> {
    key_options().find_map(|(option, key)| option.eq_ignore_ascii_case(name).then_some(key))
}
