//! The server as a state machine. It joins the parts, and has no rules of its own: `datagrams`,
//! `contact` and `orders` hand what comes in to the part concerned, and `step` gives the order of a step.

mod contact;
mod datagrams;
mod orders;
mod rankings;
mod staging;
mod step;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use xpilot_formats::printable;
use xpilot_pilot::View;
use xpilot_replay::Take;
use xpilot_sim::{Command, Event};
use xpilot_wire::secret::{OwnerKey, Password};

use crate::admission::{Admission, Gate, Lock, Seats};
use crate::changes::Changer;
use crate::chat::Note;
use crate::clock::Clock;
use crate::config::{Config, StartError};
use crate::deny::Denied;
use crate::end_timers::EndTimers;
use crate::game::{HostedGame, new_world};
use crate::limits::Limits;
use crate::listeners::Listeners;
use crate::listing::Lister;
use crate::machine::Machines;
use crate::maps::{MapJob, Maps};
use crate::operators::Secrets;
use crate::outbox::Outbox;
use crate::peer::Peer;
use crate::peers::{Parting, Peers};
use crate::ranking::Ranker;
use crate::recording::OptionalRecorder;
use crate::results::Scorer;
use crate::robots::Robots;
use crate::roster::Roster;
use crate::salt::Salt;
use crate::spectators::{Show, Spectators};
use crate::summary::{Counts, Summary, TickTimes};

/// One game and its connections, with no socket and no clock.
///
/// Pass it each datagram that arrives, and call [`handle_timeout`](Self::handle_timeout) once the
/// time that [`poll_timeout`](Self::poll_timeout) names has come. After any call, send everything
/// that [`poll_transmit`](Self::poll_transmit) gives.
pub struct Core {
    pub(crate) clock: Clock,
    pub(crate) game: HostedGame,
    pub(crate) listeners: Listeners,
    robots: Robots,
    scorer: Scorer,
    ranker: Option<Ranker>,
    end_timers: EndTimers,
    maps: Maps,

    gate: Gate,
    admission: Admission,
    machines: Machines,
    pub(crate) denied: Denied,
    limits: Limits,
    secrets: Secrets,

    pub(crate) outbox: Outbox,
    /// For the host's file.
    pub(crate) notes: Vec<Note>,
    lister: Option<Lister>,
    counts: Counts,
    motd: Arc<str>,
    is_paused: bool,
    /// Whether the world takes the steps of this tick. It takes all of them or none.
    is_moving: bool,
    /// Memory that each step uses again.
    view: View,
    events: Vec<Event>,
}

impl Core {
    /// `port` is the one that datagrams arrive on, where clients will be told to play.
    pub fn new(now: Instant, port: u16, config: Config) -> Result<Self, StartError> {
        let world = new_world(config.map, config.rules, config.seed, config.opponents);
        let recorded = Some(&world).filter(|_| !config.host.record_file.is_empty());
        let (salt, owner_key) = (Salt(config.secret), OwnerKey::random());
        let motd = config.motd.replace('\t', "    ");
        let motd = String::from_iter(motd.lines().map(|line| printable(line) + "\n"));
        let mut core = Self {
            clock: Clock::new(now, world.rules()),
            listeners: Listeners {
                peers: Peers::default(),
                spectators: Spectators::default(),
                recording: OptionalRecorder::new(now, recorded),
                roster: Roster::default(),
            },
            denied: Denied::new(&config.host.deny_hosts)?,
            game: HostedGame::new(world, config.host, config.opponents),
            robots: Robots::new(config.robots, &config.robot_ships, config.seed),
            scorer: Scorer::default(),
            ranker: None,
            end_timers: EndTimers::new(config.hosts_game_duration),
            maps: Maps {
                library: config.library,
                rotation: config.rotation,
                ..Maps::default()
            },
            gate: Gate::new(now, salt, owner_key.clone()),
            admission: Admission::new(now, port, salt),
            machines: Machines::default(),
            limits: Limits::new(now, salt),
            secrets: Secrets { owner_key, salt },
            outbox: Outbox::default(),
            notes: Vec::new(),
            lister: config.metaserver.map(|it| Lister::new(now, it)),
            counts: Counts::default(),
            motd: motd.into(),
            is_paused: false,
            is_moving: false,
            view: View::default(),
            events: Vec::new(),
        };
        core.seat_robots();
        core.handle_timeout(now);
        Ok(core)
    }

