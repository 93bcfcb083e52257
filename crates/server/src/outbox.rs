//! Datagrams on their way out, in one buffer that is used again each tick.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    bytes: Vec<u8>,
    datagrams: VecDeque<(SocketAddr, Range<usize>)>,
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
        self.bytes.len() - start
    }

    pub(crate) fn pop(&mut self) -> Option<(SocketAddr, &[u8])> {
        let (to, range) = self.datagrams.pop_front()?;
        Some((to, &self.bytes[range]))
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (SocketAddr, &[u8])> {
        (self.datagrams.drain(..)).map(|(to, range)| (to, &self.bytes[range]))
    }
}
