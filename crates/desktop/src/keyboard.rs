//! From winit's keys and buttons to the keysyms that bindings name.

use winit::event::{KeyEvent, MouseButton, MouseScrollDelta};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use xpilot_client::controls::Keysym;

/// Held modifiers never change which key it is.
pub(crate) fn keysym(event: &KeyEvent) -> Option<Keysym> {
    by_place(event.physical_key).or_else(|| by_meaning(&event.key_without_modifiers()))
}

pub(crate) fn button(button: MouseButton) -> Option<Keysym> {
    Keysym::from_button(match button {
        MouseButton::Left => 1,
        MouseButton::Middle => 2,
        MouseButton::Right => 3,
        _ => return None,
    })
}

/// A touchpad's smooth scrolling has no notches to count, and presses nothing.
pub(crate) fn wheel(delta: MouseScrollDelta) -> Option<Keysym> {
    match delta {
        MouseScrollDelta::LineDelta(_, up) if up > 0.0 => Keysym::from_button(4),
        MouseScrollDelta::LineDelta(_, up) if up < 0.0 => Keysym::from_button(5),
        _ => None,
    }
}

/// The keys that share their meaning with another: the modifiers and the keypad.
fn by_place(key: PhysicalKey) -> Option<Keysym> {
    let PhysicalKey::Code(code) = key else {
        return None;
    };
    Keysym::from_name(match code {
        KeyCode::ShiftLeft => "Shift_L",
        KeyCode::ShiftRight => "Shift_R",
        KeyCode::ControlLeft => "Control_L",
        KeyCode::ControlRight => "Control_R",
        KeyCode::AltLeft => "Alt_L",
        KeyCode::AltRight => "Alt_R",
        KeyCode::SuperLeft => "Super_L",
        KeyCode::SuperRight => "Super_R",
        KeyCode::Numpad0 => "KP_0",
        KeyCode::Numpad1 => "KP_1",
        KeyCode::Numpad2 => "KP_2",
        KeyCode::Numpad3 => "KP_3",
        KeyCode::Numpad4 => "KP_4",
        KeyCode::Numpad5 => "KP_5",
        KeyCode::Numpad6 => "KP_6",
        KeyCode::Numpad7 => "KP_7",
        KeyCode::Numpad8 => "KP_8",
        KeyCode::Numpad9 => "KP_9",
        KeyCode::NumpadAdd => "KP_Add",
        KeyCode::NumpadSubtract => "KP_Subtract",
        KeyCode::NumpadMultiply => "KP_Multiply",
        KeyCode::NumpadDivide => "KP_Divide",
        KeyCode::NumpadDecimal => "KP_Decimal",
        KeyCode::NumpadEnter => "KP_Enter",
        _ => return None,
    })
}

fn by_meaning(key: &Key) -> Option<Keysym> {
    let named = match key {
        Key::Character(text) => return text.chars().next().map(Keysym::from_char),
        Key::Dead(accent) => return accent.map(Keysym::from_char),
        Key::Unidentified(_) => return None,
        Key::Named(named) => named,
    };
    Keysym::from_name(match named {
        NamedKey::Enter => "Return",
        NamedKey::Space => "space",
        NamedKey::Backspace => "BackSpace",
        NamedKey::ArrowLeft => "Left",
        NamedKey::ArrowRight => "Right",
        NamedKey::ArrowUp => "Up",
        NamedKey::ArrowDown => "Down",
        NamedKey::PageUp => "Prior",
        NamedKey::PageDown => "Next",
        NamedKey::CapsLock => "Caps_Lock",
        NamedKey::NumLock => "Num_Lock",
        NamedKey::ScrollLock => "Scroll_Lock",
        NamedKey::PrintScreen => "Print",
        NamedKey::ContextMenu => "Menu",
        // Many pilots make Caps Lock a Control key.
        NamedKey::Control => "Control_L",
        // Tab, Escape, Home, End, Insert, Delete, Pause and the F keys have X's names.
        other => return Keysym::from_name(&format!("{other:?}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_get_their_x_names() {
        for (key, name) in [
            (Key::Named(NamedKey::Enter), "Return"),
            (Key::Named(NamedKey::Escape), "Escape"),
            (Key::Named(NamedKey::Tab), "Tab"),
            (Key::Named(NamedKey::Pause), "Pause"),
            (Key::Named(NamedKey::F11), "F11"),
            (Key::Character("\\".into()), "backslash"),
            (Key::Character("å".into()), "aring"),
        ] {
            assert_eq!(by_meaning(&key).unwrap(), Keysym::from_name(name).unwrap());
        }
        let enter = by_place(KeyCode::NumpadEnter.into());
        assert_eq!(enter.unwrap(), Keysym::from_name("KP_Enter").unwrap());
    }
}
