//! Real ships, and the recorded answers of the original programs.

use std::path::Path;

use serde_json::{Value, json};
use xpilot_formats::resources::Resources;
use xpilot_formats::ship::{Collection, Part, Strictness};
use xpilot_formats::{Ship, Source};

use crate::assert_survives_writing;

fn shared(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    Source::decode(name, &std::fs::read(path.join(name)).unwrap()).unwrap()
}

fn cases() -> Vec<Value> {
    let file = shared("cases/ships.jsonl");
    let all = file.lines().map(|(_, line)| line.parse::<Value>().unwrap());
    let cases: Vec<_> = all.filter(|case| case["input"].is_string()).collect();
    assert!(cases.len() > 500);
    cases
}

fn geometry(ship: &Ship) -> Value {
    let present = Part::all().filter(|&part| !ship.points(part).is_empty());
    let entries = present.map(|part| {
        let list: Value = ship
            .points(part)
            .iter()
            .map(|p| json!([p.x, p.y]))
            .collect();
        let is_single = part.capacity() == 1;
        (
            part.keyword(),
            if is_single { list[0].clone() } else { list },
        )
    });
    entries.collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_case_gets_its_verdict() {
    for case in cases() {
        let (id, want) = (&case["id"], &case["ours"]);
        let verdict = Ship::parse(case["input"].as_str().unwrap());
        if want.is_null() {
            assert_ne!(crate::diagnostics(verdict), [], "{id}");
            continue;
        }
        assert_eq!(want["accepted"], verdict.is_ok(), "{id}");
        let Ok((ship, warnings)) = verdict else {
            continue;
        };
        assert_eq!(geometry(&ship), want["geometry"], "{id}");
        for code in want["warnings"].as_array().unwrap() {
            assert!(warnings.iter().any(|found| code == found.code), "{id}");
        }
        assert_survives_writing(&ship);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_original_server_is_sent_what_it_would_make_of_the_ship() {
    for case in cases() {
        let (id, original) = (&case["id"], &case["v455"]);
        if original["accepted"] == true && case["file"].is_string() {
            let ship = crate::accepted(case["input"].as_str().unwrap()).for_original_server();
            assert_eq!(json!(ship.to_wire()), original["wire"], "{id}");
            assert_eq!(ship.to_old(), original["wire_3_1"], "{id}");
            assert!(Ship::parse_strict(&ship.to_wire().concat()).is_ok(), "{id}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_ship_of_the_real_collections_is_found() {
    for (file, count, named, refused) in [
        ("TkXpI-3.3.0.shp", 235, 235, 1),
        ("TkXpI-early.shp", 145, 145, 1),
        ("XPilot.shp", 307, 307, 0),
        ("robots-4.5.5.txt", 38, 38, 0),
        ("robots-ng.txt", 38, 38, 1),
        ("zombfest.shp", 3, 3, 0),
    ] {
        let collection = Collection::read(&shared(&format!("corpus/ships/{file}"))).unwrap();
        let entries = collection.entries().iter();
        let names = entries.clone().filter(|entry| entry.name().is_some());
        let verdicts = entries
            .clone()
            .map(|entry| entry.parse(Strictness::Lenient));
        let ships: Vec<_> = verdicts.flatten().collect();
        assert_eq!(
            (entries.len(), names.count(), count - ships.len()),
            (count, named, refused),
            "{file}"
        );
        for (ship, _) in ships {
            assert_survives_writing(&ship);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_settings_give_their_ships() {
    for (file, name) in [("GSV", "GSVfinal"), ("Kirsty", "Gull"), ("Viper", "Viper")] {
        let (resources, _) = Resources::parse(&shared(&format!("corpus/rc/{file}.xpilotrc")));
        let shape = resources.get("shipShape").unwrap();
        let (ship, warnings) = Ship::parse_excerpt(shape, Strictness::Strict).unwrap();
        assert_eq!((ship.name(), warnings), (Some(name), vec![]));
    }
}
