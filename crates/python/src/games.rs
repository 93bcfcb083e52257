//! A batch of games, on which every form of environment stands.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{io::Write, thread};

use numpy::{Element, PyArray1, PyArray3, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyIndexError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use xpilot_pilot::Viewport;
use xpilot_training::{
    Action, Batch, BatchError, OBSERVATION_LEN, Observation, Report, Settings, Setup, Task,
    VIEWPORT, Verdict,
};

use crate::arguments::{self, wrong};
use crate::map::Map;
use crate::record::{Pair, pair};
use crate::render;
use crate::view::View;

pyo3::import_exception!(gymnasium.error, ResetNeeded);

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// The fields of Python's `_settings.Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    task: String,
    options: Vec<(String, String)>,
    ship: String,
    pilots: usize,
    robots: usize,
    teams: Vec<usize>,
    stand_ins: Vec<Option<usize>>,
    frame_skip: usize,
    max_steps: Option<usize>,
}

/// A task's proper name, its usual number of ships and its usual limit of steps.
#[pyfunction]
pub(crate) fn describe_task(name: &str) -> PyResult<(&'static str, usize, usize)> {
    let task: Task = name.parse().map_err(wrong)?;
    Ok((task.name(), task.ships(), task.max_steps()))
}

/// From easy to hard.
#[pyfunction]
pub(crate) fn task_names() -> [&'static str; Task::ALL.len()] {
    Task::ALL.map(Task::name)
}

#[pyfunction]
pub(crate) fn idle_action() -> [i64; 3] {
    Action::NOTHING.into()
}

/// The lock turns a call from a second thread into an error, since the first has let go of the GIL.
#[pyclass(module = "xpilot._native", frozen)]
pub(crate) struct Games(Mutex<Batch>);

#[pymethods]
impl Games {
    /// From what `__reduce__` gives.
    #[new]
    fn load(py: Python, bytes: &[u8]) -> PyResult<Self> {
        let batch = py.detach(|| Batch::from_bytes(bytes)).map_err(wrong)?;
        Ok(Self(Mutex::new(batch)))
    }

