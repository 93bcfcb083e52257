//! Against what the original programs were recorded to do, and against real maps.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use xpilot_formats::map::{self, Loaded, Mode, OldMap, Site, Team};
use xpilot_formats::options::{self, Flag, Host, Kind, Layers, Rules, Setter, Spec};
use xpilot_formats::{Map, Source};

use crate::{load, map_text};

/// Cases in which we depart from the original on purpose. Other tests hold what we do.
const DECIDED_OTHERWISE: [&str; 7] = [
    "edge/crlf",
    "edge/no-final-newline",
    "edge/race-duplicate",
    "edge/race-gap",
    "edge/size-missing",
    "edge/syntax-empty-value",
    "edge/syntax-values",
];

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared")
        .join(path)
}

fn read(path: &Path) -> Source {
    let bytes = fs::read(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    Source::decode(path.to_string_lossy(), &bytes).expect("it is text")
}

fn load_case(case: &Value) -> Loaded {
    let mut layers = Layers::default();
    layers.set_defaults(Source::new(
        "defaults",
        case["defaults"].as_str().unwrap_or(""),
    ));
    let words = case["args"].as_array().into_iter().flatten();
    let mut words = words.filter_map(Value::as_str).map(String::from);
    while let Some(word) = words.next() {
        let flag = Flag::parse(&word).expect("a flag");
        layers.take_flag(flag, &mut words).expect("a known flag");
    }
    let source = match case["file"].as_str() {
        Some(file) => read(&shared("corpus").join(file)),
        None => Source::new("input", case["input"].as_str().expect("a file or an input")),
    };
    map::load(&source, &layers)
}

fn world_as_recorded(map: &Map, rules: &Rules) -> Value {
    let team = |team: Option<Team>| team.map(Team::number);
    let sites = |sites: &[Site]| -> Value {
        (sites
            .iter()
            .map(|s| json!([s.cell().x, s.cell().y, team(s.team)])))
        .collect()
    };
    json!({
        "width": map.blocks().unwrap().size().x,
        "height": map.blocks().unwrap().size().y,
        "wrap": map.blocks().unwrap().wraps(),
        "team_play": rules.team_play,
        "race": map.mode() == Mode::Race,
        "treasures": sites(map.treasures()),
        "targets": sites(map.targets()),
        "fuel_teams": Value::from_iter(map.fuel_stations().iter().map(|s| team(s.team))),
        "cannon_teams": Value::from_iter(map.cannons().iter().map(|c| team(c.team))),
        "bases": Value::from_iter(map.bases().iter().map(|b| {
            json!([b.cell().x, b.cell().y, team(b.team), b.facing().steps()])
        })),
    })
}

fn check_options(case: &Value, loaded: &Loaded) {
    let has = |code| loaded.diagnostics.iter().any(|found| found.code == code);
    let defaults = options::listed(&Rules::default(), &Host::default());
    for ((name, ours), (_, default)) in options::listed(&loaded.rules, &loaded.host)
        .iter()
        .zip(&defaults)
    {
        // The record leaves these out, or was taken before the map had its say.
        let is_apart = match *name {
            "mapWidth" | "mapHeight" | "mapName" | "mapAuthor" => true,
            // Its `gravity: no` gives the original its default, and leaves us its `gravity: 0`.
            "gravity" if case["id"] == "maps/8.xp" => ours == "0",
            "timing" => has("race-off"),
            "teamPlay" => has("team-play-off"),
            "maxRobots" => case["options"][name] == "-1",
            "initialFuel" => has("out-of-range"),
            // Our defaults are our own.
            "defaultShipShape" | "tankShipShape" => case["options"][name].is_null(),
            _ => false,
        };
        let recorded = case["options"][name].as_str().unwrap_or(default);
        let is_seconds = options::find(name).is_some_and(|spec| spec.kind() == Kind::Seconds);
        let is_same = match (ours.parse::<f32>(), recorded.parse::<f32>()) {
            (Ok(ours), Ok(recorded)) if is_seconds => ours.trunc() == recorded,
            (Ok(ours), Ok(recorded)) => ours == recorded,
            _ => ours == recorded,
        };
        assert!(
            is_apart || is_same,
            "{}: {name} is {ours}, not {recorded}",
            case["id"]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn worlds_and_options_are_as_recorded() {
    let mut checked = 0;
    for (_, line) in read(&shared("cases/maps.jsonl")).lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let id = case["id"].as_str().unwrap();
        let loaded = load_case(&case);
        if case["loads"] == false {
            assert_eq!(loaded.has_errors(), id != "edge/old-format", "{id}");
        } else if !DECIDED_OTHERWISE.contains(&id) {
            let map = loaded.map.as_ref().unwrap();
            let mut ours = world_as_recorded(map, &loaded.rules);
            if case["starts"] == true {
                ours["checkpoints"] = map
                    .checkpoints()
                    .iter()
                    .map(|it| json!(it.cell().to_array()))
                    .collect();
            }
            for (field, ours) in ours.as_object().unwrap() {
                if let Some(recorded) = case.get(field) {
                    assert_eq!(ours, recorded, "{id}: {field}");
                }
            }
            check_options(&case, &loaded);
            checked += 1;
        }
    }
    assert!(checked > 230);
}

#[test]
#[ignore = "needs ../shared"]
fn real_maps_draw_few_remarks_and_only_broken_ones_an_error() {
    let (mut refused, mut held) = (Vec::new(), Vec::new());
    for file in fs::read_dir(shared("corpus/maps")).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        let loaded = map::load(&read(&file.path()), &Layers::stock());
        assert!(
            loaded.map.is_some() && loaded.diagnostics.len() <= 5,
            "{name}"
        );
        for found in &loaded.diagnostics {
            assert!(
                found.place.is_some() && found.code != "unknown-option",
                "{found}"
            );
            held.extend((found.code == "out-of-range").then(|| name.clone()));
        }
        refused.extend(loaded.has_errors().then_some(name));
    }
    refused.sort();
    assert_eq!(
        refused,
        [
            "as.xp",
            "dodgers_nobases.xp",
            "dodgers_race2.xp",
            "fuzz4.xp"
        ]
    );
    assert_eq!(held, ["Town.xp"], "its fuel overflows in the original too");
}

#[test]
#[ignore = "needs ../shared"]
fn old_maps_convert_to_the_recorded_grid() {
    let grid = |text: &str| text.split("EndOfMapdata").nth(1).unwrap().to_owned();
    for name in [
        "race", "rule1", "rule3", "rule4", "rule5", "rule9", "symbols",
    ] {
        let path = shared("cases/mapmapper").join(name);
        let old = OldMap::parse(&read(&path.with_extension("map"))).unwrap();
        let (ours, recorded) = (old.convert().unwrap(), read(&path.with_extension("out")));
        assert_eq!(grid(&ours), grid(recorded.text()), "{name}");
        let renamed = (recorded.text())
            .replace("crashWithPayer", "allowPlayerCrashes")
            .replace("playerKillings", "allowPlayerKilling")
            .replace("playerShielding", "allowShields");
        let (ours, mut recorded) = (load(&ours).rules, load(&renamed).rules);
        // The original lets a `#` cut the title.
        recorded.map_name.clone_from(&ours.map_name);
        assert_eq!(ours, recorded, "{name}");
    }
}

fn check_row(spec: &'static Spec, row: &[&str]) {
    let [
        name,
        alias,
        _,
        kind,
        default,
        _,
        _,
        tunable,
        setters,
        listed,
        ..,
    ] = *row
    else {
        panic!("a short row: {row:?}");
    };
    assert_eq!((spec.name(), &*spec.aliases().concat()), (name, alias));
    let kinds = [
        ("bool", Kind::Bool),
        ("int", Kind::Int),
        ("real", Kind::Real),
    ];
    let more = [
        ("seconds", Kind::Seconds),
        ("point", Kind::Point),
        ("string", Kind::Text),
    ];
    // Polygon maps may give this one a fraction.
    let kind = if name == "fireRepeatRate" {
        "real"
    } else {
        kind
    };
    assert!(
        [kinds, more].concat().contains(&(kind, spec.kind())),
        "{name}"
    );
    // The original gives these addresses to anyone.
    let is_private = ["denyHosts", "serverHost"].contains(&name);
    assert_eq!(
        (spec.is_tunable(), spec.is_listed()),
        (tunable == "yes", listed == "yes" && !is_private)
    );
    for (word, setter) in [
        ("command", Setter::CommandLine),
        ("defaults", Setter::Defaults),
        ("password", Setter::PasswordFile),
        ("map", Setter::Map),
    ] {
        assert_eq!(spec.may_be_set_by(setter), setters.contains(word), "{name}");
    }
    let default = match name {
        "defaultShipShape" | "tankShipShape" => return,
        "maxClientsPerIP" => "32",
        "noQuit" => "yes",
        "reportToMetaServer" => "no",
        "mapFileName" => "",
        _ if default.starts_with('(') || default.starts_with("LIBDIR") => "",
        _ => default,
    };
    let default = spec.parse(default).expect("the default is in range");
    assert_eq!(default.value(), &spec.default_value(), "{name}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_table_is_the_original_s_and_our_own() {
    let on_blocks = (options::all().iter()).filter(|spec| spec.acts_under(&Rules::default()));
    let mut ours: Vec<_> = on_blocks.map(|spec| spec.name()).collect();
    for (_, line) in read(&shared("spec/server-options.tsv")).lines().skip(1) {
        let row: Vec<_> = line.split('\t').collect();
        if row[2] != "current" {
            let loaded = load(&map_text(
                &format!("{}: 1", row[0].replace('<', " ")),
                &["_"],
            ));
            let codes: Vec<_> = loaded.diagnostics.iter().map(|found| found.code).collect();
            assert!(matches!(codes[..], ["obsolete-option" | "mail"]), "{line}");
        } else if !["help", "version", "dump", "expand", "mapData"].contains(&row[0]) {
            check_row(options::find(row[0]).expect(row[0]), &row);
            ours.retain(|&name| name != row[0]);
        }
    }
    ours.sort_unstable();
    assert_eq!(
        ours.join(" "),
        "banFileName classicSymbols gameSpeed greeting joinPassword logJson mapFolder mapRotation \
         maxIdleTime maxSpectators metaServer metricsTokenFileName missileRackSpread publicHost \
         rankingsFileName recordFile robotSkill seed \
         stepsPerTick stockDefaults strictShipShapes survivalScore switchBase tagGame \
         tagItKillScoreMult tagKillItScoreMult trustedProxy useDebris webHost webPort \
         wideShotsUseMainGun"
    );
}
