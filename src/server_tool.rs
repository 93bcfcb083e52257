//! `xpilots`, the server.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use xpilot_formats::Diagnostic;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::Layers;

use crate::flags::{self, Request};
use crate::host::{self, Log};
use crate::{owner_key, report, signals, web};

const WRONG_USAGE: u8 = 2;

/// `arguments` begin with the program's name.
pub fn main(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let outcome = match flags::words(arguments).and_then(flags::parse) {
        Ok(Request::Print(text)) => report::println(text),
        Ok(Request::Serve(layers)) => {
            let loaded = host::load(&layers);
            report::eprint(&loaded.diagnostics);
            if loaded.has_errors() {
                return ExitCode::FAILURE;
            }
            let _log = Log::start(loaded.host.log_json);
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

fn serve(layers: &Layers, mut loaded: Loaded) -> Result<(), Diagnostic> {
    let folder = xpilot_settings::config_folder();
    host::keep_bans_in(folder.as_deref(), &mut loaded.host);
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
    // The game can do without an owner, as on a disk that cannot be written to.
    let _key_file = owner_key::keep(server.local_addr(), server.owner_key())
        .inspect_err(|error| tracing::warn!(%error, "cannot write the owner's key"));
    report::println(host::invitation(server.local_addr()))?;
    if let Some(gateway) = &gateway {
        report::println(web::invitation(gateway))?;
    }
    server.wait().map_err(failure)
}

fn failure(cause: io::Error) -> Diagnostic {
    Diagnostic::error("cannot-serve", format!("the server failed: {cause}"))
}
