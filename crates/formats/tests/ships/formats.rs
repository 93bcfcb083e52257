//! Syntax, repeats, limits and defaults.

use xpilot_formats::ship::{Collection, MAX_SHIP_BYTES, Part, Strictness};
use xpilot_formats::{Ship, Source};

use crate::{TRIANGLE, accepted, diagnostics, geometry, marks, points};

#[test]
fn the_default_ship_in_many_spellings() {
    for text in [
        TRIANGLE,
        "(3,1,2)(15,0)(-9,8)(-9,-8)",
        " ( 3 , 1 , 2 )\n(15, 0) (a wing) (-9,8) (-9,-8)",
        "( Shape :\t15 , 0\r\n-09,+8 \\\n -9,\n-8 ) \\\n(en:-9,0)",
        "xpilot*shipShape: (1st try)(SH: 15,0)(shape: -9,8 -9,-8)",
    ] {
        assert_eq!(Ship::parse(text), Ok((Ship::default(), vec![])), "{text}");
    }
}

#[test]
fn every_keyword_has_a_long_and_a_short_form() {
    let long = "(name: Mk (2) b) (author: Åse) (shape: 15,0 -9,8 -9,-8) (engine: -8,0) \
        (mainGun: 14,0) (leftGun: 0,1) (rightGun: 0,-1) (leftRearGun: -9,2) (rightRearGun: -9,-2) \
        (leftLight: 0,3) (rightLight: 0,-3) (missileRack: 1,0 2,0)";
    let short = "(SH: 15,0 -9,8 -9,-8)(EN: -8,0)(MG: 14,0)(LG: 0,1)(RG: 0,-1)\
        (LR: -9,2)(RR: -9,-2)(LL: 0,3)(RL: 0,-3)(MR: 1,0 2,0)";
    assert_eq!(accepted(long).to_wire(), [short, ""]);
    assert_eq!(
        accepted(&format!("(NM:Mk (2) b)(AU:Åse){short}")).to_long(),
        long
    );
    assert_eq!(accepted(long).to_old(), "(3,1,2)(15,0)(-9,8)(-9,-8)");
}

#[test]
fn defaults_break_ties_as_the_originals_do() {
    let ship = accepted("(SH: 14,7 14,-2 14,2 3,-9 -10,-9 -10,9 3,9)");
    assert_eq!(points(&ship, Part::MainGun), [(14, -2)]);
    assert_eq!(points(&ship, Part::MissileRack), [(14, -2)]);
    assert_eq!(points(&ship, Part::Engine), [(-10, 0)]);
    assert_eq!(points(&ship, Part::LeftLight), [(-10, 9)]);
    assert_eq!(points(&ship, Part::RightLight), [(-10, -9)]);

    let old = accepted("(3,0,2)(-9,8)(15,0)(-8,-11)");
    assert_eq!(points(&old, Part::MainGun), [(-9, 8)]);
    assert_eq!(points(&old, Part::Engine), [(-8, -1)]);
}

#[test]
fn what_is_skipped_is_pointed_at() {
    for (extra, meant, mark) in [
        ("(EN: -5,0)(EN: -3,0)", "(EN: -3,0)", "repeated -5,0"),
        ("(MG: 5,0)(MG: 3,0)", "(MG: 5,0)", "repeated 3,0"),
        ("(NM: a)(NM: b)", "", "repeated (NM: b)"),
        ("(EN: -5,0 -3,0)", "(EN: -5,0)", "too-many-points -3,0"),
        ("(EN: -5,0)(EN: x)", "(EN: -5,0)", "bad-point x"),
        (
            "(LG: 0,1 0,2)(LG: 0,3 0,99)",
            "(LG: 0,1 0,2 0,3)",
            "too-many-points 0,99",
        ),
        (
            "(MR: 1,0 2,0 3,0 4,0 5,0)",
            "(MR: 1,0 2,0 3,0 4,0)",
            "too-many-points 5,0",
        ),
        ("(LG: 0,1, 0,2)", "(LG: 0,1 0,2)", "stray-text ,"),
        ("(LG: 0,1 , 0,2)", "(LG: 0,1 0,2)", "stray-text ,"),
        ("(LG: 0,1.5 0,2)", "(LG: 0,1 0,2)", "stray-text .5"),
        ("(LG: 0,1 0.5,2 0,3)", "(LG: 0,1)", "bad-point 0.5,2 0,3"),
        ("(LG: 0,1", "(LG: 0,1)", "unclosed ("),
        ("(LG:)", "", "no-points (LG:)"),
        ("(LG 0,1)", "", "no-colon (LG 0,1)"),
        ("(leftGnu: 0,1)", "", "unknown-keyword (leftGnu: 0,1)"),
        (" LG: 0,1 ", "", "stray-text LG: 0,1"),
    ] {
        let (ship, warnings) = Ship::parse(&format!("{TRIANGLE}{extra}")).unwrap();
        assert_eq!(marks(&warnings), [mark]);
        let meant = accepted(&format!("{TRIANGLE}{meant}"));
        assert_eq!(geometry(&ship), geometry(&meant), "{extra}");
    }
}

