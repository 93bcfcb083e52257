//! A policy's eyes and hands on a server, which are those that it had in training.

use std::sync::Arc;

use glam::Vec2;
use numpy::PyArray1;
use pyo3::prelude::*;
use xpilot_pilot::{Control, Handling, Input, Key, PilotId};
use xpilot_training::{Action, HANDLING, Helm, OBSERVATION_LEN, Observer, Task, VIEWPORT};

use crate::arguments::wrong;
use crate::frame::Frame;
use crate::link::{Link, settings};
use crate::record::Pair;

/// With this a held key turns by a quarter of the turn speed in each tick.
const KEY_TURN_RESISTANCE: f32 = 0.2;
const KEY_TURN_SPEED_A_STEP: f32 = 4.0;

#[pyclass(module = "xpilot._native")]
pub(crate) struct LivePilot {
    task: Task,
    destination: Option<Vec2>,
    /// With the map that it was made for.
    observer: Option<(Arc<xpilot_formats::Map>, Observer)>,
    helm: Helm,
    input: Input,
    /// The turn that the keys are set to, where the pointer is of no use.
    key_turn: i16,
}

#[pymethods]
impl LivePilot {
    #[new]
    fn new(link: &mut Link, task: &str, destination: Option<Pair>) -> PyResult<Self> {
        let (task, destination) = (task.parse().map_err(wrong)?, destination.map(Vec2::from));
        if task == Task::Navigate && destination.is_none() {
            return Err(wrong("the task Navigate needs a destination"));
        }
        if destination.is_some_and(|place| !place.is_finite()) {
            return Err(wrong("the destination must be two finite numbers"));
        }
        link.tune(settings(HANDLING));
        link.set_viewport(VIEWPORT);
        Ok(Self {
            task,
            destination,
            observer: None,
            helm: Helm::new(PilotId(0), None),
            input: Input::default(),
            key_turn: 0,
        })
    }

    fn observe<'py>(&mut self, py: Python<'py>, frame: &Frame) -> Bound<'py, PyArray1<f32>> {
        let (game, rules) = (&frame.game, &frame.options.rules);
        let team = game.player(game.me).and_then(|me| me.team);
        self.observer
            .take_if(|(map, _)| !Arc::ptr_eq(map, &frame.map));
        // A pilot's id changes with the map, and its team between two lives.
        if self.observer.is_none() || !game.view.hud.flying {
            self.helm = Helm::new(game.me, team);
            self.helm.destination = self.destination;
        }
        let (_, observer) = self.observer.get_or_insert_with(|| {
            let observer = Observer::new(self.task, Arc::clone(&frame.map), rules);
            (Arc::clone(&frame.map), observer)
        });
        let mut observation = [0.0; OBSERVATION_LEN];
        observer.observe(&game.view, &mut self.helm, &mut observation);
        PyArray1::from_slice(py, &observation)
    }

    /// Answers the last observation.
    fn decide(&mut self, action: [i64; 3]) -> PyResult<()> {
        self.input = self.helm.input(Action::new(action).map_err(wrong)?);
        Ok(())
    }

    /// Sends the last decision, for one more tick.
    fn act(&mut self, link: &mut Link, frame: &Frame) {
        if frame.game.exact_pointer {
            return link.input(self.input);
        }
        let Input { mut keys, pointer } = self.input;
        if pointer != std::mem::replace(&mut self.key_turn, pointer) {
            let mut handling = Handling {
                turn_resistance: KEY_TURN_RESISTANCE,
                ..HANDLING
            };
            let speed = KEY_TURN_SPEED_A_STEP * f32::from(pointer.abs());
            handling.set(Control::TurnSpeed, speed);
            // A turn keeps the speed with which it began, and must end with it too.
            link.input(keys.into());
            link.tune(settings(handling));
        }
        keys.set(Key::TurnLeft, pointer < 0);
        keys.set(Key::TurnRight, pointer > 0);
        link.input(keys.into());
    }
}