    /// `None` once the server has stopped.
    pub fn poll_timeout(&self) -> Option<Instant> {
        self.clock.due
    }

    /// The next datagram to send, and where to.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, &[u8])> {
        if self.outbox.is_empty() {
            self.serve_spectators();
        }
        self.outbox.pop()
    }

    /// Call it once the pilots' frames have gone out, so that those never wait for it.
    pub(crate) fn serve_spectators(&mut self) {
        let Listeners {
            spectators, roster, ..
        } = &mut self.listeners;
        if std::mem::take(&mut spectators.is_due) {
            let show = Show {
                clock: &self.clock,
                game: &self.game,
                roster,
                countdown: self.end_timers.countdown(),
                motd: &self.motd,
            };
            spectators.serve(show, &mut self.view, &mut self.outbox);
        }
    }

    /// Work to be [run](MapJob::run) on another thread. There is no other until this one has been
    /// answered with [`handle_map_outcome`](Self::handle_map_outcome).
    pub fn poll_map_job(&mut self) -> Option<MapJob> {
        self.maps.job.take()
    }

    /// The next piece of the recording, if `recordFile` is set. Give each to one
    /// [`Writer`](xpilot_replay::Writer), or call [`handle_lost_recording`](Self::handle_lost_recording).
    pub fn poll_take(&mut self) -> Option<Take> {
        self.listeners.recording.recorder.as_mut()?.poll_take()
    }

    /// Stops recording, and tells the pilots.
    pub fn handle_lost_recording(&mut self) {
        if self.listeners.recording.recorder.take().is_some() {
            let text = "The recording has stopped, since its file cannot be written.";
            self.listeners.announce(text);
        }
    }

    /// Holds a solo game still for as long as no second person is in it, or watches it. Connections and chat go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    /// From now on datagrams from `source` count as coming from `remote`, for bans, the limits
    /// and the log, and never as this machine's. `None` ends that, after a few seconds.
    pub fn set_stand_in(&mut self, now: Instant, source: SocketAddr, remote: Option<IpAddr>) {
        self.machines.declare(now, source, remote);
    }

    /// Whoever proves this is an operator. It is new for each core.
    pub fn owner_key(&self) -> &OwnerKey {
        &self.secrets.owner_key
    }

    pub fn summary(&self) -> Summary {
        let (HostedGame { world, setup, .. }, roster) = (&self.game, &self.listeners.roster);
        let mut players: Vec<_> = roster.pilots().cloned().collect();
        players.sort_by(|a, b| b.standing.score.total_cmp(&a.standing.score));
        let seats = Seats::new(self.clock.now, &self.game, &self.listeners, &self.robots);
        let (is_full, open_teams) = seats.vacancies();
        Summary {
            map: Arc::clone(&setup.map),
            fps: setup.fps,
            ticks_per_second: world.rules().ticks_per_second(),
            pace: world.pace(),
            seats: self.game.seating.seats,
            players,
            tallies: self.scorer.so_far(roster, world),
            people: roster.people().count(),
            waiting: self.admission.door.queue.guests().len(),
            spectators: self.listeners.spectators.guests().len(),
            can_watch: (self.admission.door.objection_to_watching(seats, None)).is_none(),
            is_full,
            open_teams,
            assigns_teams: self.game.assigns_teams(),
            allows_viewing: world.rules().allow_viewing,
            is_locked: self.admission.door.lock != Lock::Open,
            is_private: self.game.join_password().is_some(),
            join_password: Password::new(&self.game.host.join_password),
            motd: Arc::clone(&self.motd),
            ranking: self.ranker.as_ref().map(|it| Arc::clone(&it.board)),
            is_paused: self.is_frozen(),
            is_shutting_down: self.end_timers.is_shutting_down(),
            counts: Counts {
                datagrams_out: self.outbox.datagrams_sent,
                bytes_out: self.outbox.bytes_sent,
                ignored: self.limits.ignored,
                refusals: self.limits.refusals,
                ..self.counts
            },
            tick_times: TickTimes::default(),
            ships: self.game.ships.clone(),
        }
    }

    /// Says goodbye to everyone, and takes no more datagrams.
    pub fn stop(&mut self) {
        self.stop_because(xpilot_wire::SERVER_EXITING);
    }

    fn stop_because(&mut self, reason: &str) {
        if self.clock.due.take().is_some() {
            tracing::info!(reason, "stopping");
        }
        if let Some(lister) = self.lister.take() {
            lister.unlist(&mut self.outbox);
        }
        self.listeners.peers.dismiss_each(|_| Some(reason));
        (self.listeners.spectators).dismiss_each(&mut self.outbox, |_| Some(reason));
        self.see_off();
        (self.listeners.recording).note(|recorder| recorder.cut(&self.game.world));
    }

    /// Does all that follows from the end of a connection. Call it after anything that can end one.
    fn see_off(&mut self) {
        let departures = std::mem::take(&mut self.listeners.peers.departures);
        for it in &departures {
            let (guest, absentees) = (&it.peer.guest, &mut self.admission.door.absentees);
            let (address, reason) = (guest.machine.ip, &it.reason);
            tracing::info!(nick = guest.identity.nick, %address, reason, "left");
            if it.parting != Parting::Silent {
                self.outbox.say_goodbye(it.address, reason, guest.dialect);
            }
            if it.parting != Parting::ForGood {
                let figures =
                    (it.peer.pilot()).and_then(|id| self.scorer.figures(id, &self.game.world));
                absentees.add(self.clock.now, &it.peer, &self.game, figures);
            }
            (self.game.commands).extend(it.peer.pilot().map(Command::Leave));
        }
        if departures.is_empty() || self.clock.due.is_none() {
            return;
        }
        if departures.iter().any(|it| it.peer.pilot().is_some()) && self.may_quit() {
            return self.stop_because("the last pilot has left, and noQuit is off");
        }
        self.seat_robots();
    }

    fn seat_robots(&mut self) {
        self.robots.fill_seats(&mut self.game, &mut self.listeners);
    }

    fn changer(&mut self) -> Changer<'_> {
        Changer {
            game: &mut self.game,
            listeners: &mut self.listeners,
            robots: &mut self.robots,
            limits: &mut self.limits,
        }
    }

    /// Whether nobody is in the game, or is expected back after a change of map.
    fn is_deserted(&self) -> bool {
        self.listeners.peers.by_address.is_empty() && self.admission.door.rejoiners.is_empty()
    }

    fn may_quit(&self) -> bool {
        !self.game.host.no_quit && self.is_deserted() && self.admission.door.queue.is_empty()
    }

    fn is_frozen(&self) -> bool {
        let is_alone =
            self.listeners.peers.pilots().count() <= 1 && self.listeners.spectators.is_empty();
        self.is_paused && self.game.seating.is_solo() && is_alone
    }

    /// Whether there are pilots, and nobody is on the way in.
    pub(crate) fn is_all_in_play(&self) -> bool {
        let peers = &self.listeners.peers;
        !peers.by_address.is_empty()
            && self.admission.logins.is_empty()
            && peers.iter().all(Peer::is_playing)
    }

    /// Original clients are told to play on this port.
    pub(crate) fn listen_at(&mut self, address: SocketAddr) {
        self.admission.port = address.port();
        self.machines.own = Some(address.ip().to_canonical()).filter(|ip| !ip.is_unspecified());
    }
}