#[test]
fn a_bad_point_that_spoils_the_outline_is_the_only_finding() {
    for (outline, point) in [
        ("15,0 -9.5,10 -5,0 -9,-10", "-9.5,10"),
        ("15,0 -9,10 -5,0 -9;-10", "-9;-10"),
        ("l5,0 -9,10 -9,-10", "l5,0"),
        ("15,0 -9,10-9,-10", "-9,10-9,-10"),
        ("15,0 -9,10 (engine: -5,0", "(engine:"),
    ] {
        let found = Ship::parse(&format!("(shape: {outline})")).unwrap_err();
        assert_eq!(marks(&found), [format!("bad-point {point}")]);
        assert_eq!(found[0].message, format!("`{point}` is not a point"));
        assert!(found[0].is_error());
    }
}

#[test]
fn a_typographic_minus_is_read_and_pointed_out_once() {
    for sign in ["\u{2212}", "\u{2013}"] {
        for text in [TRIANGLE, "(3,1,2)(15,0)(-9,8)(-9,-8)"] {
            let (ship, warnings) = Ship::parse(&text.replace('-', sign)).unwrap();
            assert_eq!(ship, Ship::default());
            assert_eq!(marks(&warnings), [format!("typographic-minus {sign}")]);
        }
    }
    let named = Ship::parse(&format!("(name: F\u{2013}16){TRIANGLE}"));
    assert_eq!(diagnostics(named), []);
}

#[test]
fn a_ship_quoted_in_mail_is_read_from_a_file_and_when_pasted() {
    let clean = "(name: Dart)\n(shape: 15,0 -9,8\n\n   -9,-8)\n(engine: -8,0)";
    for mark in ["> ", ">", "> > ", ">> "] {
        let quoted: String = clean
            .lines()
            .flat_map(|line| [mark, line, "\r\n"])
            .collect();
        assert_eq!(Ship::parse(&quoted), Ok((accepted(clean), vec![])));
        let mail = Source::new("mail", format!("Ann wrote:\n{quoted}{quoted}\nThanks!"));
        let collection = Collection::read(&mail).unwrap();
        let verdicts = collection
            .entries()
            .iter()
            .map(|it| it.parse(Strictness::Lenient));
        assert_eq!(Vec::from_iter(verdicts), vec![Ship::parse(clean); 2]);
    }
}

#[test]
fn a_damaged_byte_in_a_ship_is_pointed_at() {
    let found = diagnostics(Ship::parse(&format!("(NM: Bj\u{fffd}rn){TRIANGLE}")));
    assert_eq!(marks(&found), ["damaged-byte \u{fffd}"]);
}

#[test]
fn a_misspelt_keyword_gets_the_nearest() {
    let found = diagnostics(Ship::parse("(shap: 15,0 -9,8 -9,-8)"));
    assert_eq!(found[0].code, "no-outline");
    assert_eq!(found[1].help.as_deref(), Some("did you mean `shape:`?"));
}

#[test]
fn a_damaged_old_ship_is_refused() {
    for (text, mark) in [
        ("(2,0,1)(15,8)(-9,-8)", "bad-header (2,0,1)"),
        ("(25,0,1)(15,8)", "bad-header (25,0,1)"),
        ("(3,1,3)(15,0)(-9,8)(-9,-8)", "bad-header (3,1,3)"),
        ("(15,0)(-9,8)(-9,-8)", "bad-header (15,0)"),
        ("(4,1,2)(15,0)(-9,8)(-9,-8)", "missing-points (4,1,2)"),
        ("(3,1,2)(15,0)(-9;8)(-9,-8)", "bad-point (-9;8)"),
    ] {
        assert_eq!(marks(&Ship::parse(text).unwrap_err()), [mark]);
    }
}

#[test]
fn a_full_ship_spills_into_the_second_string() {
    let lists = ["LG", "RG", "LR", "RR", "LL", "RL"].map(|k| format!("({k}: -11,-11 -12,-12)"));
    let text = format!(
        "(SH: -15,15 15,15 15,-15{}){}(MR: 1,1)",
        " -15,-15".repeat(22),
        lists.concat()
    );
    let (ship, warnings) = Ship::parse(&text).unwrap();
    assert_eq!(marks(&warnings), ["too-many-points -15,-15"]);
    let [first, second] = ship.to_wire();
    assert!(first.ends_with("(LG: -11,-11 -12,-12)(MR: 1,1)"), "{first}");
    assert_eq!(second, lists[1..].concat());
}

#[test]
fn a_received_ship_needs_only_three_points_and_stays_within_reach() {
    let ship = Ship::parse_unchecked("(SH: 1,1 99999999999,-40 0,0)(EN: -99,3)").unwrap();
    assert_eq!(points(&ship, Part::Outline), [(1, 1), (15, -15), (0, 0)]);
    assert_eq!(points(&ship, Part::Engine), [(-15, 3)]);
    assert_eq!(Ship::parse_unchecked("(SH: 15,0 -9,8)"), None);
}

#[test]
fn text_and_warnings_are_limited() {
    let (_, warnings) = Ship::parse(&format!("{TRIANGLE}{}", "(x:)".repeat(999))).unwrap();
    assert_eq!(warnings.len(), 6);
    assert!(warnings[5].message.ends_with("more like this)"));
    let long = format!("{TRIANGLE}{}", " ".repeat(MAX_SHIP_BYTES));
    assert_eq!(Ship::parse(&long).unwrap_err()[0].code, "too-large");
}
