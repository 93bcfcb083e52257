//! What the pilot has asked for, and the server has yet to confirm.
//!
//! Nothing upward is reliable, so each kind of request is repeated in its own way.

use std::collections::VecDeque;

use xpilot_pilot::{Keys, Viewport};
use xpilot_wire::talk::{self, MAX_LINE};
use xpilot_wire::{ClientPacket, Dialect, Frame};

/// The most lines that wait for the server; nobody types this far ahead of a live connection.
const MAX_UNSENT_LINES: usize = 256;
/// A frame shows the view's size but not its share of sparks, so a change is sent this often.
const DISPLAY_REPEATS: u8 = 3;
/// The finest scale of heat that sparks come in.
const SPARK_COLOURS: u8 = 8;

#[derive(Debug)]
pub(crate) struct Hands {
    keys: Keys,
    key_sequence: u32,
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
            lines: VecDeque::new(),
            lines_heard: 0,
            viewport,
            display_repeats: 0,
        }
    }

    /// Returns whether that changes anything.
    pub(crate) fn hold(&mut self, keys: Keys) -> bool {
        let changed = keys != self.keys;
        self.keys = keys;
        self.key_sequence += u32::from(changed);
        changed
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

    pub(crate) fn keyboard(&self) -> ClientPacket {
        ClientPacket::Keyboard {
            sequence: self.key_sequence,
            keys: self.keys,
        }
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
        if frame.key_sequence < self.key_sequence {
            answer.push(self.keyboard());
        }
        if let Some(text) = self.lines.front() {
            answer.push(ClientPacket::Talk {
                sequence: self.lines_heard + 1,
                text: text.clone(),
            });
        }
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
        // The space keeps the colon from making a smiley of what happens to follow it.
        let gap = if lines.is_empty() || prefix.is_empty() {
            ""
        } else {
            " "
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
    fn blank_text_is_not_sent() {
        assert!(lines_of("  ").is_empty());
    }
}
