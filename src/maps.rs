//! Finding and loading the map that the options name.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use xpilot_formats::map::{self, Loaded};
use xpilot_formats::options::Layers;
use xpilot_formats::{Diagnostic, Source, meant};
pub use xpilot_workshop::generate::WILD;
use xpilot_workshop::generate::{Kind, Plan, any_seed};
use xpilot_workshop::{disk, svg};

use crate::files;

/// What marks a file in `mapFolder` as a map, in any letter case.
const BLOCK_ENDINGS: [&str; 4] = [".xp", ".map", ".xp.gz", ".map.gz"];
const POLYGON_ENDINGS: [&str; 3] = [".xp2", ".xp2.gz", ".xpd"];

/// By name. The first is played unless another map is asked for.
const BUILT_IN: &[(&str, &str)] = &[
    ("citadel", include_str!("../assets/maps/citadel.xp")),
    ("grotto", include_str!("../assets/maps/grotto.xp2")),
    ("harbours", include_str!("../assets/maps/harbours.xp")),
    ("serpent", include_str!("../assets/maps/serpent.xp")),
    ("tour", include_str!("../assets/maps/tour.xp")),
    ("arena", include_str!("../assets/maps/arena.xp")),
];

/// The names of the built-in maps, the default first.
pub(crate) fn built_in() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|&(name, _)| name)
}

/// A map's text, and whether it is one of ours.
#[derive(Debug)]
pub(crate) struct FoundMap {
    pub(crate) source: Source,
    /// Its file, beside which its textures are.
    path: Option<PathBuf>,
    is_built_in: bool,
}

impl FoundMap {
    fn without_file(source: Source) -> Self {
        Self {
            source,
            path: None,
            is_built_in: false,
        }
    }

    fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self {
            path: Some(path.to_owned()),
            ..Self::without_file(files::read(path)?)
        })
    }

    fn built_in(name: String, text: impl Into<String>) -> Self {
        Self {
            is_built_in: true,
            ..Self::without_file(Source::new(name, text))
        }
    }

    /// The host's layers as they apply to this map. The files of the built-in maps set no pace,
    /// since a program that loads one with the library expects a tick from each step.
    pub(crate) fn layers(&self, layers: &Layers) -> Layers {
        let mut layers = layers.clone();
        if self.is_built_in {
            layers.set_fine_pace(true);
        }
        layers
    }

    pub(crate) fn load(&self, layers: &Layers) -> Loaded {
        let load = match svg::is_drawing(&self.source) {
            true => svg::load,
            false => map::load_with_files,
        };
        load(&self.source, &self.layers(layers), &self.textures())
    }

    /// Gives a texture's bytes, from a file beside the map or from the `.xpd` of the same name there.
    fn textures(&self) -> impl Fn(&str) -> Option<Vec<u8>> {
        let beside = |name: &str| files::read_beside(self.path.as_ref()?, name);
        let bundle = LazyCell::new(move || {
            let name = without_ending(self.path.as_ref()?.file_name()?.to_str()?);
            Source::decode(name, &beside(&format!("{name}.xpd"))?).ok()
        });
        move |name| beside(name).or_else(|| Some(bundle.as_ref()?.enclosed(name)?.to_vec()))
    }
}

/// Reads the defaults file, the password file and the map that the command line's layers lead to.
/// A file that cannot be read is an error among the diagnostics.
pub fn load(layers: &Layers) -> Loaded {
    let loaded = with_files(layers).and_then(|layers| Ok(map_of(&layers)?.load(&layers)));
    loaded.unwrap_or_else(Loaded::from)
}

/// Like [`load`], for the map that [`called`] finds or else the error that there is none.
pub(crate) fn load_called(name: &str, layers: &Layers) -> Loaded {
    let loaded = with_files(layers).and_then(|layers| {
        let found = called(name, &layers).unwrap_or_else(|| {
            let message = format!("there is no map `{name}` in mapFolder or built in");
            Err(Diagnostic::error("map-not-found", message))
        });
        Ok(found?.load(&layers))
    });
    loaded.unwrap_or_else(Loaded::from)
}

/// The command line's layers with their defaults file, unless that is a pipe, which [`load`] has emptied.
pub(crate) fn with_defaults(layers: &Layers) -> Result<Layers, Diagnostic> {
    let (path, mut layers) = (layers.host().defaults_file_name, layers.clone());
    if Path::new(&path).is_file() {
        layers.set_defaults(files::read(path.as_ref())?);
    }
    Ok(layers)
}

