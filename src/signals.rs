//! Ending cleanly on SIGINT, SIGTERM and SIGHUP.
//!
//! The first signal asks the program to say goodbye and finish its files. A second one kills it, in
//! case it is stuck.

use std::ffi::c_int;
use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use xpilot_formats::Diagnostic;
use xpilot_server::Server;

/// A closing terminal and `timeout` both signal twice at once, so a second signal waits this long.
const GRACE: Duration = Duration::from_secs(2);
#[cfg(unix)]
const HANGUP: Option<c_int> = Some(signal_hook::consts::SIGHUP);
#[cfg(not(unix))]
const HANGUP: Option<c_int> = None;

/// Catches all three signals. The cell is filled when the first one comes. Call this only once.
pub(crate) fn catch() -> Result<&'static OnceLock<()>, Diagnostic> {
    static STOP: OnceLock<()> = OnceLock::new();
    watch(hangup(), || _ = STOP.set(())).map_err(failure)?;
    Ok(&STOP)
}

/// Makes the signals stop a server. It decides about SIGHUP by itself, since `noQuit` can change.
///
/// # Errors
/// The system refuses a handler or a thread.
pub fn catch_for(server: &Server) -> Result<(), Diagnostic> {
    if let Some(signal) = hangup() {
        flag::register(signal, server.hangup_flag()).map_err(failure)?;
    }
    let stop = server.stop_flag();
    watch(None, move || stop.store(true, Ordering::Release)).map_err(failure)
}

fn watch(hangup: Option<c_int>, stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let mut next = waiter([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    let builder = thread::Builder::new().name("signals".to_owned());
    let watcher = builder.spawn(move || {
        next();
        stop();
        thread::sleep(GRACE);
        // This fails only for a signal that the library does not know.
        let _ = low_level::emulate_default_handler(next());
    });
    watcher.map(drop)
}

/// Gives a function that waits for the next of these signals.
#[cfg(unix)]
fn waiter(signals: impl Iterator<Item = c_int>) -> io::Result<impl FnMut() -> c_int> {
    let mut signals = signal_hook::iterator::Signals::new(signals)?;
    Ok(move || signals.forever().next().unwrap_or(SIGTERM))
}

/// Windows has no way to wait for a signal, so this looks for one 20 times a second.
#[cfg(not(unix))]
fn waiter(signals: impl Iterator<Item = c_int>) -> io::Result<impl FnMut() -> c_int> {
    let latest = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    for signal in signals {
        flag::register_usize(signal, latest.clone(), signal as usize)?;
    }
    Ok(move || {
        loop {
            match latest.swap(0, Ordering::SeqCst) {
                0 => thread::sleep(Duration::from_millis(50)),
                signal => break signal as c_int,
            }
        }
    })
}

/// SIGHUP, unless the program was started to ignore it, as `nohup` does.
fn hangup() -> Option<c_int> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => HANGUP.filter(|signal| mask >> (signal - 1) & 1 == 0),
        // Only Linux tells. Elsewhere, `nohup` never leaves a terminal on standard error.
        None => HANGUP.filter(|_| io::stderr().is_terminal()),
    }
}

fn failure(cause: io::Error) -> Diagnostic {
    Diagnostic::error("no-signals", format!("cannot catch signals: {cause}"))
}
