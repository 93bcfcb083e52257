//! `.xpilotrc`.

use xpilot_formats::resources::Resources;
use xpilot_formats::ship::Strictness;
use xpilot_formats::{Ship, Source};

use crate::{TRIANGLE, diagnostics, marks};

fn value(text: &str, option: &str) -> Option<String> {
    let (resources, _) = Resources::parse(&Source::new("rc", text));
    resources.get(option).map(|value| value.text().to_owned())
}

#[test]
fn the_more_specific_line_wins_in_either_order() {
    let weakest_first = [
        "*?",
        "*Name",
        "*name",
        "?.name",
        "XPilot*name",
        "XPilot.name",
        "*xpilot.name",
        "xpilot.Name",
        "xpilot*name",
        "xpilot.name",
    ];
    for (index, strong) in weakest_first.iter().enumerate() {
        for weak in &weakest_first[..index] {
            let (weak, strong) = (format!("{weak}: weak\n"), format!("{strong}: strong\n"));
            assert_eq!(value(&format!("{weak}{strong}"), "name").unwrap(), "strong");
            assert_eq!(value(&format!("{strong}{weak}"), "name").unwrap(), "strong");
        }
    }
    assert_eq!(value("*name: a\n*name: b", "name").unwrap(), "b");
}

#[test]
fn other_specifiers_do_not_match() {
    for line in [
        "name",
        ".name",
        "xpilot.NAME",
        "Xpilot.name",
        "xterm*name",
        "xpilot.a.name",
        "!*name",
    ] {
        assert_eq!(value(&format!("{line}: x"), "name"), None, "{line}");
    }
}

#[test]
fn values_are_joined_and_unescaped() {
    for (text, meant) in [
        (" *name \t: \ta ! b # c \r\n", "a ! b # c "),
        ("*name: a \\\r\n  b\\\nc", "a   bc"),
        ("*name: \\\n  a", "a"),
        (r"*name: \ a\n\\\370\q\\", " a\n\\øq\\"),
        ("! no \\\n*name: a\\", "a"),
        ("xterm*x: \\\n*name: no\n*name:\nb", ""),
    ] {
        assert_eq!(value(text, "name").unwrap(), meant);
    }
}

#[test]
fn a_shape_is_read_whole_and_its_findings_point_into_the_file() {
    let text = "xpilot*shipShape: (shape: 15,0 \\\n -9,8\n  -9,-8) (leftGun\n: 0,3)\n\
                ! a remark\n  (mainGun: 15,5)\nxpilot.name: Ace\n";
    let (resources, warnings) = Resources::parse(&Source::new("rc", text));
    assert_eq!(warnings, []);
    assert_eq!(
        resources.get("name").unwrap().place().to_string(),
        "rc:7:14"
    );
    let shape = resources.get("shipShape").unwrap();
    let found = diagnostics(Ship::parse_excerpt(shape, Strictness::Lenient));
    assert_eq!(marks(&found), ["outside-hull 15,5"]);
    assert!(found[0].to_string().starts_with("rc:6:13"));
}

#[test]
fn a_shape_takes_neither_a_spare_ship_nor_the_next_setting() {
    let spare = format!("*shipShape: {TRIANGLE}\n(SH: 14,0 -8,8 -8,-8)\n(EN: 0,0)");
    assert_eq!(value(&spare, "shipShape").unwrap(), TRIANGLE);
    assert_eq!(
        value("*shipShape: (SH: 1,1\n*name: A", "name").unwrap(),
        "A"
    );
}

#[test]
fn what_is_not_read_is_reported() {
    let text = "#include \"keys\"\n# other\nxpilot.power 55\nname: A\nxterm*font: fixed\n";
    let (_, warnings) = Resources::parse(&Source::new("rc", text));
    assert_eq!(
        marks(&warnings),
        [
            "include #include \"keys\"",
            "not-a-setting xpilot.power 55",
            "not-a-setting name: A"
        ]
    );
    assert_eq!(
        Resources::parse(&Source::new("rc", "x\n".repeat(99)))
            .1
            .len(),
        6
    );
}

#[test]
fn an_unclosed_group_does_not_gather_every_later_outline() {
    let text = format!("xpilot.shipShape: (a:\n{}", "(SH: 1,1\n".repeat(1000));
    let (resources, warnings) = Resources::parse(&Source::new("rc", text));
    assert_eq!(resources.get("shipShape").unwrap().text(), "(a:\n(SH: 1,1");
    assert!(
        warnings
            .last()
            .unwrap()
            .message
            .ends_with("(and 993 more like this)")
    );
}

#[test]
fn all_the_values_of_an_option_come_strongest_first() {
    let text = "xpilot.power: 2\n*power: 3\nxpilot.power: 1\nxpilot.name: Ace";
    let (resources, _) = Resources::parse(&Source::new("rc", text));
    let values = resources.all("power").map(|value| value.text());
    assert_eq!(Vec::from_iter(values), ["1", "2", "3"]);
}
