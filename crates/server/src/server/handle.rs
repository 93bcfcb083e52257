//! What other threads can do with a running server.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use mio::Waker;
use mio::net::UdpSocket;
use xpilot_wire::secret::OwnerKey;

use super::sockets;
use crate::config::StartError;
use crate::summary::Summary;

#[derive(Debug)]
pub(super) enum Request {
    Pause(bool),
    StandIn(SocketAddr, Option<IpAddr>),
    Open(UdpSocket, SocketAddr),
}

/// None of these values can be left half changed.
pub(super) fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A server on its own thread. Dropping this stops it, with a goodbye to its players.
///
/// Threads may share it. Only [`wait`](Self::wait) waits for the server, and nothing fails because
/// the server has stopped.
#[derive(Debug)]
#[must_use = "the server stops when its handle is dropped"]
pub struct Handle {
    pub(super) address: SocketAddr,
    pub(super) owner_key: OwnerKey,
    /// Where other machines can join, if they can.
    pub(super) public: Mutex<Option<SocketAddr>>,
    pub(super) stop: Arc<AtomicBool>,
    pub(super) requests: Sender<Request>,
    pub(super) summary: Arc<Mutex<Arc<Summary>>>,
    pub(super) waker: Waker,
    pub(super) thread: Mutex<Option<JoinHandle<io::Result<()>>>>,
}

impl Handle {
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// See [`Core::owner_key`](crate::Core::owner_key).
    pub fn owner_key(&self) -> &OwnerKey {
        &self.owner_key
    }

    /// It is renewed about four times a second.
    pub fn summary(&self) -> Arc<Summary> {
        Arc::clone(&lock(&self.summary))
    }

    /// See [`Core::set_paused`](crate::Core::set_paused).
    pub fn set_paused(&self, paused: bool) {
        self.send(Request::Pause(paused));
    }

    /// Makes a server on loopback listen at `address` too, and gives the address that it got.
    ///
    /// # Errors
    /// It is open already, or cannot listen there.
    pub fn open(&self, address: SocketAddr) -> Result<SocketAddr, StartError> {
        let mut public = lock(&self.public);
        if let Some(open) = *public {
            return Err(StartError::AlreadyOpen(open));
        }
        let (socket, address) = sockets::bind(address)?;
        self.send(Request::Open(socket, address));
        Ok(*public.insert(address))
    }

    /// Declares that `source`, a gateway's socket on this machine, speaks for a pilot at `remote`.
    /// Call it before that socket sends anything, and drop the result before closing the socket.
    /// See [`Core::set_stand_in`](crate::Core::set_stand_in).
    pub fn stand_in(&self, source: SocketAddr, remote: IpAddr) -> StandIn {
        self.send(Request::StandIn(source, Some(remote)));
        StandIn {
            source,
            requests: self.requests.clone(),
        }
    }

    /// Waits until the server has ended, by its [flag](crate::Server::stop_flag) or by itself.
    ///
    /// # Errors
    /// Its socket failed, or it panicked. Only the first caller is told.
    pub fn wait(&self) -> io::Result<()> {
        let mut thread = lock(&self.thread);
        let outcome = thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        outcome.unwrap_or_else(|_| Err(io::Error::other("the server's thread panicked")))
    }

    fn send(&self, request: Request) {
        // A server that has ended has no use for it, and one that is not woken finds it at its next step.
        let _ = self.requests.send(request);
        let _ = self.waker.wake();
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Release);
        let _ = self.waker.wake();
        if let Err(error) = self.wait() {
            tracing::error!(%error, "the server failed");
        }
    }
}

/// Keeps a declaration by [`Handle::stand_in`] in force.
#[derive(Debug)]
#[must_use = "the declaration ends when this is dropped"]
pub struct StandIn {
    source: SocketAddr,
    requests: Sender<Request>,
}

impl Drop for StandIn {
    fn drop(&mut self) {
        // The server may have ended.
        let _ = self.requests.send(Request::StandIn(self.source, None));
    }
}
