//! What the window borrows from the program: solo games, built-in files and the pilot's own folder.

use std::path::{Path, PathBuf};
use std::{env, fs};

use xpilot_desktop::editors::{MapEditor, ShipEditor, Solo, disk};
use xpilot_desktop::{Opening, Served, Studio};
use xpilot_formats::options::Layers;
use xpilot_formats::ship::Collection;
use xpilot_formats::{Diagnostic, Excerpt, Ship, Source, map};
use xpilot_server::Opponents;

use crate::{files, host, maps, play, ships};

/// A collection of one ship, in the [`config_folder`].
const SHIP_FILE: &str = "ship.shp";
const SHIP_HEADING: &str =
    "# XPilot's \"Use as my ship\", version 1. It wins over .xpilotrc; delete it to undo that.";

/// `xp-ship edit`.
///
/// # Errors
/// The file cannot be read, or there can be no window.
pub fn edit_ship(file: Option<&Path>) -> Result<(), Diagnostic> {
    play::open_window(|mine| {
        let mut editor = ShipEditor::new(mine, ships::built_in());
        file.map_or(Ok(()), |file| editor.open(file))?;
        Ok(Opening::Editor(Box::new(editor)))
    })
}

/// `xp-map edit`.
///
/// # Errors
/// The file cannot be read or is no map, or there can be no window.
pub fn edit_map(file: Option<&Path>) -> Result<(), Diagnostic> {
    play::open_window(|_| {
        let mut editor = MapEditor::new(Program.built_in_maps());
        file.map_or(Ok(()), |file| editor.open(file))?;
        Ok(Opening::Editor(Box::new(editor)))
    })
}

pub(crate) struct Program;

impl Studio for Program {
    fn serve(&self, solo: &Solo) -> Result<Served, Diagnostic> {
        let mut layers = Layers::stock();
        // Here no team is kept for the robots, so a map whose bases are all theirs must load too.
        layers.set("reserveRobotTeam", "no")?;
        let loaded = match &solo.map {
            Some(source) => map::load(source, &layers),
            None => maps::load(&layers),
        };
        if let Some(error) = loaded.diagnostics.iter().find(|found| found.is_error()) {
            return Err(error.clone());
        }
        let opponents = solo
            .robots
            .map_or(Opponents::AsTheMapSuggests, Opponents::Exactly);
        let server = host::solo(loaded, opponents)?.spawn().map_err(|cause| {
            Diagnostic::error("cannot-serve", format!("cannot start the server: {cause}"))
        })?;
        Ok(Served::new(server.local_addr(), server))
    }

    fn built_in_ships(&self) -> Vec<Ship> {
        ships::built_in()
    }

    fn built_in_maps(&self) -> Vec<Source> {
        maps::built_in()
            .filter_map(|name| maps::find(name.as_ref()).ok())
            .collect()
    }

    fn keep_ship(&self, ship: &Ship) -> Result<(), Diagnostic> {
        let fail = |why: String| {
            Diagnostic::error("unwritable-file", format!("cannot keep the ship: {why}"))
        };
        let folder = config_folder().ok_or_else(|| fail("there is no home folder".into()))?;
        fs::create_dir_all(&folder)
            .map_err(|cause| fail(format!("{}: {cause}", folder.display())))?;
        let text = format!("{SHIP_HEADING}\n{}\n", ship.to_long());
        disk::replace(&folder.join(SHIP_FILE), text.as_bytes())
    }
}

/// The shape that "Use as my ship" has kept, if any.
///
/// # Errors
/// The file is there and cannot be read.
pub(crate) fn kept_ship() -> Result<Option<Excerpt>, Diagnostic> {
    let path = config_folder().map(|folder| folder.join(SHIP_FILE));
    let Some(path) = path.filter(|path| path.exists()) else {
        return Ok(None);
    };
    let collection = Collection::read(&files::read(&path)?)?;
    Ok(collection
        .entries()
        .first()
        .map(|entry| entry.place().into()))
}

/// Where the program keeps what it writes for its pilot. It may not exist yet.
pub(crate) fn config_folder() -> Option<PathBuf> {
    let named = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let usual = || {
        if cfg!(windows) {
            named("APPDATA")
        } else if cfg!(target_os = "macos") {
            Some(env::home_dir()?.join("Library/Application Support"))
        } else {
            Some(env::home_dir()?.join(".config"))
        }
    };
    Some(named("XDG_CONFIG_HOME").or_else(usual)?.join("xpilot"))
}
