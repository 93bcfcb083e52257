//! `xp-map check` and `xp-map info`.

use serde_json::json;

use crate::{Desk, Run};

const CAVE: &str = "\
mapName: Cave \u{1b}[2J
teamPlay: yes
shotSpeed: 30
mapData: \\multiline: End
x1*.!2$x
xxxx#xxx
End
";

fn xp_map_reading(arguments: &str, input: &str) -> Run {
    let desk = Desk::with(&[
        ("cave.xp", CAVE),
        ("typo.xp", "gravty: 1\nmapData: _\n"),
        ("solid.xp", "mapData: x\n"),
        (
            "tow.lesson",
            "lessonVersion: 1\ntitle: Tow\nmap: cave.xp\ngold: 5\nsilver: 9\ngoal: tow\nsay: Go\n",
        ),
        (
            "lost.lesson",
            "lessonVersion: 1\nmap: nowhere.xp\ngoal: tow\nsay: Go\n",
        ),
        ("upward", "gravity: 1\n"),
    ]);
    desk.run_reading(&format!("xp-map {arguments}"), input)
}

fn xp_map(arguments: &str) -> Run {
    xp_map_reading(arguments, "")
}

#[test]
fn the_exit_status_tells_faulty_input_from_faulty_usage() {
    for (arguments, status) in [
        ("check cave typo.xp citadel", 0),
        ("check --strict citadel grotto harbours serpent tour", 0),
        ("check --strict cave", 1),
        ("check --strict typo", 1),
        ("check solid cave", 1),
        ("check absent", 1),
        ("check tow.lesson", 0),
        ("check lost.lesson", 1),
        ("check absent.lesson", 1),
        ("check --defaults absent cave", 1),
        ("info typo", 0),
        ("info solid", 1),
        ("--help", 0),
        ("", 2),
        ("check", 2),
        ("info cave typo", 2),
        ("check --stric cave", 2),
    ] {
        assert_eq!(xp_map(arguments).status, status, "{arguments}");
    }
}

#[test]
fn check_points_at_the_fault_and_goes_on_to_the_next_map() {
    let run = xp_map("check absent typo cave tour");
    assert!(run.err.contains("absent.map.gz") && run.err.contains("typo.xp:1:1"));
    assert!(run.err.contains("did you mean `gravity`?"), "{}", run.err);
    assert_eq!(
        run.out,
        "absent: refused, 1 error\ntypo.xp: accepted, 1 warning\ncave.xp: accepted, 2 warnings\n\
         tour (built in): accepted\n3 accepted, 1 refused\n"
    );
}

#[test]
fn check_prints_one_line_of_json_for_each_map() {
    let run = xp_map("check --json tour solid absent");
    let lines = run.json();
    assert_eq!(
        lines[0],
        json!({"file": "tour (built in)", "accepted": true, "diagnostics": []})
    );
    assert_eq!(lines[1]["accepted"], false);
    assert_eq!(lines[1]["diagnostics"][0]["column"], 10);
    assert_eq!(lines[2]["diagnostics"][0]["code"], "map-not-found");
    assert_eq!(run.err, "");
}

#[test]
fn info_describes_a_map_without_obeying_its_control_characters() {
    let expected = r"Name      Cave \u{1b}[2J
Author    anonymous
Size      8 x 2 blocks
Mode      teams
Pace      14 ticks a second, 1 step a tick
Contents  2 bases
          1 fuel station
          1 treasure
          1 target
Teams     1: 1 base, 1 treasure
          2: 1 base, 1 target
Options   shotSpeed: 30
";
    assert_eq!(xp_map("info cave").out, expected);
}

#[test]
fn info_gives_the_world_as_json() {
    let run = xp_map_reading("info --json --defaults upward -", CAVE);
    let expected = json!({
        "file": "<stdin>", "width": 8, "height": 2, "name": "Cave \u{1b}[2J", "author": "anonymous",
        "wrap": false, "team_play": true, "race": false, "ticks_per_second": 14.0, "steps_per_tick": 1,
        "grid": ["x_* !_ x", "xxxx#xxx"],
        "bases": [[1, 1, 1, 96], [5, 1, 2, 0]],
        "unit": "blocks", "fuel": [[4, 0]],
        "treasures": [[2, 1, 1]], "targets": [[4, 1, 2]], "checkpoints": [],
        "options": {"shotSpeed": "30"}, "diagnostics": [],
    });
    assert_eq!(run.json(), [expected]);
}

#[test]
fn info_gives_the_pace_that_a_server_would_run_and_check_has_no_remark_on_it() {
    for (lines, pace) in [
        ("gameSpeed: 0", "14 ticks a second, 1 step a tick"),
        ("stepsPerTick: 4", "14 ticks a second, 4 steps a tick"),
        (
            "gameSpeed: 12.5\nFPS: 50",
            "12.5 ticks a second, 4 steps a tick",
        ),
    ] {
        let map = format!("{lines}\nmapData: x_x\n");
        let (info, check) = (
            xp_map_reading("info -", &map),
            xp_map_reading("check --json -", &map),
        );
        assert!(
            info.out.contains(pace) && info.err.is_empty(),
            "{}{}",
            info.out,
            info.err
        );
        assert!(!check.out.contains("gameSpeed") && !check.out.contains("stepsPerTick"));
    }
    assert_eq!(xp_map("info --json citadel").json()[0]["steps_per_tick"], 4);
}

#[test]
fn info_shows_what_there_is_of_a_faulty_map() {
    assert_eq!(xp_map("info --json solid").json()[0]["grid"], json!(["x"]));
    let no_map = &xp_map("info --json upward").json()[0];
    assert_eq!(no_map["diagnostics"][0]["code"], "no-grid");
    assert!(no_map.get("grid").is_none());
}
