//! The names that bindings give to the places of a keyboard.

use winit::keyboard::PhysicalKey;
use xpilot_client::controls::Keysym;

/// The place of a key that types, on any platform's keyboard.
pub(crate) fn place(key: PhysicalKey) -> Option<Keysym> {
    by_code(key).filter(|key| key.is_place())
}

pub(crate) fn by_code(key: PhysicalKey) -> Option<Keysym> {
    match key {
        PhysicalKey::Code(code) => Keysym::from_w3c(&format!("{code:?}")),
        PhysicalKey::Unidentified(_) => None,
    }
}
