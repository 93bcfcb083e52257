//! Maps that load, but not as their authors meant.

use crate::{findings, load, map_text};

#[test]
fn what_an_author_plainly_meant_otherwise_is_pointed_out() {
    for (options, row, finding) in [
        ("", "1*.*2", Some("no-team-play 3:2")),
        ("", "1.!.2", Some("no-team-play 3:3")),
        ("teamPlay: no", "1*.*2", None),
        ("teamPlay: yes", "1*.*2", None),
        ("", "1...2", None),
        ("", "_*.*_", None),
        ("", "_AB", Some("no-race 3:2")),
        ("timing: no", "_AB", None),
        ("", "X_X", Some("capital-wall 3:1")),
        ("", "_HI.XXX", Some("capital-wall 3:5")),
        ("", "_XPILOT", None),
        ("lives: 3", "_", Some("missing-switch 1:8")),
        ("ballrace: yes", "_", Some("missing-switch 1:11")),
        ("ctf: yes", "_", Some("missing-switch 1:6")),
        ("gravityClockwise: yes", "_", Some("missing-switch 1:19")),
    ] {
        let loaded = load(&map_text(options, &[row]));
        assert_eq!(
            findings(&loaded),
            Vec::from_iter(finding),
            "{options} {row}"
        );
    }
}

#[test]
fn capital_walls_in_a_race_are_named_as_the_cause() {
    let loaded = load(&map_text("timing: yes", &["X_ABX"]));
    let error = loaded.diagnostics.last().unwrap();
    assert_eq!(error.help.as_deref(), Some("a wall is a small `x`"));
}
