//! One pilot's connection, to a live server or to a game in lockstep.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::PyConnectionError;
use pyo3::prelude::*;
use xpilot::play::Guest;
use xpilot::report;
use xpilot_client::{Connection, Disconnect, Game, Login, OwnerKey, ServerOptions, State, inquiry};
use xpilot_formats::Diagnostic;
use xpilot_pilot::{Control, Handling, HandlingSet, Input, Key, Keys, Viewport};

use crate::arguments::{self, refusal};
use crate::frame::Frame;
use crate::lockstep::Seat;

/// How soon Ctrl-C is noticed while the server is silent.
const WATCH: Duration = Duration::from_millis(100);
/// Servers pause a pilot who has not changed a key for a minute, as one who has walked away. So a
/// key that does nothing is tapped after this many frames in flight.
const FRAMES_BETWEEN_SIGNS_OF_LIFE: u32 = 100;

enum Carrier {
    Live {
        connection: Connection,
        server: SocketAddr,
        woken: Mutex<Receiver<()>>,
    },
    Lockstep(Box<Seat>),
    Closed,
}

#[pyclass(module = "xpilot._native")]
pub(crate) struct Link {
    carrier: Carrier,
    latest: Option<Frame>,
    /// How many messages have been read.
    heard: usize,
    keys: Keys,
    frames_in_flight: u32,
    /// The power, turn speed and turn resistance at the start, and the spare ones.
    #[pyo3(get)]
    handlings: [[f32; 3]; 2],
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

    /// Waits for a frame of a later tick, and gives the newest. `None` means that the game is over.
    fn wait(&mut self, py: Python<'_>) -> PyResult<Option<Frame>> {
        let answered = self.latest.as_ref().map(|it| it.game.view.tick);
        let mut place = None;
        loop {
            let state = match &mut self.carrier {
                Carrier::Live { connection, .. } => connection.state(),
                Carrier::Lockstep(seat) => seat.client.state(),
                Carrier::Closed => return Ok(None),
            };
            match state {
                State::Playing(game) if Some(game.view.tick) != answered => {
                    if game.view.hud.flying {
                        self.show_life();
                    }
                    return self.next_frame(py, game).map(Some);
                }
                State::Closed(why @ Disconnect::Ended(_)) if answered.is_some() => {
                    report::eprint(&[Diagnostic::note("game-over", why.to_string())]);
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

    /// Says goodbye.
    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        if let Carrier::Lockstep(mut seat) = std::mem::replace(&mut self.carrier, Carrier::Closed) {
            seat.client.close(Disconnect::Left);
            seat.tick(py)?;
        }
        Ok(())
    }
}

impl Link {
    fn new(carrier: Carrier, login: &Login) -> Self {
        Self {
            carrier,
            latest: None,
            heard: 0,
            keys: Keys::NONE,
            frames_in_flight: 0,
            handlings: [login.handling, login.spare_handling].map(settings),
        }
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
        self.frames_in_flight = (self.frames_in_flight + 1) % FRAMES_BETWEEN_SIGNS_OF_LIFE;
        if self.frames_in_flight == 0 {
            let mut keys = self.keys;
            for is_down in [true, false] {
                keys.set(Key::Talk, is_down);
                self.input(keys.into());
            }
        }
    }

    /// The options are asked for once on each map, and then followed by the server's news.
    fn next_frame(&mut self, py: Python<'_>, mut game: Arc<Game>) -> PyResult<Frame> {
        let known = self.latest.as_ref().filter(|it| it.options.are_of(&game));
        let (mut options, mut map) = match known {
            Some(it) => (Arc::clone(&it.options), Some(Arc::clone(&it.map))),
            None => {
                let listed = match &self.carrier {
                    Carrier::Live {
                        connection, server, ..
                    } => {
                        let listed = py.detach(|| inquiry::options(*server)).map_err(lost)?;
                        // The answer has taken a few ticks.
                        if let State::Playing(newer) = connection.state() {
                            game = newer;
                        }
                        listed
                    }
                    Carrier::Lockstep(seat) => seat.options.clone(),
                    Carrier::Closed => BTreeMap::new(),
                };
                self.heard = 0;
                (Arc::new(ServerOptions::new(&game, &listed)), None)
            }
        };
        let messages = game.new_messages(&mut self.heard).iter();
        let messages = Vec::from_iter(messages.map(|it| it.text.clone()));
        for text in &messages {
            if Arc::make_mut(&mut options).hear(text) {
                map = None;
            }
        }
        let frame = Frame {
            has_new_options: map.is_none(),
            map: map.unwrap_or_else(|| options.map_with_gravity()),
            game,
            options,
            messages,
        };
        Ok(self.latest.insert(frame).clone())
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

/// The bit that stands for each key.
#[pyfunction]
pub(crate) fn key_bits() -> BTreeMap<String, u128> {
    let entry = |&key: &Key| (format!("{key:?}"), Keys::from_iter([key]).bits());
    Key::ALL.iter().map(entry).collect()
}
