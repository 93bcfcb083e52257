//! What the pilot has asked for, and the server has yet to confirm.
//!
//! Nothing upward is reliable, so each kind of request is repeated in its own way.

use std::collections::VecDeque;

use xpilot_pilot::{Control, HandlingSet, Key, Keys, Modifiers, Viewport};
use xpilot_wire::{ClientPacket, Dialect, Frame};

/// How many unconfirmed key changes are repeated. Older ones are too stale to act on.
const MAX_KEY_CHANGES: usize = 8;
/// With these the server changes the handling, which a repeated setting would undo.
const HANDLING_KEYS: [Key; 5] = [
    Key::SwapSettings,
    Key::IncreasePower,
    Key::DecreasePower,
    Key::IncreaseTurnSpeed,
    Key::DecreaseTurnSpeed,
];
/// A frame shows the view's size but not its share of sparks, so a change is sent this often.
const DISPLAY_REPEATS: u8 = 3;
/// The finest scale of heat that sparks come in.
const SPARK_COLOURS: u8 = 8;

#[derive(Debug)]
pub(crate) struct Hands {
    keys: Keys,
    key_sequence: u32,
    /// The unconfirmed states before `keys`, oldest first.
    earlier_keys: VecDeque<Keys>,
    /// Settings have no answer of their own, so they travel with the keys until those are confirmed.
    settings: Vec<(HandlingSet, Control, f32)>,
    /// The modifier banks do the same.
    banks: Option<[Modifiers; Modifiers::BANKS]>,
    /// The latest key sequence that a frame has confirmed.
    confirmed: u32,
    viewport: Viewport,
    display_repeats: u8,
}

impl Hands {
    pub(crate) fn new(viewport: Viewport) -> Self {
        Self {
            keys: Keys::NONE,
            key_sequence: 0,
            earlier_keys: VecDeque::new(),
            settings: Vec::new(),
            banks: None,
            confirmed: 0,
            viewport,
            display_repeats: 0,
        }
    }

    /// For a new connection, whose counters start afresh. Held keys stay held.
    pub(crate) fn start_again(&mut self) {
        let old = std::mem::replace(self, Self::new(self.viewport));
        self.hold(old.keys);
    }

    /// Returns whether that changes anything.
    pub(crate) fn hold(&mut self, keys: Keys) -> bool {
        let changed = keys != self.keys;
        if changed {
            self.advance(keys);
        }
        changed
    }

    pub(crate) fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        self.settings.retain(|&(s, c, _)| (s, c) != (set, control));
        self.settings.push((set, control, value));
        self.advance(self.keys);
    }

    pub(crate) fn fill_banks(&mut self, banks: [Modifiers; Modifiers::BANKS]) {
        self.banks = Some(banks);
        self.advance(self.keys);
    }

    /// So that what was pressed during the login is not played out afterwards.
    pub(crate) fn forget_earlier_keys(&mut self) {
        self.earlier_keys.clear();
    }

    fn advance(&mut self, keys: Keys) {
        if self.key_sequence > self.confirmed {
            if self.earlier_keys.len() + 1 == MAX_KEY_CHANGES {
                self.earlier_keys.pop_front();
            }
            self.earlier_keys.push_back(self.keys);
        }
        (self.keys, self.key_sequence) = (keys, self.key_sequence + 1);
    }

    fn confirm(&mut self, sequence: u32) {
        self.confirmed = sequence.min(self.key_sequence);
        let waiting = (self.key_sequence - self.confirmed) as usize;
        let done = (self.earlier_keys.len() + 1).saturating_sub(waiting.max(1));
        self.earlier_keys.drain(..done);
        if waiting == 0 {
            self.settings.clear();
            self.banks = None;
        }
    }

    pub(crate) fn look(&mut self, viewport: Viewport) {
        if viewport != self.viewport {
            (self.viewport, self.display_repeats) = (viewport, DISPLAY_REPEATS);
        }
    }

    /// For one datagram. Our server gets every unconfirmed change, so that a tap survives the loss
    /// of its press; an original would end the connection for that.
    pub(crate) fn controls(&mut self, dialect: Dialect) -> Vec<ClientPacket> {
        let tune = |&(set, control, value)| ClientPacket::Tune(set, control, value);
        let mut packets: Vec<_> = self.settings.iter().map(tune).collect();
        packets.extend(self.banks.iter().flat_map(bank_packets));
        if HANDLING_KEYS.iter().any(|&key| self.keys.contains(key)) {
            self.settings.clear();
        }
        if dialect.extensions().is_none() {
            self.forget_earlier_keys();
        }
        let first = self.key_sequence - self.earlier_keys.len() as u32;
        let states = (first..).zip(self.earlier_keys.iter().chain([&self.keys]));
        packets.extend(states.map(|(sequence, &keys)| ClientPacket::Keyboard { sequence, keys }));
        packets
    }

    pub(crate) fn display(&self) -> ClientPacket {
        ClientPacket::Display {
            viewport: self.viewport,
            spark_colours: SPARK_COLOURS,
        }
    }

    /// Adds to `answer` whatever `frame` shows to be outstanding.
    pub(crate) fn repeat(
        &mut self,
        frame: &Frame,
        dialect: Dialect,
        answer: &mut Vec<ClientPacket>,
    ) {
        self.confirm(frame.key_sequence);
        if self.confirmed < self.key_sequence {
            answer.extend(self.controls(dialect));
        }
        let wrong_size =
            frame.view.blinded == 0 && frame.view.size != dialect.fit(self.viewport).size;
        if wrong_size || self.display_repeats > 0 {
            self.display_repeats = self.display_repeats.saturating_sub(1);
            answer.push(self.display());
        }
    }
}

pub(crate) fn bank_packets(
    banks: &[Modifiers; Modifiers::BANKS],
) -> impl Iterator<Item = ClientPacket> {
    (0..).zip(banks).map(|(bank, modifiers)| {
        let modifiers = modifiers.to_string();
        ClientPacket::ModifierBank { bank, modifiers }
    })
}

#[cfg(test)]
mod tests {
    use xpilot_wire::Version;

    use super::*;

    #[test]
    fn an_original_server_gets_one_key_state_in_a_datagram() {
        let mut hands = Hands::new(Viewport::default());
        hands.hold(Keys::from_iter([Key::FireShot]));
        hands.hold(Keys::NONE);
        let latest = ClientPacket::Keyboard {
            sequence: 2,
            keys: Keys::NONE,
        };
        assert_eq!(
            hands.controls(Dialect::new(Version::NEWEST, None)),
            [latest]
        );
    }
}
