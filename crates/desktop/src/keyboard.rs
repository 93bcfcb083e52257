//! From winit's keys to those that bindings name, and what each place of the keyboard types.

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, NamedKey, NativeKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use xpilot_client::controls::{Keymap, Keysym};

use crate::key_place::{by_code, place};
use crate::x11::Layouts;

pub(crate) struct Keyboard {
    keymap: Keymap,
    /// Elsewhere than on X11, a key's character is known only once it has been pressed.
    layouts: Option<Layouts>,
    /// The name under which each key went down, which a new layout must not change.
    held: Vec<(PhysicalKey, Keysym)>,
    pub(crate) is_alt_held: bool,
}

impl Keyboard {
    pub(crate) fn open() -> Self {
        let layouts = Layouts::open();
        Self {
            keymap: (layouts.as_ref().and_then(Layouts::current)).unwrap_or_default(),
            layouts,
            held: Vec::new(),
            is_alt_held: false,
        }
    }

    /// As the layout is now.
    pub(crate) fn keymap(&mut self) -> &mut Keymap {
        let changed = self.layouts.as_ref().filter(|it| it.has_changed());
        if let Some(keymap) = changed.and_then(Layouts::current) {
            self.keymap = keymap;
        }
        &mut self.keymap
    }

    /// The key that an event is about. Of the held modifiers, only Alt changes which key it is.
    pub(crate) fn key(&mut self, event: &KeyEvent) -> Option<Keysym> {
        let known = self.held.iter().position(|it| it.0 == event.physical_key);
        let key = match known {
            Some(index) if event.state.is_pressed() => self.held[index].1,
            Some(index) => self.held.swap_remove(index).1,
            None if event.state.is_pressed() => {
                let meaning = event.key_without_modifiers();
                let key = identify(event.physical_key, &meaning, self.keymap())?;
                let key = key.with_alt(self.is_alt_held && !key.is_alt());
                self.held.push((event.physical_key, key));
                key
            }
            None => return None,
        };
        Some(key)
    }

    /// The window will not hear of the keys that rise while it lacks the focus.
    pub(crate) fn forget_held_keys(&mut self) {
        self.held.clear();
    }
}

/// A key that types goes by its place, and tells the keymap its character. The modifiers and the
/// keypad go by place too, since they share their meanings with other keys. The rest go by their
/// meaning, so that a Caps Lock that was made an Escape key is one.
fn identify(key: PhysicalKey, meaning: &Key, keymap: &mut Keymap) -> Option<Keysym> {
    use KeyCode::*;
    let is_modifier = matches!(
        key,
        PhysicalKey::Code(
            ShiftLeft
                | ShiftRight
                | ControlLeft
                | ControlRight
                | AltLeft
                | AltRight
                | SuperLeft
                | SuperRight
        )
    );
    if is_modifier || by_code(key).is_some_and(|it| it.spelling().starts_with("KP_")) {
        return by_code(key);
    }
    let symbol = match meaning {
        // Many pilots make Caps Lock a Control key.
        Key::Named(NamedKey::Control) => return Keysym::from_name("Control_L"),
        Key::Named(named) => return Keysym::from_w3c(&format!("{named:?}")).or(place(key)),
        Key::Character(text) => text.chars().next().map(Keysym::from_char),
        Key::Dead(accent) => accent.map(Keysym::from_char),
        // This is how Linux gives a dead key.
        Key::Unidentified(NativeKey::Xkb(code)) => Some(Keysym::from_x(*code)),
        Key::Unidentified(_) => None,
    };
    if let (Some(place), Some(symbol)) = (place(key), symbol) {
        keymap.learn(place, symbol);
    }
    place(key).or(symbol)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_types_goes_by_its_place_and_is_labelled_by_its_character() {
        let named = Key::Named;
        let dead_acute = Key::Unidentified(NativeKey::Xkb(0xfe51));
        for (code, meaning, name, label) in [
            (KeyCode::KeyW, Key::Character("ц".into()), "@w", "Ц"),
            (
                KeyCode::Quote,
                Key::Character("ä".into()),
                "@apostrophe",
                "Ä",
            ),
            (KeyCode::Equal, dead_acute, "@equal", "´"),
            (
                KeyCode::BracketLeft,
                Key::Dead(Some('^')),
                "@bracketleft",
                "^",
            ),
            (KeyCode::Backquote, Key::Dead(None), "@grave", "`"),
            (KeyCode::Enter, named(NamedKey::Enter), "Return", "Enter"),
            (
                KeyCode::NumpadEnter,
                named(NamedKey::Enter),
                "KP_Enter",
                "PadEnter",
            ),
            (KeyCode::Numpad7, named(NamedKey::Home), "KP_7", "Pad7"),
            (
                KeyCode::ShiftRight,
                named(NamedKey::Shift),
                "Shift_R",
                "RightShift",
            ),
            (KeyCode::CapsLock, named(NamedKey::Escape), "Escape", "Esc"),
            (
                KeyCode::CapsLock,
                named(NamedKey::Control),
                "Control_L",
                "LeftCtrl",
            ),
            (KeyCode::Space, named(NamedKey::Space), "space", "Space"),
            (KeyCode::F11, named(NamedKey::F11), "F11", "F11"),
        ] {
            let mut keymap = Keymap::default();
            let key = identify(code.into(), &meaning, &mut keymap).unwrap();
            assert_eq!((&*key.spelling(), &*keymap.label(key)), (name, label));
        }
    }
}
