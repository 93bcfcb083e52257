//! The fake network, and the maps that are played on it.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_client::{Client, Disconnect, Game, Login, State};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Input, Key, Keys, Player};
use xpilot_server::{Config, Core, RankKeeper};
use xpilot_wire::contact::{Query, Request};
use xpilot_wire::{ClientPacket, Dialect, Version};

pub(crate) const SERVER: SocketAddr =
    SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(192, 0, 2, 1), 15345));
/// Client n has this port plus n.
const FIRST_PORT: u16 = 40_000;

/// A closed room with `bases` along its floor, no gravity, and no robots unless `options` ask.
pub(crate) fn room(bases: &str, options: &[(&str, &str)]) -> Config {
    let (wall, air) = ("x".repeat(22), format!("x{:20}x\n", ""));
    config(
        &format!("{wall}\n{}x{bases:20}x\n{wall}", air.repeat(8)),
        options,
    )
}

pub(crate) fn config(grid: &str, options: &[(&str, &str)]) -> Config {
    let text = format!(
        "mapName: Øya 星\nmapAuthor: nobody\ngravity: 0\nmaxRobots: 0\nmapData: \\multiline: End\n{grid}\nEnd\n"
    );
    loaded(text, options)
}

pub(crate) fn loaded(text: String, options: &[(&str, &str)]) -> Config {
    let mut layers = Layers::default();
    for (name, value) in options {
        layers.set(name, value).unwrap();
    }
    let loaded = map::load(&Source::new("test.xp", text), &layers);
    let mut config = Config::new(Arc::new(loaded.map.unwrap()), loaded.rules, loaded.host, 1);
    config.secret = 1;
    config
}

/// What happens to each datagram, in either direction. Chances are in per cent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub(crate) loss: u32,
    pub(crate) duplication: u32,
    /// The chance of one byte being changed.
    pub(crate) damage: u32,
    pub(crate) delay_ms: u32,
    /// Up to this much more delay, which reorders.
    pub(crate) jitter_ms: u32,
}

struct Datagram {
    from: SocketAddr,
    to: SocketAddr,
    bytes: Vec<u8>,
}

pub(crate) struct Net {
    pub(crate) now: Instant,
    pub(crate) link: Link,
    pub(crate) server: Core,
    pub(crate) clients: Vec<Client>,
    /// Every datagram that the server has sent to an address that is no client's.
    pub(crate) strays: Vec<Vec<u8>>,
    /// Every datagram in either direction, once a test has asked for them.
    pub(crate) overheard: Option<Vec<Vec<u8>>>,
    /// What has come for the addresses that a test listens at.
    pub(crate) mail: BTreeMap<SocketAddr, Vec<Vec<u8>>>,
    /// The clients whose programs are dead.
    pub(crate) killed: Vec<usize>,
    /// Those that nothing reaches.
    pub(crate) deaf: Vec<usize>,
    /// Clients that make contact from now on take the server for an original.
    pub(crate) hides_extensions: bool,
    /// Otherwise they wait, as on a slow disk.
    pub(crate) runs_map_jobs: bool,
    pub(crate) keeper: Option<RankKeeper>,
    /// The clients that are not on the usual machine.
    pub(crate) elsewhere: BTreeMap<usize, IpAddr>,
    /// By arrival, and then by the order of sending.
    in_flight: BTreeMap<(Instant, u64), Datagram>,
    sent: u64,
    dice: Pcg32,
}

impl Net {
    pub(crate) fn new(config: Config) -> Self {
        Self::over(Link::default(), 0, config)
    }

    pub(crate) fn over(link: Link, seed: u64, config: Config) -> Self {
        crate::log::listen();
        let now = Instant::now();
        Self {
            now,
            link,
            server: Core::new(now, SERVER.port(), config).unwrap(),
            clients: Vec::new(),
            strays: Vec::new(),
            overheard: None,
            mail: BTreeMap::new(),
            killed: Vec::new(),
            deaf: Vec::new(),
            hides_extensions: false,
            runs_map_jobs: true,
            keeper: None,
            elsewhere: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            sent: 0,
            dice: Pcg32::new(seed, 0),
        }
    }

