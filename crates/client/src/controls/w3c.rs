//! Keys by the names that the W3C gives them, which both browsers and winit use.

use super::Keysym;
use super::keymap::PLACES;

/// The W3C's name and X's, for the keys that type nothing. The function keys are alike in both.
const NAMES: [(&str, &str); 35] = [
    ("ShiftLeft", "Shift_L"),
    ("ShiftRight", "Shift_R"),
    ("ControlLeft", "Control_L"),
    ("ControlRight", "Control_R"),
    ("AltLeft", "Alt_L"),
    ("AltRight", "Alt_R"),
    ("SuperLeft", "Super_L"),
    ("SuperRight", "Super_R"),
    ("NumpadAdd", "KP_Add"),
    ("NumpadSubtract", "KP_Subtract"),
    ("NumpadMultiply", "KP_Multiply"),
    ("NumpadDivide", "KP_Divide"),
    ("NumpadDecimal", "KP_Decimal"),
    ("NumpadEnter", "KP_Enter"),
    ("Enter", "Return"),
    ("Space", "space"),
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
    ("Tab", "Tab"),
    ("Escape", "Escape"),
    ("Home", "Home"),
    ("End", "End"),
    ("Insert", "Insert"),
    ("Delete", "Delete"),
    ("Pause", "Pause"),
];

impl Keysym {
    /// Such as `Enter`, `ShiftLeft` or `Numpad7`. The name of a key that types, such as `KeyA`,
    /// gives its place.
    pub fn from_w3c(name: &str) -> Option<Self> {
        if let Some(place) = PLACES.iter().find(|place| place.0 == name) {
            return Some(Self::at_place(place.1));
        }
        match NAMES.iter().find(|names| names.0 == name) {
            Some(names) => Self::from_name(names.1),
            None => Self::from_name(&name.replace("Numpad", "KP_")),
        }
    }

    /// What [`from_w3c`](Self::from_w3c) takes for this key without Alt.
    pub fn w3c_name(self) -> String {
        let key = self.with_alt(false);
        if let Some(place) = PLACES.iter().find(|place| Self::at_place(place.1) == key) {
            return place.0.to_owned();
        }
        let spelling = key.spelling();
        match NAMES.iter().find(|names| names.1 == spelling) {
            Some(names) => names.0.to_owned(),
            None => spelling.replace("KP_", "Numpad"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_both_ways() {
        let others = [
            ("KeyA", "@a"),
            ("Quote", "@apostrophe"),
            ("Numpad7", "KP_7"),
            ("F11", "F11"),
        ];
        for (w3c, x) in NAMES.into_iter().chain(others) {
            let key = Keysym::from_name(x).unwrap();
            assert_eq!((Keysym::from_w3c(w3c), &*key.w3c_name()), (Some(key), w3c));
        }
    }
}
