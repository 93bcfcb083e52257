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
    /// The contact port.
    pub(crate) server: SocketAddr,
    /// An original server has one for each pilot.
    pub(crate) game_port: u16,
    queue: VecDeque<Transmit>,
}

impl Outbox {
    pub(crate) fn new(server: SocketAddr) -> Self {
        Self {
            server,
            game_port: server.port(),
            queue: VecDeque::new(),
        }
    }

    pub(crate) fn ask(&mut self, request: &Request) {
        let mut datagram = Vec::new();
        request.write(&mut datagram);
        self.push(self.server.port(), datagram);
    }

    /// As one datagram.
    pub(crate) fn send(&mut self, packets: &[ClientPacket], dialect: Dialect) {
        let mut datagram = Vec::new();
        for packet in packets {
            packet.write(&mut datagram, dialect);
        }
        self.push(self.game_port, datagram);
    }

    pub(crate) fn pop(&mut self) -> Option<Transmit> {
        self.queue.pop_front()
    }

    fn push(&mut self, port: u16, datagram: Vec<u8>) {
        if !datagram.is_empty() {
            let mut to = self.server;
            to.set_port(port);
            self.queue.push_back(Transmit { to, datagram });
        }
    }
}
