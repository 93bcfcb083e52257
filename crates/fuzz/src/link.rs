//! A real client and a real server, with the fuzzer between them.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use xpilot_client::{Client, Follow, Login, PilotKey, State};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Input, Keys, PilotId};
use xpilot_server::{Config, Core};
use xpilot_wire::contact::{Query, Request};
use xpilot_wire::{Dialect, Extensions, MAX_DATAGRAM, Version};

const SERVER: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 15345));
/// On loopback, so that the owner's orders are within reach.
const CLIENT: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 40000));
const STEP: Duration = Duration::from_millis(36);
const STEPS_IN_A_TICK: u8 = 2;
const MAX_STEPS: usize = 24;

const MAP: &str = r"
mapName: Fuzz
teamPlay: yes
allowViewing: yes
maxRobots: 0
stepsPerTick: 2
password: p
initialMines: 4
initialMissiles: 4
initialLasers: 1
initialECMs: 1
initialTanks: 1
mapData: \multiline: End
xxxxxxxxxx
x  c  @  x
# *    * x
x!  @   !x
x 1 1 2 2x
xxxxxxxxxx
End
";

const POLYGON_MAP: &str = r#"<XPilotMap><GeneralOptions>
<Option name="mapWidth" value="1100"/><Option name="mapHeight" value="1200"/>
<Option name="teamPlay" value="yes"/><Option name="maxRobots" value="0"/>
<Option name="FPS" value="28"/><Option name="gameSpeed" value="14"/>
<Option name="allowViewing" value="yes"/>
<Option name="password" value="p"/><Option name="baselessPausing" value="yes"/>
<Option name="pausedFPS" value="9"/><Option name="initialMissiles" value="4"/>
</GeneralOptions>
<Edgestyle id="e"/><Bmpstyle id="t" filename="t.ppm"/>
<Polystyle id="p" defedge="e" flags="2"/><Polystyle id="d" defedge="e"/>
<Polygon x="60000" y="6000" style="p"><Offset x="29000" y="0"/>
<Offset x="0" y="3000" style="internal"/><Offset x="-29000" y="-3000" style="e"/></Polygon>
<Cannon x="9000" y="16100"><Polygon x="8000" y="15000" style="p"><Style state="destroyed" id="d"/>
<Offset x="2000" y="0"/><Offset x="-1000" y="1000"/><Offset x="-1000" y="-1000"/></Polygon></Cannon>
<Base team="1" x="9000" y="11000"/><Base team="3" x="13000" y="11000" dir="50"/>
<Fuel x="11000" y="11000"/><Ball team="3" x="11000" y="14000" style="d"/>
</XPilotMap>"#;
/// Two pixels.
const TEXTURE: &[u8] = b"P6 2 1 255 abcdef";

/// On blocks, and on polygons.
static GAMES: LazyLock<[Config; 2]> = LazyLock::new(|| {
    [MAP, POLYGON_MAP].map(|text| {
        let source = Source::new("fuzz", text);
        let loaded = map::load_with_files(&source, &Layers::stock(), &|_| Some(TEXTURE.to_vec()));
        let map = Arc::new(loaded.map.expect("the map is sound"));
        let mut config = Config::new(map, loaded.rules, loaded.host, 1);
        config.secret = 1;
        config
    })
});

/// The bit of a script's first byte that chooses the polygon map.
const ON_POLYGONS: u8 = 0x80;
/// The one that makes the client a spectator, of a robot.
const WATCHING: u8 = 0x40;

fn game(choice: u8) -> &'static Config {
    &GAMES[usize::from(choice & ON_POLYGONS != 0)]
}

/// Our own with or without prediction, or that of a release of the original. On polygons, half of
/// those releases are NG's.
pub fn dialect(choice: u8) -> Dialect {
    const VERSIONS: [u16; 12] = [
        0x3103, 0x3200, 0x3201, 0x3280, 0x3310, 0x3430, 0x3800, 0x4101, 0x4203, 0x4401, 0x4500,
        0x4501,
    ];
    const NG_VERSIONS: [u16; 6] = [0x4F15, 0x4F15, 0x4F14, 0x4F13, 0x4F12, 0x4F11];
    let (index, extensions) = (usize::from(choice % 16), Extensions::all());
    let (ng, newest) = match choice & ON_POLYGONS {
        0 => (None, Version::NEWEST),
        _ => (NG_VERSIONS.get(index), Version::POLYGONS),
    };
    match ng.or(VERSIONS.get(index)) {
        Some(&version) => Dialect::new(Version(version), None),
        None if index == 12 => Dialect::new(newest, Some(extensions - Extensions::PREDICTION)),
        None => Dialect::new(newest, Some(extensions)),
    }
}

pub fn extent(choice: u8) -> map::Extent {
    game(choice).map.extent()
}

/// The end that gets the fuzzer's bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Server,
    Client,
}

