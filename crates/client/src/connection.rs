//! A [`Client`] with a socket and a thread.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};
use xpilot_pilot::{Control, Follow, HandlingSet, Input, Viewport};
use xpilot_wire::MAX_DATAGRAM;

use crate::{Client, Disconnect, Game, Login, State, Transmit};

/// A connection to a server. It plays on its own thread, so it never waits for a repaint. Dropping
/// it says goodbye.
#[derive(Debug)]
pub struct Connection {
    link: Arc<Link>,
    waker: Waker,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    /// Starts to log in, and returns at once. `wake` is called, on the connection's thread, whenever
    /// [`state`](Self::state) has something new.
    pub fn open(
        server: SocketAddr,
        login: Login,
        wake: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        let mut socket = UdpSocket::bind((local_address(server.ip()), 0).into())?;
        let poll = Poll::new()?;
        poll.registry()
            .register(&mut socket, Token(0), Interest::READABLE)?;
        let waker = Waker::new(poll.registry(), Token(1))?;
        let client = Client::new(Instant::now(), server, socket.local_addr()?.port(), login);
        let link = Arc::new(Link {
            socket,
            client: Mutex::new(client),
            copies: Mutex::default(),
        });
        let shared = Arc::clone(&link);
        let thread = thread::Builder::new()
            .name("connection".to_owned())
            .spawn(move || {
                if let Err(error) = shared.run(poll, &wake) {
                    shared.with(|client| client.close(error.into()));
                }
                wake();
            })?;
        Ok(Self {
            link,
            waker,
            thread: Some(thread),
        })
    }

    pub fn state(&self) -> State {
        self.link.with(|client| client.state())
    }

    /// From now on each game goes to `copies` as it arrives, for as long as that has room and a
    /// receiver. A caller of [`state`](Self::state) sees only the latest, and so may miss frames.
    pub fn copy_games_to(&self, copies: SyncSender<Arc<Game>>) {
        *self
            .link
            .copies
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = Some(copies);
    }

    /// See [`Client::queue_place`].
    pub fn queue_place(&self) -> Option<u16> {
        self.link.with(|client| client.queue_place())
    }

    /// See [`Client::login`].
    pub fn login(&self) -> Login {
        self.link.with(|client| client.login().clone())
    }

    /// See [`Client::is_coming_back`].
    pub fn is_coming_back(&self) -> bool {
        self.link.with(|client| client.is_coming_back())
    }

    /// See [`Client::follow`].
    pub fn follow(&self, whom: Follow) {
        self.link.with(|client| client.follow(whom));
    }

    /// See [`Client::play`].
    pub fn play(&self, wanted: &Login) {
        self.link.with(|client| client.play(wanted));
    }

    /// See [`Client::stop_waiting`].
    pub fn stop_waiting(&self) {
        self.link.with(Client::stop_waiting);
    }

    /// Sent at once; a quick tap is never merged away.
    pub fn input(&self, input: Input) {
        self.link
            .with(|client| client.input_at(Instant::now(), input));
        // The thread sends the second copy. Unwoken, it would only send that later.
        let _ = self.waker.wake();
    }

    /// See [`Client::talk`].
    pub fn talk(&self, text: &str) {
        self.link.with(|client| client.talk(text));
    }

    /// See [`Client::tell_everyone`].
    pub fn tell_everyone(&self, text: &str) {
        self.link.with(|client| client.tell_everyone(text));
    }

    /// See [`Client::change`].
    pub fn change(&self, wanted: &Login) {
        self.link.with(|client| client.change(wanted));
    }

    pub fn set_viewport(&self, viewport: Viewport) {
        self.link.with(|client| client.set_viewport(viewport));
    }

    pub fn tune(&self, set: HandlingSet, control: Control, value: f32) {
        self.link.with(|client| client.tune(set, control, value));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.link.with(|client| client.close(Disconnect::Left));
        // Unwoken, the thread still ends at its next time-out; and a panic there has been printed.
        let _ = self.waker.wake();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A game on this machine opens no port to the network.
pub(crate) fn local_address(server: IpAddr) -> IpAddr {
    match (server, server.is_loopback()) {
        (IpAddr::V4(_), true) => Ipv4Addr::LOCALHOST.into(),
        (IpAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
        (IpAddr::V6(_), true) => Ipv6Addr::LOCALHOST.into(),
        (IpAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

#[derive(Debug)]
struct Link {
    socket: UdpSocket,
    client: Mutex<Client>,
    copies: Mutex<Option<SyncSender<Arc<Game>>>>,
}

impl Link {
    /// Acts on the client, and sends what that makes it say.
    fn with<T>(&self, act: impl FnOnce(&mut Client) -> T) -> T {
        let mut client = self.client.lock().unwrap_or_else(PoisonError::into_inner);
        let result = act(&mut client);
        while let Some(Transmit { to, datagram }) = client.poll_transmit() {
            // To the protocol this is one more lost datagram.
            if let Err(error) = self.socket.send_to(&datagram, to) {
                tracing::debug!(%error, %to, "could not send");
            }
        }
        result
    }

    fn copy_game(&self) {
        let mut copies = self.copies.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sender) = &*copies
            && let State::Playing(game) = self.with(|client| client.state())
            && let Err(TrySendError::Disconnected(_)) = sender.try_send(game)
        {
            *copies = None;
        }
    }

    /// Until the connection closes.
    fn run(&self, mut poll: Poll, wake: &impl Fn()) -> io::Result<()> {
        let mut events = Events::with_capacity(2);
        // An original server's frames can pass the limit.
        let mut buffer = vec![0; 2 * MAX_DATAGRAM];
        while let Some(deadline) = self.with(|client| client.poll_timeout()) {
            let outcome = match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => {
                    self.with(|client| {
                        client.handle_datagram(Instant::now(), from, &buffer[..length])
                    });
                    self.copy_game();
                    wake();
                    Ok(())
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => poll.poll(
                    &mut events,
                    Some(deadline.saturating_duration_since(Instant::now())),
                ),
                Err(error) => Err(error),
            };
            // Windows reports a datagram that found no listener as a reset.
            let passing = [ErrorKind::Interrupted, ErrorKind::ConnectionReset];
            outcome.or_else(|error| {
                if passing.contains(&error.kind()) {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
            self.with(|client| client.handle_timeout(Instant::now()));
        }
        Ok(())
    }
}
