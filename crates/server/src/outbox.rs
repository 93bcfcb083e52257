//! Datagrams on their way out, in one buffer that is used again each step.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::ops::Range;

use xpilot_wire::contact::{Answer, Reply};
use xpilot_wire::{Dialect, Version};

/// A goodbye is not acknowledged, so it is said this many times.
pub(crate) const GOODBYES: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    bytes: Vec<u8>,
    datagrams: VecDeque<(SocketAddr, Range<usize>)>,
    pub(crate) datagrams_sent: u64,
    pub(crate) bytes_sent: u64,
}

impl Outbox {
    /// What `write` appends is one datagram. Returns its size.
    pub(crate) fn send(&mut self, to: SocketAddr, write: impl FnOnce(&mut Vec<u8>)) -> usize {
        if self.datagrams.is_empty() {
            self.bytes.clear();
        }
        let start = self.bytes.len();
        write(&mut self.bytes);
        self.datagrams.push_back((to, start..self.bytes.len()));
        self.datagrams_sent += 1;
        self.bytes_sent += (self.bytes.len() - start) as u64;
        self.bytes.len() - start
    }

    /// Returns the datagram's size.
    pub(crate) fn answer(&mut self, to: SocketAddr, version: Version, answer: Answer) -> usize {
        self.send(to, |out| Reply { version, answer }.write(out))
    }

    pub(crate) fn say_goodbye(&mut self, to: SocketAddr, reason: &str, dialect: Dialect) {
        for _ in 0..GOODBYES {
            self.send(to, |out| xpilot_wire::write_quit(out, reason, dialect));
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.datagrams.is_empty()
    }

    pub(crate) fn pop(&mut self) -> Option<(SocketAddr, &[u8])> {
        let (to, range) = self.datagrams.pop_front()?;
        Some((to, &self.bytes[range]))
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (SocketAddr, &[u8])> {
        (self.datagrams.drain(..)).map(|(to, range)| (to, &self.bytes[range]))
    }
}
