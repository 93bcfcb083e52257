//! What is written reads back the same.

use xpilot_formats::map::{Loaded, write_xp2};

use crate::{everything, load, polygons_of, text};

pub(crate) fn assert_reads_back(loaded: &Loaded) {
    let options = (loaded.map_options.iter()).map(|(name, value)| (*name, value.as_str()));
    let written = write_xp2(&polygons_of(loaded), options);
    assert!(written.starts_with("<XPilotMap"));
    let again = load(&written);
    assert!(again.map == loaded.map, "{written}");
    assert_eq!(again.rules, loaded.rules);
}

#[test]
fn every_element_reads_back() {
    assert_reads_back(&load(&everything()));
    let types = ["pos", "cwise", "up", "left"].into_iter();
    let sources: String = (types.flat_map(|it| [(it, 1.5), (it, -1.5), (it, 0.0)]))
        .map(|(name, force)| {
            format!(r#"<Check x="1" y="1"/><Grav x="1" y="1" type="{name}" force="{force}"/>"#)
        })
        .collect();
    assert_reads_back(&load(&text("timing=yes", &sources)));
}

#[test]
fn any_text_stays_text() {
    let greeting = "<a href=\"&amp;\">\n\tø'";
    let options = [
        ("greeting", greeting),
        ("mapName", "a\0b"),
        ("MAPWIDTH", "7"),
    ];
    let loaded = load(&write_xp2(&polygons_of(&load(&text("", ""))), options));
    assert_eq!(loaded.diagnostics, []);
    assert_eq!(
        (&*loaded.rules.greeting, &*loaded.rules.map_name),
        (greeting, "a b")
    );
}
