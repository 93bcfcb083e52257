//! The maps that a running server can change to.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use xpilot_formats::map::{Loaded, Mode};
use xpilot_formats::options::{Host, Layers, Rules};
use xpilot_formats::{Diagnostic, Map, printable};
use xpilot_server::Library;

use super::robots;
use crate::maps::{self, file_name, has_polygon_ending, is_same_name, without_ending};

/// The maps that have a name, and the one that the server started with.
#[derive(Debug)]
pub(super) struct MapLibrary {
    layers: Layers,
    folder: String,
    /// As `-map` took it. Standard input cannot be read twice, so it does not count.
    first_map: Option<String>,
    /// The host's layers with their files, unless it is a solo game, which has its own robots.
    robot_layers: Option<Layers>,
    /// A solo game is one no longer once it is open to friends.
    pub(super) is_solo: Option<Arc<AtomicBool>>,
}

impl MapLibrary {
    pub(super) fn new(layers: &Layers, host: &Host, robot_layers: Option<Layers>) -> Self {
        let first_map = Some(host.map_file_name.clone());
        Self {
            layers: layers.clone(),
            folder: host.map_folder.clone(),
            first_map: first_map.filter(|it| !matches!(it.as_str(), "" | "-")),
            robot_layers,
            is_solo: None,
        }
    }

    /// Checks the folder and every map of the rotation. Gives the names, from the one to play next.
    pub(super) fn check(
        &self,
        host: &Host,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<String>, Diagnostic> {
        maps::in_folder(&self.folder)?;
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
        // Without a first map of its own, the server has started with the rotation's.
        let played = match self.first_map {
            Some(_) => names
                .iter()
                .position(|name| self.first_called(name).is_some()),
            None => (!names.is_empty() && host.map_file_name.is_empty()).then_some(0),
        };
        names.rotate_left(played.map_or(0, |at| at + 1));
        Ok(names)
    }

    fn first_called(&self, name: &str) -> Option<&String> {
        (self.first_map.as_ref()).filter(|path| is_same_name(file_name(path), name))
    }

    pub(super) fn read(&self, name: &str) -> Loaded {
        let is_in_folder =
            |files: Vec<String>| (files.iter()).any(|file| is_same_name(file_name(file), name));
        let mut layers = self.layers.clone();
        if let Some(is_solo) = &self.is_solo {
            layers.set_solo(is_solo.load(Ordering::Relaxed));
        }
        let mut loaded = match self.first_called(name) {
            Some(_) if !maps::in_folder(&self.folder).is_ok_and(is_in_folder) => {
                maps::load(&layers)
            }
            _ => maps::load_called(name, &layers),
        };
        if is_half_written(&loaded.diagnostics) {
            let message = format!("the file of `{name}` ends in the middle of its grid");
            let help = "if it is whole, give its mapHeight, or close the grid with its last line";
            (loaded.diagnostics)
                .push(Diagnostic::error("half-written-map", message).with_help(help));
        }
        loaded
    }
}

/// A map that is still being copied or saved has a grid that never closes. So has a whole map whose
/// author left out the last line, but its `mapHeight` shows that every row is there.
fn is_half_written(findings: &[Diagnostic]) -> bool {
    let find = |code| findings.iter().find(|finding| finding.code == code);
    let unclosed = find("unclosed-value").and_then(|finding| finding.place.as_ref());
    unclosed.is_some_and(|place| {
        let has_height = place.source().text().to_lowercase().contains("mapheight");
        !has_height || find("missing-rows").is_some()
    })
}

impl Library for MapLibrary {
    fn names(&self) -> Vec<String> {
        let files = maps::in_folder(&self.folder).unwrap_or_else(|error| {
            tracing::warn!("{}", error.message);
            Vec::new()
        });
        let files = files.iter().chain(&self.first_map).map(|it| file_name(it));
        let built_in = maps::built_in().chain([maps::WILD]).map(str::to_owned);
        let key = |file| without_ending(file).to_lowercase();
        let of_blocks = files
            .clone()
            .filter(|it| !has_polygon_ending(it) && without_ending(it) != *it);
        let of_blocks: BTreeSet<_> = of_blocks.map(key).collect();
        // The name alone would find the block map.
        let files =
            files.map(
                |file| match has_polygon_ending(file) && of_blocks.contains(&key(file)) {
                    true => file.to_owned(),
                    false => without_ending(file).to_owned(),
                },
            );
        let mut names: Vec<_> = files.chain(built_in).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup_by_key(|name| name.to_lowercase());
        names
    }

