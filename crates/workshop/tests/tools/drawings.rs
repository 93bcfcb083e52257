//! Drawings as people make them.

use glam::IVec2;
use xpilot_formats::map::{
    FillStyle, Gravity, Loaded, Mode, Polygons, Role, Team, ThingKind, Wormhole,
};
use xpilot_formats::{Diagnostic, Source, options::Layers};
use xpilot_motion::Surface;
use xpilot_workshop::svg;

use crate::solids;

const BASE: &str = r#"<circle id="base" cx="100" cy="100" r="10"/>"#;

fn read(text: &str) -> Loaded {
    let source = Source::decode("cave.svg", text.as_bytes()).unwrap();
    assert!(svg::is_drawing(&source));
    svg::load(&source, &Layers::stock(), &|name| {
        panic!("{name} was asked for")
    })
}

/// In `shapes`, `label=` stands for Inkscape's.
fn page(size: &str, shapes: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
        xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" {size}>
{}</svg>"#,
        shapes.replace("label=", "inkscape:label=")
    )
}

fn drawn(shapes: &str) -> Loaded {
    read(&page(r#"width="2000" height="2000""#, shapes))
}

/// With a base, and with no wall round the page.
fn sound(shapes: &str) -> Loaded {
    let loaded = drawn(&format!(
        r#"{shapes}{BASE}<text label="options">edgeWrap: yes</text>"#
    ));
    assert_eq!(loaded.diagnostics, []);
    loaded
}

fn polygons(loaded: &Loaded) -> &Polygons {
    loaded.map.as_ref().unwrap().polygons().unwrap()
}

/// Whether there is a wall at each of some points of the page.
fn walls<const N: usize>(loaded: &Loaded, points: [(i32, i32); N]) -> [bool; N] {
    let (solid, height) = (solids(loaded), polygons(loaded).size.y);
    points.map(|(x, y)| solid(x, height - y) == Some(Surface::Wall))
}

fn only(loaded: &Loaded) -> &Diagnostic {
    assert_eq!(loaded.diagnostics.len(), 1, "{:#?}", loaded.diagnostics);
    &loaded.diagnostics[0]
}

#[test]
fn a_filled_shape_is_solid_whichever_way_it_was_drawn() {
    for path in ["M500,500 h400 v400 h-400 z", "M500,500 v400 h400 v-400"] {
        let loaded = sound(&format!(r#"<path d="{path}" fill="red"/>"#));
        assert_eq!(
            walls(&loaded, [(700, 700), (499, 700), (700, 1300)]),
            [true, false, false]
        );
        assert_eq!(polygons(&loaded).polygons[0].vertices.len(), 4);
    }
}

#[test]
fn curves_are_followed_to_within_half_a_pixel() {
    let loaded = sound(r#"<circle cx="1000" cy="1000" r="400" fill="red"/>"#);
    let polygon = &polygons(&loaded).polygons[0];
    assert!(polygon.vertices.len() < 100);
    for (from, to, _) in polygon.edges() {
        for point in [from, (from + to) / 2] {
            let radius = (point.as_vec2() / 64.0 - 1000.0).length();
            assert!((radius - 400.0).abs() < 0.6, "{radius}");
        }
    }
}

#[test]
fn the_fill_rule_decides_what_is_a_hole() {
    let path = "M500,500 h900 v900 h-900 z M700,700 h300 v300 h-300 z";
    for (rule, is_solid) in [("evenodd", false), ("nonzero", true)] {
        let loaded = sound(&format!(
            r#"<path d="{path}" style="fill:red;fill-rule:{rule}"/>"#
        ));
        assert_eq!(walls(&loaded, [(600, 600), (850, 850)]), [true, is_solid]);
        assert_eq!(polygons(&loaded).polygons.len(), 1);
    }
    let bow = sound(r#"<path d="M500,500 900,900 900,500 500,900 z" fill="red"/>"#);
    assert_eq!(
        walls(&bow, [(520, 700), (880, 700), (700, 520)]),
        [true, true, false]
    );
}

#[test]
fn overlaps_are_joined_and_cutouts_cut_only_what_is_below_them() {
    let loaded = sound(
        r#"<g fill="red"><rect x="500" y="500" width="600" height="600"/><rect x="900" y="900" width="600" height="600"/>
        <rect label="Cutout" x="600" y="600" width="300" height="300"/><rect x="500" y="700" width="250" height="50"/></g>"#,
    );
    assert_eq!(polygons(&loaded).polygons.len(), 1);
    assert_eq!(
        walls(&loaded, [(1000, 1000), (850, 850), (700, 725)]),
        [true, false, true]
    );
}

#[test]
fn units_transforms_clones_and_symbols_are_applied() {
    let loaded = read(&page(
        r#"width="508mm" height="20in" viewBox="0 0 192 192""#,
        r##"<defs><symbol id="s" viewBox="0 0 1 1"><rect width="1" height="1"/></symbol></defs>
        <g transform="translate(10,10)"><g id="half">
          <rect x="10" y="10" width="10" height="10" transform="scale(2)"/>
          <path label="base team 1" d="M16,5 13,4 13,6 z"/>
        </g>
        <use xlink:href="#half" label="team 2" transform="matrix(-1 0 0 1 172 0)"/></g>
        <use href="#s" x="90" y="150" width="20" height="10"/>"##,
    ));
    assert_eq!(loaded.diagnostics, []);
    assert_eq!(polygons(&loaded).size, IVec2::splat(1920));
    let points = [
        (301, 301),
        (299, 301),
        (1619, 499),
        (1621, 499),
        (951, 1550),
        (949, 1550),
    ];
    assert_eq!(
        walls(&loaded, points),
        [true, false, true, false, true, false]
    );
    let map = loaded.map.unwrap();
    let bases = map
        .bases()
        .iter()
        .map(|it| (it.position / 64, it.direction, it.team.unwrap().number()));
    assert_eq!(
        Vec::from_iter(bases),
        [
            (IVec2::new(240, 1770), 0, 1),
            (IVec2::new(1680, 1770), 64, 2)
        ]
    );
}

#[test]
fn colours_become_styles_and_black_walls_get_an_outline() {
    let loaded = sound(
        r##"<style>.moss { fill: #00c800; stroke: white; stroke-width: 3 } #black { fill: black }</style>
        <linearGradient id="a"><stop stop-color="#c80000"/><stop offset="1" stop-color="#0000c8"/></linearGradient>
        <linearGradient id="b" xlink:href="#a"/>
        <circle class="moss" cx="400" cy="900" r="50" style="filter:url(#gone)"/>
        <circle cx="600" cy="900" r="50" fill="url(#b)" opacity="0.5"/>
        <circle id="black" cx="800" cy="900" r="50" fill="red"/>"##,
    );
    let all = polygons(&loaded);
    let looks = all.polygons.iter().map(|polygon| {
        let fill = all.styles.fills[usize::from(polygon.style)];
        let edge = all.styles.edges[usize::from(polygon.vertices[0].edge)];
        assert!(fill.has(FillStyle::FILLED));
        (fill.colour, edge.colour, edge.width)
    });
    assert_eq!(
        Vec::from_iter(looks),
        [(0x00c800, 0xffffff, 3), (0x320032, 0, -1), (0, 0x4e7cff, 2)]
    );
}

#[test]
fn what_is_hidden_or_ignored_is_left_out() {
    let loaded = sound(
        r#"<g style="display:none"><rect width="900" height="900"/><text label="options">gravity: 9</text></g>
        <rect width="900" height="900" visibility="hidden"/><g label="Notes"><rect label="wall" width="900" height="900"/></g>"#,
    );
    assert_eq!(
        (polygons(&loaded).polygons.len(), loaded.rules.gravity),
        (0, -0.25)
    );
}

#[test]
fn labels_ids_and_titles_make_things_and_roles() {
    let loaded = drawn(
        r#"<g label="BASES Team 2" inkscape:groupmode="layer">
          <circle cx="100" cy="100" r="10"/><circle cx="102" cy="100" r="5"/><circle label="base left" cx="200" cy="100" r="10"/>
        </g>
        <rect id="base_team4_angle45-3" x="1800" y="100" width="20" height="20"/>
        <circle cx="300" cy="300" r="10"><title>Fuel</title></circle>
        <circle data-name="treasure" id="x" cx="200" cy="500" r="40"/>
        <circle label="ball target" cx="1800" cy="500" r="40"/>
        <circle label="ball area" cx="1800" cy="700" r="40"/>
        <rect label="target" x="1700" y="900" width="50" height="50"/>
        <path label="cannon smartness 2 initialMines 3" d="M500,900 540,900 520,915 z"/>
        <circle label="wormhole in" cx="700" cy="700" r="20"/><circle label="Wormhole out" cx="900" cy="700" r="20"/>
        <rect label="friction -0.1" x="900" y="900" width="50" height="50"/>
        <rect label="decor" x="900" y="1000" width="50" height="50"/>
        <circle label="gravity repel 5" cx="700" cy="1500" r="20"/>
        <circle label="item concentrator" cx="800" cy="1500" r="20"/><circle id="AsteroidConcentrator" cx="900" cy="1500" r="20"/>"#,
    );
    assert_eq!(loaded.diagnostics, []);
    let (map, [two, four]) = (loaded.map.as_ref().unwrap(), [2, 4].map(Team::new));
    assert_eq!(map.mode(), Mode::Teams);
    let bases = map.bases().iter().map(|it| (it.team, it.direction));
    assert_eq!(Vec::from_iter(bases), [(two, 32), (two, 64), (four, 16)]);
    assert_eq!(map.fuel_stations()[0].position, IVec2::new(300, 1700) * 64);
    assert_eq!(
        (map.treasures()[0].team, map.targets()[0].team),
        (two, four)
    );
    let cannon = map.cannons()[0];
    assert_eq!(
        (cannon.position, cannon.direction),
        (IVec2::new(520, 1085) * 64, 96)
    );
    assert_eq!(
        Vec::from_iter(map.wormholes().iter().map(|it| it.kind)),
        [Wormhole::Entrance, Wormhole::Exit]
    );
    assert_eq!(
        (
            map.item_concentrators().len(),
            map.asteroid_concentrators().len()
        ),
        (1, 1)
    );
    let has =
        |is_it: fn(&ThingKind) -> bool| polygons(&loaded).things.iter().any(|it| is_it(&it.kind));
    assert!(has(|it| *it
        == ThingKind::Gravity {
            kind: Gravity::Repel,
            force: 5.0
        }));
    assert!(has(
        |it| matches!(it, ThingKind::Cannon { smartness: Some(2), items, .. } if items[0].count == 3)
    ));
    use Role::{BallArea, BallTarget, Cannon, Decor, FrictionArea, Target, Wall};
    assert_eq!(
        Vec::from_iter(polygons(&loaded).polygons.iter().map(|it| it.role)),
        [
            BallArea,
            BallArea,
            BallTarget(two),
            BallTarget(four),
            Target(0),
            Cannon(0),
            Role::Wormhole(0),
            Role::Wormhole(1),
            FrictionArea(-0.1),
            Decor,
            Wall
        ]
    );
}

#[test]
fn checkpoints_make_a_race_in_the_order_of_their_numbers() {
    let loaded = sound(
        r#"<circle label="checkpoint 10" cx="900" cy="500" r="9"/><circle label="checkpoint 2" cx="500" cy="500" r="9"/>"#,
    );
    let course = loaded.map.as_ref().unwrap().checkpoints().iter();
    assert_eq!(
        Vec::from_iter(course.map(|it| it.position.x / 64)),
        [500, 900]
    );
}

#[test]
fn the_page_is_the_world() {
    let closed = drawn(&format!(
        r#"{BASE}<rect x="1900" y="500" width="400" height="99"/>"#
    ));
    assert_eq!(
        walls(&closed, [(1, 900), (900, 1999), (1950, 550), (100, 550)]),
        [true, true, true, false]
    );
    let cage = drawn(&format!(
        r#"{BASE}<circle label="cage" cx="300" cy="300" r="299" fill="none" stroke="red"/>"#
    ));
    assert_eq!(walls(&cage, [(300, 300), (900, 900)]), [false, true]);
    assert_eq!(polygons(&cage).polygons.len(), 1);

    let a4 = read(&page(r#"width="210mm" height="297mm""#, BASE));
    assert_eq!(
        (only(&a4).code, polygons(&a4).size),
        ("page-too-small", IVec2::new(1100, 1123))
    );
    assert_eq!(walls(&a4, [(150, 500), (160, 500)]), [true, false]);
    let scaled = read(&page(
        r#"viewBox="0 0 400 300""#,
        &format!(r#"{BASE}<text id="options">Scale: 5</text>"#),
    ));
    assert_eq!(
        scaled.map.unwrap().bases()[0].position,
        IVec2::new(500, 1000) * 64
    );
}

#[test]
fn options_are_read_from_text_as_inkscape_saves_it() {
    let loaded = drawn(&format!(
        r#"{BASE}<title>Moon</title><g label="options">
        <text x="0" y="9"><tspan x="0" y="9">gravity: <tspan>-0.5</tspan></tspan><tspan x="0" y="20">lives = 3</tspan></text>
        <text style="shape-inside:url(#box)"><tspan x="0" y="9">mapAuthor: Ann </tspan><tspan x="0" y="20">&amp; Bo
</tspan><tspan x="0" y="30">gravty: 1</tspan></text></g>"#
    ));
    let rules = &loaded.rules;
    assert_eq!((rules.gravity, rules.world_lives), (-0.5, 3));
    assert_eq!((&*rules.map_name, &*rules.map_author), ("Moon", "Ann & Bo"));
    let typo = only(&loaded);
    assert_eq!(
        (typo.code, typo.place.as_ref().unwrap().line()),
        ("unknown-option", 6)
    );
}

#[test]
fn a_file_may_begin_as_editors_and_people_begin_it() {
    let text = page(r#"width="2000" height="2000""#, BASE);
    let start = "\u{feff}\r\n<?xml version=\"1.0\"?>\r\n<!-- a > b -->\r\n<!DOCTYPE svg PUBLIC \"x\" \"svg11.dtd\">\r\n";
    assert_eq!(
        read(&format!("{start}{text}")).map.unwrap(),
        read(&text).map.unwrap()
    );
}

#[test]
fn a_fault_names_its_shape_and_points_at_it() {
    for (shape, code, is_error) in [
        (
            r#"<circle id="it" label="base team 12" r="9"/>"#,
            "bad-label",
            true,
        ),
        (
            r#"<circle id="it" label="base" cx="900" cy="900" r="9"/><circle cx="900" cy="900" r="99"/>"#,
            "base-in-wall",
            true,
        ),
        (
            r#"<circle id="it" label="wormhole" cx="900" cy="900" r="9"/>"#,
            "lone-wormhole",
            true,
        ),
        (
            r#"<path id="it" d="M500,500 h99 v99 x"/>"#,
            "bad-shape",
            true,
        ),
        (
            r#"<path id="it" d="M0,0 A 1e300 1e300 0 1 1 9,9"/>"#,
            "bad-shape",
            true,
        ),
        (r#"<use id="it" href="other.svg#rock"/>"#, "bad-shape", true),
        (
            r#"<path id="it" d="M500,500 h99 v99" fill="none" stroke="red"/>"#,
            "shape-left-out",
            false,
        ),
        (
            r#"<circle id="it" label="fuel" cx="-90" r="9"/>"#,
            "shape-left-out",
            false,
        ),
        (
            r#"<image id="it" href="sketch.png" width="9" height="9"/>"#,
            "shape-left-out",
            false,
        ),
        (
            r#"<circle id="it" label="feul" cx="900" cy="900" r="9"/>"#,
            "unknown-label",
            false,
        ),
        (
            r#"<circle id="it" label="base lfet" cx="900" cy="900" r="9"/>"#,
            "stray-word",
            false,
        ),
        (
            r#"<circle id="it" label="cutout" cx="900" cy="900" r="9"/>"#,
            "idle-cutout",
            false,
        ),
        (
            r#"<circle id="it" clip-path="url(#c)" cx="900" cy="900" r="9"/>"#,
            "clip-ignored",
            false,
        ),
    ] {
        let loaded = drawn(&format!("{BASE}\n{shape}"));
        let found = only(&loaded);
        assert_eq!((found.code, found.is_error()), (code, is_error), "{shape}");
        assert!(
            found.to_string().starts_with("cave.svg:4:1: ") && found.message.contains("`it`"),
            "{found}"
        );
    }
    assert_eq!(only(&drawn("")).code, "no-base");
    assert_eq!(only(&drawn("<g>")).code, "bad-xml");
    assert_eq!(
        only(&read(&page(r#"width="40000" height="2000""#, BASE))).code,
        "bad-size"
    );
}

#[test]
fn what_would_cost_too_much_is_refused() {
    let clones = (1..30).map(|n| {
        format!(
            r##"<g id="g{n}"><use href="#g{0}"/><use href="#g{0}"/></g>"##,
            n - 1
        )
    });
    let scribble = (0..3000).map(|n| format!("{},{} ", n * 7919 % 1999, n * n % 1993));
    for shapes in [
        "<g>".repeat(50_000) + &"</g>".repeat(50_000),
        format!(
            r#"<rect id="g0" width="1" height="1"/>{}"#,
            String::from_iter(clones)
        ),
        r##"<g id="a"><use href="#a"/></g>"##.into(),
        format!(r#"<polygon points="{}"/>"#, String::from_iter(scribble)),
        r#"<circle r="90000"/>"#.repeat(1000),
        format!(
            "<style>{}x {{ fill: red }}</style>{}{}",
            "g ".repeat(20),
            "<g>".repeat(50),
            "</g>".repeat(50)
        ),
    ] {
        assert_eq!(
            only(&drawn(&shapes)).code,
            "drawing-too-complex",
            "{}",
            &shapes[..20]
        );
    }
    let entities = r#"<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>"#;
    assert_eq!(only(&read(entities)).code, "xml-entity");
}

#[test]
fn a_layer_of_walls_whose_name_begins_with_base_is_refused() {
    let loaded = drawn(r#"<g label="Base layer"><rect id="rock" width="2000" height="400"/></g>"#);
    let error = loaded.diagnostics.last().unwrap();
    assert!(error.is_error() && error.code == "bad-label" && error.message.contains("`rock`"));
}
