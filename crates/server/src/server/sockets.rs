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
use xpilot_wire::MAX_DATAGRAM;

#[cfg(target_os = "linux")]
use self::pktinfo::{ask_for_addresses, receive, send_some};
use self::routes::{Datagram, Route, Routes};
use crate::config::StartError;

/// Every client answers a piece of news at the same moment.
const RECEIVE_BUFFER: usize = 1 << 20;
/// The most datagrams that are read at once.
const BATCH: usize = 8;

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
    /// Whether they wake [`wait`](Self::wait), which costs a little for each datagram in or out.
    are_watched: bool,
    /// `None` while there is only one way to answer.
    routes: Option<Routes>,
    buffers: Vec<[u8; MAX_DATAGRAM]>,
    /// The buffer, the length and the source of each datagram that was read last.
    arrivals: Vec<(usize, usize, SocketAddr)>,
    poll: Poll,
    events: Events,
}

impl Sockets {
    pub(super) fn new(socket: UdpSocket) -> io::Result<Self> {
        let mut sockets = Self {
            all: Vec::new(),
            are_watched: false,
            routes: None,
            buffers: vec![[0; _]; BATCH],
            arrivals: Vec::new(),
            poll: Poll::new()?,
            events: Events::with_capacity(4),
        };
        sockets.add(socket)?;
        Ok(sockets)
    }

    pub(super) fn add(&mut self, socket: UdpSocket) -> io::Result<()> {
        // The system gives what it allows, and the usual size does for all but a crowd.
        let _ = SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER);
        let has_many_addresses = socket.local_addr()?.ip().is_unspecified();
        if has_many_addresses {
            ask_for_addresses(&socket)?;
        }
        if has_many_addresses || !self.all.is_empty() {
            self.routes.get_or_insert_default();
        }
        self.watch(false)?;
        self.all.push(socket);
        Ok(())
    }

    pub(super) fn waker(&self) -> io::Result<Waker> {
        Waker::new(self.poll.registry(), Token(1))
    }

    /// Reads a batch, in place of the last. Gives whether more may be waiting.
    pub(super) fn receive(&mut self) -> bool {
        self.arrivals.clear();
        // Each has its share, so that a flood at one does not deafen the other.
        let (share, mut is_full) = (BATCH / self.all.len(), false);
        for (socket, buffers) in self.buffers.chunks_mut(share).enumerate() {
            let outcome = receive(
                &self.all[socket],
                buffers,
                |index, (length, from, source)| {
                    (self.routes.iter_mut()).for_each(|it| it.note(from, Route { socket, source }));
                    self.arrivals.push((socket * share + index, length, from));
                    is_full |= index + 1 == share;
                },
            );
            // Some systems report one peer's trouble here, such as a closed port.
            if let Some(error) = outcome
                .err()
                .filter(|it| it.kind() != ErrorKind::WouldBlock)
            {
                tracing::debug!(%error, "could not receive");
                is_full = true;
            }
        }
        is_full
    }

    pub(super) fn received(&self) -> impl Iterator<Item = Datagram<'_>> {
        (self.arrivals.iter()).map(|&(index, length, from)| (from, &self.buffers[index][..length]))
    }

    pub(super) fn watch(&mut self, on: bool) -> io::Result<()> {
        if std::mem::replace(&mut self.are_watched, on) == on {
            return Ok(());
        }
        self.all.iter_mut().try_for_each(|socket| match on {
            true => (self.poll.registry()).register(socket, Token(0), Interest::READABLE),
            false => self.poll.registry().deregister(socket),
        })
    }

    /// Until a new datagram comes, or the waker is used.
    pub(super) fn wait(&mut self, patience: Duration) -> io::Result<()> {
        self.watch(true)?;
        match self.poll.poll(&mut self.events, Some(patience)) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(()),
        }
    }

    pub(super) fn send<'a>(&mut self, datagrams: impl Iterator<Item = Datagram<'a>>) {
        let (mut run, mut last) = (Vec::with_capacity(datagrams.size_hint().0), None);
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
        let socket = (self.all.len() - 1) * usize::from(!is_loopback(to));
        let (known, source) = (self.routes.as_mut().and_then(|it| it.to(to)), None);
        known.unwrap_or(Route { socket, source })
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
    buffers: &mut [[u8; MAX_DATAGRAM]],
    mut note: impl FnMut(usize, routes::Arrival),
) -> io::Result<()> {
    for (index, buffer) in buffers.iter_mut().enumerate() {
        let (length, from) = socket.recv_from(buffer)?;
        note(index, (length, from, None));
    }
    Ok(())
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
                sockets.wait(Duration::from_millis(10)).unwrap();
                sockets.receive();
                answers.extend(sockets.received().map(|(from, _)| (from, &b"!"[..])));
            }
            sockets.send(answers.into_iter());
            let sources = clients.map(|client| client.recv_from(&mut [0; 8]).unwrap().1);
            assert_eq!(sources, asked, "at {address}");
        }
    }
}
