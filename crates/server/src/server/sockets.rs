//! The server's socket, and the second one that opens a solo game to friends.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use socket2::SockRef;

use super::salvo;
use crate::StartError;

/// How many programs on this machine are remembered to have called the second socket.
const MAX_LOCAL_FRIENDS: usize = 256;
/// Every client answers a piece of news at the same moment.
const RECEIVE_BUFFER: usize = 1 << 20;

pub(super) fn bind(address: SocketAddr) -> Result<(UdpSocket, SocketAddr), StartError> {
    let bound = UdpSocket::bind(address).and_then(|socket| Ok((socket.local_addr()?, socket)));
    match bound {
        Ok((address, socket)) => Ok((socket, address)),
        Err(cause) if cause.kind() == ErrorKind::AddrInUse => Err(StartError::PortTaken(address)),
        Err(cause) => Err(StartError::Listen { address, cause }),
    }
}

pub(super) struct Sockets {
    /// If there are two, the first is on loopback.
    all: Vec<UdpSocket>,
    /// They are read in turn, so that a flood at one does not deafen the other.
    turn: usize,
    /// Loopback sources that must be answered from the second, latest last.
    local_friends: VecDeque<SocketAddr>,
    poll: Poll,
    events: Events,
}

impl Sockets {
    pub(super) fn new(socket: UdpSocket) -> io::Result<Self> {
        let mut sockets = Self {
            all: Vec::new(),
            turn: 0,
            local_friends: VecDeque::new(),
            poll: Poll::new()?,
            events: Events::with_capacity(4),
        };
        sockets.add(socket)?;
        Ok(sockets)
    }

    pub(super) fn add(&mut self, mut socket: UdpSocket) -> io::Result<()> {
        // The system gives what it allows, and the usual size does for all but a crowd.
        let _ = SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER);
        (self.poll.registry()).register(&mut socket, Token(0), Interest::READABLE)?;
        self.all.push(socket);
        Ok(())
    }

    pub(super) fn waker(&self) -> io::Result<Waker> {
        Waker::new(self.poll.registry(), Token(1))
    }

    /// One datagram's length and source, or the error `WouldBlock` if none is there.
    pub(super) fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        for _ in 0..self.all.len() {
            self.turn = (self.turn + 1) % self.all.len();
            match self.all[self.turn].recv_from(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return outcome.inspect(|&(_, from)| self.note_source(from)),
            }
        }
        Err(ErrorKind::WouldBlock.into())
    }

    /// Until a new datagram comes, or the waker is used.
    pub(super) fn wait(&mut self, patience: Duration) -> io::Result<()> {
        match self.poll.poll(&mut self.events, Some(patience)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(()),
        }
    }

    fn note_source(&mut self, from: SocketAddr) {
        if !is_loopback(from) {
            return;
        }
        self.local_friends.retain(|&friend| friend != from);
        self.local_friends.extend((self.turn > 0).then_some(from));
        if self.local_friends.len() > MAX_LOCAL_FRIENDS {
            self.local_friends.pop_front();
        }
    }

    pub(super) fn send<'a>(&self, datagrams: impl Iterator<Item = (SocketAddr, &'a [u8])>) {
        let socket_for = |to: SocketAddr| {
            let is_friend = !is_loopback(to) || self.local_friends.contains(&to);
            if is_friend { self.all.len() - 1 } else { 0 }
        };
        let datagrams: Vec<_> = datagrams.collect();
        for run in datagrams.chunk_by(|a, b| socket_for(a.0) == socket_for(b.0)) {
            salvo::send(&self.all[socket_for(run[0].0)], run);
        }
    }
}

pub(super) fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}
