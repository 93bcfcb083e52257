//! What a connection knows after one tick.

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use xpilot_client::{Game, ServerOptions};
use xpilot_formats::options::{self, Seconds, Value};
use xpilot_pilot::{Item, PilotId, Status};

use crate::arguments::wrong;
use crate::map::Map;
use crate::record::name_of;
use crate::view::View;

/// It never changes, so a script's other threads can read it while the connection waits.
#[pyclass(frozen, module = "xpilot._native")]
#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) game: Arc<Game>,
    pub(crate) options: Arc<ServerOptions>,
    /// With gravity.
    pub(crate) map: Arc<xpilot_formats::Map>,
    /// Whether the map or an option has changed since the last frame, or this is the first.
    #[pyo3(get)]
    pub(crate) has_new_options: bool,
    /// Those that have come since the last frame.
    #[pyo3(get)]
    pub(crate) messages: Vec<String>,
}

#[pymethods]
impl Frame {
    #[getter]
    fn view(&self) -> View {
        View::new(self.game.view.clone(), self.game.me)
    }

    #[getter]
    fn map(&self) -> Map {
        Map(Arc::clone(&self.map))
    }

    /// The score list, in order of arrival.
    #[getter]
    fn players(&self) -> Vec<Player> {
        self.game.players.iter().map(Player::of).collect()
    }

    /// The label, the points and the age in ticks of the latest awards, oldest first.
    #[getter]
    fn awards(&self) -> Vec<(&str, f32, u32)> {
        let game = &self.game;
        let age = |tick| game.view.tick.saturating_sub(tick);
        let awards = game.awards.iter();
        awards
            .map(|it| (&*it.label, it.points, age(it.tick)))
            .collect()
    }

    /// The round trip in ticks, or 0 until it is known.
    #[getter]
    fn lag(&self) -> f32 {
        let game = &self.game;
        game.link.ping.unwrap_or_default().as_secs_f32() * game.tick_rate
    }

    /// The value of one of the server's options.
    fn option(&self, py: Python<'_>, name: &str) -> PyResult<Py<PyAny>> {
        let known = &self.options;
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
