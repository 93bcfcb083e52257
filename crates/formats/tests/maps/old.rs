//! Maps of XPilot 1.x.

use xpilot_formats::Source;
use xpilot_formats::map::{Mode, OldMap};

use crate::{findings, load, rows};

const RACE: &str = "6x3\n2\nLap #1\n\n*01FWW cut\nIO@#_\n";

#[test]
fn an_old_map_is_read_with_places_in_its_own_file() {
    let loaded = load(RACE);
    assert_eq!(
        findings(&loaded),
        ["old-format 1:1", "missing-rows 1:3", "ragged-rows 5:7"]
    );
    assert!(!loaded.rules.allow_shields && !loaded.rules.allow_player_killing);
    let map = loaded.map.unwrap();
    assert_eq!(
        (map.name(), map.author(), map.mode()),
        ("Lap #1", "", Mode::Race)
    );
    assert_eq!(rows(&map), ["_AB#@@", "()x   ", "      "]);
}

#[test]
fn its_conversion_is_a_clean_file_of_the_same_world() {
    let old = OldMap::parse(&Source::new("old", RACE)).unwrap();
    let (converted, direct) = (load(&old.convert().unwrap()), load(RACE));
    assert_eq!(converted.diagnostics, []);
    assert_eq!((converted.map, converted.rules), (direct.map, direct.rules));
}

#[test]
fn the_grid_is_the_first_value_of_several_lines() {
    let text = OldMap::parse(&Source::new("old", RACE))
        .unwrap()
        .convert()
        .unwrap();
    assert!(
        text.split_once(r"\multiline")
            .unwrap()
            .0
            .ends_with("mapData: ")
    );
}

#[test]
fn a_faulty_heading_is_reported() {
    assert_eq!(
        findings(&load("1x1\n9\nA\nB\n*")),
        ["old-format 1:1", "bad-rule 2:1"]
    );
    assert!(load("1x1").has_errors());
    let huge = OldMap::parse(&Source::new("old", "1x99999999999999999999\n0\n")).unwrap();
    assert_eq!(huge.convert().unwrap_err().code, "bad-size");
}

#[test]
fn blank_lines_above_the_size_change_nothing() {
    let text = "3x1\n4\nNest\nAnon\nx*F\n";
    let clean = load(text).map.unwrap();
    assert_eq!(load(&format!("\r\n  \n{text}")).map, Some(clean));
}
