//! The XPilot server.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use tracing::Level;
use xpilot::flags::{self, Request};
use xpilot::{host, maps, report};
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;

const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    let outcome = match flags::words().and_then(flags::parse) {
        Ok(Request::Print(text)) => report::println(text),
        Ok(Request::Serve(layers)) => {
            let loaded = maps::load(&layers);
            report::eprint(&loaded.diagnostics);
            if loaded.has_errors() {
                return ExitCode::FAILURE;
            }
            serve(loaded)
        }
        Err(error) => {
            report::eprint(&[error]);
            return ExitCode::from(WRONG_USAGE);
        }
    };
    outcome.map_or_else(
        |error| {
            report::eprint(&[error]);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn serve(loaded: Loaded) -> Result<(), Diagnostic> {
    start_log();
    let server = host::public(loaded, None)?;
    report::println(host::invitation(server.local_addr()))?;
    server
        .run()
        .map_err(|cause| Diagnostic::error("network", format!("the network failed: {cause}")))
}

/// To standard error, at the level that `RUST_LOG` names.
fn start_log() {
    let level = std::env::var("RUST_LOG")
        .ok()
        .and_then(|name| name.parse().ok());
    let log = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false);
    // A closed standard error must not stop the game.
    let log = log
        .log_internal_errors(false)
        .with_max_level(level.unwrap_or(Level::INFO));
    if io::stderr().is_terminal() {
        log
    } else {
        log.with_ansi(false)
    }
    .init();
}
