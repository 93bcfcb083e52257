//! Files of ships.

use xpilot_formats::ship::{Collection, MAX_SHIPS, Strictness};
use xpilot_formats::{Ship, Source};

use crate::{TRIANGLE, accepted, diagnostics, marks};

fn read(text: &str) -> Collection {
    Collection::read(&Source::new("f", text)).unwrap()
}

/// Each ship's name and how many points it has, or 0 if it is refused.
fn listed(text: &str) -> Vec<String> {
    let ships = read(text);
    let rows = ships.entries().iter().map(|entry| {
        let verdict = entry.parse(Strictness::Lenient);
        let count = verdict.map_or(0, |(ship, _)| ship.outline().len());
        format!("{} {count}", entry.name().unwrap_or("-"))
    });
    rows.collect()
}

#[test]
fn ships_are_found_among_mail_prose_and_labels() {
    let text = "\
Received: from a (4.1/5.17)
  (5.65c8 for <b>); Tue

Enjoy (all 1,000 of you) :-(
xpilot.shipShape: (NM:A)(SH: 15,0 -9,8 -9,-8)
xpilot.shipShape: (NM:Cut)(SH: 15,0 -9,8
xpilot.shipShape: (SH: 15,0 -9,8 -9,0 -9,-8)(name: A)
# (SH: x,y ...) is the form
Wing (old) = (3,1,2)(15,0)
   (-9,8)(-9,-8)
(SH: 15,0 -9,8 -9,-8)
(SH: 1,1 2,2)
(3,1,2)(15,0)(-9,8)(-9,-8)
(that is all) he said
";
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(
            listed(&text.replace('\n', end)),
            ["A 3", "Cut 0", "A 4", "Wing (old) 3", "- 3", "- 0", "- 3"]
        );
    }
}

#[test]
fn one_ship_may_run_over_several_lines() {
    for text in [
        "(name: A)\n(shape: 15,0\n  -9,8 -9\n,-8)\n\n# the tail\n(engine\n: -8,0)\n",
        "(shape: 15,0 -9,8)\n(shape: -9,-8)\n(engine: -8,0)\n(name: A)",
        "xpilot*shipShape: (NM: A) \\\n (SH: 15,0) \\\n (SH: -9,8) \\\n (SH: -9,-8) (EN: -8,0)",
    ] {
        let ship = accepted(&format!("(NM: A){TRIANGLE}(EN: -8,0)"));
        let ships = read(text);
        assert_eq!(ships.entries().len(), 1, "{text}");
        assert_eq!(
            ships.entries()[0].parse(Strictness::Strict),
            Ok((ship, vec![]))
        );
    }
    assert_eq!(listed(&format!("{TRIANGLE}\n  (SH: 0,-9)")), ["- 4"]);
    let two = format!("(NM: A)\n{TRIANGLE}\n(NM: B)\n{TRIANGLE}\n");
    assert_eq!(listed(&two), ["A 3", "B 3"]);
}

#[test]
fn points_that_lost_their_parentheses_are_not_taken_for_prose() {
    let ships = read(&format!("{TRIANGLE}\nleftGun: 0,3\n"));
    let found = diagnostics(ships.entries()[0].parse(Strictness::Lenient));
    assert_eq!(marks(&found), ["stray-text leftGun: 0,3"]);
    assert_eq!(found[0].place.as_ref().unwrap().line(), 2);
}

#[test]
fn a_robot_s_ship_takes_its_name() {
    let text =
        format!("type: default\nship:\t{TRIANGLE}\nname:\tTin :)\n\nname: B\nship: {TRIANGLE}");
    assert_eq!(listed(&text), ["Tin :) 3", "B 3"]);
    let (ship, _) = read(&text).entries()[0].parse(Strictness::Lenient).unwrap();
    assert_eq!(
        Ship::parse(&ship.to_long()).unwrap().0.name(),
        Some("Tin :]")
    );
}

#[test]
fn the_first_ship_of_exactly_that_name_is_found() {
    let ships = read(
        &["a", "A", "A", "X (1)"]
            .map(|n| format!("(NM: {n}){TRIANGLE}\n"))
            .concat(),
    );
    let line = |name| ships.find(name).map(|entry| entry.place().line());
    assert_eq!(
        ["A ", "X (1)", "X (1", "x (1)"].map(line),
        [Some(2), Some(4), Some(4), None]
    );
}

#[test]
fn the_number_of_ships_is_limited() {
    let source = Source::new("f", "(NM:)\n".repeat(MAX_SHIPS + 1));
    assert_eq!(Collection::read(&source).unwrap_err().code, "too-large");
}