    #[staticmethod]
    fn create(request: Request, games: usize, threads: Option<usize>, seed: u64) -> PyResult<Self> {
        let task: Task = request.task.parse().map_err(wrong)?;
        // The seed is that of a `wild` map, which must be the same in every environment.
        let usual = [("map", task.map()), ("seed", "1")];
        let has_grid = (request.options.iter()).any(|it| it.0.eq_ignore_ascii_case("mapData"));
        let usual = usual
            .into_iter()
            .skip(has_grid.into())
            .chain(task.options());
        let usual = usual.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let options = Vec::from_iter(usual.chain(request.options));
        let (map, rules) = arguments::load(&arguments::layers(&options)?)?;
        let settings = Settings {
            task,
            pilots: request.pilots,
            robots: request.robots,
            teams: request.teams,
            stand_ins: request.stand_ins,
            frame_skip: request.frame_skip,
            max_steps: request.max_steps,
        };
        let ship = arguments::ship(&request.ship)?;
        let setup = Setup::new(settings, map, rules, ship).map_err(wrong)?;
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let batch = Batch::new(setup, games, threads.unwrap_or_else(cores), seed);
        Ok(Self(Mutex::new(batch.map_err(wrong)?)))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let bytes = this.get().batch()?.to_bytes()?;
        Ok((this.get_type(), (PyBytes::new(this.py(), &bytes),)))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(Mutex::new(self.batch()?.clone())))
    }

    #[getter]
    fn map(&self) -> PyResult<Map> {
        Ok(Map(Arc::clone(self.batch()?.setup().map())))
    }

    #[getter]
    fn steps_per_second(&self) -> PyResult<f32> {
        let batch = self.batch()?;
        let setup = batch.setup();
        Ok(setup.rules().ticks_per_second() / setup.settings().frame_skip as f32)
    }

    fn reset(
        &self,
        chosen: Vec<bool>,
        seeds: Vec<Option<u64>>,
        observations: Array<f32>,
    ) -> PyResult<()> {
        let (batch, py) = (&mut *self.batch()?, observations.py());
        write(&observations, batch.rows() * OBSERVATION_LEN, |numbers| {
            py.detach(|| batch.reset(&chosen, &seeds, rows_of(numbers)))
        })?
        .map_err(refusal)
    }

    fn observe(&self, observations: Array<f32>) -> PyResult<()> {
        let batch = &mut *self.batch()?;
        write(&observations, batch.rows() * OBSERVATION_LEN, |numbers| {
            batch.observe(rows_of(numbers))
        })
    }

    /// `results` are the observations, the rewards, and which rows are terminated and truncated.
    /// It gives each row's verdict: 1 for a success, -1 for a failure and 0 for none yet.
    fn step<'py>(
        &self,
        actions: Array<'py, i64>,
        restarts: bool,
        results: (Array<f32>, Array<f32>, Array<bool>, Array<bool>),
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let (batch, py) = (&mut *self.batch()?, actions.py());
        let (observations, rewards, terminated, truncated) = results;
        let actions = actions.try_readonly().map_err(wrong)?;
        let actions = actions.as_slice().map_err(wrong)?.as_chunks().0.iter();
        let actions = Result::<Vec<_>, _>::from_iter(actions.copied().map(Action::new));
        let (actions, rows) = (actions.map_err(wrong)?, batch.rows());
        let reports = write(&observations, rows * OBSERVATION_LEN, |numbers| {
            py.detach(|| batch.step(&actions, restarts, rows_of(numbers)))
        })?;
        let reports = reports.map_err(refusal)?;
        fill(&rewards, reports, |it| it.reward)?;
        fill(&terminated, reports, |it| {
            it.is_over && it.verdict.is_some()
        })?;
        fill(&truncated, reports, |it| it.is_over && it.verdict.is_none())?;
        let verdicts = reports.iter().map(|it| match it.verdict {
            Some(Verdict::Met) => 1,
            Some(Verdict::Failed) => -1,
            None => 0,
        });
        Ok(PyArray1::from_iter(py, verdicts))
    }

    fn view(&self, row: usize) -> PyResult<Option<View>> {
        let batch = self.batch()?;
        let (world, me, _) = batch.pilot(row).map_err(refusal)?;
        let viewport = Viewport {
            sparks: Viewport::ALL_SPARKS,
            ..VIEWPORT
        };
        Ok(world.view(me, viewport).map(|view| View::new(view, me)))
    }

    fn destination(&self, row: usize) -> PyResult<Option<Pair>> {
        Ok(self
            .batch()?
            .pilot(row)
            .map_err(refusal)?
            .2
            .place()
            .map(pair))
    }

    fn render<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let batch = &*self.batch()?;
        let (world, me, goal) = batch.pilot(row).map_err(refusal)?;
        let rgb = py.detach(|| render::picture(batch.setup(), world, me, goal));
        let rgb = rgb.ok_or_else(|| PyRuntimeError::new_err("the picture cannot be drawn"))?;
        PyArray1::from_vec(py, rgb).reshape([render::HEIGHT, render::WIDTH, 3])
    }

    fn save_recording(&self, py: Python, row: usize, path: PathBuf) -> PyResult<PathBuf> {
        let batch = &*self.batch()?;
        let bytes = py.detach(|| batch.recording(row)).map_err(refusal)??;
        let named = |cause: std::io::Error| {
            std::io::Error::new(
                cause.kind(),
                format!("cannot write {}: {cause}", path.display()),
            )
        };
        let (mut file, chosen) = xpilot_replay::create_file(&path).map_err(named)?;
        file.write_all(&bytes).map_err(named)?;
        Ok(chosen)
    }
}

impl Games {
    fn batch(&self) -> PyResult<MutexGuard<'_, Batch>> {
        let busy = "another thread is using this environment, and each needs one of its own";
        (self.0.try_lock()).map_err(|_| PyRuntimeError::new_err(busy))
    }
}

fn refusal(error: BatchError) -> PyErr {
    match error {
        BatchError::NotBegun(_) | BatchError::Over(_) => ResetNeeded::new_err(error.to_string()),
        BatchError::NoSuchRow(_) => PyIndexError::new_err(error.to_string()),
        BatchError::Length { .. } => wrong(error),
    }
}

fn rows_of(numbers: &mut [f32]) -> &mut [Observation] {
    numbers.as_chunks_mut().0
}

/// Lends the memory of an array that must have so many elements, in C's order.
fn write<T: Element, R>(
    array: &Array<T>,
    len: usize,
    writer: impl FnOnce(&mut [T]) -> R,
) -> PyResult<R> {
    if array.len() != len || !array.is_c_contiguous() {
        return Err(wrong(format!("a buffer must be {len} elements in a row")));
    }
    let mut array = array.try_readwrite().map_err(wrong)?;
    Ok(writer(array.as_slice_mut().map_err(wrong)?))
}

fn fill<T: Element>(array: &Array<T>, reports: &[Report], part: fn(&Report) -> T) -> PyResult<()> {
    write(array, reports.len(), |out| {
        (out.iter_mut().zip(reports)).for_each(|(out, report)| *out = part(report));
    })
}
