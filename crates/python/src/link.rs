//! One pilot's connection, to a live server or to a game in lockstep.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyConnectionError, PyRuntimeError};
use pyo3::prelude::*;
use xpilot::play::Guest;
use xpilot::report;
use xpilot_client::{Connection, Disconnect, Game, Login, OwnerKey, ServerOptions, State, inquiry};
use xpilot_formats::Diagnostic;
use xpilot_formats::options::{self, Seconds, Value};
use xpilot_pilot::{
    Control, Handling, HandlingSet, Input, Item, Key, Keys, PilotId, Status, Viewport,
};

use crate::arguments::{self, refusal, wrong};
use crate::lockstep::Seat;
use crate::map::Map;
use crate::record::name_of;
use crate::view::View;

/// How soon Ctrl-C is noticed while the server is silent.
const WATCH: Duration = Duration::from_millis(100);
/// Servers pause a pilot who has not changed a key for a minute, as one who has walked away. So a
/// key that does nothing is tapped after this many views in flight.
const VIEWS_BETWEEN_SIGNS_OF_LIFE: u32 = 100;

enum Carrier {
    Live {
        connection: Connection,
        server: SocketAddr,
        woken: Mutex<Receiver<()>>,
    },
    Lockstep(Box<Seat>),
    Closed,
}

/// What the last call of [`Link::wait`] has found.
pub(crate) struct Known {
    pub(crate) game: Arc<Game>,
    pub(crate) options: ServerOptions,
    /// With gravity. Another allocation means another map, or other rules.
    pub(crate) map: Arc<xpilot_formats::Map>,
    /// How many messages have been read.
    heard: usize,
}

#[pyclass(module = "xpilot._native")]
pub(crate) struct Link {
    carrier: Carrier,
    known: Option<Known>,
    keys: Keys,
    views_in_flight: u32,
    /// The power, turn speed and turn resistance at the start, and the spare ones.
    #[pyo3(get)]
    handlings: [[f32; 3]; 2],
    /// Those that came with the latest view.
    #[pyo3(get)]
    messages: Vec<String>,
    /// Counts the maps and the changes of option.
    #[pyo3(get)]
    changes: u32,
    /// The server's reason, once it has ended the connection.
    #[pyo3(get)]
    ending: Option<String>,
}

#[pymethods]
impl Link {
    /// Starts to join a server. It takes the flags of `xpilot`, and a ship as an environment does.
    #[staticmethod]
    #[pyo3(signature = (words, ship = None))]
    fn live(py: Python<'_>, words: Vec<String>, ship: Option<&str>) -> PyResult<Self> {
        let mut guest = guest(words)?;
        if let Some(ship) = ship {
            guest.login.ship = arguments::ship(ship)?;
        }
        let found = py.detach(|| guest.find_server());
        let server = found.map_err(|error| PyConnectionError::new_err(error.message))?;
        let (wake, woken) = mpsc::sync_channel(1);
        let wake = move || _ = wake.try_send(());
        let carrier = Carrier::Live {
            connection: Connection::open(server, guest.login.clone(), wake)?,
            server,
            woken: Mutex::new(woken),
        };
        Ok(Self::new(carrier, &guest.login))
    }

    /// The same for a `Lockstep`, with its key and its options. Any host among the flags is passed over.
    #[staticmethod]
    fn lockstep(
        words: Vec<String>,
        owner_key: &str,
        options: BTreeMap<String, String>,
        exchange: Py<PyAny>,
    ) -> PyResult<Self> {
        let mut login = guest(words)?.login;
        // So that a script can meet itself.
        (login.owner_key, login.takes_a_number) = (OwnerKey::parse(owner_key), true);
        let seat = Seat::new(login.clone(), options, exchange);
        Ok(Self::new(Carrier::Lockstep(seat.into()), &login))
    }

