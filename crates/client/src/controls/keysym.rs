//! Keys by their X keysym names, which is how XPilot's settings spell them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::keymap::PLACES;

/// A key as a binding names it: by the symbol that it gives with no modifier held, or by its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keysym {
    symbol: xkeysym::Keysym,
    /// It is the key in the place where a US keyboard has the symbol, whatever that key types.
    is_place: bool,
    /// It is pressed while Alt is held.
    has_alt: bool,
}

const PLACE: &str = "@";
const ALT: &str = "Alt+";

/// Older names, and the keypad's without Num Lock: a key is the same whatever that lamp shows.
/// A dead key goes by its accent, since only X tells the two apart.
const ALIASES: [(&str, &str); 29] = [
    ("dead_grave", "grave"),
    ("dead_acute", "acute"),
    ("dead_circumflex", "asciicircum"),
    ("dead_tilde", "asciitilde"),
    ("dead_macron", "macron"),
    ("dead_breve", "breve"),
    ("dead_abovedot", "abovedot"),
    ("dead_diaeresis", "diaeresis"),
    ("dead_abovering", "degree"),
    ("dead_caron", "caron"),
    ("dead_cedilla", "cedilla"),
    ("dead_ogonek", "ogonek"),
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
        .map(|code| Keysym::of(xkeysym::Keysym::new(code)))
        .filter_map(|key| Some((key.name()?, key)))
        .collect()
});

impl Keysym {
    /// Such as `a`, `Shift_L` or `odiaeresis`. Case counts, but a capital letter means its key.
    /// A key with no name goes by its number, such as `0x1001e9e`. `@a` is the place where a US
    /// keyboard has `a`, and `Alt+` in front of any name is that key with Alt held.
    pub fn from_name(name: &str) -> Option<Self> {
        let rest = name.strip_prefix(ALT).unwrap_or(name);
        let key = match rest.strip_prefix(PLACE) {
            Some(symbol) => {
                let character = Self::from_symbol(symbol)?.character()?;
                Self::at_place(PLACES.iter().find(|place| place.1 == character)?.1)
            }
            None => Self::from_symbol(rest)?,
        };
        Some(key.with_alt(rest != name))
    }

    fn from_symbol(name: &str) -> Option<Self> {
        if let Some(digits) = name.strip_prefix("0x") {
            let code = u32::from_str_radix(digits, 16).ok()?;
            return Some(Self::of(xkeysym::Keysym::new(code)));
        }
        let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
        let key = *BY_NAME.get(alias.map_or(name, |(_, name)| name))?;
        let letter = key.character().filter(|c| c.is_uppercase());
        Some(letter.map_or(key, Self::from_char))
    }

    /// By the number that X gives a symbol.
    pub fn from_x(code: u32) -> Self {
        let key = Self::of(xkeysym::Keysym::new(code));
        key.name().and_then(Self::from_symbol).unwrap_or(key)
    }

    /// The key in the main block that types a character.
    pub fn from_char(character: char) -> Self {
        let lower = character.to_lowercase().next().unwrap_or(character);
        Self::of(xkeysym::Keysym::from_char(lower))
    }

    /// The place where a US keyboard has this character.
    pub(super) fn at_place(character: char) -> Self {
        Self {
            is_place: true,
            ..Self::from_char(character)
        }
    }

    fn of(symbol: xkeysym::Keysym) -> Self {
        Self {
            symbol,
            is_place: false,
            has_alt: false,
        }
    }

    /// A button of the mouse, from 1. As in X, 4 and 5 are the wheel's two ways.
    pub fn from_button(number: u8) -> Option<Self> {
        Self::from_name(&format!("Pointer_Button{number}"))
    }

    /// The same key, with Alt held or not.
    #[must_use]
    pub fn with_alt(self, has_alt: bool) -> Self {
        Self { has_alt, ..self }
    }

    pub fn has_alt(self) -> bool {
        self.has_alt
    }

    /// Whether it is one of the Alt keys themselves.
    pub fn is_alt(self) -> bool {
        matches!(self.name(), Some("Alt_L" | "Alt_R"))
    }

    pub fn is_place(self) -> bool {
        self.is_place
    }

    /// What it types, if it is in the main block. For a place, that is on a US keyboard.
    pub fn character(self) -> Option<char> {
        let is_visible = |c: &char| !c.is_control() && !c.is_whitespace();
        let character = self.symbol.key_char().filter(is_visible);
        character.filter(|_| !self.symbol.is_keypad_key())
    }

    /// What [`from_name`](Self::from_name) takes.
    pub fn spelling(self) -> String {
        let is_its_own = |name: &&str| Self::from_symbol(name) == Some(Self::of(self.symbol));
        let name = match self.name().filter(is_its_own) {
            Some(name) => name.to_owned(),
            None => format!("0x{:x}", self.symbol.raw()),
        };
        let alt = if self.has_alt { ALT } else { "" };
        let place = if self.is_place { PLACE } else { "" };
        format!("{alt}{place}{name}")
    }

    /// Whether any keyboard has it, the smallest laptop's included.
    pub(super) fn is_on_laptops(self) -> bool {
        const RARE: &str = "Pause Print Scroll_Lock Insert Delete Home End Prior Next Menu";
        !self.symbol.is_keypad_key() && RARE.split(' ').all(|name| self.name() != Some(name))
    }

    /// The symbol as a key's cap shows it.
    pub(super) fn caption(self) -> String {
        let character = self.symbol.key_char();
        let caption = match character.filter(|c| !c.is_control() && !c.is_whitespace()) {
            // The capital of ß is two letters, and no cap shows those.
            Some(c) if c.to_uppercase().len() > 1 => c.to_string(),
            Some(c) => c.to_uppercase().to_string(),
            None => match self.name().unwrap_or("?") {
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
        let pad = if self.symbol.is_keypad_key() {
            "Pad"
        } else {
            ""
        };
        format!("{pad}{caption}")
    }

    fn name(self) -> Option<&'static str> {
        self.symbol.name()?.strip_prefix("XK_")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controls::Keymap;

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
        for name in ["@a", "@semicolon", "Alt+@p", "Alt+odiaeresis", "Alt+F2"] {
            assert_eq!(key(name).spelling(), name);
        }
        for name in ["@", "@Return", "@odiaeresis", "@@a", "Alt+", "Alt+Alt+a"] {
            assert_eq!(Keysym::from_name(name), None, "{name}");
        }
    }

    #[test]
    fn keys_print_as_their_caps_do() {
        let labels = ["a", "bracketleft", "space", "KP_Add", "KP_Enter", "Up"];
        let labels = labels.map(|name| Keymap::default().label(key(name)));
        assert_eq!(labels, ["A", "[", "Space", "Pad+", "PadEnter", "Up"]);
    }
}
