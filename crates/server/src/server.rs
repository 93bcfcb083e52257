//! A [`Core`] on a UDP port.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use xpilot_wire::MAX_DATAGRAM;

use crate::notes::Scribe;
use crate::{Config, Core, StartError};

/// A server that has its port, and is ready to [`run`](Self::run) or [`spawn`](Self::spawn).
pub struct Server {
    core: Core,
    scribe: Option<Scribe>,
    socket: UdpSocket,
    poll: Poll,
    address: SocketAddr,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(address: SocketAddr, config: Config) -> Result<Self, StartError> {
        let (socket, poll, address) = listen(address).map_err(|cause| match cause.kind() {
            ErrorKind::AddrInUse => StartError::PortTaken(address),
            _ => StartError::Listen { address, cause },
        })?;
        let scribe = Scribe::hire(&config.host).map_err(|cause| StartError::Notes {
            path: config.host.admin_message_file_name.clone(),
            cause,
        })?;
        let core = Core::new(Instant::now(), address.port(), config)?;
        Ok(Self {
            core,
            scribe,
            socket,
            poll,
            address,
        })
    }

    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Serves on this thread. It returns only after `gameDuration`, if the last pilot leaves with
    /// `noQuit` off, or if the socket fails.
    pub fn run(self) -> io::Result<()> {
        self.run_until(&AtomicBool::new(false))
    }

    /// Serves on a thread of its own, until the handle is dropped.
    pub fn spawn(self) -> io::Result<Handle> {
        let (address, stop) = (self.address, Arc::new(AtomicBool::new(false)));
        let waker = Waker::new(self.poll.registry(), Token(1))?;
        let flag = Arc::clone(&stop);
        let thread = thread::Builder::new()
            .name("server".to_owned())
            .spawn(move || {
                if let Err(error) = self.run_until(&flag) {
                    tracing::error!(%error, "the server's socket failed");
                }
            })?;
        Ok(Handle {
            address,
            stop,
            waker,
            thread: Some(thread),
        })
    }

    fn run_until(mut self, stop: &AtomicBool) -> io::Result<()> {
        let outcome = self.serve(stop);
        self.core.stop();
        self.flush();
        outcome
    }

    /// The clock is read after every datagram, so that a flood cannot hold up a tick.
    fn serve(&mut self, stop: &AtomicBool) -> io::Result<()> {
        let (mut events, mut buffer) = (Events::with_capacity(2), [0; MAX_DATAGRAM]);
        while let Some(deadline) = self
            .core
            .poll_timeout()
            .filter(|_| !stop.load(Ordering::Acquire))
        {
            let outcome = match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    self.core
                        .handle_datagram(Instant::now(), from, &buffer[..length]);
                    Ok(())
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.poll.poll(
                    &mut events,
                    Some(deadline.saturating_duration_since(Instant::now())),
                ),
                Err(error) => {
                    // Some systems report one peer's trouble here, such as a closed port.
                    tracing::debug!(%error, "could not receive");
                    Ok(())
                }
            };
            outcome.or_else(|error| {
                if error.kind() == ErrorKind::Interrupted {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
            self.file_notes();
            self.core.handle_timeout(Instant::now());
            self.flush();
        }
        Ok(())
    }

    fn file_notes(&mut self) {
        let Some(scribe) = &self.scribe else { return };
        while let Some(note) = self.core.poll_note() {
            if let Some(refused) = scribe.take(note) {
                self.core.handle_filed(refused, false);
            }
        }
        for (note, filed) in scribe.finished() {
            self.core.handle_filed(note, filed);
        }
    }

    fn flush(&mut self) {
        while let Some((to, datagram)) = self.core.poll_transmit() {
            // To the protocol this is one more lost datagram.
            if let Err(error) = self.socket.send_to(datagram, to) {
                tracing::debug!(%error, %to, "could not send");
            }
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<(UdpSocket, Poll, SocketAddr)> {
    let (mut socket, poll) = (UdpSocket::bind(address)?, Poll::new()?);
    poll.registry()
        .register(&mut socket, Token(0), Interest::READABLE)?;
    let bound = socket.local_addr()?;
    Ok((socket, poll, bound))
}

/// A server on its own thread. Dropping this stops it, with a goodbye to its players.
#[derive(Debug)]
#[must_use = "the server stops when its handle is dropped"]
pub struct Handle {
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    waker: Waker,
    thread: Option<JoinHandle<()>>,
}

impl Handle {
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Release);
        // Unwoken, the thread still ends at its next tick; and a panic there has been printed.
        let _ = self.waker.wake();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
