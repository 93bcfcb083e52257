//! The size rules and the hull.

use xpilot_formats::Ship;
use xpilot_formats::ship::Part;

use crate::{TRIANGLE, accepted, marks, points};

#[test]
fn each_refusal_names_its_rule_and_point() {
    for (outline, rule, mark) in [
        (
            "12,12 -12,-12 12,12",
            1,
            "too-few-points (SH: 12,12 -12,-12 12,12)",
        ),
        ("15,0 -7,12 -6,-12", 2, "too-small -7,12"),
        ("7,0 -15,12 -15,-12 -15,0", 3, "too-small 7,0"),
        ("15,0 -15,7 -15,-12", 4, "too-small -15,7"),
        ("15,0 -15,12 -15,-7", 5, "too-small -15,-7"),
        (
            "12,12 -5,5 -12,-12 5,-5",
            6,
            "too-small (SH: 12,12 -5,5 -12,-12 5,-5)",
        ),
        ("15,0 -9,8 -9,-16", 7, "too-big -9,-16"),
    ] {
        let found = Ship::parse(&format!("(SH: {outline})")).unwrap_err();
        assert_eq!(marks(&found)[0], mark);
        assert!(found[0].message.ends_with(&format!("(rule {rule})")));
    }
}

#[test]
fn all_problems_come_at_once_with_errors_first() {
    let found = Ship::parse("(x: 1)(SH: 15,0 -15,7 -15,-12)(MG: 15,5)(LL: 0,16)").unwrap_err();
    assert_eq!(
        marks(&found),
        [
            "too-small -15,7",
            "outside-hull 15,5",
            "too-big 0,16",
            "unknown-keyword (x: 1)"
        ]
    );
    assert_eq!(
        found[1].help.as_deref(),
        Some("the nearest place inside is 14,1")
    );
}

#[test]
fn what_only_the_originals_refuse_flies_unless_strict() {
    let old = format!("(17,1,2)(15,0)(-9,8){}", "(-9,-8)".repeat(15));
    for (text, code) in [
        (&*old, "old-over-16"),
        ("(SH: 12,12 -7,7 -12,-12 7,-7)(EN: 0,0)", "rule-6"),
        ("(SH: 13,0 -8,8 -8,-8)", "size-38"),
        ("(SH: 15,15 -4,4 -15,-15 4,-4 15,14)(EN: 0,0)", "width-12"),
        ("(SH: 15,0 -9,8 0,0 -9,-8)", "engine-outside"),
    ] {
        let (_, warnings) = Ship::parse(text).unwrap();
        let errors = Ship::parse_strict(text).unwrap_err();
        assert_eq!((warnings.len(), warnings[0].code), (1, code));
        assert_eq!((errors[0].is_error(), errors[0].code), (true, code));
    }
    assert!(Ship::parse_strict("(SH: 14,0, -8,8 -8,-8)").is_ok());
}

#[test]
fn the_hull_is_a_raster_with_its_pockets() {
    let star = "(SH: 15,0 -12,9 9,-14 9,14 -12,-9)(EN: 0,0)";
    let spike = "(SH: 15,0 0,0 -10,10 -10,-10 0,0)";
    for (hull, gun, is_inside) in [
        (TRIANGLE, "3,4", true),
        (TRIANGLE, "3,5", false),
        (TRIANGLE, "-7,8", true),
        (TRIANGLE, "-6,8", false),
        (star, "2,1", true),
        (spike, "8,0", true),
        (spike, "8,1", false),
    ] {
        let verdict = Ship::parse(&format!("{hull}(LG: {gun})"));
        assert_eq!(verdict.is_ok(), is_inside, "{hull} {gun}");
    }
}

#[test]
fn an_engine_may_be_outside_only_where_a_format_puts_it() {
    let old = accepted("(5,1,3)(15,0)(-9,9)(0,0)(-7,-13)(0,-13)");
    assert_eq!(points(&old, Part::Engine), [(-8, -2)]);
    assert_eq!(accepted(&old.to_wire().concat()), old);
    assert_eq!(points(&old.for_original_server(), Part::Engine), [(0, 0)]);

    let elsewhere = Ship::parse("(SH: 15,0 -9,8 0,0 -9,-8)(EN: -8,0)").unwrap_err();
    assert_eq!(marks(&elsewhere), ["outside-hull -8,0"]);
}
