//! One browser's time in the game. It outlasts a lost connection, and a reload.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{MissedTickBehavior, interval, sleep_until, timeout};
use xpilot_client::Disconnect;

use crate::Profile;
use crate::assets::EDITION;
use crate::gateway::Shared;
use crate::limits::{self, Slot};
use crate::messages::{FromPage, Numbered, ToPage};
use crate::pilot::{BrowserPilot, Join, Page, Standing};
use crate::socket::{End, Heard, Socket};
use crate::tickets::{self, Arrival, Ticket};
use crate::upstream::ServerSocket;

/// How long a seat waits for a page that has fallen silent.
const GRACE: Duration = Duration::from_secs(30);
/// The same for one that was unloaded. That may be a reload, or a closed tab whose seat others want.
const RELOAD_TIME: Duration = Duration::from_secs(3);
/// A page that is asleep says nothing but its answers to these, so they come well within a silence.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// An original server's frames can pass the protocol's limit of 4096.
const DATAGRAM_BYTES: usize = 16 << 10;

pub(crate) async fn run(
    shared: Arc<Shared>,
    mut socket: Socket,
    ip: IpAddr,
    profile: Arc<Profile>,
) {
    socket.tell(&ToPage::Edition { edition: &EDITION });
    let join = match timeout(limits::HEAD_TIME, socket.next_message()).await {
        Ok(Ok(Numbered {
            message: FromPage::Join(join),
            ..
        })) if tickets::SECRET.contains(&join.ticket.len()) => join,
        Ok(Err(End::Fault(why))) => return refuse(&mut socket, why),
        _ => {
            let why = "the page must first join, with a ticket";
            return refuse(&mut socket, why.to_owned());
        }
    };
    if join.visit == 0 {
        let why = "the server has a newer version of this page: reload it";
        return refuse(&mut socket, why.to_owned());
    }
    let Some((arrival, ticket)) = shared.tickets.present((socket, join)) else {
        return;
    };
    let school = arrival.1.lesson.is_some().then(|| shared.school.clone());
    let visit = visit(shared, arrival, ticket, ip, profile);
    match school {
        Some(school) => drop(school.spawn(visit)),
        None => visit.await,
    }
}

async fn visit(
    shared: Arc<Shared>,
    (mut socket, join): Arrival,
    ticket: Ticket,
    ip: IpAddr,
    profile: Arc<Profile>,
) {
    let joined = async {
        let room = take_room(&shared, &join)?;
        let failure = |error| Disconnect::from(error).to_string();
        let to_server = match join.lesson {
            Some(_) => None,
            None => Some(shared.config.upstream.connect(ip).await.map_err(failure)?),
        };
        let (now, config) = (Instant::now(), &shared.config);
        let route = to_server.as_ref().map(|it| it.route);
        let pilot = BrowserPilot::new(now, config, profile, &join, ticket.is_second_tab, route)?;
        Ok((pilot, to_server, room))
    };
    let (pilot, to_server, room) = match joined.await {
        Ok(joined) => joined,
        Err(why) => return refuse(&mut socket, why),
    };
    let mut session = Box::new(Session {
        shared: Arc::clone(&shared),
        to_server,
        pilot,
        page: None,
        told: None,
        slot: Arc::clone(&socket.slot),
        room,
        ticket,
        given_up_at: None,
    });
    session.welcome((socket, join));
    // A crowd of spectators has its frames drawn on another thread, where no pilot waits behind them.
    while session.pilot.poll_timeout().is_some() {
        session = match session.pilot.is_watching() {
            true => match shared.spectators.spawn(session.play()).await {
                Ok(session) => session,
                Err(_) => return,
            },
            false => session.play().await,
        };
    }
}

/// What a visitor takes up who does not come to play. The error is for them to read.
fn take_room(shared: &Shared, join: &Join) -> Result<Vec<OwnedSemaphorePermit>, String> {
    let (needs, lack): (&[_], _) = match join.lesson {
        Some(_) => (
            &[&shared.bystanders, &shared.lessons],
            "the flight school is full",
        ),
        None if join.watch => (&[&shared.bystanders], "too many are watching"),
        None => return Ok(Vec::new()),
    };
    let permits = needs.iter().map(|it| Arc::clone(it).try_acquire_owned());
    let permits: Result<_, _> = permits.collect();
    permits.map_err(|_| format!("{lack} just now, but you can still play"))
}

fn refuse(socket: &mut Socket, why: String) {
    socket.tell(&ToPage::Closed {
        why,
        passing: false,
        wants_password: false,
    });
}

struct Session {
    shared: Arc<Shared>,
    /// A lesson has none.
    to_server: Option<ServerSocket>,
    pilot: BrowserPilot,
    page: Option<(Socket, Page)>,
    /// What this page was last told of its pilot.
    told: Option<Standing>,
    /// A ship that waits for its page counts towards the limits too.
    slot: Arc<Slot>,
    /// Held until the visitor has a ship in the game.
    room: Vec<OwnedSemaphorePermit>,
    ticket: Ticket,
    /// When the pilot leaves the game, if their page is still away.
    given_up_at: Option<Instant>,
}

