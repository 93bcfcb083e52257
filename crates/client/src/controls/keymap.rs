//! The keys that type, whose characters depend on the keyboard's layout.

use super::Keysym;

/// Each such key's place, by the W3C's name for it and by what it types on a US keyboard.
/// That lacks the last three, which European, Japanese and Brazilian keyboards have.
#[rustfmt::skip]
pub(super) const PLACES: [(&str, char); 50] = [
    ("Backquote", '`'), ("Digit1", '1'), ("Digit2", '2'), ("Digit3", '3'), ("Digit4", '4'),
    ("Digit5", '5'), ("Digit6", '6'), ("Digit7", '7'), ("Digit8", '8'), ("Digit9", '9'),
    ("Digit0", '0'), ("Minus", '-'), ("Equal", '='),
    ("KeyQ", 'q'), ("KeyW", 'w'), ("KeyE", 'e'), ("KeyR", 'r'), ("KeyT", 't'), ("KeyY", 'y'),
    ("KeyU", 'u'), ("KeyI", 'i'), ("KeyO", 'o'), ("KeyP", 'p'),
    ("BracketLeft", '['), ("BracketRight", ']'), ("Backslash", '\\'),
    ("KeyA", 'a'), ("KeyS", 's'), ("KeyD", 'd'), ("KeyF", 'f'), ("KeyG", 'g'), ("KeyH", 'h'),
    ("KeyJ", 'j'), ("KeyK", 'k'), ("KeyL", 'l'), ("Semicolon", ';'), ("Quote", '\''),
    ("KeyZ", 'z'), ("KeyX", 'x'), ("KeyC", 'c'), ("KeyV", 'v'), ("KeyB", 'b'), ("KeyN", 'n'),
    ("KeyM", 'm'), ("Comma", ','), ("Period", '.'), ("Slash", '/'),
    ("IntlBackslash", '<'), ("IntlYen", '¥'), ("IntlRo", '_'),
];

/// What each place of one keyboard types with no modifier held. A place that it has not been told
/// of is taken to be as on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keymap([char; PLACES.len()]);

impl Default for Keymap {
    fn default() -> Self {
        Self(PLACES.map(|place| place.1))
    }
}

impl Keymap {
    /// Notes that the key at `place` types `symbol`. Keys that type nothing are passed over.
    pub fn learn(&mut self, place: Keysym, symbol: Keysym) {
        if let (Some(index), Some(character)) = (index(place), symbol.character()) {
            self.0[index] = character;
        }
    }

    /// What is printed on the key, such as `Ö`, `Alt+P` or `LeftShift`.
    pub fn label(&self, key: Keysym) -> String {
        // The game's font ends with Cyrillic. Keyboards of later scripts print the US letters too.
        let is_legible = |&c: &char| c < '\u{2e0}' || ('\u{370}'..'\u{530}').contains(&c);
        let local = index(key).map(|index| self.0[index]).filter(is_legible);
        let alt = if key.has_alt() { "Alt+" } else { "" };
        format!("{alt}{}", local.map_or(key, Keysym::from_char).caption())
    }

    /// The place of a key that is given by its character. Any other is given back as it is.
    pub fn place(&self, key: Keysym) -> Keysym {
        self.locate(key)[0]
    }

    /// The places that type a key's character. A key that is a place, or that no place types, is
    /// given as it is.
    pub(super) fn locate(&self, key: Keysym) -> Vec<Keysym> {
        let wanted = key.character().filter(|_| !key.is_place());
        let places: Vec<_> = (PLACES.iter().zip(self.0))
            .filter(|&(_, typed)| Some(typed) == wanted)
            .map(|(place, _)| Keysym::at_place(place.1).with_alt(key.has_alt()))
            .collect();
        if places.is_empty() { vec![key] } else { places }
    }
}

fn index(key: Keysym) -> Option<usize> {
    let character = key.character().filter(|_| key.is_place())?;
    PLACES.iter().position(|place| place.1 == character)
}
