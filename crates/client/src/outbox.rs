//! Datagrams on their way to the server.

use std::collections::VecDeque;
use std::net::SocketAddr;

use xpilot_wire::contact::Request;
use xpilot_wire::{ClientPacket, Dialect};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transmit {
    pub to: SocketAddr,
    pub datagram: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Outbox {
    /// The contact port, and then the game port.
    pub(crate) server: SocketAddr,
    queue: VecDeque<Transmit>,
}

impl Outbox {
    pub(crate) fn new(server: SocketAddr) -> Self {
        Self {
            server,
            queue: VecDeque::new(),
        }
    }

    pub(crate) fn ask(&mut self, request: &Request) {
        let mut datagram = Vec::new();
        request.write(&mut datagram);
        self.push(datagram);
    }

    /// As one datagram.
    pub(crate) fn send(&mut self, packets: &[ClientPacket], dialect: Dialect) {
        let mut datagram = Vec::new();
        for packet in packets {
            packet.write(&mut datagram, dialect);
        }
        self.push(datagram);
    }

    pub(crate) fn pop(&mut self) -> Option<Transmit> {
        self.queue.pop_front()
    }

    fn push(&mut self, datagram: Vec<u8>) {
        if !datagram.is_empty() {
            self.queue.push_back(Transmit {
                to: self.server,
                datagram,
            });
        }
    }
}
