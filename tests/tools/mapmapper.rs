//! `mapmapper`, and games on what it writes.

use std::fs;

use xpilot_formats::map::Mode;

use crate::Desk;
use crate::game::{Game, is_finish, killer};

fn old_map(rule: u8) -> String {
    let (wall, air) = ("x".repeat(24), format!("x{:22}x\n", "").repeat(5));
    let rows = format!("{wall}\n{air}x 0  *           *   1 x\n{air}{wall}\n");
    format!("24x13\n{rule}\nHall #1\nUs\n{rows}")
}

#[test]
fn converted_maps_play_under_the_rules_that_they_state() {
    for (rule, kills, shields, lives, mode) in [
        (0, true, true, None, Mode::FreeForAll),
        (1, false, true, Some(1), Mode::FreeForAll),
        (2, false, false, None, Mode::Race),
        (3, false, false, None, Mode::Race),
        (4, true, true, None, Mode::FreeForAll),
        (5, true, true, Some(3), Mode::FreeForAll),
    ] {
        let text = Desk::with(&[]).run_reading("mapmapper", &old_map(rule)).out;
        let mut game = Game::new(&text, 2);
        let (map, rules) = (game.world.map(), game.world.rules());
        assert_eq!((map.name(), map.mode()), ("Hall #1", mode));
        assert_eq!(
            (rules.allow_shields, rules.allow_player_crashes),
            (shields, kills)
        );
        assert_eq!(rules.limited_lives.then_some(rules.world_lives), lives);
        let killed = game.sees(2500, |event| killer(event).is_some());
        assert_eq!(killed, kills, "rule {rule}");
        assert_eq!(
            Game::new(&text, 2).sees(2500, is_finish),
            mode == Mode::Race,
            "rule {rule}"
        );
    }
}

#[test]
fn it_overwrites_only_with_the_flag_or_a_yes() {
    for (line, answer, overwrites) in [
        ("mapmapper old new", "", false),
        ("mapmapper old new", "no\nyes\n", false),
        ("mapmapper old new -f", "", false),
        ("mapmapper - new", "1x1\n0\nA\nB\n*\nyes\n", false),
        ("mapmapper -f new new", "", false),
        ("mapmapper old new", "Yes\n", true),
        ("mapmapper -f old new", "", true),
    ] {
        let desk = Desk::with(&[("old", &old_map(0)), ("new", "mine")]);
        let run = desk.run_reading(line, answer);
        assert_eq!(desk.read("new") != "mine", overwrites, "{line}");
        assert_eq!(run.status, i32::from(!overwrites), "{line}");
    }
}

#[test]
fn a_short_row_is_padded_with_a_warning() {
    let run = Desk::with(&[]).run_reading("mapmapper", "3x2\r\n0\r\nA\r\nB\r\n*\r\nxFx");
    assert!(
        run.status == 0 && run.err.contains("ragged-rows"),
        "{}",
        run.err
    );
    assert!(run.out.contains("\n_  \nx#x\n"), "{}", run.out);
}

#[test]
fn a_map_of_today_is_told_from_other_mistakes() {
    let run = Desk::with(&[]).run_reading("mapmapper", "mapData: _\n");
    assert_eq!((run.status, &*run.out), (1, ""));
    assert!(run.err.contains("today's format already"), "{}", run.err);
}

#[test]
fn a_title_keeps_its_bytes() {
    let desk = Desk::with(&[]);
    for title in [&b"Troms\xf8"[..], "Tromsø".as_bytes()] {
        fs::write(
            desk.path("old"),
            [b"1x1\n0\n", title, b"\nUs\n*\n"].concat(),
        )
        .unwrap();
        assert_eq!(desk.run("mapmapper -f old new").status, 0);
        let new = fs::read(desk.path("new")).unwrap();
        assert!(
            new.split(|&byte| byte == b'\n')
                .any(|line| line.ends_with(title))
        );
    }
}