    /// On the usual machine.
    pub(crate) fn address(client: usize) -> SocketAddr {
        ([192, 0, 2, 2], FIRST_PORT + client as u16).into()
    }

    fn source(&self, client: usize) -> SocketAddr {
        let usual = Self::address(client);
        (
            *self.elsewhere.get(&client).unwrap_or(&usual.ip()),
            usual.port(),
        )
            .into()
    }

    pub(crate) fn join_from(&mut self, ip: impl Into<Ipv4Addr>, login: Login) -> usize {
        self.elsewhere.insert(self.clients.len(), ip.into().into());
        self.join_as(login)
    }

    /// Starts a client, and returns its number.
    pub(crate) fn start(&mut self, login: Login) -> usize {
        let number = self.clients.len();
        self.clients.push(Client::new(
            self.now,
            SERVER,
            Self::address(number).port(),
            login,
        ));
        number
    }

    /// Runs until the new client is playing, is in the queue or has given up, and a moment more.
    pub(crate) fn join_as(&mut self, login: Login) -> usize {
        let client = self.start(login);
        for _ in 0..600 {
            let it = &self.clients[client];
            if matches!(it.state(), State::Connecting) && it.queue_place().is_none() {
                self.run(0.2);
            }
        }
        self.run(0.3);
        client
    }

    pub(crate) fn join(&mut self, nick: &str) -> usize {
        self.join_as(Login::new(nick))
    }

    pub(crate) fn game(&self, client: usize) -> Arc<Game> {
        match self.clients[client].state() {
            State::Playing(game) => game,
            other => panic!("client {client} is not playing: {other:?}"),
        }
    }

    pub(crate) fn farewell(&self, client: usize) -> Disconnect {
        match self.clients[client].state() {
            State::Closed(why) => why,
            _ => panic!("client {client} is still connected"),
        }
    }

    pub(crate) fn messages(&self, client: usize) -> Vec<String> {
        self.game(client)
            .messages
            .iter()
            .map(|message| message.text.clone())
            .collect()
    }

    pub(crate) fn has_heard(&self, client: usize, text: &str) -> bool {
        self.messages(client)
            .iter()
            .any(|message| message.contains(text))
    }

    pub(crate) fn hold(&mut self, client: usize, keys: &[Key]) {
        self.clients[client].input(Input::from(keys.iter().copied().collect::<Keys>()));
    }

    pub(crate) fn tap(&mut self, client: usize, key: Key) {
        self.hold(client, &[key]);
        self.hold(client, &[]);
        self.run(0.3);
    }

    /// Says a line, and gives all that the speaker hears in the next second.
    pub(crate) fn ask(&mut self, client: usize, line: &str) -> String {
        self.clients[client].talk(line);
        self.listen(client)
    }

    /// The same with a plain TALK packet. The server then ignores the client's own, earlier numbers.
    pub(crate) fn ask_as_original(&mut self, client: usize, line: &str) -> String {
        let (sequence, text) = (self.sent as u32 + 1000, line.to_owned());
        let (dialect, mut datagram) = (Dialect::new(Version::NEWEST, None), Vec::new());
        ClientPacket::Talk { sequence, text }.write(&mut datagram, dialect);
        self.post(self.source(client), SERVER, &datagram);
        self.listen(client)
    }

    fn listen(&mut self, client: usize) -> String {
        let asked = self.game(client).view.tick;
        self.run(1.0);
        let game = self.game(client);
        let new = game.messages.iter().filter(|message| message.tick > asked);
        new.map(|message| message.text.as_str())
            .collect::<Vec<_>>()
            .join("|")
    }

    /// A row of a client's score list.
    pub(crate) fn row(&self, client: usize, nick: &str) -> Player {
        let game = self.game(client);
        let row = game.players.iter().find(|player| player.nick == nick);
        row.unwrap_or_else(|| panic!("no {nick} in {:?}", game.players))
            .clone()
    }

