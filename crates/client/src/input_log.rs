//! The pilot's inputs, from when they are made until they have taken effect.

use std::collections::VecDeque;

use xpilot_pilot::{Input, Keys};
use xpilot_wire::{ClientPacket, Dialect, Extensions, StampedInput};

/// Older inputs are too stale to act on.
const MAX_ENTRIES: usize = 256;
/// How many changes of keys a datagram repeats: to a server that holds each until its step, and to
/// one of ours that does not. An original would end the connection for more than one.
const MAX_STAMPED: usize = 48;
const MAX_UNSTAMPED: usize = 8;
/// A later total makes up for a lost move of the pointer, so only the latest few are repeated.
const MAX_MOVES: usize = 6;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LoggedInput {
    pub(crate) sequence: u32,
    /// The step that it is meant for, or 0 for the first step after it arrives.
    pub(crate) step: u64,
    pub(crate) input: Input,
    pointer_total: i16,
    changes_keys: bool,
}

#[derive(Debug)]
pub(crate) struct InputLog {
    /// The last input that has taken effect, and all after it. It is never empty.
    entries: VecDeque<LoggedInput>,
    /// The sequence of the last input that the server has.
    received: u32,
    /// Pixels that the pointer has moved since it was last reported.
    unsent_move: i16,
}

impl Default for InputLog {
    fn default() -> Self {
        Self {
            entries: [LoggedInput::default()].into(),
            received: 0,
            unsent_move: 0,
        }
    }
}

impl InputLog {
    fn latest(&self) -> LoggedInput {
        self.entries.back().copied().unwrap_or_default()
    }

    pub(crate) fn keys(&self) -> Keys {
        self.latest().input.keys
    }

    /// Those that have taken effect.
    pub(crate) fn applied_keys(&self) -> Keys {
        self.entries.front().map_or(Keys::NONE, |it| it.input.keys)
    }

    pub(crate) fn sequence(&self) -> u32 {
        self.latest().sequence
    }

    pub(crate) fn entries(&self) -> Vec<LoggedInput> {
        self.entries.iter().copied().collect()
    }

    pub(crate) fn is_all_received(&self) -> bool {
        self.received >= self.sequence()
    }

    pub(crate) fn push(&mut self, step: u64, input: Input) {
        let last = self.latest();
        if self.entries.len() == MAX_ENTRIES {
            self.entries.pop_front();
        }
        self.unsent_move = self.unsent_move.wrapping_add(input.pointer);
        self.entries.push_back(LoggedInput {
            sequence: last.sequence + 1,
            step,
            input,
            pointer_total: last.pointer_total.wrapping_add(input.pointer),
            changes_keys: input.keys != last.input.keys,
        });
    }

    /// The same keys under a new number, for the server to confirm.
    pub(crate) fn renumber(&mut self) {
        self.push(0, self.keys().into());
    }

    /// So that what was pressed during the login is not played out afterwards.
    pub(crate) fn forget_earlier(&mut self) {
        self.entries.drain(..self.entries.len() - 1);
    }

    pub(crate) fn confirm(&mut self, received: u32, applied: u32) {
        self.received = received;
        let done = self.entries.partition_point(|it| it.sequence <= applied);
        self.entries.drain(..done.saturating_sub(1));
    }

    /// For a server that takes the pointer apart from the keys. It goes before them in a datagram, so
    /// that the frame which confirms the keys shows the move too.
    ///
    /// Only a running total can be repeated, and only if the turn `is_exact`: otherwise even a move
    /// of no pixels turns the ship a little.
    pub(crate) fn take_pointer(
        &mut self,
        dialect: Dialect,
        is_exact: bool,
    ) -> Option<ClientPacket> {
        let pixels = std::mem::take(&mut self.unsent_move);
        let may_be_lost = |it: &LoggedInput| it.sequence > self.received && it.input.pointer != 0;
        if dialect.uses(Extensions::PREDICTION) {
            None
        } else if dialect.has_pointer_total() {
            let is_due = pixels != 0 || is_exact && self.entries.iter().any(may_be_lost);
            is_due.then(|| ClientPacket::Pointer(self.latest().pointer_total))
        } else {
            (pixels != 0).then_some(ClientPacket::Pointer(pixels))
        }
    }

    /// The latest input, after those that the server may lack, so that a tap survives the loss of
    /// its press.
    pub(crate) fn packets(&self, dialect: Dialect) -> Vec<ClientPacket> {
        let is_stamped = dialect.uses(Extensions::PREDICTION);
        let most = match dialect.extensions() {
            _ if is_stamped => MAX_STAMPED,
            Some(_) => MAX_UNSTAMPED,
            None => 1,
        };
        let packet = |entry: &LoggedInput| {
            let (sequence, keys) = (entry.sequence, entry.input.keys);
            match is_stamped {
                true => ClientPacket::Input(StampedInput {
                    sequence,
                    step: entry.step as u32,
                    keys,
                    pointer_total: entry.pointer_total,
                }),
                false => ClientPacket::Keyboard { sequence, keys },
            }
        };
        let mut packets: Vec<_> = (self.entries.iter().rev().enumerate())
            .take_while(|&(age, entry)| age == 0 || entry.sequence > self.received)
            .filter(|&(age, entry)| entry.changes_keys || age == 0 || is_stamped && age < MAX_MOVES)
            .map(|(_, entry)| packet(entry))
            .take(most)
            .collect();
        packets.reverse();
        packets
    }
}

#[cfg(test)]
mod tests {
    use xpilot_pilot::Key;
    use xpilot_wire::Version;

    use super::*;

    fn after_a_tap() -> InputLog {
        let mut log = InputLog::default();
        log.push(7, Keys::from_iter([Key::FireShot]).into());
        log.push(9, Keys::NONE.into());
        log
    }

    #[test]
    fn an_original_server_gets_one_key_state_in_a_datagram() {
        let latest = ClientPacket::Keyboard {
            sequence: 2,
            keys: Keys::NONE,
        };
        let packets = after_a_tap().packets(Dialect::new(Version::NEWEST, None));
        assert_eq!(packets, [latest]);
    }

    #[test]
    fn a_tap_is_repeated_until_it_is_received_however_much_the_pointer_moves() {
        let (mut log, keys) = (after_a_tap(), Keys::NONE);
        (0..100).for_each(|_| log.push(10, Input { keys, pointer: 3 }));
        let sent = |log: &InputLog| {
            let packets = log.packets(Dialect::new(Version::NEWEST, Some(Extensions::all())));
            let fields = packets.into_iter().map(|packet| match packet {
                ClientPacket::Input(it) => (it.sequence, it.step, it.pointer_total),
                other => panic!("{other:?}"),
            });
            fields.collect::<Vec<_>>()
        };
        assert_eq!(sent(&log)[..3], [(1, 7, 0), (2, 9, 0), (97, 10, 285)]);
        log.confirm(101, 1);
        assert_eq!(sent(&log), [(102, 10, 300)]);
    }
}
