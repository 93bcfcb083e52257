#![cfg(test)]

use glam::{Vec2, vec2};
use xpilot_formats::map::{self, Extent};
use xpilot_formats::{Source, options::Layers};
use xpilot_records::{Ghost, Lap, MapId, MapRecord, Pose, ReadError, Records};
use xpilot_school::{Medal, Pass};

/// As the first release with records wrote it. It must never change.
const FIXTURE: &str = include_str!("records-1.json");
const ROWS: &str = "mapData: \\multiline: End\n.A......B.\n..._......\n..........\nEnd\n";

fn load(options: &str, rows: &str) -> (MapId, Extent) {
    let text = format!("timing: yes\nedgeWrap: yes\n{options}\n{rows}");
    let loaded = map::load(&Source::new("oval.xp", text), &Layers::stock());
    let map = loaded.map.unwrap();
    (MapId::of(&map, Some(&loaded.rules)), map.extent())
}

fn pose(x: f32, y: f32, heading: f32) -> Pose {
    let position = vec2(x, y);
    Pose { position, heading }
}

fn lap(id: &MapId, seconds: f32, ghost: Option<Ghost>) -> MapRecord {
    let mut map = MapRecord::new(id.clone(), "Oval");
    map.lap = Some(Lap { seconds, ghost });
    map
}

#[test]
fn the_first_format_still_opens_and_finds_its_map() {
    let (records, (id, extent)) = (Records::read(FIXTURE).unwrap(), load("", ROWS));
    let (seconds, medal) = (21.4, Medal::Silver);
    assert_eq!(records.lesson("lift-off"), Some(Pass { seconds, medal }));
    assert_eq!(records.maps()[0].id, id);
    let map = records.map(&id).unwrap();
    assert_eq!((map.totals.played, map.totals.accuracy()), (3, Some(0.2)));
    let lap = map.lap.as_ref().unwrap();
    let halfway = lap.ghost.as_ref().unwrap().at(0.5, extent);
    assert_eq!((lap.seconds, halfway), (12.36, pose(100.0, 75.0, 16.0)));
    assert_eq!(Records::read(&records.write()), Ok(records.clone()));
    let from_notepad = format!("\u{feff}{}", FIXTURE.replace('\n', "\r\n"));
    assert_eq!(Records::read(&from_notepad), Ok(records));
}

#[test]
fn a_map_is_known_by_its_content_and_its_rules_of_flight() {
    let id = |options, rows: &str| load(options, rows).0;
    for same in [
        "mapName: Other",
        "raceLaps: 9",
        "stepsPerTick: 4",
        "shotSpeed: 9",
    ] {
        assert_eq!(id(same, ROWS), id("", ROWS), "{same}");
    }
    for other in [
        "gravity: -0.3",
        "checkpointRadius: 2",
        "framesPerSecond: 30",
    ] {
        assert_ne!(id(other, ROWS), id("", ROWS), "{other}");
    }
    for (from, to) in [("..._", "x.._"), (".A..", "..A.")] {
        assert_ne!(id("", &ROWS.replace(from, to)), id("", ROWS), "{to}");
    }
}

#[test]
fn what_is_damaged_or_newer_is_refused_with_its_cause() {
    let newer = "{\"recordsVersion\": 2, \"stars\": 5}";
    assert_eq!(Records::read(newer), Err(ReadError::Newer(2)));
    let endless = " ".repeat(Records::MOST_BYTES + 1);
    assert_eq!(Records::read(&endless), Err(ReadError::TooLarge));
    for (from, to, cause) in [
        ("silver", "tin", "line 7"),
        ("\"won\"", "\"lost\"", "unknown field"),
        ("12.36", "-1", "out of range"),
        ("12.36", "1e60", "out of range"),
        ("yABk", "", "wrong length"),
        ("lift-off", "lift off", "malformed"),
    ] {
        let error = Records::read(&FIXTURE.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!((1..FIXTURE.trim_end().len()).all(|end| Records::read(&FIXTURE[..end]).is_err()));
}

#[test]
fn news_keeps_the_better_lap_and_medal_and_adds_to_the_totals() {
    let (mut records, id) = (Records::read(FIXTURE).unwrap(), load("", ROWS).0);
    for (seconds, medal, best) in [(30.0, Medal::Bronze, 12.36), (9.0, Medal::Gold, 9.0)] {
        let (mut news, mut map) = (Records::default(), lap(&id, seconds, None));
        map.totals.kills = 5;
        news.add_map(map);
        news.add_pass("lift-off", Pass { seconds, medal });
        records.add(&news);
        let lap = records.map(&id).unwrap().lap.as_ref().unwrap();
        assert_eq!((lap.seconds, lap.ghost.is_some()), (best, best != seconds));
        let pass = records.lesson("lift-off").unwrap();
        assert_eq!(pass.seconds, seconds.min(21.4));
        assert_eq!(pass.medal, medal.max(Medal::Silver));
    }
    assert_eq!(
        (records.maps().len(), records.maps()[0].totals.kills),
        (1, 12)
    );
}

#[test]
fn a_ghost_flies_over_the_seam_and_turns_the_short_way() {
    let extent = load("", ROWS).1;
    let right = extent.size().x as f32;
    let trail = [
        (0.0, pose(right - 10.0, 50.0, 124.0)),
        (4.0, pose(30.0, 50.0, 4.0)),
    ];
    let seen = Ghost::new(&trail, 4.0, extent).unwrap().at(0.625, extent);
    assert_eq!(seen, pose(15.0, 50.0, 1.0));
}

#[test]
fn the_fullest_records_can_be_read_again_and_no_lap_gives_way_to_mere_totals() {
    let (mut records, extent) = (Records::default(), load("", ROWS).1);
    let id = |n: usize| serde_json::from_str::<MapId>(&format!("\"{n:032}\"")).unwrap();
    let trail = [0.0, 1e5].map(|time| (time, pose(0.0, 0.0, 0.0)));
    let ghost = Ghost::new(&trail, 1e5, extent);
    assert_eq!(ghost.as_ref().unwrap().at(1.0, extent).position, Vec2::ZERO);
    for n in 0..1100 {
        let mut map = lap(&id(n), 1234.56, ghost.clone());
        (map.name, map.totals.shots) = ("\u{1}".repeat(40), u32::MAX);
        map.lap.take_if(|_| n >= 900);
        records.add_map(map);
        let (seconds, medal) = (1234.5, Medal::Bronze);
        records.add_pass(&format!("{n:032}"), Pass { seconds, medal });
    }
    let laps = records.maps().iter().filter_map(|it| it.lap.as_ref());
    let ghosts = laps.clone().filter(|it| it.ghost.is_some());
    assert_eq!(
        [records.maps().len(), laps.count(), ghosts.count()],
        [1000, 900, 100]
    );
    assert!(Records::read(&records.write()) == Ok(records));
}
