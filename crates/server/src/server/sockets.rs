//! The server's socket, and the second one that opens a solo game to friends.

#[cfg(target_os = "linux")]
mod pktinfo;
mod routes;

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::time::Duration;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use socket2::SockRef;

#[cfg(target_os = "linux")]
use self::pktinfo::{ask_for_addresses, receive, send_some};
use self::routes::{Datagram, Route, Routes};
use crate::config::StartError;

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
    routes: Routes,
    poll: Poll,
    events: Events,
}

impl Sockets {
    pub(super) fn new(socket: UdpSocket) -> io::Result<Self> {
        let mut sockets = Self {
            all: Vec::new(),
            turn: 0,
            routes: Routes::default(),
            poll: Poll::new()?,
            events: Events::with_capacity(4),
        };
        sockets.add(socket)?;
        Ok(sockets)
    }

    pub(super) fn add(&mut self, mut socket: UdpSocket) -> io::Result<()> {
        // The system gives what it allows, and the usual size does for all but a crowd.
        let _ = SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER);
        if socket.local_addr()?.ip().is_unspecified() {
            ask_for_addresses(&socket)?;
        }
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
            match receive(&self.all[self.turn], buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
                Ok((length, from, source)) => {
                    let socket = self.turn;
                    self.routes.note(from, Route { socket, source });
                    return Ok((length, from));
                }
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

    pub(super) fn send<'a>(&mut self, datagrams: impl Iterator<Item = Datagram<'a>>) {
        let (mut run, mut last) = (Vec::new(), None);
        for datagram in datagrams {
            let route = self.route_to(datagram.0);
            if let Some(last) = last.replace(route).filter(|&last| last != route) {
                self.send_by(last, &std::mem::take(&mut run));
            }
            run.push(datagram);
        }
        if let Some(route) = last {
            self.send_by(route, &run);
        }
    }

    /// Only a metaserver is sent anything without having asked.
    fn route_to(&mut self, to: SocketAddr) -> Route {
        let socket = if is_loopback(to) {
            0
        } else {
            self.all.len() - 1
        };
        let source = None;
        self.routes.to(to).unwrap_or(Route { socket, source })
    }

    /// One that cannot be sent does not hold up the rest.
    fn send_by(&self, route: Route, mut datagrams: &[Datagram<'_>]) {
        while let [(to, _), ..] = datagrams {
            let sent = send_some(&self.all[route.socket], route.source, datagrams);
            // To the protocol a failure is one more lost datagram.
            let sent = sent.inspect_err(|error| tracing::debug!(%error, %to, "could not send"));
            datagrams = &datagrams[sent.unwrap_or(1).max(1)..];
        }
    }
}

/// Other systems choose the address to answer from by themselves.
#[cfg(not(target_os = "linux"))]
fn ask_for_addresses(_: &UdpSocket) -> io::Result<()> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn receive(
    socket: &UdpSocket,
    buffer: &mut [u8],
) -> io::Result<(usize, SocketAddr, Option<std::net::IpAddr>)> {
    let (length, from) = socket.recv_from(buffer)?;
    Ok((length, from, None))
}

#[cfg(not(target_os = "linux"))]
fn send_some(
    socket: &UdpSocket,
    _: Option<std::net::IpAddr>,
    datagrams: &[Datagram<'_>],
) -> io::Result<usize> {
    let (to, bytes) = datagrams[0];
    socket.send_to(bytes, to).map(|_| 1)
}

pub(super) fn is_loopback(address: SocketAddr) -> bool {
    address.ip().to_canonical().is_loopback()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_can_be_sent_arrive_once_and_in_order() {
        let (socket, _) = bind(([127, 0, 0, 1], 0).into()).unwrap();
        let client = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        (client.set_read_timeout(Some(Duration::from_secs(10)))).unwrap();
        let too_long = vec![0; 1 << 16];
        let numbers: Vec<_> = (0..100).map(|number| [number]).collect();
        let is_lost = |number: u8| [0, 1, 40, 98].contains(&number);
        let datagrams: Vec<_> = (numbers.iter())
            .map(|bytes| {
                if is_lost(bytes[0]) {
                    &too_long[..]
                } else {
                    bytes
                }
            })
            .map(|bytes| (client.local_addr().unwrap(), bytes))
            .collect();
        Sockets::new(socket).unwrap().send(datagrams.into_iter());
        for number in (0..100).filter(|&number| !is_lost(number)) {
            let mut buffer = [0; 8];
            let length = client.recv(&mut buffer).unwrap();
            assert_eq!(buffer[..length], [number]);
        }
    }

    /// All of 127.0.0.0/8 is this machine's, and the system would answer from 127.0.0.1.
    #[test]
    #[cfg(target_os = "linux")]
    fn each_client_is_answered_from_the_address_that_it_asked() {
        // A machine may have no IPv6.
        let both = [bind(([0; 4], 0).into()), bind(([0_u16; 8], 0).into())];
        assert!(both[0].is_ok());
        for (socket, address) in both.into_iter().flatten() {
            let mut sockets = Sockets::new(socket).unwrap();
            let asked = [2, 2, 3, 1].map(|it| SocketAddr::from(([127, 0, 0, it], address.port())));
            let clients = asked.map(|server| {
                let client = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
                (client.set_read_timeout(Some(Duration::from_secs(10)))).unwrap();
                client.send_to(b"?", server).unwrap();
                client
            });
            let mut answers = Vec::new();
            while answers.len() < clients.len() {
                match sockets.receive(&mut [0; 8]) {
                    Ok((_, from)) => answers.push((from, &b"!"[..])),
                    Err(_) => sockets.wait(Duration::from_millis(10)).unwrap(),
                }
            }
            sockets.send(answers.into_iter());
            let sources = clients.map(|client| client.recv_from(&mut [0; 8]).unwrap().1);
            assert_eq!(sources, asked, "at {address}");
        }
    }
}