    /// Runs until the client has heard `text`, which must be within `seconds`.
    pub(crate) fn run_until_heard(&mut self, client: usize, text: &str, seconds: u32) {
        for _ in 0..seconds * 10 {
            if self.has_heard(client, text) {
                return;
            }
            self.run(0.1);
        }
        panic!("no {text:?} in {:#?}", self.messages(client));
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        let end = self.now + Duration::from_secs_f32(seconds);
        loop {
            self.collect();
            let timers = self
                .clients
                .iter()
                .filter_map(Client::poll_timeout)
                .chain(self.server.poll_timeout());
            let next = timers
                .chain(self.in_flight.keys().next().map(|&(at, _)| at))
                .min();
            let Some(next) = next.filter(|&next| next <= end) else {
                break;
            };
            self.now = self.now.max(next);
            if let Some(arrival) = self
                .in_flight
                .first_entry()
                .filter(|entry| entry.key().0 <= self.now)
            {
                let datagram = arrival.remove();
                self.deliver(datagram);
            }
            self.server.handle_timeout(self.now);
            self.clients
                .iter_mut()
                .for_each(|client| client.handle_timeout(self.now));
        }
        self.now = end;
    }

    fn deliver(
        &mut self,
        Datagram {
            from,
            to,
            mut bytes,
        }: Datagram,
    ) {
        if self.hides_extensions
            && to == SERVER
            && let Ok(mut request) = Request::read(&bytes)
            && request.query == Query::Contact
        {
            request.greeting = None;
            bytes.clear();
            request.write(&mut bytes);
        }
        if to == SERVER {
            return self.server.handle_datagram(self.now, from, &bytes);
        }
        match (0..self.clients.len()).find(|&client| self.source(client) == to) {
            Some(client) if self.deaf.contains(&client) => {}
            Some(client) => self.clients[client].handle_datagram(self.now, from, &bytes),
            None => self
                .mail
                .get_mut(&to)
                .unwrap_or(&mut self.strays)
                .push(bytes),
        }
    }

    fn collect(&mut self) {
        if let Some((keeper, job)) = self.keeper.as_mut().zip(self.server.poll_rank_job()) {
            self.server.handle_rank_outcome(keeper.run([job]));
        }
        if let Some(job) = self
            .runs_map_jobs
            .then(|| self.server.poll_map_job())
            .flatten()
        {
            self.server.handle_map_outcome(self.now, job.run());
        }
        while let Some((to, bytes)) = self
            .server
            .poll_transmit()
            .map(|(to, bytes)| (to, bytes.to_vec()))
        {
            assert!(bytes.len() <= xpilot_wire::MAX_DATAGRAM);
            self.post(SERVER, to, &bytes);
        }
        for client in 0..self.clients.len() {
            while let Some(transmit) = self.clients[client].poll_transmit() {
                if !self.killed.contains(&client) {
                    self.post(self.source(client), transmit.to, &transmit.datagram);
                }
            }
        }
    }

    fn post(&mut self, from: SocketAddr, to: SocketAddr, bytes: &[u8]) {
        if let Some(overheard) = &mut self.overheard {
            overheard.push(bytes.to_vec());
        }
        let (link, mut roll) = (self.link, |sides: u32| self.dice.next_u32() % sides);
        let copies = if roll(100) < link.loss {
            0
        } else {
            1 + u32::from(roll(100) < link.duplication)
        };
        for _ in 0..copies {
            let mut bytes = bytes.to_vec();
            if roll(100) < link.damage {
                let at = roll(bytes.len() as u32) as usize;
                bytes[at] = roll(256) as u8;
            }
            let delay = Duration::from_millis((link.delay_ms + roll(link.jitter_ms + 1)).into());
            self.sent += 1;
            self.in_flight
                .insert((self.now + delay, self.sent), Datagram { from, to, bytes });
        }
    }
}
