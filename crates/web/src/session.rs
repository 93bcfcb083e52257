//! One browser's time in the game. It outlasts a lost connection.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use tokio::sync::mpsc;
use tokio::time::{interval, sleep_until, timeout};
use xpilot_client::Disconnect;

use crate::Profile;
use crate::gateway::Shared;
use crate::limits::{self, Slot, lock};
use crate::messages::{FromPage, Numbered, ToPage};
use crate::pilot::{BrowserPilot, Join, Page};
use crate::socket::{End, Socket};
use crate::upstream::ServerSocket;

/// How long a ship waits for its page to come back.
const GRACE: Duration = Duration::from_secs(20);
const HEARTBEAT: Duration = Duration::from_secs(1);
/// In characters. The page's has 32 random hexadecimal digits.
const TICKET: std::ops::RangeInclusive<usize> = 16..=64;
/// An original server's frames can pass the protocol's limit of 4096.
const DATAGRAM_BYTES: usize = 16 << 10;

type Return = (Socket, Join);

#[derive(Default)]
pub(crate) struct Tickets {
    /// The way to each running session.
    sessions: Mutex<HashMap<String, mpsc::Sender<Return>>>,
    /// The keys of the browsers that have a page in the game.
    in_use: Mutex<HashMap<String, Weak<()>>>,
}

impl Tickets {
    /// The key is in use for as long as the result lives. `None` if it is in use already.
    fn hold(&self, key: &str) -> Option<Arc<()>> {
        let (mut in_use, hold) = (lock(&self.in_use), Arc::new(()));
        in_use.retain(|_, hold| hold.strong_count() > 0);
        if in_use.contains_key(key) {
            return None;
        }
        in_use.insert(key.to_owned(), Arc::downgrade(&hold));
        Some(hold)
    }

    /// Hands the socket to the session with its ticket, or else begins one.
    fn present(&self, socket: Socket, join: Join) -> Option<(Return, mpsc::Receiver<Return>)> {
        let mut sessions = lock(&self.sessions);
        sessions.retain(|_, session| !session.is_closed());
        if let Some(session) = sessions.get(&join.ticket) {
            // If this fails the socket closes, and its page tries again.
            let _ = session.try_send((socket, join));
            return None;
        }
        let (session, returns) = mpsc::channel(1);
        sessions.insert(join.ticket.clone(), session);
        Some(((socket, join), returns))
    }
}

pub(crate) async fn run(
    shared: Arc<Shared>,
    mut socket: Socket,
    ip: IpAddr,
    profile: Arc<Profile>,
) {
    let join = match timeout(limits::HEAD_TIME, socket.next()).await {
        Ok(Ok(Numbered {
            message: FromPage::Join(join),
            ..
        })) if TICKET.contains(&join.ticket.len()) => join,
        Ok(Err(End::Fault(why))) => return refuse(&mut socket, why),
        _ => {
            return refuse(
                &mut socket,
                "the page must first join, with a ticket".to_owned(),
            );
        }
    };
    let Some(((mut socket, mut join), returns)) = shared.tickets.present(socket, join) else {
        return;
    };
    if !TICKET.contains(&join.key.len()) {
        join.key.clone_from(&join.ticket);
    }
    let key_hold = shared.tickets.hold(&join.key);
    let is_second_tab = key_hold.is_none();
    let joined = async {
        let failure = |error| Disconnect::from(error).to_string();
        let to_server = shared.config.upstream.connect(ip).await.map_err(failure)?;
        let (now, config, route) = (Instant::now(), &shared.config, to_server.route);
        let pilot = BrowserPilot::new(now, config, profile, &join, is_second_tab, route)?;
        Ok((pilot, to_server))
    };
    match joined.await {
        Ok((mut pilot, to_server)) => {
            let _slot = Arc::clone(&socket.slot);
            let page = Some((socket, pilot.welcome(&join)));
            let session = Session {
                shared: &shared,
                to_server,
                pilot,
                page,
                _slot,
                key_hold,
                lost: Instant::now(),
            };
            session.play(returns).await;
        }
        Err(why) => refuse(&mut socket, why),
    }
}

fn refuse(socket: &mut Socket, why: String) {
    let passing = false;
    socket.tell(&ToPage::Closed { why, passing });
}

struct Session<'a> {
    shared: &'a Shared,
    to_server: ServerSocket,
    pilot: BrowserPilot,
    page: Option<(Socket, Page)>,
    /// A ship that waits for its page counts towards the limits too.
    _slot: Arc<Slot>,
    /// Given up with the page, so that a browser that starts again can take over this pilot.
    key_hold: Option<Arc<()>>,
    /// When the last page went.
    lost: Instant,
}

impl Session<'_> {
    async fn play(mut self, mut returns: mpsc::Receiver<Return>) {
        let (mut stop, mut heartbeat) = (self.shared.stop.clone(), interval(HEARTBEAT));
        let mut datagram = vec![0; DATAGRAM_BYTES];
        self.follow();
        while let Some(deadline) = self.pilot.client.poll_timeout() {
            let message = async {
                match &mut self.page {
                    Some((socket, _)) => socket.next().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                // An error tells of a port that is closed, which the client finds by the silence.
                received = self.to_server.socket.recv_from(&mut datagram) => {
                    if let Ok((length, from)) = received && self.to_server.hears(from) {
                        self.pilot.client.handle_datagram(Instant::now(), from, &datagram[..length]);
                    }
                }
                message = message => self.take(message),
                Some((socket, join)) = returns.recv() => {
                    self._slot = Arc::clone(&socket.slot);
                    if self.key_hold.is_none() && TICKET.contains(&join.key.len()) {
                        self.key_hold = self.shared.tickets.hold(&join.key);
                    }
                    self.page = Some((socket, self.pilot.welcome(&join)));
                }
                () = sleep_until(deadline.into()) => self.pilot.client.handle_timeout(Instant::now()),
                _ = heartbeat.tick() => match &mut self.page {
                    Some((socket, _)) => socket.ping(),
                    None if self.lost.elapsed() > GRACE => self.pilot.client.close(Disconnect::Left),
                    None => {}
                },
                _ = stop.changed() => {
                    // The page finds its socket closed, and waits for us to start again.
                    self.page = None;
                    self.pilot.client.close(Disconnect::Left);
                }
            }
            self.follow();
        }
    }

    /// Sends all that has come of what just happened.
    fn follow(&mut self) {
        // A key must not wait while a frame is drawn.
        self.to_server.flush(&mut self.pilot.client);
        let page = self.page.as_mut().map(|(socket, page)| {
            page.round_trip = socket.round_trip;
            page
        });
        self.pilot
            .follow(Instant::now(), page, &self.shared.counters);
        self.to_server.flush(&mut self.pilot.client);
        if let Some((socket, page)) = &mut self.page {
            page.outbox.drain(..).for_each(|it| socket.send(it));
        }
        if let Some(game) = &self.pilot.game {
            self.shared.lobby.saw(&game.map);
        }
    }

    fn take(&mut self, message: Result<Numbered, End>) {
        let Some((socket, page)) = &mut self.page else {
            return;
        };
        match message {
            Ok(it) => return (self.pilot).hear(Instant::now(), &self.shared.config, it, page),
            Err(End::Lost) => {
                self.pilot.release_all();
                (self.lost, self.key_hold) = (Instant::now(), None);
            }
            Err(End::Left) => self.pilot.client.close(Disconnect::Left),
            Err(End::Fault(why)) => {
                self.shared.counters.refusals.add(1);
                refuse(socket, why);
                self.pilot.client.close(Disconnect::Left);
            }
        }
        self.page = None;
    }
}
