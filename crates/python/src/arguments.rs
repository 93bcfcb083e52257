//! Maps, ships and options as Python names them, and the errors that it gets for wrong ones.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xpilot_formats::options::{self, Layers, Rules};
use xpilot_formats::ship::Strictness;
use xpilot_formats::{Diagnostic, Excerpt, Map, Ship};

pub(crate) fn wrong(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A line for each error among the diagnostics.
pub(crate) fn refusal(diagnostics: &[Diagnostic]) -> PyErr {
    let line = |error: &Diagnostic| {
        let mut error = error.clone();
        // Python has no command line for a place to be in.
        (error.place).take_if(|it| it.source().name() == "command line");
        match &error.help {
            Some(help) => format!("{error} ({help})"),
            None => error.to_string(),
        }
    };
    let errors = diagnostics.iter().filter(|it| it.is_error());
    wrong(Vec::from_iter(errors.map(line)).join("\n"))
}

/// Of two values for one option, the later wins. A value out of range is refused, where a command
/// line would only warn.
pub(crate) fn layers(options: &[(String, String)]) -> PyResult<Layers> {
    let mut layers = Layers::stock();
    for (name, value) in options {
        let outcome = match options::find(name) {
            Some(spec) => spec.parse(value).and_then(|_| layers.set(name, value)),
            None => layers.set(name, value).map_err(|error| {
                match options::nearest(name, &["mapData"]) {
                    Some(nearest) => error.with_help(format!("did you mean `{nearest}`?")),
                    None => error.with_help("`xpilots -help` lists the options"),
                }
            }),
        };
        outcome.map_err(|error| refusal(&[error]))?;
    }
    Ok(layers)
}

/// The map that the option `map` names, and its rules.
pub(crate) fn load(layers: &Layers) -> PyResult<(Arc<Map>, Rules)> {
    let loaded = xpilot::maps::load(layers);
    let is_playable = !loaded.has_errors();
    match loaded.map.filter(|_| is_playable) {
        Some(map) => Ok((Arc::new(map), loaded.rules)),
        None => Err(refusal(&loaded.diagnostics)),
    }
}

/// By a built-in ship's name, a shape, or the path of a file with one ship. Empty is the default.
pub(crate) fn ship(wanted: &str) -> PyResult<Ship> {
    let path = Path::new(wanted);
    let looks_like_a_path = wanted.contains(std::path::is_separator)
        || (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("shp"));
    let (shape, file) = match path.is_file() || (looks_like_a_path && !wanted.contains('(')) {
        true => (None, Some(path)),
        false => (Some(Excerpt::new("ship", wanted)), None),
    };
    let (ship, remarks) = xpilot::ships::resolve(shape.as_ref(), file, Strictness::Lenient)
        .map_err(|errors| refusal(&errors))?;
    match remarks.iter().find(|it| it.code == "no-ship") {
        Some(unchosen) => Err(wrong(unchosen)),
        None => Ok(ship),
    }
}
