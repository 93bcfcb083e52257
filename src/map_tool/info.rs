//! `xp-map info`.

use serde::{Serialize, Serializer};
use xpilot_formats::map::{Block, Loaded, Mode, Site, Team};
use xpilot_formats::options::{self, Layers, Rules};
use xpilot_formats::{Diagnostic, Map, printable};
use xpilot_pilot::Pace;

use super::{Opened, counted};
use crate::report;

/// Options that have a line or a field of their own.
const SHOWN_APART: [&str; 7] = [
    "mapName",
    "mapAuthor",
    "mapWidth",
    "mapHeight",
    "edgeWrap",
    "teamPlay",
    "timing",
];

/// Describes the map, and tells whether it is free of errors.
pub(super) fn run(opened: &Opened, json: bool) -> Result<bool, Diagnostic> {
    let loaded = &opened.loaded;
    let options = changed_options(loaded, &opened.layers);
    if json {
        report::print_json(&Json {
            file: &opened.file,
            world: loaded
                .map
                .as_ref()
                .map(|map| MapJson::new(map, &loaded.rules, options)),
            diagnostics: opened.diagnostics_as_json(),
        })?;
    } else {
        report::eprint(&loaded.diagnostics);
        if let Some(map) = &loaded.map {
            report::println(describe(map, &loaded.rules, &options))?;
        }
    }
    Ok(!loaded.has_errors())
}

type Options = Vec<(&'static str, String)>;

/// Those in which the map departs from the defaults in force.
fn changed_options(loaded: &Loaded, layers: &Layers) -> Options {
    let (defaults, host) = (layers.rules(), &loaded.host);
    (options::all().iter())
        .filter(|spec| !SHOWN_APART.contains(&spec.name()))
        .filter(|spec| spec.get(&loaded.rules, host) != spec.get(&defaults, host))
        .map(|spec| (spec.name(), spec.get(&loaded.rules, host).to_string()))
        .collect()
}

fn describe(map: &Map, rules: &Rules, options: &Options) -> String {
    let (size, wraps) = (map.grid().size(), map.grid().wraps());
    let edges = if wraps { ", wrapping around" } else { "" };
    let mode = match map.mode() {
        Mode::FreeForAll => "free for all",
        Mode::Teams => "teams",
        Mode::Race => "race",
    };
    let steps = xpilot_formats::counted(Pace::of(rules).steps().into(), "step");
    let pace = format!(
        "{} ticks a second, {steps} a tick",
        rules.ticks_per_second()
    );
    let options = options
        .iter()
        .map(|(name, value)| format!("{name}: {value}"));
    let sections = [
        ("Name", vec![map.name().into()]),
        ("Author", vec![map.author().into()]),
        (
            "Size",
            vec![format!("{} x {} blocks{edges}", size.x, size.y)],
        ),
        ("Mode", vec![mode.into()]),
        ("Pace", vec![pace]),
        ("Contents", contents(map)),
        ("Teams", teams(map)),
        ("Options", options.collect()),
    ];
    let mut text = Vec::new();
    for (mut label, lines) in sections {
        for line in lines {
            text.push(format!(
                "{:10}{}",
                std::mem::take(&mut label),
                printable(&line)
            ));
        }
    }
    text.join("\n")
}

fn contents(map: &Map) -> Vec<String> {
    let count = |is_one: fn(Block) -> bool| map.grid().cells().filter(|c| is_one(c.1)).count();
    [
        (map.bases().len(), "base"),
        (map.fuel_stations().len(), "fuel station"),
        (map.cannons().len(), "cannon"),
        (map.treasures().len(), "treasure"),
        (map.targets().len(), "target"),
        (map.checkpoints().len(), "checkpoint"),
        (map.wormholes().len(), "wormhole"),
        (count(|b| matches!(b, Block::Gravity(_))), "gravity symbol"),
        (count(|b| b == Block::ItemConcentrator), "item concentrator"),
        (
            count(|b| b == Block::AsteroidConcentrator),
            "asteroid concentrator",
        ),
        (count(|b| b == Block::Friction), "friction block"),
    ]
    .into_iter()
    .filter_map(|(count, noun)| counted(count, noun))
    .collect()
}

/// Such as `2: 4 bases, 1 treasure`.
fn teams(map: &Map) -> Vec<String> {
    let describe = |team: Team| {
        let owned = |sites: &[Site]| sites.iter().filter(|s| s.team == Some(team)).count();
        let bases = map.bases().iter().filter(|base| base.team == Some(team));
        let mut parts = vec![counted(bases.count(), "base")?];
        parts.extend(counted(owned(map.treasures()), "treasure"));
        parts.extend(counted(owned(map.targets()), "target"));
        Some(format!("{team}: {}", parts.join(", ")))
    };
    Team::all().filter_map(describe).collect()
}

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    #[serde(flatten)]
    world: Option<MapJson<'a>>,
    diagnostics: Vec<report::Json>,
}

/// `[x, y, team]`
type Owned = (i32, i32, Option<u8>);

#[derive(Serialize)]
struct MapJson<'a> {
    width: i32,
    height: i32,
    name: &'a str,
    author: &'a str,
    wrap: bool,
    team_play: bool,
    race: bool,
    ticks_per_second: f32,
    steps_per_tick: u8,
    grid: Vec<String>,
    /// `[x, y, team, direction]`
    bases: Vec<(i32, i32, Option<u8>, u8)>,
    treasures: Vec<Owned>,
    targets: Vec<Owned>,
    checkpoints: Vec<[i32; 2]>,
    #[serde(serialize_with = "as_object")]
    options: Options,
}

impl<'a> MapJson<'a> {
    fn new(map: &'a Map, rules: &Rules, options: Options) -> Self {
        let owned = |site: &Site| (site.cell().x, site.cell().y, site.team.map(Team::number));
        Self {
            width: map.grid().size().x,
            height: map.grid().size().y,
            name: map.name(),
            author: map.author(),
            wrap: map.grid().wraps(),
            team_play: map.mode() == Mode::Teams,
            race: map.mode() == Mode::Race,
            ticks_per_second: rules.ticks_per_second(),
            steps_per_tick: Pace::of(rules).steps(),
            grid: rows(map),
            bases: (map.bases().iter())
                .map(|b| {
                    (
                        b.cell().x,
                        b.cell().y,
                        b.team.map(Team::number),
                        b.facing().steps(),
                    )
                })
                .collect(),
            treasures: map.treasures().iter().map(owned).collect(),
            targets: map.targets().iter().map(owned).collect(),
            checkpoints: map
                .checkpoints()
                .iter()
                .map(|it| it.cell().to_array())
                .collect(),
            options,
        }
    }
}

/// Top row first. Teams and the order of checkpoints are in the lists, and not in the grid.
fn rows(map: &Map) -> Vec<String> {
    let mut rows = vec![String::new(); map.grid().size().y as usize];
    for (cell, block) in map.grid().cells() {
        rows[cell.y as usize].push(match block {
            Block::Base { .. } => '_',
            Block::Checkpoint(_) => 'A',
            _ => block.symbol(),
        });
    }
    rows.reverse();
    rows
}

fn as_object<S: Serializer>(options: &Options, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(options.iter().map(|(name, value)| (name, value)))
}
