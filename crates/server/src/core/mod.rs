//! The server as a state machine.

mod absence;
mod admission;
mod bans;
mod changes;
mod contact;
mod ending;
mod listing;
mod operators;
mod orders;
mod queue;
mod recording;
mod report;
mod rivalry;
mod scores;
mod seats;
mod talk;
mod tick;
mod tickets;
mod travel;

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_formats::map::Team;
use xpilot_formats::options::Host;
use xpilot_formats::printable;
use xpilot_pilot::View;
use xpilot_sim::{Command, Entrant, World};
use xpilot_wire::contact::is_request;
use xpilot_wire::secret::OwnerKey;
use xpilot_wire::{ClientPacket, Malformed, Setup, StreamPacket};

use self::absence::Absentees;
pub(crate) use self::bans::{BanChange, Target};
use self::ending::Timer;
use self::listing::Lister;
use self::queue::Queue;
use self::recording::Tape;
use self::tickets::Tickets;
use self::travel::Travel;
use crate::chat::Audience;
use crate::clock::Clock;
use crate::deny::Denied;
use crate::guest::Guest;
use crate::hangar::Hangar;
use crate::library::new_world;
use crate::limits::Limits;
use crate::origin::Origins;
use crate::outbox::Outbox;
use crate::peer::{Peer, PeerRequest};
use crate::robots::Robots;
use crate::roster::{Role, Roster};
use crate::seating::Seating;
use crate::{Config, Counts, Note, Opponents, Snapshot, StartError, TickTimes};

/// A goodbye is not acknowledged, so it is said this many times.
const GOODBYES: usize = 2;

/// One game and its connections, with no socket and no clock.
///
/// Pass it each datagram that arrives, and call [`handle_timeout`](Self::handle_timeout) once the
/// time that [`poll_timeout`](Self::poll_timeout) names has come. After any call, send everything
/// that [`poll_transmit`](Self::poll_transmit) gives.
pub struct Core {
    host: Host,
    port: u16,
    secret: u64,
    owner_key: OwnerKey,
    seed: u64,
    opponents: Option<Opponents>,
    setup: Setup,
    seating: Seating,
    hangar: Hangar,
    motd: String,

    world: World,
    /// For the world's next step, in the order that they arose.
    commands: Vec<Command>,
    /// While the game is being recorded.
    tape: Option<Tape>,
    roster: Roster,
    robots: Robots,
    /// As clients have been told them.
    team_scores: [f32; Team::COUNT],
    /// Filled again for each pilot in turn.
    view: View,
    /// From a game over until the server stops or a new game starts.
    intermission: Option<Timer>,
    shutdown: Option<Timer>,
    hosts_game_duration: Option<f32>,
    is_paused: bool,
    travel: Travel,

    origins: Origins,
    denied: Denied,
    /// `None` if no file keeps the bans.
    ban_changes: Option<VecDeque<BanChange>>,
    limits: Limits,
    is_locked: bool,
    /// An operator's lock ends with the last pilot, since no operator could get in to open it.
    lock_lapses: bool,
    queue: Queue,
    tickets: Tickets,
    absentees: Absentees,
    peers: BTreeMap<SocketAddr, Peer>,
    outbox: Outbox,
    notes: VecDeque<Note>,
    lister: Option<Lister>,
    counts: Counts,
    clock: Clock,
    /// Whether the world takes the steps of this tick. It takes all of them or none.
    is_moving: bool,
}

