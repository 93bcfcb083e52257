//! The programs that the package holds.

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

#[pyfunction]
pub(crate) fn xpilots(py: Python, arguments: Vec<OsString>) -> u8 {
    number(py.detach(|| xpilot::server_tool::main(arguments.into_iter())))
}

/// The tests verify recordings with it. It is no command, since that could hide the one with a window.
#[pyfunction]
pub(crate) fn xp_replay(py: Python, arguments: Vec<OsString>) -> u8 {
    number(py.detach(|| xpilot::replay_tool::main(arguments.into_iter())))
}

/// An `ExitCode` can only be compared.
fn number(code: ExitCode) -> u8 {
    (0..=u8::MAX).find(|&it| code == it.into()).unwrap_or(1)
}