    /// Waits for a view of a later tick, and gives the newest. `None` means that the game is over.
    fn wait(&mut self, py: Python<'_>) -> PyResult<Option<View>> {
        let answered = self.known.as_ref().map(|known| known.game.view.tick);
        let mut place = None;
        loop {
            let state = match &mut self.carrier {
                Carrier::Live { connection, .. } => connection.state(),
                Carrier::Lockstep(seat) => seat.client.state(),
                Carrier::Closed => return Ok(None),
            };
            match state {
                State::Playing(game) if Some(game.view.tick) != answered => {
                    let view = View::new(game.view.clone(), game.me);
                    self.learn(py, game)?;
                    if view.view.hud.flying {
                        self.show_life();
                    }
                    return Ok(Some(view));
                }
                State::Closed(Disconnect::Ended(reason)) if answered.is_some() => {
                    self.ending = Some(reason);
                    return Ok(None);
                }
                State::Closed(why) => return Err(lost(why)),
                State::Playing(_) | State::Connecting => {}
            }
            let queued = match &mut self.carrier {
                Carrier::Live {
                    connection, woken, ..
                } => {
                    py.detach(|| woken.get_mut().map(|it| it.recv_timeout(WATCH)).is_ok());
                    py.check_signals()?;
                    connection.queue_place()
                }
                Carrier::Lockstep(seat) => match seat.tick(py)? {
                    // Nobody would give up a base in time, since all run as fast as they can.
                    true if seat.client.queue_place().is_some() => {
                        return Err(lost(Disconnect::GameFull));
                    }
                    true => None,
                    false => return Ok(None),
                },
                Carrier::Closed => None,
            };
            if let Some(number) = queued.filter(|_| queued != place) {
                let message = format!("waiting for a base: number {number} in the queue");
                report::eprint(&[Diagnostic::note("queued", message)]);
            }
            place = queued;
        }
    }

    /// Sends every key that is held, as a sum of `key_bits`, and a move of the pointer to the right.
    #[pyo3(signature = (keys, pointer = 0))]
    fn press(&mut self, keys: u128, pointer: i16) {
        let keys = Keys::from_bits(keys);
        self.input(Input { keys, pointer });
    }

    /// Sets the power, the turn speed and the turn resistance.
    pub(crate) fn tune(&mut self, handling: [f32; 3]) {
        for (control, value) in Control::ALL.into_iter().zip(handling) {
            match &mut self.carrier {
                Carrier::Live { connection, .. } => {
                    connection.tune(HandlingSet::Active, control, value);
                }
                Carrier::Lockstep(seat) => seat.client.tune(HandlingSet::Active, control, value),
                Carrier::Closed => {}
            }
        }
    }

    fn talk(&mut self, text: &str) {
        match &mut self.carrier {
            Carrier::Live { connection, .. } => connection.talk(text),
            Carrier::Lockstep(seat) => seat.client.talk(text),
            Carrier::Closed => {}
        }
    }

    /// Says goodbye. What is known of the game can still be read.
    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Carrier::Lockstep(mut seat) = std::mem::replace(&mut self.carrier, Carrier::Closed) {
            seat.client.close(Disconnect::Left);
            seat.tick(py)?;
        }
        Ok(())
    }

    #[getter]
    fn map(&self) -> PyResult<Map> {
        Ok(Map(Arc::clone(&self.known()?.map)))
    }

    /// The score list, in order of arrival.
    #[getter]
    fn players(&self) -> PyResult<Vec<Player>> {
        Ok(self.known()?.game.players.iter().map(Player::of).collect())
    }

    /// The label, the points and the age in ticks of the latest awards, oldest first.
    #[getter]
    fn awards(&self) -> PyResult<Vec<(&str, f32, u32)>> {
        let game = &self.known()?.game;
        let age = |tick| game.view.tick.saturating_sub(tick);
        let awards = game.awards.iter();
        Ok(awards
            .map(|it| (&*it.label, it.points, age(it.tick)))
            .collect())
    }

    /// The round trip in ticks, or 0 until it is known.
    #[getter]
    fn lag(&self) -> PyResult<f32> {
        let game = &self.known()?.game;
        Ok(game.link.ping.unwrap_or_default().as_secs_f32() * game.tick_rate)
    }

    /// The value of one of the server's options.
    fn option(&self, py: Python<'_>, name: &str) -> PyResult<Py<PyAny>> {
        let known = &self.known()?.options;
        let Some(spec) = options::find(name).filter(|spec| spec.is_listed()) else {
            let hint = options::nearest(name, &[]).filter(|it| !it.eq_ignore_ascii_case(name));
            let hint = hint
                .map(|it| format!("; did you mean {it}?"))
                .unwrap_or_default();
            return Err(wrong(format!("servers give out no option {name}{hint}")));
        };
        match spec.get(&known.rules, &known.host) {
            Value::Bool(on) => u8::from(on).into_py_any(py),
            Value::Int(number) => number.into_py_any(py),
            // By way of its digits, so that 0.1 is Python's 0.1.
            Value::Real(real) | Value::Seconds(Seconds(real)) => {
                real.to_string().parse::<f64>()?.into_py_any(py)
            }
            other => other.to_string().into_py_any(py),
        }
    }
}

