//! Working the keys.

use xpilot_pilot::{Key, Keys};

/// Ticks that a held key is given to take effect before it is pressed afresh.
const PATIENCE: u32 = 6;

#[derive(Debug, Default)]
pub(crate) struct Hands {
    down: Keys,
    were_down: Keys,
    ticks: u32,
}

impl Hands {
    pub(crate) fn hold(&mut self, key: Key) {
        self.down.set(key, true);
    }

    /// In the last tick.
    pub(crate) fn held(&self, key: Key) -> bool {
        self.were_down.contains(key)
    }

    pub(crate) fn release(&mut self, key: Key) {
        self.down.set(key, false);
    }

    /// For a key that acts as it goes down. Asked for in every tick, it acts in every other.
    pub(crate) fn tap(&mut self, key: Key) {
        self.down.set(key, !self.were_down.contains(key));
    }

    /// Holds a key whose effect a stun, an empty tank or a broken link can end.
    pub(crate) fn insist(&mut self, key: Key, is_working: bool) {
        if is_working || !self.ticks.is_multiple_of(PATIENCE) {
            self.hold(key);
        } else {
            self.tap(key);
        }
    }

    /// Ends the tick, and gives the keys that are down in it.
    pub(crate) fn finish(&mut self) -> Keys {
        self.ticks = self.ticks.wrapping_add(1);
        self.were_down = std::mem::take(&mut self.down);
        self.were_down
    }
}
