//! `xp-map info`.

use glam::IVec2;
use serde::{Serialize, Serializer};
use xpilot_formats::map::{
    BLOCK, Block, CLICKS_IN_A_PIXEL, Grid, Loaded, Mode, Polygons, Role, Site, Team, Terrain,
    ThingKind,
};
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
    let defaults = match loaded.rules.is_polygon_map {
        true => layers.polygon_rules(),
        false => layers.rules(),
    };
    let host = &loaded.host;
    (options::all().iter())
        .filter(|spec| !SHOWN_APART.contains(&spec.name()))
        .filter(|spec| spec.get(&loaded.rules, host) != spec.get(&defaults, host))
        .map(|spec| (spec.name(), spec.get(&loaded.rules, host).to_string()))
        .collect()
}

fn describe(map: &Map, rules: &Rules, options: &Options) -> String {
    let (unit, units) = unit(map);
    let size = map.extent().size() / unit;
    let edges = if map.extent().wraps() {
        ", wrapping around"
    } else {
        ""
    };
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
            vec![format!("{} x {} {units}{edges}", size.x, size.y)],
        ),
        ("Mode", vec![mode.into()]),
        ("Pace", vec![pace]),
        ("Polygons", map.polygons().map(polygons).unwrap_or_default()),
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

/// How many pixels there are to the unit in which a map is measured, and the unit's name.
fn unit(map: &Map) -> (i32, &'static str) {
    match map.terrain() {
        Terrain::Blocks(_) => (BLOCK, "blocks"),
        Terrain::Polygons(_) => (1, "pixels"),
    }
}

/// A block map's treasure is a ball's home and a place to bring balls to, in one.
fn treasure(map: &Map) -> &'static str {
    map.blocks().map_or("ball", |_| "treasure")
}

fn contents(map: &Map) -> Vec<String> {
    let (sources, others) = match map.terrain() {
        Terrain::Blocks(grid) => {
            let count = |is_one: fn(Block) -> bool| grid.cells().filter(|c| is_one(c.1)).count();
            (
                (count(|b| matches!(b, Block::Gravity(_))), "gravity symbol"),
                vec![(count(|b| b == Block::Friction), "friction block")],
            )
        }
        Terrain::Polygons(all) => {
            let count =
                |is_one: fn(Role) -> bool| all.polygons.iter().filter(|p| is_one(p.role)).count();
            let things = all.things.iter();
            let sources = things.filter(|it| matches!(it.kind, ThingKind::Gravity { .. }));
            (
                (sources.count(), "gravity source"),
                vec![
                    (count(|r| r == Role::BallArea), "ball area"),
                    (count(|r| matches!(r, Role::BallTarget(_))), "ball target"),
                    (
                        count(|r| matches!(r, Role::FrictionArea(_))),
                        "friction area",
                    ),
                    (count(|r| r == Role::Decor), "decor polygon"),
                ],
            )
        }
    };
    [
        (map.bases().len(), "base"),
        (map.fuel_stations().len(), "fuel station"),
        (map.cannons().len(), "cannon"),
        (map.treasures().len(), treasure(map)),
        (map.targets().len(), "target"),
        (map.checkpoints().len(), "checkpoint"),
        (map.wormholes().len(), "wormhole"),
        sources,
        (map.item_concentrators().len(), "item concentrator"),
        (map.asteroid_concentrators().len(), "asteroid concentrator"),
    ]
    .into_iter()
    .chain(others)
    .filter_map(|(count, noun)| counted(count, noun))
    .collect()
}

/// Such as `36, with 668 vertices`, and then each texture.
fn polygons(all: &Polygons) -> Vec<String> {
    let textures = all.styles.textures.iter().map(|it| match it.image {
        Some(_) => format!("texture {}", it.file),
        None => format!("texture {} (not found)", it.file),
    });
    let count = format!("{}, with {} vertices", all.polygons.len(), vertices(all));
    [count].into_iter().chain(textures).collect()
}

fn vertices(all: &Polygons) -> usize {
    all.polygons.iter().map(|it| it.vertices.len()).sum()
}

/// Such as `2: 4 bases, 1 treasure`.
fn teams(map: &Map) -> Vec<String> {
    let describe = |team: Team| {
        let owned = |sites: &[Site]| sites.iter().filter(|s| s.team == Some(team)).count();
        let bases = map.bases().iter().filter(|base| base.team == Some(team));
        let mut parts = vec![counted(bases.count(), "base")?];
        parts.extend(counted(owned(map.treasures()), treasure(map)));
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
    /// Of the size and of all positions.
    unit: &'static str,
    width: i32,
    height: i32,
    name: &'a str,
    author: &'a str,
    wrap: bool,
    team_play: bool,
    race: bool,
    ticks_per_second: f32,
    steps_per_tick: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    polygons: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vertices: Option<usize>,
    /// `[x, y, team, direction]`
    bases: Vec<(i32, i32, Option<u8>, u8)>,
    fuel: Vec<[i32; 2]>,
    treasures: Vec<Owned>,
    targets: Vec<Owned>,
    checkpoints: Vec<[i32; 2]>,
    #[serde(serialize_with = "as_object")]
    options: Options,
}

impl<'a> MapJson<'a> {
    fn new(map: &'a Map, rules: &Rules, options: Options) -> Self {
        let (pixels, unit) = unit(map);
        let at = |clicks: IVec2| clicks / (pixels * CLICKS_IN_A_PIXEL);
        let place = |site: &Site| at(site.position).to_array();
        let owned = |site: &Site| {
            let [x, y] = place(site);
            (x, y, site.team.map(Team::number))
        };
        Self {
            unit,
            width: map.extent().size().x / pixels,
            height: map.extent().size().y / pixels,
            name: map.name(),
            author: map.author(),
            wrap: map.extent().wraps(),
            team_play: map.mode() == Mode::Teams,
            race: map.mode() == Mode::Race,
            ticks_per_second: rules.ticks_per_second(),
            steps_per_tick: Pace::of(rules).steps(),
            grid: map.blocks().map(rows),
            polygons: map.polygons().map(|all| all.polygons.len()),
            vertices: map.polygons().map(vertices),
            bases: (map.bases().iter())
                .map(|base| {
                    let IVec2 { x, y } = at(base.position);
                    (x, y, base.team.map(Team::number), base.direction)
                })
                .collect(),
            fuel: map.fuel_stations().iter().map(place).collect(),
            treasures: map.treasures().iter().map(owned).collect(),
            targets: map.targets().iter().map(owned).collect(),
            checkpoints: map.checkpoints().iter().map(place).collect(),
            options,
        }
    }
}

/// Top row first. Teams and the order of checkpoints are in the lists, and not in the grid.
fn rows(grid: &Grid) -> Vec<String> {
    let mut rows = vec![String::new(); grid.size().y as usize];
    for (cell, block) in grid.cells() {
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
