//! What is refused, and where the message points.

use xpilot_formats::map::MAX_VERTICES;

use crate::{BASE, TRIANGLE, findings, load, text};

#[test]
fn a_mistake_gets_one_message_at_its_element_and_the_rest_is_still_shown() {
    let triangle = |from, to| TRIANGLE.replacen(from, to, 1);
    for (body, code) in [
        (triangle(r#"y="-6400""#, r#"y="-6399""#), "open-polygon"),
        (triangle(r#"x="6400""#, r#"x="89600""#), "start-outside"),
        (triangle(r#"x="6400""#, ""), "start-outside"),
        (triangle(r#""p""#, r#""P""#), "undeclared-style"),
        (triangle(r#"style="p""#, ""), "bad-style"),
        (
            triangle(r#"y="0""#, r#"y="0" style="none""#),
            "undeclared-style",
        ),
        (
            triangle("</", r#"<Style state="hit" id="p"/></"#),
            "bad-style",
        ),
        (
            triangle("</", &format!("{TRIANGLE}</")),
            "misplaced-element",
        ),
        (r#"<Polygon x="0" y="0" style="p"/>"#.into(), "bad-polygon"),
        (r#"<Offset x="1" y="1"/>"#.into(), "misplaced-element"),
        (
            r#"<Option name="shots" value="1"/>"#.into(),
            "misplaced-element",
        ),
        (
            r#"<Polystyle id="q" defedge="internal"/>"#.into(),
            "bad-style",
        ),
        (r#"<Base x="1" y="1"/>"#.into(), "base-team"),
        (r#"<Grav x="1" y="1"/>"#.into(), "bad-gravity"),
        (r#"<Wormhole x="1" y="1"/>"#.into(), "lone-wormhole"),
        (
            r#"<Target x="1" y="1"><BallArea/></Target>"#.into(),
            "nested-roles",
        ),
    ] {
        let loaded = load(&text("", &body));
        assert_eq!(findings(&loaded), [format!("{code} 4")], "{body}");
        assert!(loaded.has_errors() && loaded.map.is_some(), "{body}");
    }
    assert_eq!(
        findings(&load(&text("", "").replace(BASE, ""))),
        ["no-base 1"]
    );
}

#[test]
fn a_doubtful_attribute_gets_a_warning() {
    for (body, code) in [
        (r#"<Fuel x="-5" y="1"/>"#, "thing-outside"),
        (r#"<Fuel x="5px" y="1"/>"#, "doubtful-number"),
        (r#"<Fuel x="5" y="1" team="12"/>"#, "out-of-range"),
        (r#"<Edgestyle id="f" color="red"/>"#, "bad-value"),
        (r#"<FrictionArea friction="inf"/>"#, "out-of-range"),
    ] {
        let loaded = load(&text("", body));
        assert_eq!(findings(&loaded), [format!("{code} 4")], "{body}");
        assert!(!loaded.has_errors());
    }
}

#[test]
fn a_size_in_blocks_is_told_from_other_bad_sizes() {
    let loaded = load(&text("mapWidth=100 mapHeight=100", ""));
    assert_eq!(findings(&loaded), ["sized-in-blocks 2"]);
    assert!(
        loaded.diagnostics[0]
            .help
            .as_ref()
            .unwrap()
            .contains("3500")
    );
    for side in ["1099", "31501", "wide", "1e99"] {
        assert_eq!(
            findings(&load(&text(&format!("mapHeight={side}"), ""))),
            ["bad-size 2"]
        );
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused() {
    let polygon =
        |offsets: String| format!(r#"<Polygon x="0" y="0" style="p">{offsets}</Polygon>"#);
    let zigzag =
        |length: i32| format!(r#"<Offset x="{length}" y="0"/><Offset x="-{length}" y="0"/>"#);
    let attributes: String = (0..70).map(|n| format!(" a{n} = ''")).collect();
    for (options, body, code) in [
        (
            "",
            "<a>".repeat(100_000) + &"</a>".repeat(100_000),
            "too-deep",
        ),
        ("", format!("<Fuel{attributes}/>"), "too-large"),
        ("", r#"<a xmlns:b="c"/>"#.repeat(70), "too-large"),
        (
            "",
            polygon(zigzag(1).repeat(MAX_VERTICES / 2 + 1)),
            "too-large",
        ),
        (
            "mapWidth=31500",
            polygon(zigzag(2_000_000).repeat(400)),
            "too-large",
        ),
        ("", BASE.repeat(256), "too-many-things"),
        ("", r#"<Edgestyle id="f"/>"#.repeat(254), "too-many-things"),
    ] {
        let loaded = load(&text(options, &body));
        assert_eq!(findings(&loaded), [format!("{code} 4")]);
        assert!(loaded.map.is_none());
    }
    let entities = r#"<!DOCTYPE XPilotMap [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>"#;
    let loaded = load(&format!("{entities}{}", text("mapName=&b;", "")));
    assert_eq!(findings(&loaded), ["xml-entity 1"]);
}

#[test]
fn a_style_for_a_target_s_decor_gets_a_warning() {
    let ruin = TRIANGLE.replace("</P", r#"<Style state="destroyed" id="p"/></P"#);
    let body = format!("{ruin}<Target>{ruin}\n<Decor>{ruin}</Decor></Target>");
    assert_eq!(findings(&load(&text("", &body))), ["idle-style 5"]);
}
