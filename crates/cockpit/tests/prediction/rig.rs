//! A real cockpit, client and server over a fake link, in virtual time.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_client::controls::{Action, Controls, Preferences};
use xpilot_client::{Client, Game, Login, State};
use xpilot_cockpit::sound::Cue;
use xpilot_cockpit::{Cockpit, Link};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, Follow, HandlingSet, Input, Key, View};
use xpilot_scene::Layout;
use xpilot_server::{Config, Core, Opponents};
use xpilot_wire::contact::{Query, Request};
use xpilot_wire::{Dialect, Downlink, Extensions, Frame, Version};

const SERVER: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(192, 0, 2, 1), 15345));
const CLIENT: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(192, 0, 2, 2), 40000));
/// Of a display with 60 pictures a second.
pub(crate) const REFRESH: Duration = Duration::from_nanos(16_666_667);

/// What happens to each datagram, in either direction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Network {
    /// The least delay, and up to how much more, in microseconds.
    pub(crate) delay: u32,
    pub(crate) jitter: u32,
    pub(crate) loss_percent: u32,
    /// The chance of a few bytes of a frame being changed.
    pub(crate) damage_percent: u32,
    /// What the client greets the server with.
    pub(crate) extensions: Option<Extensions>,
}

impl Network {
    /// A round trip of 100 ms on average, with 20 ms of jitter and 5% loss each way.
    pub(crate) const POOR: Self = Self {
        delay: 40_000,
        jitter: 20_000,
        loss_percent: 5,
        damage_percent: 0,
        extensions: Some(Extensions::all()),
    };
}

/// What is on the screen at one time.
pub(crate) struct Picture {
    pub(crate) at: Instant,
    /// Of the game, with a fraction. `None` if it is no forecast.
    pub(crate) steps: Option<f64>,
    /// With everything where it is painted.
    pub(crate) view: View,
    /// Of the pilot's hull as it is painted, in heading steps.
    pub(crate) nose: Option<f32>,
}

/// A client with the rig's time.
pub(crate) struct TimedClient {
    pub(crate) client: Client,
    pub(crate) now: Instant,
}

impl Link for TimedClient {
    fn state(&self) -> State {
        self.client.state()
    }

    fn input(&mut self, input: Input) {
        self.client.input_at(self.now, input);
    }

    fn tune(&mut self, set: HandlingSet, control: Control, value: f32) {
        self.client.tune(set, control, value);
    }

    fn follow(&mut self, whom: Follow) {
        self.client.follow(whom);
    }

    fn stop_waiting(&mut self) {
        self.client.stop_waiting();
    }
}

pub(crate) struct Rig {
    pub(crate) network: Network,
    pub(crate) server: Core,
    pub(crate) link: TimedClient,
    pub(crate) cockpit: Cockpit,
    pub(crate) pictures: Vec<Picture>,
    pub(crate) cues: Vec<Cue>,
    /// Every frame that the server has sent, lost or not, by its step, and when it was sent.
    pub(crate) truth: BTreeMap<u64, (Instant, Frame)>,
    /// Up and down.
    pub(crate) bytes: [usize; 2],
    /// Until then the server's datagrams queue up on their way.
    pub(crate) frames_wait_until: Instant,
    /// Until then the server does nothing, and reads nothing.
    pub(crate) server_stalls_until: Instant,
    next_picture: Instant,
    /// By arrival and then by the order of sending, each with where it goes.
    in_flight: BTreeMap<(Instant, usize), (SocketAddr, Vec<u8>)>,
    dice: Pcg32,
}

impl Rig {
    /// The pilot is an operator, has the shield down, and has been in the game for some seconds.
    pub(crate) fn new(map: &str, options: &[(&str, &str)], network: Network, seed: u64) -> Self {
        let mut layers = Layers::stock();
        for (name, value) in options {
            layers.set(name, value).expect("a sound option");
        }
        let loaded = map::load(&Source::new("test.xp", map), &layers);
        let map = Arc::new(loaded.map.expect("a sound map"));
        let mut config = Config::new(map, loaded.rules, loaded.host, seed);
        config.secret = 1;
        // Only a solo game can be paused.
        config.opponents = (config.rules.max_robots == 0).then_some(Opponents::Exactly(0));
        let now = Instant::now();
        let server = Core::new(now, SERVER.port(), config).expect("the game can start");
        let mut login = Login::new("Ace");
        (login.predicts, login.frames_per_tick) = (true, u8::MAX);
        login.owner_key = network.extensions.map(|_| server.owner_key().clone());
        let client = Client::new(now, SERVER, CLIENT.port(), login);
        let mut rig = Self {
            network,
            server,
            link: TimedClient { client, now },
            cockpit: Cockpit::new(Controls::new(Preferences::default())),
            pictures: Vec::new(),
            cues: Vec::new(),
            truth: BTreeMap::new(),
            bytes: [0; 2],
            frames_wait_until: now,
            server_stalls_until: now,
            next_picture: now,
            in_flight: BTreeMap::new(),
            dice: Pcg32::new(seed, 0),
        };
        rig.cockpit.options.hints = false;
        rig.run(5.0);
        rig.tap(Key::Shield, 0.1);
        rig.run(1.0);
        (rig.pictures, rig.cues, rig.bytes) = Default::default();
        rig
    }