fn with_files(layers: &Layers) -> Result<Layers, Diagnostic> {
    let mut layers = layers.clone();
    if layers.has_flag("defaultsFileName") {
        layers.set_defaults(files::read(layers.host().defaults_file_name.as_ref())?);
    }
    let password_file = layers.host().password_file_name;
    if !password_file.is_empty() || layers.has_flag("passwordFileName") {
        layers.set_password_file(files::read(password_file.as_ref())?);
    }
    Ok(layers)
}

fn map_of(layers: &Layers) -> Result<FoundMap, Diagnostic> {
    let name = layers.host().map_file_name;
    if layers.has_flag("mapFileName") {
        find_for(name.as_ref(), layers)
    } else if layers.has_map_data() {
        Ok(FoundMap::without_file(Source::new("mapData", "")))
    } else if name.is_empty() {
        Ok(built_in_map(&BUILT_IN[0]))
    } else {
        find_for(name.as_ref(), layers)
    }
}

/// The file of that name, with or without the usual endings, or else the built-in map.
/// `-` is standard input, and [`WILD`] a new cave.
///
/// # Errors
/// There is none, or the first file found cannot be read.
pub(crate) fn find(name: &Path) -> Result<FoundMap, Diagnostic> {
    find_for(name, &Layers::stock())
}

fn find_for(name: &Path, layers: &Layers) -> Result<FoundMap, Diagnostic> {
    if name == Path::new("-") {
        return files::read(name).map(FoundMap::without_file);
    }
    let tried = match disk::find_map(name) {
        Ok(path) => return FoundMap::read(&path),
        Err(tried) => tried,
    };
    let found = name.to_str().and_then(|name| called(name, layers));
    found.unwrap_or_else(|| Err(not_found(name, &tried, &layers.host().map_folder)))
}

/// The map of this name in `mapFolder`, or else the built-in one, or else a [`WILD`] one. Letter
/// case and the ending do not count. The name is only compared, and never becomes part of a path.
fn called(name: &str, layers: &Layers) -> Option<Result<FoundMap, Diagnostic>> {
    let is_named = |map: &str| is_same_name(map, name);
    let files = match in_folder(&layers.host().map_folder) {
        Ok(files) => files,
        Err(error) => return Some(Err(error)),
    };
    // A name that is spelt out in full tells apart two files that would otherwise be alike.
    let exact = files.iter().find(|file| file_name(file) == name);
    let file = exact.or_else(|| files.iter().find(|file| is_named(file_name(file))));
    let built_in = || BUILT_IN.iter().find(|(map, _)| is_named(map));
    (file.map(|file| FoundMap::read(file.as_ref())))
        .or_else(|| built_in().map(|map| Ok(built_in_map(map))))
        .or_else(|| is_named(WILD).then(|| wild(layers)))
}

/// The paths of the maps in `mapFolder`, in order.
pub(crate) fn in_folder(folder: &str) -> Result<Vec<String>, Diagnostic> {
    if folder.is_empty() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|cause| {
        let message = format!("cannot read the mapFolder `{folder}`: {cause}");
        Diagnostic::error("bad-map-folder", message)
    })?;
    let paths = entries.iter().map(fs::DirEntry::path);
    let mut files: Vec<_> = (paths.filter(|path| path.is_file()))
        .filter_map(|path| path.into_os_string().into_string().ok())
        .filter(|file| without_ending(file) != file)
        .collect();
    // Of two maps with one name, the name alone finds the first.
    files.sort_by_cached_key(|file| (has_polygon_ending(file), file.clone()));
    Ok(files)
}

/// Endings count only to tell a block map from a polygon map, as many have been converted.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    let differ = |a, b| strip(a, &BLOCK_ENDINGS).is_some() && has_polygon_ending(b);
    without_ending(a).to_lowercase() == without_ending(b).to_lowercase()
        && !differ(a, b)
        && !differ(b, a)
}

pub(crate) fn has_polygon_ending(name: &str) -> bool {
    strip(name, &POLYGON_ENDINGS).is_some()
}

pub(crate) fn file_name(path: &str) -> &str {
    let name = Path::new(path).file_name();
    name.and_then(|name| name.to_str()).unwrap_or(path)
}

pub(crate) fn without_ending(name: &str) -> &str {
    let stem = strip(name, &BLOCK_ENDINGS).or_else(|| strip(name, &POLYGON_ENDINGS));
    stem.unwrap_or(name)
}

