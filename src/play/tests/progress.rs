//! The flight school and the records, in the window's screens.

use std::fs;

use egui_kittest::kittest::Queryable;
use tempfile::TempDir;
use xpilot_client::controls::Keysym;
use xpilot_records::{MapId, MapRecord, Records};

use super::menu::Window;
use crate::play::records::RECORDS_FILE;
use crate::play::settings::UserFiles;

fn files(home: &TempDir) -> UserFiles {
    UserFiles {
        folder: Some(home.path().join("xpilot")),
        xpilotrc: None,
    }
}

/// Opens a lesson of an author's, and passes it.
fn pass_a_lesson(home: &TempDir) -> Window {
    let lesson = home.path().join("rise.lesson");
    let rows = "x  A  x\n".to_owned() + &"x     x\n".repeat(4) + "x  _  x\nxxxxxxx\n";
    let map =
        format!("timing: no\ngravity: 0\nshipMass: 200\nmapData: \\multiline: End\n{rows}End\n");
    fs::write(home.path().join("rise.xp"), map).unwrap();
    let text = "lessonVersion: 1\ntitle: Rise\nmap: rise.xp\ngold: 900\nsilver: 900\ngoal: reach A\nsay: Hold {keyThrust} now\n";
    fs::write(&lesson, text).unwrap();
    let mut window = Window::open(home, &format!("-lesson {} -keyThrust z", lesson.display()));
    window.reads("Hold Z now");
    let key = Keysym::from_name("z").unwrap();
    window.screens().press(key);
    window.reads("GOLD MEDAL");
    window.screens().release(key);
    window
}

#[test]
fn a_newcomer_is_offered_the_school_and_keeps_what_they_earn() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(&home, "-robots 0");
    window.reads("F6 starts the flight school");
    window.tap("F6");
    window.reads("Hold Up to lift off");
    window.tap("F6");
    window.reads("2/11 Turn");
    window.tap("Escape");
    window.click("School");
    window.click("Win a duel");
    window.reads("11/11 Win a duel");
    window.tap("F6");
    window.sees("a game", |game| game.map.name() == "Citadel");
    window.quit();

    let mut window = pass_a_lesson(&home);
    window.click("Again");
    window.reads("Hold Z now");
    window.reads("Best");
    window.quit();
    assert!(!files(&home).records().unwrap().is_newcomer());
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_as_it_is() {
    for (text, cause) in [
        ("{\"recordsVersion\": 2}", "a later release"),
        ("{\"recordsV", "damaged"),
    ] {
        let home = TempDir::new().unwrap();
        files(&home).write(RECORDS_FILE, text).unwrap();
        let mut window = pass_a_lesson(&home);
        window.tap("Escape");
        window.click("Records");
        window.reads(cause);
        window.quit();
        let path = home.path().join("xpilot").join(RECORDS_FILE);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn windows_that_save_at_once_lose_nothing() {
    let (home, mut earned) = (TempDir::new().unwrap(), Records::default());
    let lesson = xpilot_school::built_in("lap").unwrap();
    let mut map = MapRecord::new(MapId::of(&lesson.map, None), "Oval");
    map.totals.kills = 1;
    earned.add_map(map);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..5).for_each(|_| drop(files(&home).keep_records(&earned).unwrap())));
        }
    });
    assert_eq!(files(&home).records().unwrap().maps()[0].totals.kills, 15);
}

#[test]
fn a_solo_game_ends_with_a_summary_and_counts_once() {
    let home = TempDir::new().unwrap();
    let mut window = Window::open(
        &home,
        "-robots 0 -map arena -name Ace -fireRepeatRate 1 -maxPlayerShots 99",
    );
    window.screens().press(Keysym::from_name("Return").unwrap());
    window.sees("a stream of shots", |game| game.view.shots.len() > 10);
    // The server's count is brought up to date once a second.
    let fired = window.screens().game().unwrap().view.tick;
    window.sees("a while", |game| game.view.tick > fired + 20);
    window.tap("F6");
    window.reads("1 Ace, ");
    window.click("Play on");
    window.tap("Escape");
    window.click("Map editor");
    let shots = || Some(files(&home).records().ok()?.maps().first()?.totals.shots);
    window.wait("the records", |_| shots().is_some());
    let fired = shots();
    window.click("Close");
    window.sees("the game again", |_| true);
    let back = window.screens().game().unwrap().view.tick;
    window.sees("a while", |game| game.view.tick > back + 20);
    window.tap("F6");
    window.click("Leave");
    window.reads("1/11 Lift off");
    window.tap("Escape");
    window.click("Records");
    window.reads("Arena, -, -, 0, ");
    window.click("Ship");
    window.click("Search");
    window.paste("KESt");
    window.0.run_steps(2);
    assert!(
        window.0.query_by_label("Kestrel").is_some()
            && window.0.query_by_label("Classic").is_none()
    );
    window.quit();
    // A few may have been missing from the server's count at first, and none may count twice.
    let (fired, kept) = (fired.unwrap(), shots().unwrap());
    assert!(
        fired > 10 && (fired..2 * fired).contains(&kept),
        "{fired}, {kept}"
    );
}
