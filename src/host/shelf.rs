//! The maps that a running server can change to.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use xpilot_formats::map::{Loaded, Mode};
use xpilot_formats::options::{Host, Layers, Rules};
use xpilot_formats::{Diagnostic, Map};
use xpilot_server::Library;

use crate::maps;

/// The map folder, the map that the server started with, and the built-in maps.
///
/// A name is only ever compared with theirs, and never becomes part of a path.
#[derive(Debug)]
pub(super) struct Shelf {
    layers: Layers,
    folder: String,
    first_map: String,
}

impl Shelf {
    pub(super) fn new(layers: &Layers, host: &Host) -> Self {
        Self {
            layers: layers.clone(),
            folder: host.map_folder.clone(),
            first_map: host.map_file_name.clone(),
        }
    }

    /// Checks the folder and every map of the rotation. Gives the names, from the one to play next.
    pub(super) fn check(
        &self,
        host: &Host,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<String>, Diagnostic> {
        self.files().map_err(|cause| {
            let message = format!("cannot read the mapFolder `{}`: {cause}", self.folder);
            Diagnostic::error("bad-map-folder", message)
        })?;
        let mut names: Vec<_> = rotation(host).map(str::to_owned).collect();
        for name in &names {
            let loaded = self.read(name);
            if let Some(error) = loaded.diagnostics.iter().find(|it| it.is_error()) {
                return Err(error.clone());
            }
            let has_rounds = loaded.map.is_some_and(|it| it.mode() != Mode::FreeForAll);
            let rules = loaded.rules;
            if rules.game_duration == 0.0 && !(has_rounds && rules.rounds_to_play > 0) {
                let message =
                    format!("the game on `{name}` never ends, so mapRotation stops there");
                let help = "give it a length in minutes with `-gameDuration N`";
                warnings.push(Diagnostic::warning("endless-map", message).with_help(help));
            }
        }
        let is_first = |name: &String| name.eq_ignore_ascii_case(short_name(&self.first_map));
        let played = names.iter().position(is_first).map_or(0, |at| at + 1);
        names.rotate_left(played);
        Ok(names)
    }

    pub(super) fn read(&self, name: &str) -> Loaded {
        let is_named = |file: &String| short_name(file).eq_ignore_ascii_case(without_ending(name));
        let Some(file) = self.all().into_iter().find(is_named) else {
            let message = format!("there is no map `{name}` in mapFolder or built in");
            return Diagnostic::error("map-not-found", message).into();
        };
        let mut layers = self.layers.clone();
        (layers.set("mapFileName", &file)).map_or_else(Loaded::from, |()| maps::load(&layers))
    }

    /// Each as `-map` would take it. Of two with one name, the first counts.
    fn all(&self) -> Vec<String> {
        let mut all = self.files().unwrap_or_else(|error| {
            tracing::warn!(%error, folder = self.folder, "cannot read the mapFolder");
            Vec::new()
        });
        // Standard input cannot be read twice.
        all.extend(Some(self.first_map.clone()).filter(|it| !matches!(it.as_str(), "" | "-")));
        all.extend(maps::built_in().map(str::to_owned));
        all
    }

    fn files(&self) -> io::Result<Vec<String>> {
        if self.folder.is_empty() {
            return Ok(Vec::new());
        }
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            let file = path.to_str().filter(|&file| without_ending(file) != file);
            files.extend(file.filter(|_| path.is_file()).map(str::to_owned));
        }
        files.sort();
        Ok(files)
    }
}

impl Library for Shelf {
    fn names(&self) -> Vec<String> {
        let all = self.all();
        let mut names: Vec<_> = all.iter().map(|it| short_name(it).to_owned()).collect();
        names.sort_by_key(|name| name.to_ascii_lowercase());
        names.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        names
    }

    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String> {
        let loaded = self.read(name);
        match (
            loaded.diagnostics.iter().find(|it| it.is_error()),
            loaded.map,
        ) {
            (None, Some(map)) => Ok((Arc::new(map), loaded.rules)),
            (error, _) => {
                let why = error.map_or("it has no grid", |error| &error.message);
                Err(format!("The map stays, since {why}."))
            }
        }
    }
}

pub(super) fn rotation(host: &Host) -> impl Iterator<Item = &str> {
    let names = host.map_rotation.split(',').map(str::trim);
    names.filter(|name| !name.is_empty()).map(without_ending)
}

fn short_name(file: &str) -> &str {
    let name = Path::new(file).file_name().and_then(|name| name.to_str());
    without_ending(name.unwrap_or(file))
}

fn without_ending(name: &str) -> &str {
    let endings = [".xp", ".map", ".xp.gz", ".map.gz"];
    (endings.iter().find_map(|ending| name.strip_suffix(ending))).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_folders_own_maps_can_be_named() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("maps");
        fs::create_dir_all(folder.join("deep.xp")).unwrap();
        for file in [
            "maps/Cave.xp",
            "maps/notes.txt",
            "maps/deep.xp/pit.xp",
            "outside.xp",
        ] {
            fs::write(top.path().join(file), "mapName: Mine\nmapData: x_x\n").unwrap();
        }
        fs::write(folder.join("tour.map"), "mapData: xxx\n").unwrap();
        let mut layers = Layers::stock();
        layers.set("mapFolder", folder.to_str().unwrap()).unwrap();
        layers.set("shotSpeed", "7").unwrap();
        let shelf = Shelf::new(&layers, &layers.host());

        assert_eq!(
            shelf.names(),
            ["Cave", "citadel", "harbours", "serpent", "tour"]
        );
        for (name, title) in [
            ("cave", "Mine"),
            ("Cave.xp", "Mine"),
            ("CITADEL", "Citadel"),
        ] {
            let (map, rules) = shelf.load(name).unwrap();
            assert_eq!((map.name(), rules.shot_speed), (title, 7.0));
        }
        assert!(shelf.load("tour").unwrap_err().contains("no base"));
        let outside = top.path().join("outside.xp");
        for name in [
            "../outside",
            outside.to_str().unwrap(),
            "deep.xp/pit",
            "notes.txt",
            "-",
        ] {
            assert!(
                shelf.load(name).unwrap_err().contains("there is no map"),
                "{name}"
            );
        }
    }
}
