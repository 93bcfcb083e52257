//! Against what XPilot NG was recorded to make of real maps and of edge cases.

use std::fs;
use std::path::{Path, PathBuf};

use glam::IVec2;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use xpilot_formats::Severity;
use xpilot_formats::map::{Loaded, Mode, Site, Team};

use crate::writing::assert_reads_back;
use crate::{load_bytes, polygons_of};

/// NG refuses these, and we read them as the clean file.
const FORGIVEN: [&str; 3] = [
    "edge/xml-declaration",
    "edge/leading-blank",
    "edge/latin1-name",
];

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared")
        .join(path)
}

fn cases() -> Vec<(Value, Loaded)> {
    let lines = fs::read_to_string(shared("cases/polygon-maps.jsonl")).unwrap();
    let case = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let bytes = match case["file"].as_str() {
            Some(file) => fs::read(shared("corpus").join(file)).unwrap(),
            None => case["input"]
                .as_str()
                .unwrap()
                .chars()
                .map(|c| c as u8)
                .collect(),
        };
        (case, load_bytes(&bytes))
    };
    lines.lines().map(case).collect()
}

fn record(loaded: &Loaded) -> Value {
    let (map, all) = (loaded.map.as_ref().unwrap(), polygons_of(loaded));
    let pixels = |clicks: IVec2| (clicks >> 6_i32).to_array();
    let sites = |sites: &[Site]| Value::from_iter(sites.iter().map(|it| pixels(it.position)));
    let hash = |value: Value| format!("{:x}", Sha256::digest(value.to_string()));
    let (mut points, mut looks) = (Vec::new(), Vec::new());
    for polygon in &all.polygons {
        let vertices = polygon.vertices.iter();
        points.push(Vec::from_iter(
            vertices.clone().map(|it| pixels(it.position)),
        ));
        looks.push((polygon.style, Vec::from_iter(vertices.map(|it| it.edge))));
    }
    let fills = (all.styles.fills.iter()).map(
        |it| json!({"color": it.colour, "edge": it.edge, "flags": it.flags, "texture": it.texture}),
    );
    let edges = (all.styles.edges.iter())
        .map(|it| json!({"color": it.colour, "dash": it.dash, "width": it.width}));
    let textures = (all.styles.textures.iter())
        .map(|it| json!({"file": it.file, "flags": u8::from(it.scalable)}));
    let styles = [
        Value::from_iter(fills),
        Value::from_iter(edges),
        Value::from_iter(textures),
        json!(looks),
    ];
    json!({
        "name": map.name(),
        "author": map.author(),
        "data_url": loaded.rules.data_url,
        "fps": loaded.rules.frames_per_second,
        "width": all.size.x,
        "height": all.size.y,
        "wrap": all.wraps,
        "team_play": map.mode() == Mode::Teams,
        "race": map.mode() == Mode::Race,
        "polygons": points.len(),
        "vertices": points.iter().map(Vec::len).sum::<usize>(),
        "vertices_sha256": hash(json!(points)),
        "styles_sha256": hash(json!(styles)),
        "bases": Value::from_iter(map.bases().iter().map(|base| {
            let [x, y] = pixels(base.position);
            json!([x, y, base.team.map_or(0, Team::number), base.direction])
        })),
        "fuel": sites(map.fuel_stations()),
        "checkpoints": sites(map.checkpoints()),
    })
}

#[test]
#[ignore = "needs ../shared"]
fn a_map_that_ng_starts_is_read_as_ng_reads_it() {
    for (case, loaded) in cases().iter().filter(|(case, _)| case["starts"] == true) {
        for (key, ours) in record(loaded).as_object().unwrap() {
            // The record has each byte of a text as one character.
            let as_bytes = |text: &str| String::from_iter(text.bytes().map(char::from)).into();
            let ours = ours.as_str().map_or(ours.clone(), as_bytes);
            assert_eq!(ours, case[key], "{key} of {}", case["id"]);
        }
        assert_reads_back(loaded);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_map_that_ng_refuses_gets_an_error_for_the_same_reason() {
    for (case, loaded) in cases().iter().filter(|(case, _)| case["starts"] == false) {
        let id = case["id"].as_str().unwrap();
        let expected = match case["reason"].as_str().unwrap() {
            _ if FORGIVEN.contains(&id) => None,
            "bad_size" if id.contains("teamcup") => Some("sized-in-blocks".into()),
            "nested" => Some("nested-roles".into()),
            "too_few_edges" => Some("bad-polygon".into()),
            "no_bases" => Some("no-base".into()),
            "wormholes" => Some("lone-wormhole".into()),
            reason => Some(reason.replace('_', "-")),
        };
        let error = loaded.diagnostics.iter().find(|it| it.is_error());
        assert_eq!(error.map(|it| it.code), expected.as_deref(), "{id}");
        assert!(error.is_none_or(|it| it.place.is_some()), "{id}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_map_has_no_unknown_option_and_at_most_one_warning() {
    let is_real = |case: &Value| case["starts"] == true && case["file"].is_string();
    for (case, loaded) in cases().iter().filter(|(case, _)| is_real(case)) {
        let found = &loaded.diagnostics;
        let warnings = found.iter().filter(|it| it.severity > Severity::Note);
        let has_unknown = found.iter().any(|it| it.code == "unknown-option");
        assert!(
            warnings.count() <= 1 && !has_unknown,
            "{}: {found:#?}",
            case["id"]
        );
    }
}
