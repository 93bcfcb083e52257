//! `xpilot`, the game.

mod address;
mod bot;
mod command;
mod guest;
mod headless;
mod identity;
mod own;
#[cfg(feature = "window")]
mod own_ships;
#[cfg(feature = "window")]
mod records;
#[cfg(feature = "window")]
pub(crate) mod services;
mod settings;
#[cfg(test)]
mod tests;
mod usage;

use std::process::ExitCode;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use xpilot_formats::Diagnostic;
use xpilot_formats::options::Layers;

use crate::{flags, report, signals, web};
use command::{GameChoice, Request};
pub use guest::Guest;
use own::OwnGame;
use settings::{Flags, Profile, UserFiles};
pub use usage::usage;

/// Why the program stops, and with which status.
struct Failure(u8, Diagnostic);

impl Failure {
    fn usage(error: Diagnostic) -> Self {
        Self(2, error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self(1, error)
    }
}

pub fn main() -> ExitCode {
    // The libraries' errors include why OpenGL would not start. Their warnings are of no use here.
    let filter = Targets::new()
        .with_default(Level::ERROR)
        .with_target("xpilot", Level::WARN);
    let log = tracing_subscriber::fmt().with_writer(std::io::stderr);
    // Reporting that the terminal is gone would panic.
    let log = log.log_internal_errors(false);
    let log = log.with_ansi(false).without_time().finish();
    log.with(filter).init();
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(status, error)) => {
            report::eprint(&[error]);
            ExitCode::from(status)
        }
    }
}

fn run() -> Result<(), Failure> {
    let request = flags::words(std::env::args_os()).and_then(command::parse);
    match request.map_err(Failure::usage)? {
        Request::Print(text) => Ok(report::println(text)?),
        Request::Headless(headless, host, port, flags) => {
            headless::run(&headless, &host, port, &flags)
        }
        Request::Play(game, flags) => run_game(game, &flags),
        Request::Browse(game, options, flags) => browse(game, &options, &flags),
    }
}

/// What the user's files say, for programs that have no flags for it. `xpilot` reports their faults.
#[cfg(feature = "window")]
pub(crate) fn stored_settings() -> Result<xpilot_settings::Settings, Diagnostic> {
    Ok(UserFiles::of_user().pilot(Flags::default())?.settings)
}

/// Also prints what is doubtful about their settings.
fn pilot(home: &UserFiles, flags: &Flags) -> Result<Profile, Failure> {
    let pilot = home.pilot(flags.clone()).map_err(Failure::usage)?;
    pilot.report();
    if pilot.has_new_call_sign
        && let Err(cause) = identity::keep_call_sign(home, &pilot.settings)
    {
        let message = format!("your call sign is not kept: {}", cause.message);
        report::eprint(&[Diagnostic::warning(cause.code, message)]);
    }
    Ok(pilot)
}

/// Serves the game as a page, until the program is interrupted. `options` say where.
fn browse(game: GameChoice, options: &Layers, flags: &Flags) -> Result<(), Failure> {
    let mut settings = pilot(&UserFiles::of_user(), flags)?.settings;
    let stop = signals::catch()?;
    let (game, query) = match game {
        GameChoice::School(None) => (GameChoice::Own(Layers::stock()), "?school"),
        GameChoice::Watched(..) => (game, "?watch"),
        _ => (game, ""),
    };
    let upstream = match game {
        GameChoice::School(_) => {
            return Err(Diagnostic::error(
                "no-window",
                "a lesson's file can be flown only in the window",
            )
            .into());
        }
        GameChoice::Own(layers) => {
            let folder = xpilot_settings::config_folder();
            let game = OwnGame::first(&layers, &mut settings.solo, folder.as_deref())?;
            game.announce()?;
            web::Upstream::Own(game.handle)
        }
        GameChoice::At(host, port) | GameChoice::Watched(host, port) => {
            web::Upstream::Foreign(address::look_up(&host, port.unwrap_or(settings.port))?)
        }
    };
    Ok(web::play(upstream, &options.host(), settings, query, stop)?)
}

fn browse_instead(why: &str, game: GameChoice, flags: &Flags) -> Result<(), Failure> {
    let message = format!("{why}; so the game is served to a browser");
    report::eprint(&[Diagnostic::note("no-window", message)]);
    let options = match &game {
        GameChoice::Own(layers) => layers.clone(),
        _ => Layers::stock(),
    };
    browse(game, &options, flags)
}

#[cfg(not(feature = "window"))]
fn run_game(game: GameChoice, flags: &Flags) -> Result<(), Failure> {
    browse_instead("this xpilot was built without its window", game, flags)
}

#[cfg(feature = "window")]
fn run_game(game: GameChoice, flags: &Flags) -> Result<(), Failure> {
    if let Err(why) = xpilot_desktop::check_display() {
        return browse_instead(&why.to_string(), game, flags);
    }
    let home = UserFiles::of_user();
    let mut pilot = pilot(&home, flags)?;
    let login = &mut pilot.settings.login;
    let _key = identity::take_key(home.folder.as_deref(), "window", flags, login);
    let stop = signals::catch()?;
    let (program, opening) = services::Program::with_game(home, &mut pilot, game)?;
    let outcome = program.run(opening, &pilot, stop);
    Ok(outcome.map_err(services::explain)?)
}
