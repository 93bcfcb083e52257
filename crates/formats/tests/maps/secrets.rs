//! No slip in a file gives the password away, or cuts it.

use xpilot_formats::Source;
use xpilot_formats::map::Loaded;
use xpilot_formats::options::{self, Layers};
use xpilot_formats::resources::Resources;

use crate::{findings, load, load_with};

const SLIPS: [&str; 20] = [
    "password: club#xyzzy",
    "password: xyzzy # the club's",
    "pasword: xyzzy",
    "password xyzzy",
    "password = xyzzy",
    "password xyzzy:1",
    "password x`xyzzy`:1",
    "passwordxyzzy: 1",
    "password: xyzzy\npassword: xyzzy2",
    "password:\nxyzzy",
    "password:\r\n\r\nxyzzy: 1",
    "password: \\xyzzy: 1",
    "password: \\multiline: xyzzy",
    "password: \\multiline: xyzzy1\nxyzzy2",
    "password: xyzzy\u{fffd}",
    "password: xyzzy\0 more",
    "gravity: heavy password: xyzzy",
    "port: 1 password: xyzzy",
    "pasword: xyzzy\nexpand: pasword",
    "define: Club password xyzzy\nexpand: Club",
];

fn with_defaults(text: &str) -> Loaded {
    let mut layers = Layers::stock();
    layers.set_defaults(Source::new("defaults", text));
    load_with("mapData: _", &layers)
}

fn with_password_file(text: &str) -> Loaded {
    let mut layers = Layers::stock();
    layers.set_password_file(Source::new("secret", text));
    load_with("mapData: _", &layers)
}

/// Neither in its settings, its messages, nor a line that a diagnostic would show.
fn assert_keeps_secret(loaded: &Loaded, slip: &str) {
    assert!(
        !format!("{loaded:?}").contains("xyzzy"),
        "{slip}: {:?}",
        loaded.diagnostics
    );
    for place in loaded.diagnostics.iter().filter_map(|it| it.place.as_ref()) {
        let (_, line) = place.source().lines().nth(place.line() - 1).unwrap();
        assert!(
            place.may_hold_password() || !line.contains("xyzzy"),
            "{slip}"
        );
    }
}

#[test]
fn no_slip_in_any_file_shows_the_password() {
    for slip in SLIPS {
        let in_map = load(&format!("mapData: _\n{slip}"));
        assert_ne!(in_map.diagnostics, [], "{slip}");
        for loaded in [with_defaults(slip), with_password_file(slip), in_map] {
            assert_keeps_secret(&loaded, slip);
        }
    }
}

#[test]
fn a_host_s_file_is_never_quoted_but_each_slip_has_its_place() {
    let text = "xyzzy\nxyzzy: 1\ngravity: xyzzy\nexpand: xyzzy2\ngravty: 1";
    let loaded = with_defaults(text);
    assert_keeps_secret(&loaded, text);
    assert_keeps_secret(&with_password_file(text), text);
    assert_eq!(
        Vec::from_iter(loaded.diagnostics.iter().map(ToString::to_string)),
        [
            "defaults:1:1: this line is ignored: it has no `:` after the name",
            "defaults:2:1: unknown option `...` is ignored",
            "defaults:3:10: gravity takes a number, not `...`; using -0.25",
            "defaults:4:9: no macro `...` is defined by now",
            "defaults:5:1: unknown option `...` is ignored; did you mean `gravity`?",
        ]
    );
}

#[test]
fn a_password_is_all_the_rest_of_its_line() {
    for (text, password, warning) in [
        ("password: club#42", "club#42", None),
        ("Pass Word : #42#  ", "#42#", None),
        (r"password: \override: club#42", "club#42", None),
        (
            "password: \\multiline: E # ours\nclub#42\nE",
            "club#42",
            None,
        ),
        (
            "password: club #42",
            "club #42",
            Some("password-with-comment 1:11"),
        ),
        (
            "password: club # ours",
            "club # ours",
            Some("password-with-comment 1:11"),
        ),
        ("define: M password: club#42\nexpand: M", "club#42", None),
    ] {
        for loaded in [with_defaults(text), with_password_file(text)] {
            assert_eq!(loaded.host.password, password);
            assert_eq!(findings(&loaded), Vec::from_iter(warning), "{text}");
        }
    }
}

#[test]
fn a_value_that_runs_on_into_the_password_stops_the_server() {
    for slip in [
        "mapName: Ours password: xyzzy",
        "mapName: \\multiline: End\nOurs\npassword: xyzzy",
        "motd: news.txt pasword: xyzzy",
    ] {
        let loaded = with_defaults(slip);
        assert_eq!(findings(&loaded).last().unwrap(), "swallowed-password 1:1");
        assert!(loaded.has_errors());
        assert_keeps_secret(&loaded, slip);
    }
}

#[test]
fn a_talk_macro_that_gives_the_password_is_not_shown() {
    for slip in ["xpilot.msg1 /password xyzzy", "msg1: /pas xyzzy"] {
        let text = format!("stray line\n{slip}");
        let (_, warnings) = Resources::parse(&Source::new("rc", text));
        let hidden = warnings
            .iter()
            .map(|it| it.place.as_ref().unwrap().may_hold_password());
        assert_eq!(Vec::from_iter(hidden), [false, true]);
    }
}

#[test]
fn a_setting_of_the_password_is_not_in_debug_output() {
    let setting = options::find("password").unwrap().parse("xyzzy").unwrap();
    assert_eq!(format!("{setting:?}"), "password: ...");
}
