//! What the pilot has asked for, and the server has yet to confirm.
//!
//! Nothing upward is reliable, so each kind of request is repeated in its own way.

use std::collections::VecDeque;

use xpilot_pilot::{Control, HandlingSet, Key, Keys, Viewport};
use xpilot_wire::talk::{self, MAX_LINE};
use xpilot_wire::{ClientPacket, Dialect, Frame};

/// The most lines that wait for the server; nobody types this far ahead of a live connection.
const MAX_UNSENT_LINES: usize = 256;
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
    /// The latest key sequence that a frame has confirmed.
    confirmed: u32,
    lines: VecDeque<String>,
    lines_heard: u32,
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
            confirmed: 0,
            lines: VecDeque::new(),
            lines_heard: 0,
            viewport,
            display_repeats: 0,
        }
    }

    /// For a new connection, whose counters start afresh. Held keys stay held.
    pub(crate) fn start_again(&mut self) {
        let mut old = std::mem::replace(self, Self::new(self.viewport));
        self.hold(old.keys);
        // The line on its way may have been heard, and may be the very `/map` that caused this.
        old.lines.pop_front();
        self.lines = old.lines;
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
        }
    }

    pub(crate) fn look(&mut self, viewport: Viewport) {
        if viewport != self.viewport {
            (self.viewport, self.display_repeats) = (viewport, DISPLAY_REPEATS);
        }
    }

    pub(crate) fn say(&mut self, text: &str) {
        let room = MAX_UNSENT_LINES - self.lines.len();
        self.lines.extend(lines_of(text).into_iter().take(room));
    }

    pub(crate) fn heard(&mut self, sequence: u32) {
        if sequence == self.lines_heard + 1 && self.lines.pop_front().is_some() {
            self.lines_heard = sequence;
        }
    }

    /// For one datagram. Our server gets every unconfirmed change, so that a tap survives the loss
    /// of its press; an original would end the connection for that.
    pub(crate) fn controls(&mut self, dialect: Dialect) -> Vec<ClientPacket> {
        let tune = |&(set, control, value)| ClientPacket::Tune(set, control, value);
        let mut packets: Vec<_> = self.settings.iter().map(tune).collect();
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

    pub(crate) fn next_line(&self) -> Option<ClientPacket> {
        Some(ClientPacket::Talk {
            sequence: self.lines_heard + 1,
            text: self.lines.front()?.clone(),
        })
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
        answer.extend(self.next_line());
        let wrong_size =
            frame.view.blinded == 0 && frame.view.size != dialect.fit(self.viewport).size;
        if wrong_size || self.display_repeats > 0 {
            self.display_repeats = self.display_repeats.saturating_sub(1);
            answer.push(self.display());
        }
    }
}

/// Cuts text into what packets hold, between words where it can. Every piece of a private line keeps
/// the address, and the tail of a long command is not sent as chat.
fn lines_of(text: &str) -> Vec<String> {
    let (prefix, mut rest) = match talk::addressed(text) {
        _ if text.starts_with('/') => return vec![text.to_owned()],
        Some((address, _)) if address.chars().count() > MAX_LINE / 2 => {
            return vec![text.to_owned()];
        }
        Some((address, rest)) => (format!("{address}:"), rest),
        None => (String::new(), text),
    };
    let mut lines = Vec::new();
    while !rest.trim().is_empty() {
        let gap = match (lines.is_empty(), prefix.is_empty()) {
            // Keeps the colon from making a smiley of what happens to follow it.
            (false, false) => " ",
            // Keeps a public piece from being read as a command or an address.
            (false, true) if rest.starts_with('/') || rest.contains(':') => ": ",
            _ => "",
        };
        let room = MAX_LINE - prefix.chars().count() - gap.len();
        let cut = match rest.char_indices().nth(room) {
            Some((limit, _)) => rest[..limit]
                .rfind(' ')
                .filter(|&space| space > 0)
                .unwrap_or(limit),
            None => rest.len(),
        };
        lines.push(format!("{prefix}{gap}{}", &rest[..cut]));
        rest = rest[cut..].trim_start();
    }
    lines
}

#[cfg(test)]
mod tests {
    use xpilot_wire::Version;

    use super::*;

    #[test]
    fn a_long_private_line_stays_private() {
        let lines = lines_of(&format!("Bob: {}", "(går) ".repeat(30)));
        assert_eq!(lines.len(), 3);
        assert_eq!(lines.concat().matches("(går)").count(), 30);
        for line in &lines {
            assert!(line.chars().count() <= MAX_LINE);
            assert_eq!(talk::addressed(line).unwrap().0, "Bob");
        }
    }

    #[test]
    fn a_long_public_line_stays_public() {
        for tail in ["/pause", "Bob: hello"] {
            let lines = lines_of(&format!(":-){} {tail}", "o".repeat(75)));
            assert!(lines[1].ends_with(tail) && !lines[1].starts_with('/'));
            assert_eq!(talk::addressed(&lines[1]), None);
        }
    }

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

    #[test]
    fn blank_text_is_not_sent() {
        assert!(lines_of("  ").is_empty());
    }
}
