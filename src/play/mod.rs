//! `xpilot`, the game.
// Without the window, what sets up a game for it is left over.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod address;
mod bot;
mod command;
mod errand;
mod settings;
#[cfg(feature = "window")]
#[path = "../studio.rs"]
pub mod studio;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
#[cfg(feature = "window")]
use xpilot_desktop::{Launch, Opening};
use xpilot_formats::Diagnostic;
use xpilot_formats::options::Layers;
use xpilot_formats::resources::Resources;
use xpilot_server::{Opponents, Server};

use crate::{flags, host, maps, report};
use command::{Game, Request};
use settings::{Flags, Settings};

const SHIP_REFUSED: &str = "Your ship cannot fly, so you have the default one.";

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
    let request = flags::words().and_then(command::parse);
    match request.map_err(Failure::usage)? {
        Request::Print(text) => Ok(report::println(text)?),
        Request::Errand(errand, host, port, flags) => errand::run(&errand, &host, port, &flags),
        Request::Play(game, flags) => run_game(game, &flags),
    }
}

/// Also prints what is doubtful about them.
fn resolve(flags: &Flags, file: &Resources) -> Result<Settings, Failure> {
    let settings = settings::resolve(flags, file).map_err(Failure::usage)?;
    report::eprint(&settings.warnings);
    report::eprint(&settings.ship_findings);
    if settings.ship_is_refused() {
        report::eprint(&[Diagnostic::note("default-ship", SHIP_REFUSED)]);
    }
    Ok(settings)
}

#[cfg(not(feature = "window"))]
fn run_game(_: Game, _: &Flags) -> Result<(), Failure> {
    let error = Diagnostic::error("no-window", "this xpilot was built without its window");
    let help = "it has only `-list` and `-bot`; to play, build it without `--no-default-features`";
    Err(error.with_help(help).into())
}

#[cfg(feature = "window")]
fn run_game(game: Game, flags: &Flags) -> Result<(), Failure> {
    let settings = pilot_settings(flags.clone())?;
    match game {
        Game::Own(layers) => Ok(host_and_play(layers, settings)?),
        Game::At(host, port) => {
            let server = address::look_up(&host, port.unwrap_or(settings.port))?;
            Ok(play(Opening::Game(server), launch(settings))?)
        }
    }
}

/// Opens the window on what `opening` makes for the pilot's ship, with their usual settings.
#[cfg(feature = "window")]
pub(crate) fn open_window(
    opening: impl FnOnce(&xpilot_formats::Ship) -> Result<Opening, Diagnostic>,
) -> Result<(), Diagnostic> {
    let settings = pilot_settings(Flags::default()).map_err(|Failure(_, error)| error)?;
    play(opening(&settings.login.ship)?, launch(settings))
}

/// The ship that an editor has kept ranks between the flags and `.xpilotrc`.
#[cfg(feature = "window")]
fn pilot_settings(mut flags: Flags) -> Result<Settings, Failure> {
    let (file, mut file_warnings) = settings::read_file();
    if !flags.contains_key("shipShape") && !flags.contains_key("shipShapeFile") {
        match studio::kept_ship() {
            Ok(shape) => flags.extend(shape.map(|shape| ("shipShape", shape))),
            Err(error) => file_warnings.push(Diagnostic::warning(error.code, error.message)),
        }
    }
    report::eprint(&file_warnings);
    resolve(&flags, &file)
}

#[cfg(feature = "window")]
fn host_and_play(layers: Layers, settings: Settings) -> Result<(), Diagnostic> {
    let has_address = has_address(&layers);
    let server = own_server(layers)?.spawn().map_err(|cause| {
        Diagnostic::error("cannot-serve", format!("cannot start the server: {cause}"))
    })?;
    let mut launch = launch(settings);
    if has_address {
        let invitation = host::invitation(server.local_addr());
        report::println(&invitation)?;
        launch.invitation = Some(invitation);
    }
    play(
        Opening::Game(address::from_here(server.local_addr())),
        launch,
    )
}

fn has_address(layers: &Layers) -> bool {
    layers.has_flag("serverHost") || layers.has_flag("port")
}

fn own_server(mut layers: Layers) -> Result<Server, Diagnostic> {
    let has_address = has_address(&layers);
    // Only `-serverHost` opens the game to the network.
    if !layers.has_flag("serverHost") {
        layers.set("serverHost", "127.0.0.1")?;
    }
    // Here no team is kept for the robots, so a map whose bases are all theirs must load too.
    layers.set("reserveRobotTeam", "no")?;
    let loaded = maps::load(&layers);
    report::eprint(&loaded.diagnostics);
    if has_address {
        host::public(loaded, Some(opponents(&layers)))
    } else {
        host::solo(loaded, opponents(&layers))
    }
}

fn opponents(layers: &Layers) -> Opponents {
    let asked = usize::try_from(layers.rules().max_robots).ok();
    let asked = asked.filter(|_| layers.has_flag("robots"));
    asked.map_or(Opponents::AsTheMapSuggests, Opponents::Exactly)
}

#[cfg(feature = "window")]
fn launch(settings: Settings) -> Launch {
    let refusal = settings.ship_is_refused().then(|| SHIP_REFUSED.to_owned());
    let mut launch = Launch::new(settings.login);
    launch.preferences = settings.preferences;
    launch.size = settings.size.unwrap_or(launch.size);
    launch.position = settings.position;

    let findings = settings.ship_findings;
    let told = findings
        .iter()
        .filter(|it| it.severity > xpilot_formats::Severity::Note);
    let told = told.map(|finding| format!("Your ship: {}", finding.message));
    launch.warnings = refusal.into_iter().chain(told).collect();
    launch
}

#[cfg(feature = "window")]
fn play(opening: Opening, launch: Launch) -> Result<(), Diagnostic> {
    xpilot_desktop::run(opening, launch, Box::new(studio::Program)).map_err(|error| {
        let code = match error {
            xpilot_desktop::Error::Disconnected(_) | xpilot_desktop::Error::Socket(_) => "no-game",
            _ => "no-window",
        };
        Diagnostic::error(code, error.to_string())
    })
}