    fn load(&self, name: &str) -> Result<(Arc<Map>, Rules), String> {
        let mut loaded = self.read(name);
        if let (Some(layers), Some(map)) = (&self.robot_layers, &loaded.map) {
            (loaded.diagnostics).extend(robots::make_room(layers, map, &mut loaded.rules));
        }
        for finding in &loaded.diagnostics {
            let (code, remark) = (finding.code, printable(&finding.to_string()));
            tracing::warn!(map = name, code, remark, "the map has a remark");
        }
        match (
            loaded.diagnostics.iter().find(|it| it.is_error()),
            loaded.map,
        ) {
            (None, Some(map)) => Ok((Arc::new(map), loaded.rules)),
            (error, _) => {
                let why = error.map_or("it cannot be read", |error| &error.message);
                Err(format!("The map stays, since {why}."))
            }
        }
    }
}

pub(super) fn rotation(host: &Host) -> impl Iterator<Item = &str> {
    let names = host.map_rotation.split(',').map(str::trim);
    let short = |name| match has_polygon_ending(name) {
        true => name,
        false => without_ending(name),
    };
    names.filter(|name| !name.is_empty()).map(short)
}

#[cfg(test)]
mod tests {
    use std::fs;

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
        let library = MapLibrary::new(&layers, &layers.host(), None);

        assert_eq!(
            library.names(),
            [
                "arena", "Cave", "citadel", "grotto", "harbours", "serpent", "tour", "wild"
            ]
        );
        for (name, title) in [
            ("cave", "Mine"),
            ("Cave.xp", "Mine"),
            ("CITADEL", "Citadel"),
        ] {
            let (map, rules) = library.load(name).unwrap();
            assert_eq!((map.name(), rules.shot_speed), (title, 7.0));
        }
        assert!(library.load("tour").unwrap_err().contains("no base"));
        let outside = top.path().join("outside.xp");
        for name in [
            "../outside",
            outside.to_str().unwrap(),
            "deep.xp/pit",
            "notes.txt",
            "-",
        ] {
            assert!(
                library.load(name).unwrap_err().contains("there is no map"),
                "{name}"
            );
        }
    }

