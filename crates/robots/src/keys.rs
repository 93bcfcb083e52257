//! Working the keys.

use serde::{Deserialize, Serialize};
use xpilot_pilot::{Key, Keys};

use crate::lag;
use crate::plan::Plan;

/// Ticks that a held key is given to take effect before it is pressed afresh.
const PATIENCE: usize = lag::MOST + 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct KeyPresses {
    #[serde(skip)]
    down: Keys,
    /// Those of them that are down for this tick alone.
    #[serde(skip)]
    tapped: Keys,
    /// In the last ticks, the latest first.
    were_down: [Keys; PATIENCE],
    /// Ticks by which the effect of a key shows late.
    #[serde(skip)]
    pub(crate) lag: usize,
}

impl KeyPresses {
    pub(crate) fn hold(&mut self, key: Key) {
        self.down.set(key, true);
    }

    /// So lately that the view may not show what came of letting go.
    pub(crate) fn held(&self, key: Key) -> bool {
        self.were_down[..=self.lag]
            .iter()
            .any(|keys| keys.contains(key))
    }

    pub(crate) fn release(&mut self, key: Key) {
        self.down.set(key, false);
    }

    /// For a key that acts as it goes down. It is not pressed again before the effect can be seen.
    pub(crate) fn tap(&mut self, key: Key) {
        self.down.set(key, !self.held(key));
        self.tapped.set(key, true);
    }

    /// The same, as fast as can be: in every other tick.
    pub(crate) fn hammer(&mut self, key: Key) {
        self.down.set(key, !self.were_down[0].contains(key));
        self.tapped.set(key, true);
    }

    /// Holds a key whose effect a stun, an empty tank or a broken link can end.
    pub(crate) fn insist(&mut self, key: Key, is_working: bool) {
        let in_vain = !is_working && self.were_down.iter().all(|keys| keys.contains(key));
        self.down.set(key, !in_vain);
    }

    /// Whether anything but the engine is being worked in this tick.
    pub(crate) fn are_busy(&self) -> bool {
        self.down.iter().any(|key| key != Key::Thrust)
    }

    /// Ends the look: gives `plan` the keys that are down, and remembers them for each of its ticks.
    pub(crate) fn finish(&mut self, mut plan: Plan) -> Plan {
        plan.keys = std::mem::take(&mut self.down);
        plan.tapped = std::mem::take(&mut self.tapped);
        let mut ahead = plan;
        while let Some(input) = ahead.next_input() {
            self.were_down.copy_within(..PATIENCE - 1, 1);
            self.were_down[0] = input.keys;
        }
        plan
    }
}
