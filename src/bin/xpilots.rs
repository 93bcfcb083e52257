//! The XPilot server.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGTERM};
use tracing::Level;
use xpilot::flags::{self, Request};
use xpilot::{host, report, web};
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::Layers;

const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    let outcome = match flags::words().and_then(flags::parse) {
        Ok(Request::Print(text)) => report::println(text),
        Ok(Request::Serve(layers)) => {
            let loaded = host::load(&layers);
            report::eprint(&loaded.diagnostics);
            if loaded.has_errors() {
                return ExitCode::FAILURE;
            }
            serve(&layers, loaded)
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

fn serve(layers: &Layers, loaded: Loaded) -> Result<(), Diagnostic> {
    start_log(loaded.host.log_json);
    let settings = loaded.host.clone();
    let server = host::serve(layers, loaded, None)?;
    let failure = |cause| Diagnostic::error("cannot-serve", format!("the server failed: {cause}"));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, server.stop_flag()).map_err(failure)?;
    }
    let server = Arc::new(server.spawn().map_err(failure)?);
    let gateway = web::beside(&server, &settings)?;
    report::println(host::invitation(server.local_addr()))?;
    if let Some(gateway) = &gateway {
        report::println(web::invitation(gateway))?;
    }
    server.wait().map_err(failure)
}

/// To standard error, at the level that `RUST_LOG` names.
fn start_log(as_json: bool) {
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
    if as_json {
        log.json().flatten_event(true).init();
    } else if io::stderr().is_terminal() {
        log.init();
    } else {
        log.with_ansi(false).init();
    }
}