    pub(crate) fn game(&self) -> Arc<Game> {
        match self.link.state() {
            State::Playing(game) => game,
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn set_key(&mut self, key: Key, is_down: bool) {
        let keysym = self
            .cockpit
            .controls
            .bindings()
            .keys(Action::Game(key))
            .next();
        match (keysym.expect("it has a key"), is_down) {
            (keysym, true) => drop(self.cockpit.press(keysym, &mut self.link)),
            (keysym, false) => self.cockpit.release(keysym, &mut self.link),
        }
    }

    pub(crate) fn tap(&mut self, key: Key, seconds: f32) {
        self.set_key(key, true);
        self.run(seconds);
        self.set_key(key, false);
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        self.run_until(self.link.now + Duration::from_secs_f32(seconds));
    }

    pub(crate) fn run_until(&mut self, end: Instant) {
        loop {
            self.collect();
            let arrival = self.in_flight.keys().next().map(|key| key.0);
            let timers = [
                arrival,
                (self.server.poll_timeout()).map(|due| due.max(self.server_stalls_until)),
                self.link.client.poll_timeout(),
            ];
            let next = timers
                .into_iter()
                .flatten()
                .fold(self.next_picture, Instant::min);
            let now = self.link.now.max(next.min(end));
            self.link.now = now;
            if next > end {
                return;
            }
            if let Some(entry) = self.in_flight.first_entry().filter(|it| it.key().0 <= now) {
                match entry.remove() {
                    (SERVER, bytes) => self.server.handle_datagram(now, CLIENT, &bytes),
                    (_, bytes) => self.link.client.handle_datagram(now, SERVER, &bytes),
                }
            }
            if now >= self.server_stalls_until {
                self.server.handle_timeout(now);
            }
            self.link.client.handle_timeout(now);
            if now >= self.next_picture {
                self.next_picture += REFRESH;
                self.paint(now);
            }
        }
    }

    /// As the window does it.
    fn paint(&mut self, now: Instant) {
        let State::Playing(game) = self.link.state() else {
            return;
        };
        self.cockpit.follow(&game, &mut self.link);
        (self.cockpit).draw(now, Layout::new(Vec2::new(1024.0, 768.0)));
        self.cues.extend(self.cockpit.take_cues());
        let t = self.cockpit.progress(now).unwrap_or(0.0);
        let mut view = self.cockpit.drawn_view().expect("it has drawn").clone();
        view.centre += view.velocity * t;
        (view.ships.iter_mut()).for_each(|it| it.position += it.velocity * t);
        (view.shots.iter_mut()).for_each(|it| it.position += it.velocity * t);
        (view.sparks.iter_mut()).for_each(|it| it.position += it.velocity * t);
        (view.balls.iter_mut()).for_each(|it| it.position += it.velocity * t);
        let frame = self.cockpit.scene().expect("it has drawn").frame();
        let hull = (frame.own_ship.as_ref()).map(|it| frame.world.instances[it.parts.start]);
        self.pictures.push(Picture {
            at: now,
            steps: self.game().forecast(now).map(|it| it.steps),
            view,
            nose: hull.map(|hull| (hull.angle + hull.spin * t) * 128.0 / TAU),
        });
    }

    fn collect(&mut self) {
        while let Some((_, bytes)) = self.server.poll_transmit() {
            let bytes = bytes.to_vec();
            if let State::Playing(game) = self.link.state()
                && let version = game
                    .map
                    .polygons()
                    .map_or(Version::NEWEST, |_| Version::POLYGONS)
                && let dialect = Dialect::new(version, self.network.extensions)
                && let Ok(Downlink::Frame(frame, _)) =
                    Downlink::read(&bytes, dialect, Some(game.map.extent()))
            {
                self.truth
                    .insert(frame.view.steps(), (self.link.now, *frame));
            }
            self.post(CLIENT, bytes);
        }
        while let Some(mut transmit) = self.link.client.poll_transmit() {
            if let Ok(mut request) = Request::read(&transmit.datagram)
                && request.query == Query::Contact
            {
                request.greeting = self.network.extensions;
                transmit.datagram.clear();
                request.write(&mut transmit.datagram);
            }
            self.post(SERVER, transmit.datagram);
        }
    }

    fn post(&mut self, to: SocketAddr, mut bytes: Vec<u8>) {
        self.bytes[usize::from(to == CLIENT)] += bytes.len();
        let mut roll = |sides: u32| self.dice.next_u32() % sides;
        if to == CLIENT
            && self.network.damage_percent > 0
            && roll(100) < self.network.damage_percent
        {
            // The frame's step is spared, since one from far in the future would hide all the rest.
            for _ in 0..3 {
                let at = 12 + roll(150) as usize;
                bytes
                    .get_mut(at)
                    .into_iter()
                    .for_each(|byte| *byte = roll(256) as u8);
            }
        }
        if roll(100) >= self.network.loss_percent {
            let delay = self.network.delay + roll(self.network.jitter + 1);
            let arrival = self.link.now + Duration::from_micros(delay.into());
            let arrival = arrival.max(match to {
                CLIENT => self.frames_wait_until,
                _ => self.server_stalls_until,
            });
            self.in_flight
                .insert((arrival, self.bytes.iter().sum()), (to, bytes));
        }
    }
}
