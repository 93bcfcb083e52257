//! `xp-ship check`.

use std::process::Child;

use serde_json::{Value, json};

use crate::{Run, program};

const DART: &str = "(NM: Dart)(SH: 15,0 -9,8 -9,-8)";
const SMALL: &str = "(SH: 13,0 -8,8 -8,-8)";
const BROKEN: &str = "(NM: Broken)(SH: 15,0 -9,8 -9,-8)(LG: 3,5)";

fn start(arguments: &[&str]) -> Child {
    program("xp-ship")
        .arg("check")
        .args(arguments)
        .spawn()
        .unwrap()
}

fn check(arguments: &[&str], input: &str) -> Run {
    Run::of(start(arguments), input)
}

#[test]
fn the_exit_status_tells_the_verdict() {
    for (arguments, status) in [
        (&[DART, SMALL][..], 0),
        (&["--strict", SMALL], 1),
        (&[BROKEN, DART], 1),
        (&["no/such.shp"], 1),
        (&["-"], 1),
        (&[], 2),
        (&["--jsn", DART], 2),
    ] {
        assert_eq!(check(arguments, "").status, status, "{arguments:?}");
    }
}

#[test]
fn json_has_the_geometry_and_the_wire_forms() {
    let ship: Value = check(&["--json", DART], "").out.parse().unwrap();
    let wire = "(SH: 15,0 -9,8 -9,-8)(EN: -9,0)(MG: 15,0)(LL: -9,8)(RL: -9,-8)(MR: 15,0)";
    let expected = json!({
        "name": "Dart", "accepted": true, "diagnostics": [],
        "geometry": {
            "shape": [[15, 0], [-9, 8], [-9, -8]], "engine": [-9, 0], "mainGun": [15, 0],
            "leftLight": [[-9, 8]], "rightLight": [[-9, -8]], "missileRack": [[15, 0]],
        },
        "wire": [wire, ""], "wire_3_1": "(3,1,2)(15,0)(-9,8)(-9,-8)",
    });
    assert_eq!(ship, expected);
}

#[test]
fn people_get_a_line_for_each_ship_and_the_place_of_each_fault() {
    let run = check(
        &["-"],
        &format!("*shipShape: {DART}\r\n*shipShape: {BROKEN}\r\n"),
    );
    assert_eq!(
        run.out,
        "<stdin>:1: Dart: accepted\n<stdin>:2: Broken: refused, 1 error\n1 accepted, 1 refused\n"
    );
    assert!(run.err.contains("the left gun at 3,5 is outside the hull"));
    assert!(run.err.contains("--> <stdin>:2:51"), "{}", run.err);
}

#[test]
fn a_missing_file_does_not_stop_the_rest() {
    let run = check(&["--json", "no/such.shp", DART], "");
    assert_eq!(run.field("accepted"), json!([false, true]));
    assert_eq!(run.field("diagnostics")[0][0]["code"], "unreadable-file");
}

#[test]
fn settings_give_the_one_ship_that_would_fly() {
    let folder = tempfile::tempdir().unwrap();
    let (rc, fleet) = (
        folder.path().join(".xpilotrc"),
        folder.path().join("fleet (2).shp"),
    );
    std::fs::write(&fleet, format!("{BROKEN}\n{DART}\n")).unwrap();
    std::fs::write(
        &rc,
        format!("xpilot.shipShape: {DART}\n*shipShape: {BROKEN}\n"),
    )
    .unwrap();
    let names = |ship, input| check(&["--json", ship], input).field("name");

    assert_eq!(
        names(fleet.to_str().unwrap(), ""),
        json!(["Broken", "Dart"])
    );
    assert_eq!(names(rc.to_str().unwrap(), ""), json!(["Dart"]));
    let path = fleet.to_str().unwrap().replace('\\', "/");
    let by_name = format!("*shipShapeFile: {path}\n*shipShape: Dart\n");
    assert_eq!(names("-", &by_name), json!(["Dart"]));
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let run = check(&[&format!("(NM: \u{1b}[2J){SMALL}")], "");
    assert!(run.out.starts_with(r"\u{1b}[2J: accepted"));
    assert!(run.err.contains("size-38") && !run.err.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = start(&["--json", "-"]);
    drop(child.stdout.take());
    let run = Run::of(child, DART);
    assert_eq!((run.status, &*run.err), (0, ""));
}
