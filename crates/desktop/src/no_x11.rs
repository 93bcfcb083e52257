//! Stands in for `x11.rs` on the platforms that have no X server to ask.

use glam::DVec2;
use xpilot_client::controls::Keymap;

pub(crate) enum Layouts {}

impl Layouts {
    pub(crate) fn open() -> Option<Self> {
        None
    }

    pub(crate) fn has_changed(&self) -> bool {
        match *self {}
    }

    pub(crate) fn current(&self) -> Option<Keymap> {
        match *self {}
    }
}

pub(crate) enum Device {}

impl Device {
    pub(crate) fn open() -> Option<Self> {
        None
    }

    pub(crate) fn is_position(&self, _: DVec2) -> Option<bool> {
        match *self {}
    }
}