/// Plays a script: a map and a dialect, and then steps of a verb, a length and that many bytes. A step hands
/// over its bytes as a datagram, has the pilot type them or take them for a nick, or writes them into
/// the next honest datagram, or takes them for keys and a move of the pointer, or for a spectator's or a
/// gateway's wish. It then lets up to 7 ticks pass.
pub fn play(victim: End, script: &[u8]) {
    let [choice, script @ ..] = script else {
        return;
    };
    let mut link = Link::new(victim, *choice);
    let mut script = script;
    for _ in 0..MAX_STEPS {
        let [verb, length, rest @ ..] = script else {
            break;
        };
        let (bytes, rest) = rest.split_at(rest.len().min(usize::from(*length)));
        script = rest;
        let text = String::from_utf8_lossy(bytes);
        match verb >> 5 {
            0..3 => link.deliver(victim, bytes),
            3 => link.client.talk(&text),
            4 => link.client.change(&Login::new(text)),
            5 if verb & 0x10 != 0 => link.ask(bytes),
            5 => link.press(bytes),
            _ => link.forgery = bytes,
        }
        for _ in 0..verb % 8 * STEPS_IN_A_TICK {
            link.step();
        }
    }
}

struct Link<'a> {
    now: Instant,
    server: Core,
    client: Client,
    dialect: Dialect,
    victim: End,
    /// An offset, and the bytes to put there.
    forgery: &'a [u8],
}

impl Link<'_> {
    fn new(victim: End, choice: u8) -> Self {
        let now = Instant::now();
        let mut login = Login::new("Ace");
        (login.predicts, login.frames_per_tick) = (true, u8::MAX);
        login.key = Some(PilotKey::new(b"key"));
        (login.watches, login.comes_back) = (choice & WATCHING != 0, true);
        let mut config = game(choice).clone();
        config.rules.max_robots = 2 * i32::from(login.watches);
        config.rules.restrict_robots = false;
        Self {
            now,
            server: Core::new(now, SERVER.port(), config).expect("the game can start"),
            client: Client::new(now, SERVER, CLIENT.port(), login),
            dialect: dialect(choice),
            victim,
            forgery: &[],
        }
    }

    fn press(&mut self, bytes: &[u8]) {
        let bits = bytes
            .iter()
            .fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let (keys, pointer) = (Keys::from_bits(bits >> 16), bits as i16);
        self.client.input_at(self.now, Input { keys, pointer });
    }

    fn ask(&mut self, bytes: &[u8]) {
        let client = &mut self.client;
        match *bytes {
            [0] => client.follow(Follow::Next),
            [1] => client.follow(Follow::Previous),
            [2, id] => client.follow(Follow::Pilot(PilotId(id.into()))),
            [3] => client.stop_waiting(),
            [4, is_away] => client.set_away(is_away != 0),
            _ => client.play(&Login::new(String::from_utf8_lossy(bytes))),
        }
    }

    fn step(&mut self) {
        if let State::Playing(game) = self.client.state() {
            std::hint::black_box(game.forecast(self.now));
        }
        self.now += STEP;
        self.server.handle_timeout(self.now);
        self.client.handle_timeout(self.now);
        while let Some(transmit) = self.client.poll_transmit() {
            let datagram = self.backdate(transmit.datagram);
            self.carry(End::Server, datagram);
        }
        while let Some((_, datagram)) = self.server.poll_transmit() {
            assert!(datagram.len() <= MAX_DATAGRAM);
            let datagram = datagram.to_vec();
            self.carry(End::Client, datagram);
        }
    }

    /// Both ends speak the version that the first contact names.
    fn backdate(&self, mut datagram: Vec<u8>) -> Vec<u8> {
        if let Ok(mut request) = Request::read(&datagram)
            && request.query == Query::Contact
        {
            (request.version, request.greeting) =
                (self.dialect.version(), self.dialect.extensions());
            datagram.clear();
            request.write(&mut datagram);
        }
        datagram
    }

    fn carry(&mut self, to: End, mut datagram: Vec<u8>) {
        if to == self.victim
            && let [offset, bytes @ ..] = std::mem::take(&mut self.forgery)
        {
            let start = datagram.len().min(usize::from(*offset));
            let end = datagram.len().min(start + bytes.len());
            datagram.splice(start..end, bytes.iter().copied());
        }
        self.deliver(to, &datagram);
    }

    /// No fuzzer would guess the owner's key, so an empty user name stands for it.
    fn as_owner(&self, datagram: &[u8]) -> Option<Vec<u8>> {
        let mut request = Request::read(datagram)
            .ok()
            .filter(|it| it.user.is_empty())?;
        request.user = self.server.owner_key().reveal().to_owned();
        let mut signed = Vec::new();
        request.write(&mut signed);
        Some(signed)
    }

    fn deliver(&mut self, to: End, datagram: &[u8]) {
        match to {
            End::Server => {
                let signed = self.as_owner(datagram);
                (self.server).handle_datagram(
                    self.now,
                    CLIENT,
                    signed.as_deref().unwrap_or(datagram),
                );
            }
            End::Client => self.client.handle_datagram(self.now, SERVER, datagram),
        }
    }
}
