//! The XPilot server.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tracing::Level;
use xpilot::flags::{self, Request};
use xpilot::{host, report, signals, web};
use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::Layers;
use xpilot_server::Log;

const WRONG_USAGE: u8 = 2;
/// How long a server that has stopped waits for its log to be read.
const LOG_PATIENCE: Duration = Duration::from_secs(2);

fn main() -> ExitCode {
    let outcome = match flags::words().and_then(flags::parse) {
        Ok(Request::Print(text)) => report::println(text),
        Ok(Request::Serve(layers)) => {
            let loaded = host::load(&layers);
            report::eprint(&loaded.diagnostics);
            if loaded.has_errors() {
                return ExitCode::FAILURE;
            }
            start_log(loaded.host.log_json).and_then(|log| {
                let outcome = serve(&layers, loaded);
                log.drain(LOG_PATIENCE);
                outcome
            })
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
    let settings = loaded.host.clone();
    let server = host::serve(layers, loaded, None)?;
    signals::catch_for(&server)?;
    let recording = server.recording().map(ToOwned::to_owned);
    let server = Arc::new(server.spawn().map_err(failure)?);
    let gateway = match web::beside(&server, &settings) {
        Ok(gateway) => gateway,
        Err(error) => {
            // The recording is our own and holds no game, so each failed start would leave one more.
            drop(server);
            let _ = recording.map(std::fs::remove_file);
            return Err(error);
        }
    };
    report::println(host::invitation(server.local_addr()))?;
    if let Some(gateway) = &gateway {
        report::println(web::invitation(gateway))?;
    }
    server.wait().map_err(failure)
}

fn failure(cause: io::Error) -> Diagnostic {
    Diagnostic::error("cannot-serve", format!("the server failed: {cause}"))
}

/// To standard error, at the level that `RUST_LOG` names.
fn start_log(as_json: bool) -> Result<Arc<Log>, Diagnostic> {
    let writer = Arc::new(Log::to(io::stderr()).map_err(failure)?);
    let level = std::env::var("RUST_LOG")
        .ok()
        .and_then(|name| name.parse().ok());
    let log = tracing_subscriber::fmt()
        .with_writer(Arc::clone(&writer))
        .with_target(false)
        .with_max_level(level.unwrap_or(Level::INFO));
    if as_json {
        log.json().flatten_event(true).init();
    } else if io::stderr().is_terminal() {
        log.init();
    } else {
        log.with_ansi(false).init();
    }
    Ok(writer)
}