fn strip<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// A new map for the game, the size and the seed that the host asks for.
fn wild(layers: &Layers) -> Result<FoundMap, Diagnostic> {
    let rules = layers.rules();
    let kind = match (rules.timing, rules.team_play) {
        (true, _) => Kind::Race,
        (_, true) => Kind::Ball,
        _ => Kind::Cave,
    };
    let mut plan = Plan::new(kind, layers.host().seed.unwrap_or_else(any_seed));
    if layers.has_flag("mapWidth") {
        plan.size.x = rules.map_width;
    }
    if layers.has_flag("mapHeight") {
        plan.size.y = rules.map_height;
    }
    let text =
        (plan.map_text()).map_err(|cause| Diagnostic::error("bad-size", cause.to_string()))?;
    Ok(FoundMap::built_in(
        format!("{WILD} (seed {})", plan.seed),
        text,
    ))
}

fn built_in_map((name, text): &(&str, &str)) -> FoundMap {
    FoundMap::built_in(format!("{name} (built in)"), *text)
}

fn not_found(name: &Path, tried: &[PathBuf], folder: &str) -> Diagnostic {
    let message = if tried.is_empty() {
        "the map's name is empty".into()
    } else if name.is_dir() {
        format!("`{}` is a folder, not a map", name.display())
    } else {
        let tried: Vec<_> = tried.iter().map(|path| path.to_string_lossy()).collect();
        let (name, tried) = (name.display(), tried.join(", "));
        match folder {
            "" => format!("map `{name}` is not found; tried {tried}"),
            _ => format!("map `{name}` is not found; tried {tried}, and the mapFolder `{folder}`"),
        }
    };
    let nearest = meant(&name.to_string_lossy(), built_in().chain([WILD]));
    let nearest = nearest.map_or_else(String::new, |it| format!("did you mean `{it}`? "));
    let built_in = built_in().collect::<Vec<_>>().join(", ");
    let help = format!("{nearest}built-in maps: {built_in}; `{WILD}` makes a new one");
    Diagnostic::error("map-not-found", message).with_help(help)
}

#[cfg(test)]
mod tests {
    use xpilot_formats::gzip;

    use super::*;

    fn layers(flags: &[(&str, &Path)]) -> Layers {
        let mut layers = Layers::stock();
        for (name, value) in flags {
            layers.set(name, value.to_str().unwrap()).unwrap();
        }
        layers
    }

    fn titled(title: &str) -> String {
        format!("mapName: {title}\nmapData: x_x\n")
    }

    #[test]
    fn built_in_maps_load_without_a_remark() {
        for name in built_in() {
            let loaded = load(&layers(&[("map", name.to_uppercase().as_ref())]));
            assert_eq!(loaded.diagnostics, [], "{name}");
        }
        assert_eq!(load(&Layers::stock()).map.unwrap().name(), "Citadel");
    }