impl Core {
    /// `port` is the one that datagrams arrive on, where clients will be told to play.
    pub fn new(now: Instant, port: u16, config: Config) -> Result<Self, StartError> {
        let Config {
            map,
            host,
            seed,
            opponents,
            ..
        } = config;
        let world = new_world(Arc::clone(&map), config.rules, seed, opponents);
        let motd = config.motd.replace('\t', "    ");
        let mut core = Self {
            port,
            secret: config.secret,
            owner_key: OwnerKey::random(),
            seed,
            opponents,
            seating: Seating::new(&map, world.rules(), opponents),
            setup: Setup::new(map, world.rules()),
            hangar: Hangar::new(world.rules(), &host),
            motd: motd.lines().map(|line| printable(line) + "\n").collect(),
            tape: (!host.record_file.is_empty()).then(|| Tape::new(now, &world)),
            clock: Clock::new(now, world.rules()),
            is_moving: false,
            world,
            commands: Vec::new(),
            roster: Roster::default(),
            robots: Robots::new(config.robots, &config.robot_ships, seed),
            team_scores: [0.0; Team::COUNT],
            view: View::default(),
            intermission: None,
            shutdown: None,
            hosts_game_duration: config.hosts_game_duration,
            is_paused: false,
            travel: Travel::new(config.library, config.rotation),
            origins: Origins::default(),
            denied: Denied::new(&host.deny_hosts)?,
            ban_changes: None,
            limits: Limits::new(now, config.secret),
            is_locked: false,
            lock_lapses: false,
            queue: Queue::new(now),
            tickets: Tickets::default(),
            absentees: Absentees::default(),
            peers: BTreeMap::new(),
            outbox: Outbox::default(),
            notes: VecDeque::new(),
            lister: config.metaserver.map(|it| Lister::new(now, it)),
            counts: Counts::default(),
            host,
        };
        core.log_pace();
        core.seat_robots();
        core.handle_timeout(now);
        Ok(core)
    }

    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        self.clock.now = now;
        let origin = self.origins.of(from);
        self.counts.datagrams_in += 1;
        if self.clock.due.is_none() || self.denied.contains(origin.ip) {
            return self.counts.ignored += 1;
        }
        let is_playing = self.peers.get(&from).map(Peer::is_playing);
        if is_playing.is_some()
            && !is_request(datagram)
            && !self.is_successor(from, origin, datagram)
        {
            self.hear_peer(now, from, datagram);
            if is_playing == Some(true) {
                return;
            }
        } else {
            self.hear_stranger(now, from, origin, datagram);
        }
        if let Some(peer) = self.peers.get_mut(&from) {
            peer.send_login_segments(from, self.clock.ticks, &mut self.outbox);
        }
    }

    /// Runs one step if it is due. Ticks that a stall has missed are skipped, not made up.
    pub fn handle_timeout(&mut self, now: Instant) {
        if self.clock.advance(now) {
            self.run_step(now);
        }
    }

    /// From one step to the next.
    pub(crate) fn period(&self) -> Duration {
        self.clock.period
    }

    pub(crate) fn has_ended_tick(&self) -> bool {
        self.clock.step.is_last()
    }

    fn log_pace(&self) {
        let ticks_per_second = self.world.rules().ticks_per_second();
        let steps_per_tick = self.world.pace().steps();
        tracing::info!(%ticks_per_second, steps_per_tick, "running");
    }

    /// `None` once the server has stopped.
    pub fn poll_timeout(&self) -> Option<Instant> {
        self.clock.due
    }

    /// The next datagram to send, and where to.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, &[u8])> {
        let (to, datagram) = self.outbox.pop()?;
        self.counts.add_sent(datagram);
        Some((to, datagram))
    }

    /// All that [`poll_transmit`](Self::poll_transmit) would give.
    pub(crate) fn transmits(&mut self) -> impl Iterator<Item = (SocketAddr, &[u8])> {
        (self.outbox.drain()).inspect(|(_, datagram)| self.counts.add_sent(datagram))
    }

    /// Holds a solo game still for as long as no second person is in it. Connections and chat go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    /// From now on datagrams from `source` count as coming from `remote`, for bans, the limits
    /// and the log, and never as this machine's. `None` ends that, after a few seconds.
    pub fn set_stand_in(&mut self, now: Instant, source: SocketAddr, remote: Option<IpAddr>) {
        self.origins.declare(now, source, remote);
    }

    /// Whoever proves this is an operator. It is new for each core.
    pub fn owner_key(&self) -> &OwnerKey {
        &self.owner_key
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut players: Vec<_> = self.roster.pilots().cloned().collect();
        players.sort_by(|a, b| b.standing.score.total_cmp(&a.standing.score));
        Snapshot {
            map: Arc::clone(&self.setup.map),
            fps: self.setup.fps,
            ticks_per_second: self.world.rules().ticks_per_second(),
            pace: self.world.pace(),
            seats: self.seating.seats(),
            players,
            people: self.roster.people().count(),
            waiting: self.queue.guests().len(),
            allows_viewing: self.world.rules().allow_viewing,
            is_locked: self.is_locked,
            is_paused: self.is_frozen(),
            is_shutting_down: self.is_shutting_down(),
            counts: self.counts,
            tick_times: TickTimes::default(),
        }
    }

    /// Whether there are pilots, and nobody is on the way in.
    pub(crate) fn is_all_in_play(&self) -> bool {
        !self.peers.is_empty()
            && self.tickets.is_empty()
            && self.peers.values().all(Peer::is_playing)
    }

    /// Original clients are told to play on this port.
    pub(crate) fn listen_at(&mut self, address: SocketAddr) {
        self.port = address.port();
        self.origins.own = Some(address.ip().to_canonical()).filter(|ip| !ip.is_unspecified());
    }

    fn digest(&self, of: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.secret, of).hash(&mut hasher);
        hasher.finish()
    }

    /// It has 30 bits, so that it stays positive in the originals' fields while it counts on.
    fn secret_number(&self, purpose: impl Hash) -> u32 {
        (self.digest(purpose) >> 34) as u32
    }

    /// Says goodbye to everyone, and takes no more datagrams.
    pub fn stop(&mut self) {
        self.stop_because("server exiting");
    }

    fn stop_because(&mut self, reason: &str) {
        if self.clock.due.take().is_some() {
            tracing::info!(reason, "stopping");
        }
        self.unlist();
        while let Some(&address) = self.peers.keys().next() {
            self.dismiss(address, reason);
        }
        self.record(|recorder, world| recorder.cut(world));
    }

    fn hear_peer(&mut self, now: Instant, from: SocketAddr, mut datagram: &[u8]) {
        while !datagram.is_empty()
            && let Some(peer) = self.peers.get_mut(&from)
        {
            let packet = ClientPacket::read(&mut datagram, peer.guest.dialect);
            match packet.and_then(|packet| peer.receive(now, self.clock.ticks, packet, &self.setup))
            {
                Ok(None) => {}
                Ok(Some(PeerRequest::Play { shape })) => self.board(now, from, shape.as_deref()),
                Ok(Some(PeerRequest::Talk(pilot, line))) => {
                    self.relay(now, (pilot, from), |speaker| speaker.types(&line));
                }
                Ok(Some(PeerRequest::Speak(pilot, speech))) => {
                    self.hear_speech(now, (pilot, from), speech)
                }
                Ok(Some(PeerRequest::Change(pilot, change))) => {
                    self.plan_change((pilot, from), change)
                }
                Ok(Some(PeerRequest::Quit)) => self.dismiss(from, "client quit"),
                Err(Malformed::Truncated) => return,
                Err(fault) => self.dismiss(from, &fault.to_string()),
            }
        }
    }

    fn board(&mut self, now: Instant, address: SocketAddr, shape: Option<&str>) {
        let Some(peer) = self.peers.get_mut(&address) else {
            return;
        };
        let career = self.absentees.take_career(&peer.guest, self.world.rules());
        let (ship, excuse) = self.hangar.issue(shape);
        let identity = peer.guest.identity.clone();
        if let Some(excuse) = excuse {
            tracing::info!(nick = identity.nick, "told: {excuse}");
            peer.guest.notices.push(excuse);
        }
        let mut entrant = Entrant::human(Arc::clone(&ship), identity.team);
        entrant.career = career;
        let id = self.roster.enrol(identity, Role::Person, ship);
        self.commands.push(Command::Join(id, entrant));
        peer.board(now, id);
    }

    fn dismiss(&mut self, address: SocketAddr, reason: &str) {
        if let Some(peer) = self.peers.get(&address) {
            for _ in 0..GOODBYES {
                self.outbox.send(address, |out| {
                    xpilot_wire::write_quit(out, reason, peer.guest.dialect)
                });
            }
        }
        self.forget_peer(address, reason);
    }

    fn forget_peer(&mut self, address: SocketAddr, reason: &str) {
        let Some(peer) = self.peers.remove(&address) else {
            return;
        };
        let Guest {
            identity, origin, ..
        } = &peer.guest;
        tracing::info!(nick = identity.nick, address = %origin.ip, reason, "left");
        self.note_absence(&peer);
        self.commands.extend(peer.pilot().map(Command::Leave));
        if peer.pilot().is_some() && self.is_deserted() && !self.host.no_quit {
            return self.stop_because("the last pilot has left, and noQuit is off");
        }
        self.seat_robots();
    }

    fn is_deserted(&self) -> bool {
        self.guests().chain(self.queue.guests()).next().is_none() && !self.travel.expects_anyone()
    }

    fn say(&mut self, audience: Audience, text: String) {
        self.record_line(audience, &text);
        if audience == Audience::Everyone {
            tracing::debug!(text, "told everyone");
        }
        self.tell(audience, &StreamPacket::Message(text));
    }

    fn tell(&mut self, audience: Audience, packet: &StreamPacket) {
        let plain = self.roster.in_plain(packet);
        for peer in self.peers.values_mut() {
            if peer.is_among(audience) {
                peer.tell_either(packet, plain.as_ref());
            }
        }
    }
}