    #[test]
    fn a_name_finds_the_same_map_for_the_first_game_and_for_later_ones() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["Höhle.XP", "tour.map"] {
            let text = format!("mapName: {file}\nmapData: x_x\n");
            fs::write(folder.path().join(file), text).unwrap();
        }
        let mut layers = Layers::stock();
        (layers.set("mapFolder", folder.path().to_str().unwrap())).unwrap();
        layers.set("seed", "1").unwrap();
        let library = MapLibrary::new(&layers, &layers.host(), None);
        for (name, title) in [
            ("HÖHLE", "Höhle.XP"),
            ("tour.xp", "tour.map"),
            ("Serpent", "Serpent"),
            ("wild", ""),
        ] {
            let later = library.load(name).unwrap().0;
            assert!(later.name().contains(title), "{name}");
            for option in ["map", "mapRotation"] {
                let mut layers = layers.clone();
                layers.set(option, name).unwrap();
                let first = crate::host::load(&layers).map;
                assert!(first.as_ref() == Some(&later), "{option} {name}");
            }
        }
    }

    #[test]
    fn the_rotation_goes_on_from_the_map_that_is_played_first() {
        for (first, next) in [
            (None, "serpent"),
            (Some("Serpent"), "wild"),
            (Some("harbours"), "tour"),
        ] {
            let mut layers = Layers::stock();
            layers.set("mapRotation", "tour, serpent, wild").unwrap();
            first.inspect(|first| layers.set("map", first).unwrap());
            let host = crate::host::load(&layers).host;
            let names = MapLibrary::new(&layers, &host, None).check(&host, &mut Vec::new());
            assert_eq!(names.unwrap()[0], next);
        }
    }

    #[test]
    fn each_later_map_gets_its_own_pace() {
        let folder = tempfile::tempdir().unwrap();
        for (name, line) in [("old.xp", ""), ("classic.xp", "stepsPerTick: 1")] {
            fs::write(folder.path().join(name), format!("{line}\nmapData: x_x\n")).unwrap();
        }
        let mut layers = Layers::stock();
        (layers.set("mapFolder", folder.path().to_str().unwrap())).unwrap();
        let mut library = MapLibrary::new(&layers, &layers.host(), None);
        for (is_solo, expected) in [(false, [4, 1, 1]), (true, [4, 4, 1])] {
            library.is_solo = Some(Arc::new(is_solo.into()));
            let steps = |name| library.load(name).unwrap().1.steps_per_tick;
            assert_eq!(["tour", "old", "classic"].map(steps), expected);
        }
    }

    #[test]
    fn robots_adjust_only_in_a_solo_game_that_names_no_skill() {
        let folder = tempfile::tempdir().unwrap();
        for (name, line) in [("open.xp", ""), ("fixed.xp", "robotSkill: 4")] {
            fs::write(folder.path().join(name), format!("{line}\nmapData: x_x\n")).unwrap();
        }
        for (is_solo, flag, expected) in [
            (false, None, [4, 4, 4]),
            (true, None, [0, 0, 4]),
            (true, Some("4"), [4, 4, 4]),
        ] {
            let mut layers = Layers::stock();
            (layers.set("mapFolder", folder.path().to_str().unwrap())).unwrap();
            flag.inspect(|skill| layers.set("robotSkill", skill).unwrap());
            let mut library = MapLibrary::new(&layers, &layers.host(), None);
            library.is_solo = Some(Arc::new(is_solo.into()));
            let skill = |name| library.load(name).unwrap().1.robot_skill;
            assert_eq!(["grotto", "open", "fixed"].map(skill), expected);
        }
    }

    #[test]
    fn polygon_maps_are_listed_and_rotated_at_their_own_pace() {
        let folder = tempfile::tempdir().unwrap();
        let polygons = r#"<XPilotMap><Base team="1" x="0" y="0"/></XPilotMap>"#;
        for (file, text) in [
            ("pit.xp", "mapData: x_x\n"),
            ("pit.xp2", polygons),
            ("Well.XP2.gz", polygons),
            ("zone.xpd", polygons),
        ] {
            fs::write(folder.path().join(file), text).unwrap();
        }
        let mut layers = Layers::stock();
        (layers.set("mapFolder", folder.path().to_str().unwrap())).unwrap();
        (layers.set("mapRotation", "PIT.xp2, pit.xp, well, zone")).unwrap();
        let mut library = MapLibrary::new(&layers, &layers.host(), None);
        library.is_solo = Some(Arc::new(true.into()));
        let mut names = library.names();
        names.retain(|name| !maps::built_in().any(|it| it == name));
        assert_eq!(names, ["pit", "pit.xp2", "Well", "wild", "zone"]);
        let rotation = library.check(&layers.host(), &mut Vec::new()).unwrap();
        let rules = rotation.iter().map(|name| library.load(name).unwrap().1);
        let found = Vec::from_iter(rules.map(|it| (it.is_polygon_map, it.steps_per_tick)));
        assert_eq!(found, [(false, 4), (true, 1), (true, 1), (true, 1)]);
    }

    #[test]
    fn a_half_written_map_is_not_played() {
        let folder = tempfile::tempdir().unwrap();
        let mut layers = Layers::stock();
        (layers.set("mapFolder", folder.path().to_str().unwrap())).unwrap();
        let library = MapLibrary::new(&layers, &layers.host(), None);
        for (height, end, is_whole) in [
            ("mapHeight: 3", "", false),
            ("", "", false),
            ("mapHeight: 2", "", true),
            ("", "End", true),
        ] {
            let text = format!("{height}\nmapData: \\multiline: End\nx_x\nxxx\n{end}");
            fs::write(folder.path().join("pit.xp"), text).unwrap();
            let why = library.load("pit").err();
            let is_cut = why.as_ref().map(|why| why.contains("ends in the middle"));
            assert_eq!(is_cut, (!is_whole).then_some(true), "{height}: {why:?}");
        }
    }
}