impl Link {
    fn new(carrier: Carrier, login: &Login) -> Self {
        Self {
            carrier,
            known: None,
            keys: Keys::NONE,
            views_in_flight: 0,
            handlings: [login.handling, login.spare_handling].map(settings),
            messages: Vec::new(),
            changes: 0,
            ending: None,
        }
    }

    pub(crate) fn known(&self) -> PyResult<&Known> {
        let early = || PyRuntimeError::new_err("the game has not been joined yet");
        self.known.as_ref().ok_or_else(early)
    }

    pub(crate) fn input(&mut self, input: Input) {
        self.keys = input.keys;
        match &mut self.carrier {
            Carrier::Live { connection, .. } => connection.input(input),
            Carrier::Lockstep(seat) => seat.client.input(input),
            Carrier::Closed => {}
        }
    }

    pub(crate) fn set_viewport(&mut self, viewport: Viewport) {
        match &mut self.carrier {
            Carrier::Live { connection, .. } => connection.set_viewport(viewport),
            Carrier::Lockstep(seat) => seat.client.set_viewport(viewport),
            Carrier::Closed => {}
        }
    }

    fn show_life(&mut self) {
        self.views_in_flight = (self.views_in_flight + 1) % VIEWS_BETWEEN_SIGNS_OF_LIFE;
        if self.views_in_flight == 0 {
            let mut keys = self.keys;
            for is_down in [true, false] {
                keys.set(Key::Talk, is_down);
                self.input(keys.into());
            }
        }
    }

    fn learn(&mut self, py: Python<'_>, game: Arc<Game>) -> PyResult<()> {
        let earlier = self.known.take().filter(|it| it.options.are_of(&game));
        let mut known = match earlier {
            Some(known) => Known { game, ..known },
            None => {
                let listed = match &self.carrier {
                    &Carrier::Live { server, .. } => {
                        py.detach(|| inquiry::options(server)).map_err(lost)?
                    }
                    Carrier::Lockstep(seat) => seat.options.clone(),
                    Carrier::Closed => BTreeMap::new(),
                };
                let options = ServerOptions::new(&game, &listed);
                self.changes += 1;
                Known {
                    game,
                    map: options.map_with_gravity(),
                    options,
                    heard: 0,
                }
            }
        };
        self.messages.clear();
        for message in known.game.new_messages(&mut known.heard) {
            if known.options.hear(&message.text) {
                known.map = known.options.map_with_gravity();
                self.changes += 1;
            }
            self.messages.push(message.text.clone());
        }
        self.known = Some(known);
        Ok(())
    }
}

/// Sparks are left out, since no program looks at them and they are most of a frame.
fn guest(words: Vec<String>) -> PyResult<Guest> {
    let mut guest = Guest::parse(words).map_err(|error| refusal(&[error]))?;
    guest.login.viewport.sparks = 0;
    Ok(guest)
}

pub(crate) fn settings(handling: Handling) -> [f32; 3] {
    Control::ALL.map(|control| handling.get(control))
}

fn lost(why: Disconnect) -> PyErr {
    PyConnectionError::new_err(why.to_string())
}

/// A row of the score list.
#[pyclass(frozen, get_all, module = "xpilot._native")]
pub(crate) struct Player {
    id: u16,
    name: String,
    team: Option<u8>,
    score: f32,
    lives: i16,
    /// An index into the map's bases.
    base: Option<u16>,
    is_paused: bool,
    is_tank: bool,
}

impl Player {
    fn of(player: &xpilot_pilot::Player) -> Self {
        let standing = player.standing;
        Self {
            id: player.id.0,
            name: player.nick.clone(),
            team: player.team.map(u8::from),
            score: standing.score,
            lives: standing.lives,
            base: standing.base,
            is_paused: standing.status == Status::Paused,
            is_tank: standing.status == Status::Tank,
        }
    }
}

/// The bit that stands for each key.
#[pyfunction]
pub(crate) fn key_bits() -> BTreeMap<String, u128> {
    let entry = |&key: &Key| (format!("{key:?}"), Keys::from_iter([key]).bits());
    Key::ALL.iter().map(entry).collect()
}

/// In the order of their numbers in the protocol.
#[pyfunction]
pub(crate) fn item_names() -> [String; Item::ALL.len()] {
    Item::ALL.map(name_of)
}

/// What is seen before a game is joined.
#[pyfunction]
pub(crate) fn empty_view() -> View {
    View::new(xpilot_pilot::View::default(), PilotId(0))
}
