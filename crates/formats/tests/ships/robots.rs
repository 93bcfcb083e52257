//! The robots file.

use xpilot_formats::Source;
use xpilot_formats::robots::{self, Record};
use xpilot_formats::ship::Strictness;

/// With each warning as `code line`.
fn read(text: &str) -> (Vec<Record>, Vec<String>) {
    let (records, warnings) = robots::read(&Source::new("robots", text), Strictness::Lenient);
    assert!(warnings.iter().all(|warning| !warning.is_error()));
    let brief = warnings.iter().map(|warning| {
        let line = warning.place.as_ref().map_or(0, |place| place.line());
        format!("{} {line}", warning.code)
    });
    (records, brief.collect())
}

#[test]
fn a_record_takes_what_it_lacks_from_the_one_before() {
    let (records, warnings) = read(
        "# Ours\r\nname: Plain\r\n\r\ntype: default\npara:\t70 140\nship: (SH: 15,0 -9,12 -9,-12)\n\n\
         name:  Big Ann \n \npara: 1 2\nname: Cog",
    );
    assert_eq!(warnings, [""; 0]);
    let brief: Vec<_> = records
        .iter()
        .map(|robot| (&*robot.name, robot.temper, robot.ship.is_some()))
        .collect();
    assert_eq!(
        brief,
        [
            ("Plain", None, false),
            ("Big Ann", Some((70, 99)), true),
            ("Cog", Some((1, 2)), true)
        ]
    );
}

#[test]
fn whatever_is_not_taken_as_written_gets_a_warning() {
    let (records, warnings) = read(
        "type: clever\npara: lots\nship: (SH: 1,1)\nName: Ann\nname: Bo\nname: Åsa the Unusually Long\n\nname:",
    );
    assert_eq!(
        warnings,
        [
            "robot-type 1",
            "bad-value 2",
            "robot-ship 3",
            "bad-line 4",
            "robot-name 6",
            "robot-name 6",
            "robot-name 8"
        ]
    );
    let [only] = &records[..] else {
        panic!("{records:?}")
    };
    assert_eq!(
        (&*only.name, only.temper, &only.ship),
        ("Åsa the Unusual", None, &None)
    );
    assert_eq!(read("para: 1 2\n").1, ["no-robots 0"]);
}

#[test]
fn an_unreadable_temper_leaves_the_one_before() {
    let (records, warnings) = read("para: 1 2\nname: Ann\n\npara: lots\nname: Bo");
    assert_eq!(
        (records[1].temper, warnings),
        (Some((1, 2)), vec!["bad-value 4".into()])
    );
}

#[test]
fn an_endless_list_is_cut_short() {
    let (records, warnings) = read(&"name: A\n\n".repeat(10_001));
    assert_eq!(records.len(), 10_000);
    assert_eq!(warnings, ["too-many-robots 20001"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_classic_files_are_read_whole() {
    // One of NG's ships has no points.
    for (file, refused) in [
        ("robots-4.5.5.txt", &[][..]),
        ("robots-ng.txt", &["robot-ship 143"]),
    ] {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/ships");
        let (records, warnings) =
            read(&std::fs::read_to_string(format!("{folder}/{file}")).unwrap());
        assert_eq!(records.len(), 38, "{file}");
        assert_eq!(records[0].temper, Some((94, 20)));
        let whole = records
            .iter()
            .filter(|robot| robot.temper.is_some() && robot.ship.is_some());
        assert_eq!(whole.count(), 38 - refused.len());
        assert_eq!(warnings, refused);
    }
}
