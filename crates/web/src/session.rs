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
use crate::limits::{self, Place, lock};
use crate::messages::{Join, News, Order};
use crate::seat::{Seat, Viewer};
use crate::socket::{End, Socket};
use crate::upstream::Line;

/// How long a ship waits for its page to come back.
const GRACE: Duration = Duration::from_secs(20);
const PULSE: Duration = Duration::from_secs(2);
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
        Ok(Ok(Order::Join(join))) if TICKET.contains(&join.ticket.len()) => join,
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
    let is_twin = key_hold.is_none();
    let seated = async {
        let failure = |error| Disconnect::from(error).to_string();
        let line = shared.config.upstream.dial(ip).await.map_err(failure)?;
        let port = line.socket.local_addr().map_err(failure)?.port();
        Ok((
            Seat::new(&shared.config, profile, &join, is_twin, line.server, port)?,
            line,
        ))
    };
    match seated.await {
        Ok((mut seat, line)) => {
            let _place = Arc::clone(&socket.place);
            let viewer = Some(seat.welcome(socket, &join));
            let session = Session {
                shared: &shared,
                line,
                seat,
                viewer,
                _place,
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
    socket.tell(&News::Closed { why, passing });
}

struct Session<'a> {
    shared: &'a Shared,
    line: Line,
    seat: Seat,
    viewer: Option<Viewer>,
    /// A seat that waits for its page counts towards the limits too.
    _place: Arc<Place>,
    /// Given up with the viewer, so that a browser that starts again can take this seat's place.
    key_hold: Option<Arc<()>>,
    /// When the last viewer went.
    lost: Instant,
}

impl Session<'_> {
    async fn play(mut self, mut returns: mpsc::Receiver<Return>) {
        let (mut stop, mut pulse) = (self.shared.stop.clone(), interval(PULSE));
        let mut datagram = vec![0; DATAGRAM_BYTES];
        self.line.flush(&mut self.seat.client);
        while let Some(deadline) = self.seat.client.poll_timeout() {
            let order = async {
                match &mut self.viewer {
                    Some(viewer) => viewer.socket.next().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                // An error tells of a port that is closed, which the client finds by the silence.
                received = self.line.socket.recv_from(&mut datagram) => {
                    if let Ok((length, from)) = received && self.line.hears(from) {
                        self.seat.client.handle_datagram(Instant::now(), from, &datagram[..length]);
                    }
                }
                order = order => self.take(order),
                Some((socket, join)) = returns.recv() => {
                    self._place = Arc::clone(&socket.place);
                    if self.key_hold.is_none() && TICKET.contains(&join.key.len()) {
                        self.key_hold = self.shared.tickets.hold(&join.key);
                    }
                    self.viewer = Some(self.seat.welcome(socket, &join));
                }
                () = sleep_until(deadline.into()) => self.seat.client.handle_timeout(Instant::now()),
                _ = pulse.tick() => match &mut self.viewer {
                    Some(viewer) => viewer.socket.ping(),
                    None if self.lost.elapsed() > GRACE => self.seat.client.close(Disconnect::Left),
                    None => {}
                },
                _ = stop.changed() => {
                    // The page finds its socket closed, and waits for us to start again.
                    self.viewer = None;
                    self.seat.client.close(Disconnect::Left);
                }
            }
            self.seat.follow(self.viewer.as_mut(), self.shared);
            self.line.flush(&mut self.seat.client);
        }
    }

    fn take(&mut self, order: Result<Order, End>) {
        let Some(mut viewer) = self.viewer.take() else {
            return;
        };
        match order {
            Ok(Order::Change(choice)) => {
                self.seat.change(&self.shared.config, &choice);
                self.viewer = Some(viewer);
            }
            Ok(order) => {
                self.seat.obey(order, &mut viewer);
                self.viewer = Some(viewer);
            }
            Err(End::Lost) => {
                self.seat.obey(Order::Rest, &mut viewer);
                (self.lost, self.key_hold) = (Instant::now(), None);
            }
            Err(End::Left) => self.seat.client.close(Disconnect::Left),
            Err(End::Fault(why)) => {
                self.shared.counters.refusals.add(1);
                refuse(&mut viewer.socket, why);
                self.seat.client.close(Disconnect::Left);
            }
        }
    }
}