    #[test]
    fn only_built_in_maps_have_the_fine_pace_and_any_file_or_flag_wins_over_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, lines: &str| {
            let path = folder.path().join(name);
            fs::write(&path, lines).unwrap();
            path.into_os_string().into_string().unwrap()
        };
        let old = file("old.xp", "gameSpeed: 0\nmapData: x_x\n");
        let ng = file("ng.xp", "gameSpeed: 12.5\nFPS: 50\nmapData: x_x\n");
        let defaults = file("defaults", "stepsPerTick: 2\n");
        file("tour.xp", "mapData: x_x\n");
        let with_own_tour = [
            ("mapFolder", folder.path().to_str().unwrap()),
            ("map", "tour"),
        ];
        for (flags, expected) in [
            (&[][..], (14.0, 4)),
            (&[("map", "serpent")], (14.0, 4)),
            (&[("map", WILD)], (14.0, 4)),
            (&[("FPS", "20")], (20.0, 4)),
            (&[("stepsPerTick", "1")], (14.0, 1)),
            (&[("defaults", &defaults)], (14.0, 2)),
            (&[("map", &old)], (14.0, 1)),
            (&[("map", &old), ("FPS", "20")], (20.0, 1)),
            (&[("map", &old), ("stepsPerTick", "4")], (14.0, 4)),
            (&[("map", &ng)], (12.5, 4)),
            (&with_own_tour, (14.0, 1)),
        ] {
            let mut layers = Layers::stock();
            for (name, value) in flags {
                layers.set(name, value).unwrap();
            }
            let Loaded {
                rules, diagnostics, ..
            } = load(&layers);
            let found = (
                rules.ticks_per_second(),
                xpilot_pilot::Pace::of(&rules).steps(),
            );
            assert_eq!((found, diagnostics), (expected, vec![]), "{flags:?}");
        }
    }

    #[test]
    fn a_wild_map_follows_the_seed_the_game_and_the_size() {
        let wild = |flags: &[(&str, &str)]| {
            let mut layers = layers(&[("map", WILD.as_ref())]);
            for (name, value) in flags {
                layers.set(name, value).unwrap();
            }
            let loaded = load(&layers);
            assert_eq!(loaded.diagnostics, []);
            loaded.map.unwrap()
        };
        assert_eq!(wild(&[("seed", "1")]), wild(&[("seed", "1")]));
        assert_ne!(
            wild(&[("seed", "1")]).blocks(),
            wild(&[("seed", "2")]).blocks()
        );
        assert_eq!(wild(&[("teamPlay", "yes")]).treasures().len(), 2);
        let race = wild(&[("timing", "yes"), ("mapWidth", "150")]);
        assert_eq!(
            (race.mode(), race.extent().blocks().x),
            (map::Mode::Race, 150)
        );
    }

    #[test]
    fn the_tour_has_every_symbol_of_xpilot_3_3() {
        let tour = find("tour".as_ref()).unwrap();
        let (_, grid) = tour.source.text().split_once("EndOfMapdata").unwrap();
        let grid = grid.trim_end().trim_end_matches("EndOfMapdata");
        for symbol in "xswqa#rdfc_*!+-><@()$%"
            .chars()
            .chain('0'..='9')
            .chain('A'..='Z')
        {
            assert!(grid.contains(symbol), "{symbol}");
        }
    }

    #[test]
    fn endings_are_tried_in_order_and_folders_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let cave = folder.path().join("cave");
        fs::create_dir(&cave).unwrap();
        for ending in ["xpd", "xp2.gz", "xp2", "map.gz", "map", "xp.gz", "xp", "gz"] {
            fs::write(cave.with_extension(ending), titled(ending)).unwrap();
            assert_eq!(load(&layers(&[("map", &cave)])).rules.map_name, ending);
        }
    }

    #[test]
    fn a_texture_comes_from_the_map_s_own_folder_or_its_bundle_there() {
        let top = tempfile::tempdir().unwrap();
        let [folder, outside] = ["maps", "outside.ppm"].map(|name| top.path().join(name));
        fs::create_dir(&folder).unwrap();
        let text = r#"<XPilotMap><Bmpstyle filename="a.ppm"/><Bmpstyle filename="b.ppm"/>
            <Bmpstyle filename="../outside.ppm"/><Bmpstyle filename="link.ppm"/>
            <Base team="1" x="0" y="0"/></XPilotMap>"#;
        fs::write(folder.join("cave.xp2"), text).unwrap();
        fs::write(folder.join("a.ppm"), "P6 1 1 255 abc").unwrap();
        let bundle = gzip(b"XPD 2\nold.xp2 0\nb.ppm 14\nP6 1 1 255 def");
        fs::write(folder.join("cave.xpd"), bundle).unwrap();
        fs::write(&outside, "P6 1 1 255 ghi").unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(outside, folder.join("link.ppm")).unwrap();

        let map = load(&layers(&[("map", &folder.join("cave"))])).map.unwrap();
        let textures = map.polygons().unwrap().styles.textures.iter();
        let found = Vec::from_iter(textures.map(|it| Some(&it.image.as_ref()?.rgb[..])));
        assert_eq!(found, [Some(&b"abc"[..]), Some(b"def"), None, None]);
    }

    #[test]
    fn nothing_stands_in_for_a_missing_file() {
        let folder = tempfile::tempdir().unwrap();
        let absent = folder.path().join("citadel");
        for option in ["map", "defaults", "passwordFileName"] {
            for name in [&absent, Path::new("")] {
                let loaded = load(&layers(&[(option, name)]));
                assert!(loaded.has_errors() && loaded.map.is_none(), "{option}");
            }
        }
        let error = find(&absent).unwrap_err();
        assert!(error.message.contains("citadel.map.gz"), "{error}");
        assert!(error.help.unwrap().contains("citadel"));
    }

    #[test]
    fn a_defaults_file_adds_to_the_stock_and_names_the_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let [defaults, secret, cave] =
            ["defaults", "secret", "cave"].map(|f| folder.path().join(f));
        let names = format!(
            "map: {}\npasswordFileName: {}",
            cave.display(),
            secret.display()
        );
        fs::write(&defaults, names).unwrap();
        fs::write(&secret, "password: swordfish\n").unwrap();
        fs::write(&cave, titled("Cave")).unwrap();
        let loaded = load(&layers(&[("defaults", &defaults)]));
        assert_eq!(loaded.diagnostics, []);
        assert_eq!(loaded.rules.map_name, "Cave");
        assert_eq!(loaded.rules.gravity, -0.25);
        assert_eq!(loaded.host.password, "swordfish");
    }

    #[test]
    fn a_grid_among_the_options_needs_no_map_file() {
        let loaded = load(&layers(&[("mapData", "_x_".as_ref())]));
        assert_eq!(loaded.map.unwrap().bases().len(), 2);
    }
}
