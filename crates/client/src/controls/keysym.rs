//! Keys by their X keysym names, which is how XPilot's settings spell them.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

/// A key, known by the symbol that it gives with no modifier held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keysym(xkeysym::Keysym);

/// Older names, and the keypad's without Num Lock: a key is the same whatever that lamp shows.
const ALIASES: [(&str, &str); 17] = [
    ("quoteright", "apostrophe"),
    ("quoteleft", "grave"),
    ("Page_Up", "Prior"),
    ("Page_Down", "Next"),
    ("KP_Insert", "KP_0"),
    ("KP_End", "KP_1"),
    ("KP_Down", "KP_2"),
    ("KP_Next", "KP_3"),
    ("KP_Page_Down", "KP_3"),
    ("KP_Left", "KP_4"),
    ("KP_Begin", "KP_5"),
    ("KP_Right", "KP_6"),
    ("KP_Home", "KP_7"),
    ("KP_Up", "KP_8"),
    ("KP_Prior", "KP_9"),
    ("KP_Page_Up", "KP_9"),
    ("KP_Delete", "KP_Decimal"),
];

/// The alphabets' keysyms lie below 0x1000, and the function keys' from 0xfe00.
static BY_NAME: LazyLock<HashMap<&str, Keysym>> = LazyLock::new(|| {
    (0x20..0x1000)
        .chain(0xfe00..=0xffff)
        .map(|code| Keysym(xkeysym::Keysym::new(code)))
        .filter_map(|key| Some((key.name()?, key)))
        .collect()
});

impl Keysym {
    /// Such as `a`, `Shift_L` or `odiaeresis`. Case counts, but a capital letter means its key.
    /// A key with no name goes by its number, such as `0x1001e9e`.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(digits) = name.strip_prefix("0x") {
            let code = u32::from_str_radix(digits, 16).ok()?;
            return Some(Self(xkeysym::Keysym::new(code)));
        }
        let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
        let key = *BY_NAME.get(alias.map_or(name, |(_, name)| name))?;
        let letter = key.0.key_char().filter(|c| c.is_uppercase());
        Some(letter.map_or(key, Self::from_char))
    }

    /// The key in the main block that types a character.
    pub fn from_char(character: char) -> Self {
        let lower = character.to_lowercase().next().unwrap_or(character);
        Self(xkeysym::Keysym::from_char(lower))
    }

    /// A button of the mouse, from 1. As in X, 4 and 5 are the wheel's two ways.
    pub fn from_button(number: u8) -> Option<Self> {
        Self::from_name(&format!("Pointer_Button{number}"))
    }

    /// What [`from_name`](Self::from_name) takes.
    pub fn spelling(self) -> String {
        match self
            .name()
            .filter(|&name| Self::from_name(name) == Some(self))
        {
            Some(name) => name.to_owned(),
            None => format!("0x{:x}", self.0.raw()),
        }
    }

    fn name(self) -> Option<&'static str> {
        self.0.name()?.strip_prefix("XK_")
    }
}

/// As a keyboard labels it.
impl fmt::Display for Keysym {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name().unwrap_or("?");
        let character = self.0.key_char();
        let label = match character.filter(|c| !c.is_control() && !c.is_whitespace()) {
            Some(character) => character.to_uppercase().to_string(),
            None => match name {
                "Return" | "KP_Enter" => "Enter",
                "space" => "Space",
                "Escape" => "Esc",
                "Prior" => "PageUp",
                "Next" => "PageDown",
                "BackSpace" => "Backspace",
                "Caps_Lock" => "CapsLock",
                "Shift_L" => "LeftShift",
                "Shift_R" => "RightShift",
                "Control_L" => "LeftCtrl",
                "Control_R" => "RightCtrl",
                "Alt_L" => "LeftAlt",
                "Alt_R" => "RightAlt",
                other => other,
            }
            .to_owned(),
        };
        let pad = if self.0.is_keypad_key() { "Pad" } else { "" };
        write!(f, "{pad}{label}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> Keysym {
        Keysym::from_name(name).unwrap()
    }

    #[test]
    fn a_key_is_the_same_by_every_name() {
        for (alias, name) in ALIASES {
            assert_eq!(key(alias), key(name));
        }
        assert_eq!(key("quoteright"), Keysym::from_char('\''));
        assert_eq!(key("odiaeresis"), Keysym::from_char('Ö'));
        assert_eq!(key("A"), key("a"));
        assert_ne!(key("KP_7"), key("7"));
        assert_eq!(Keysym::from_name("shift_l"), None);
    }

    #[test]
    fn any_key_can_be_written_down() {
        for key in "a;ö€ж ẞ字".chars().map(Keysym::from_char) {
            assert_eq!(Keysym::from_name(&key.spelling()), Some(key));
        }
    }

    #[test]
    fn keys_print_as_their_caps_do() {
        let labels = ["a", "bracketleft", "space", "KP_Add", "KP_Enter", "Up"];
        let labels = labels.map(|name| key(name).to_string());
        assert_eq!(labels, ["A", "[", "Space", "Pad+", "PadEnter", "Up"]);
    }
}
