//! What is wrong with a polygon map that loads.

use xpilot_formats::Severity;
use xpilot_workshop::analysis;

use crate::{corpus, load};

/// Its corners are in pixels.
fn polygon(corners: &[(i32, i32)]) -> String {
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    let offsets = ends.map(|(a, b)| {
        format!(
            r#"<Offset x="{}" y="{}"/>"#,
            (b.0 - a.0) * 64,
            (b.1 - a.1) * 64
        )
    });
    let (x, y) = corners[0];
    format!(
        r#"<Polygon x="{}" y="{}" style="p">{}</Polygon>"#,
        x * 64,
        y * 64,
        String::from_iter(offsets)
    )
}

fn obstacle(min: i32, max: i32) -> String {
    polygon(&[(min, min), (max, min), (max, max), (min, max)])
}

fn cage(min: i32, max: i32) -> String {
    polygon(&[(min, min), (min, max), (max, max), (max, min)])
}

/// A ring with a gap of this width, round the point 800,800.
fn pen(gap: i32) -> String {
    let inside = [
        (800 - gap, 700),
        (700, 700),
        (700, 900),
        (900, 900),
        (900, 700),
        (800, 700),
    ];
    let outside = [
        (800, 690),
        (910, 690),
        (910, 910),
        (690, 910),
        (690, 690),
        (800 - gap, 690),
    ];
    polygon(&[inside, outside].concat())
}

fn thing(element: &str, at: i32) -> String {
    format!(r#"<{element} x="{0}" y="{0}"/>"#, at * 64)
}

/// The code and the line of each finding. There is a base at 200,200, and the parts are on lines from 2.
fn findings(option: &str, parts: &[String]) -> Vec<(&'static str, usize)> {
    let loaded = load(&format!(
        r#"<XPilotMap><GeneralOptions><Option name="mapWidth" value="1400"/><Option name="mapHeight" value="1400"/><Option name="{option}" value="yes"/></GeneralOptions><Edgestyle id="e"/><Polystyle id="p" defedge="e"/>{}
{}</XPilotMap>"#,
        thing(r#"Base team="1""#, 200),
        parts.join("\n")
    ));
    let findings = analysis::check(&loaded).into_iter().map(|it| it.diagnostic);
    findings
        .map(|it| (it.code, it.place.unwrap().line()))
        .collect()
}

#[test]
fn a_thing_in_a_wall_or_outside_the_cage_is_pointed_at() {
    let base = || thing(r#"Base team="1""#, 800);
    assert_eq!(
        findings("edgeWrap", &[obstacle(700, 900), base()]),
        [("base-in-wall", 3)]
    );
    assert_eq!(
        findings("edgeWrap", &[cage(100, 500), base()]),
        [("base-in-wall", 3)]
    );
    assert_eq!(
        findings("edgeWrap", &[obstacle(700, 900), thing("Ball", 800)]),
        [("thing-in-wall", 3)]
    );
    assert_eq!(
        findings("edgeWrap", &[cage(100, 1000), obstacle(300, 400), base()]),
        []
    );
}

#[test]
fn a_cannon_is_buried_only_if_none_of_it_shows() {
    for (corner, expected) in [(850, &[("thing-in-wall", 3)][..]), (950, &[])] {
        let shape = obstacle(790, corner);
        let cannon = format!(r#"<Cannon x="51200" y="51200" dir="0">{shape}</Cannon>"#);
        assert_eq!(
            findings("edgeWrap", &[obstacle(700, 900), cannon]),
            expected
        );
    }
}

#[test]
fn outlines_that_are_inside_out_are_pointed_at() {
    assert_eq!(
        findings("edgeWrap", &[cage(700, 900)]),
        [("wrong-winding", 2)]
    );
    assert_eq!(
        findings("edgeWrap", &[obstacle(600, 1000), cage(700, 900)]),
        []
    );
    let bow = polygon(&[(500, 500), (900, 900), (500, 900), (600, 500)]);
    assert_eq!(findings("edgeWrap", &[bow]), [("self-crossing", 2)]);
}

#[test]
fn what_is_walled_off_is_pointed_at_unless_a_gap_or_a_wormhole_leads_there() {
    let base = || thing(r#"Base team="1""#, 800);
    assert_eq!(
        findings(
            "edgeWrap",
            &[pen(0), base(), thing(r#"Base team="1""#, 300)]
        ),
        [("base-walled-off", 3)]
    );
    assert_eq!(findings("edgeWrap", &[pen(20), base()]), []);
    assert_eq!(
        findings("edgeWrap", &[pen(0), thing("Ball", 800)]),
        [("ball-walled-off", 3)]
    );
    assert_eq!(
        findings("timing", &[obstacle(500, 1100), thing("Check", 800)]),
        [("checkpoint-walled-off", 3)]
    );
    let entrance = format!(
        r#"<Wormhole x="0" y="0" type="in">{}</Wormhole>"#,
        obstacle(400, 420)
    );
    assert_eq!(
        findings(
            "edgeWrap",
            &[
                pen(0),
                base(),
                entrance,
                thing(r#"Wormhole type="out""#, 750)
            ]
        ),
        []
    );
}

#[test]
fn more_corners_than_ng_can_hold_are_pointed_at() {
    let saw = |teeth: i32| {
        let edge = (0..teeth).map(|n| (900 - 400 * n / teeth, 800 + n % 2 * 3));
        polygon(&Vec::from_iter(
            [(500, 700), (900, 700)].into_iter().chain(edge),
        ))
    };
    assert_eq!(findings("edgeWrap", &[saw(300)]), []);
    assert_eq!(findings("edgeWrap", &[saw(400)]), [("too-dense-for-ng", 2)]);
}

#[test]
fn a_team_needs_a_ball_target() {
    let target = format!(
        r#"<BallTarget team="1">{}</BallTarget>"#,
        obstacle(400, 420)
    );
    let parts = [
        target,
        thing(r#"Ball team="2""#, 800),
        thing(r#"Base team="2""#, 900),
    ];
    assert_eq!(
        findings("teamPlay", &parts),
        [("team-without-ball-target", 4)]
    );
}

#[test]
#[ignore = "needs the reference folder"]
fn real_maps_get_no_warning() {
    for source in corpus("polygon-maps") {
        let loaded = load(source.text());
        let findings = analysis::check(&loaded).into_iter().map(|it| it.diagnostic);
        let mut ours = findings.filter(|it| !loaded.diagnostics.contains(it));
        assert_eq!(
            ours.find(|it| it.severity > Severity::Note),
            None,
            "{}",
            source.name()
        );
    }
}
