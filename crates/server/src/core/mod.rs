//! The server as a state machine.

mod admission;
mod ending;
mod report;
mod rivalry;
mod scores;
mod seats;
mod talk;
mod tick;

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use xpilot_formats::map::Team;
use xpilot_formats::options::Host;
use xpilot_formats::printable;
use xpilot_pilot::{Countdown, View};
use xpilot_sim::{Command, Entrant, World};
use xpilot_wire::{ClientPacket, Malformed, Setup, StreamPacket, contact};

use self::admission::Ticket;
use crate::chat::Audience;
use crate::deny::DenyList;
use crate::hangar::Hangar;
use crate::outbox::Outbox;
use crate::peer::{Peer, Wish};
use crate::robots::Robots;
use crate::roster::{Role, Roster};
use crate::seating::Seating;
use crate::{Config, Note, StartError};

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
    denied: DenyList,
    setup: Setup,
    seating: Seating,
    hangar: Hangar,
    motd: String,

    world: World,
    /// For the world's next step, in the order that they arose.
    commands: Vec<Command>,
    roster: Roster,
    robots: Robots,
    /// As clients have been told them.
    team_scores: [f32; Team::COUNT],
    /// Filled again for each pilot in turn.
    view: View,
    /// From a game over until the server stops or a new game starts.
    ending: Option<Countdown>,

    tickets: Vec<Ticket>,
    peers: BTreeMap<SocketAddr, Peer>,
    outbox: Outbox,
    notes: VecDeque<Note>,
    /// Unlike the world's count, it goes on while the game waits for people.
    ticks: u32,
    /// `None` once the server has stopped.
    next_tick: Option<Instant>,
}

impl Core {
    /// `port` is the one that datagrams arrive on, where clients will be told to play.
    pub fn new(now: Instant, port: u16, config: Config) -> Result<Self, StartError> {
        let Config {
            map,
            mut rules,
            host,
            seed,
            robot_ships,
            robots,
            motd,
            opponents,
        } = config;
        let seating = Seating::new(&map, &rules, opponents);
        // Otherwise nobody could hurt anybody.
        rules.team_immunity &= !(opponents.is_some() && seating.has_one_team());
        let (setup, hangar) = (
            Setup::new(Arc::clone(&map), &rules),
            Hangar::new(&rules, &host),
        );
        let mut world = World::new(map, rules, seed);
        if opponents.is_some() {
            world.share_bases();
        }
        let mut core = Self {
            denied: DenyList::parse(&host.deny_hosts)?,
            host,
            port,
            setup,
            seating,
            hangar,
            motd: motd
                .replace('\t', "    ")
                .lines()
                .map(|line| printable(line) + "\n")
                .collect(),
            world,
            commands: Vec::new(),
            roster: Roster::default(),
            robots: Robots::new(robots, &robot_ships, seed),
            team_scores: [0.0; Team::COUNT],
            view: View::default(),
            ending: None,
            tickets: Vec::new(),
            peers: BTreeMap::new(),
            outbox: Outbox::default(),
            notes: VecDeque::new(),
            ticks: 0,
            next_tick: Some(now),
        };
        core.seat_robots();
        core.handle_timeout(now);
        Ok(core)
    }

    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        if self.next_tick.is_none() || self.denied.contains(from.ip()) {
            return;
        }
        if self.peers.contains_key(&from) && !contact::is_request(datagram) {
            self.hear_peer(now, from, datagram);
        } else {
            self.hear_stranger(now, from, datagram);
        }
        if let Some(peer) = self.peers.get_mut(&from) {
            peer.send_login_segments(from, self.ticks, &mut self.outbox);
        }
    }

    /// Runs one tick if it is due. Ticks that a stall has missed are skipped, not made up.
    pub fn handle_timeout(&mut self, now: Instant) {
        let Some(due) = self.next_tick.filter(|&due| due <= now) else {
            return;
        };
        let period = Duration::from_secs(1) / self.setup.fps.into();
        self.next_tick = Some(if now - due < period { due } else { now } + period);
        self.tick(now);
    }

    /// `None` once the server has stopped.
    pub fn poll_timeout(&self) -> Option<Instant> {
        self.next_tick
    }

    /// The next datagram to send, and where to.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, &[u8])> {
        self.outbox.pop()
    }

    /// Says goodbye to everyone, and takes no more datagrams.
    pub fn stop(&mut self) {
        self.stop_because("server exiting");
    }

    fn stop_because(&mut self, reason: &str) {
        self.next_tick = None;
        while let Some(&address) = self.peers.keys().next() {
            self.dismiss(address, reason);
        }
    }

    fn hear_peer(&mut self, now: Instant, from: SocketAddr, mut datagram: &[u8]) {
        while let Some(peer) = self.peers.get_mut(&from).filter(|_| !datagram.is_empty()) {
            let packet = ClientPacket::read(&mut datagram, peer.guest.dialect);
            match packet.and_then(|packet| peer.receive(now, self.ticks, packet, &self.setup)) {
                Ok(None) => {}
                Ok(Some(Wish::Play { shape })) => self.board(now, from, shape.as_deref()),
                Ok(Some(Wish::Command(command))) => self.commands.push(command),
                Ok(Some(Wish::Say(pilot, line))) => self.relay(pilot, from, &line),
                Ok(Some(Wish::Quit)) => self.dismiss(from, "client quit"),
                Err(Malformed::Truncated) => return,
                Err(fault) => self.dismiss(from, &fault.to_string()),
            }
        }
    }

    fn board(&mut self, now: Instant, address: SocketAddr, shape: Option<&str>) {
        let Some(peer) = self.peers.get_mut(&address) else {
            return;
        };
        let (ship, excuse) = self.hangar.issue(shape);
        let identity = peer.guest.identity.clone();
        if let Some(excuse) = excuse {
            tracing::info!(nick = identity.nick, "told: {excuse}");
            peer.guest.notices.push(excuse);
        }
        let entrant = Entrant::human(Arc::clone(&ship), identity.team);
        let id = self.roster.enrol(identity, Role::Person, ship);
        self.commands.push(Command::Join(id, entrant));
        peer.board(now, id);
    }

    fn dismiss(&mut self, address: SocketAddr, reason: &str) {
        let Some(peer) = self.peers.remove(&address) else {
            return;
        };
        tracing::info!(nick = peer.guest.identity.nick, %address, reason, "left");
        for _ in 0..GOODBYES {
            self.outbox.send(address, |out| {
                xpilot_wire::write_quit(out, reason, peer.guest.dialect)
            });
        }
        self.commands.extend(peer.pilot().map(Command::Leave));
        let was_last = peer.pilot().is_some() && self.peers.is_empty() && self.tickets.is_empty();
        if was_last && !self.host.no_quit && self.next_tick.take().is_some() {
            tracing::info!("stopping, since the last pilot has left and noQuit is off");
        }
        self.seat_robots();
    }

    fn say(&mut self, audience: Audience, text: String) {
        if audience == Audience::Everyone {
            tracing::debug!("{text}");
        }
        self.tell(audience, &StreamPacket::Message(text));
    }

    fn tell(&mut self, audience: Audience, packet: &StreamPacket) {
        for peer in self.peers.values_mut() {
            if peer.is_among(audience) {
                peer.tell(packet);
            }
        }
    }
}