impl Session {
    /// Until the session is over, or the pilot begins or ceases to watch.
    async fn play(mut self: Box<Self>) -> Box<Self> {
        let (mut stop, mut heartbeat) = (self.shared.stop.clone(), interval(HEARTBEAT));
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut datagram = vec![0; DATAGRAM_BYTES];
        let is_watching = self.pilot.is_watching();
        self.slot.set_watching(is_watching);
        if self.to_server.is_some() && !is_watching {
            self.room.clear();
        }
        self.follow();
        while let Some(deadline) = self.pilot.poll_timeout()
            && self.pilot.is_watching() == is_watching
        {
            let heard = async {
                match &mut self.page {
                    Some((socket, _)) => socket.next().await,
                    None => std::future::pending().await,
                }
            };
            let received = async {
                match &self.to_server {
                    // In too great a crowd, spectators miss frames and do not fall behind.
                    Some(it) => {
                        it.receive(&mut self.pilot.client, &mut datagram, is_watching)
                            .await
                    }
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                () = received => {}
                heard = heard => self.take(heard),
                arrival = self.ticket.returns.recv() => match arrival {
                    Some(arrival) => {
                        // A choice may have been made while nothing got through.
                        self.pilot.change(&self.shared.config, &arrival.1.choice);
                        self.welcome(arrival);
                    }
                    None => self.leave(),
                },
                () = sleep_until(deadline.into()) => self.pilot.handle_timeout(Instant::now()),
                _ = heartbeat.tick() => match &mut self.page {
                    _ if self.given_up_at.is_some_and(|it| it <= Instant::now()) => self.leave(),
                    Some((socket, _)) => socket.ping(),
                    None => {}
                },
                // The page finds its socket closed, and waits for us to start again.
                _ = stop.changed() => self.leave(),
            }
            self.follow();
        }
        self
    }

    fn welcome(&mut self, (socket, join): Arrival) {
        (self.slot, self.told) = (Arc::clone(&socket.slot), None);
        self.slot.set_watching(self.pilot.is_watching());
        self.page = Some((socket, self.pilot.welcome(&join)));
        self.wait_for_page(None);
    }

    fn leave(&mut self) {
        self.page = None;
        self.pilot.client.close(Disconnect::Left);
    }

    /// For at most so long, while the server keeps the ship safe. `None` says that the page is here.
    fn wait_for_page(&mut self, patience: Option<Duration>) {
        let limit = patience.map(|it| Instant::now() + it);
        self.given_up_at = limit.map(|new| self.given_up_at.map_or(new, |old| old.min(new)));
        if self.ticket.set_away(limit.is_some()) {
            self.pilot.client.set_away(limit.is_some());
        }
    }

    /// Sends all that has come of what just happened.
    fn follow(&mut self) {
        // A key must not wait while a frame is drawn.
        self.flush();
        let page = self.page.as_mut().map(|(socket, page)| {
            page.round_trip = socket.round_trip;
            page
        });
        self.pilot
            .follow(Instant::now(), page, &self.shared.counters);
        self.flush();
        if let Some((socket, page)) = &mut self.page {
            let standing = self.pilot.standing();
            if let Some(standing) = standing.filter(|it| Some(it) != self.told.as_ref()) {
                self.ticket.set_only_watching(standing.watch);
                socket.send((&*self.told.insert(standing)).into());
            }
            page.outbox.drain(..).for_each(|it| socket.send(it));
        }
        if let (Some(game), Some(_)) = (&self.pilot.game, &self.to_server) {
            self.shared.lobby.saw(&game.map);
        }
    }

    fn flush(&mut self) {
        if let Some(to_server) = &self.to_server {
            to_server.flush(&mut self.pilot.client);
        }
    }

    fn take(&mut self, heard: Result<Heard, End>) {
        self.wait_for_page(match heard {
            Ok(Heard::Message(_) | Heard::Life) => None,
            Err(End::Unloaded) => Some(RELOAD_TIME),
            Ok(Heard::Silence) | Err(_) => Some(GRACE),
        });
        let Some((socket, page)) = &mut self.page else {
            return;
        };
        match heard {
            Ok(Heard::Message(it)) => {
                self.pilot
                    .hear(Instant::now(), &self.shared.config, it, page)
            }
            Ok(Heard::Life | Heard::Silence) => {}
            Err(End::Lost | End::Unloaded) => {
                self.pilot.release_all();
                self.page = None;
            }
            Err(End::Left) => self.leave(),
            Err(End::Fault(why)) => {
                self.shared.counters.refusals.add(1);
                refuse(socket, why);
                self.leave();
            }
        }
    }
}
