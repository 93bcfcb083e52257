//! Real keyboards of other layouts than the US one. Keys are pressed by X's codes, which are places.

use super::*;

const A: u8 = 38;
const M: u8 = 58;
const P: u8 = 33;
const S: u8 = 39;
const Y: u8 = 29;
const Z: u8 = 52;
const EQUAL: u8 = 21;
const BRACKET_LEFT: u8 = 34;

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_preset_s_keys_are_in_the_same_places_on_every_layout() {
    let flight = Flight::start("us", "");
    let Flight {
        screen, witness, ..
    } = &flight;
    for (layout, typed) in [("de", "ay"), ("fr", "qw"), ("ru", "")] {
        screen.set_layout(layout);
        let start = witness.sees_ship("the ship", |_| true);
        screen.xdotool(&format!("key {A}"));
        witness.sees_ship(layout, |ship| ship.heading != start.heading);
        // The plus is the keypad's, which every layout has.
        let letters = if typed.is_empty() {
            String::new()
        } else {
            format!(" {A} {Z}")
        };
        screen.xdotool(&format!("key {M}{letters} KP_Add Return"));
        witness.hears(&format!("{typed}+ [Ace]"), 1);
    }
    screen.xdotool(&format!("keydown Alt_L key {P} keyup Alt_L"));
    witness.sees("a pause", |game| {
        let mut pilots = game.players.iter();
        pilots
            .any(|it| it.standing.status == xpilot_pilot::Status::Paused)
            .then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_named_key_is_the_one_that_types_it_even_if_it_is_dead() {
    let words = "-keySendMsg1 z -msg1 zed -keySendMsg2 dead_acute -msg2 acute \
                 -keySendMsg3 dead_circumflex -msg3 hat -keySendMsg4 Cyrillic_yeru -msg4 yeru";
    let flight = Flight::start("de", words);
    for (layout, key, said) in [
        ("de", Y, "zed"),
        ("de", EQUAL, "acute"),
        ("fr", BRACKET_LEFT, "hat"),
        ("ru", S, "yeru"),
    ] {
        flight.screen.set_layout(layout);
        flight.screen.xdotool(&format!("key {key}"));
        flight.witness.hears(&format!("{said} [Ace]"), 1);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_change_of_layout_while_a_key_is_down_leaves_it_free() {
    let flight = Flight::start("de", "-keyFireShot z");
    let Flight {
        screen, witness, ..
    } = &flight;
    screen.xdotool(&format!("keydown {Y}"));
    witness.sees_ship("firing to lower the shield", |ship| !ship.devices.shield);
    screen.set_layout("ru");
    screen.xdotool(&format!("keyup {Y}"));
    witness.sees_ship("the shield to return", |ship| ship.devices.shield);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn the_editor_s_shortcuts_work_on_a_russian_keyboard() {
    let (screen, home) = (Screen::start(), TempDir::new().unwrap());
    screen.set_layout("ru");
    let path = home.path().join("hangar.xp");
    fs::write(&path, hangar()).unwrap();
    let mut editor = program(env!("CARGO_BIN_EXE_xp-map"), &home, "edit hangar.xp");
    let _editor = Running::start(editor.env("DISPLAY", &screen.display));
    let fit =
        "search --onlyvisible --name XPilot windowmove 0 0 windowsize 800 600 windowfocus --sync";
    wait_for("the window", || screen.try_xdotool(fit).then_some(()));
    let has_floor = || fs::read_to_string(&path).unwrap().contains("xxxx");
    // The keys may come before the editor listens, and do no harm a second time.
    wait_for("everything to be selected, erased and saved", || {
        screen.xdotool(&format!("key ctrl+{A} BackSpace ctrl+{S}"));
        (!has_floor()).then_some(())
    });
    wait_for("that to be undone and saved", || {
        screen.xdotool(&format!("key ctrl+{Z} ctrl+{S}"));
        has_floor().then_some(())
    });
}
