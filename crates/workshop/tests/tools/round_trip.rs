//! From a map to a drawing, and back.

use std::process::Command;

use xpilot_formats::map::{EdgeStyle, Polygons, ThingKind};
use xpilot_formats::{Source, options::Layers};
use xpilot_workshop::polygons::Draft;
use xpilot_workshop::svg;

use crate::{corpus, load};

/// It has every element.
const EVERYTHING: &str = include_str!("../../fixtures/everything.xp2");
/// What version 1 of the form made of it.
const DRAWING_1: &str = include_str!("../../fixtures/drawing-1.svg");

fn draft(text: &str) -> Draft {
    let (draft, diagnostics) = Draft::read(&Source::new("map", text), &Layers::stock());
    draft.unwrap_or_else(|| panic!("{diagnostics:#?}"))
}

/// As it loads. Only among things of one kind does the order count.
fn in_order(draft: &Draft) -> (Polygons, Vec<(String, String)>) {
    let Draft {
        mut polygons,
        options,
    } = self::draft(&draft.to_xp2());
    let kind = |kind: &ThingKind| {
        format!("{kind:?}")
            .split(['(', ' '])
            .next()
            .map(String::from)
    };
    polygons.things.sort_by_cached_key(|it| kind(&it.kind));
    (polygons, options)
}

fn assert_same(name: &str, map: &Draft, drawing: &str) {
    let ((ours, options), (again, options_again)) = (in_order(map), in_order(&draft(drawing)));
    assert_eq!(options, options_again, "{name}");
    assert_eq!(ours.styles, again.styles, "{name}");
    for (one, other) in ours.polygons.iter().zip(&again.polygons) {
        assert_eq!(one, other, "{name}");
    }
    assert!(ours == again, "{name}");
}

#[test]
fn every_element_comes_back() {
    let map = draft(EVERYTHING);
    assert_eq!(
        (map.polygons.polygons.len(), map.polygons.things.len()),
        (11, 15)
    );
    assert!(map.options.contains(&("pulseSpeed".into(), "70".into())));
    assert_same("today's form", &map, &svg::write(&map));
    assert_same("version 1", &map, DRAWING_1);
}

#[test]
fn the_built_in_maps_come_back() {
    for text in [
        include_str!("../../../../assets/maps/tour.xp"),
        include_str!("../../../../assets/maps/serpent.xp"),
        include_str!("../../../../assets/maps/harbours.xp"),
        include_str!("../../../../assets/maps/grotto.xp2"),
    ] {
        let map = draft(text);
        assert_same(&text[..40], &map, &svg::write(&map));
    }
}

#[test]
fn the_grotto_is_what_its_drawing_gives() {
    let drawing = draft(include_str!("../../../../assets/maps/grotto.svg"));
    let text = include_str!("../../../../assets/maps/grotto.xp2");
    assert!(
        drawing.to_xp2().lines().eq(text.lines()),
        "convert grotto.svg again"
    );
}

#[test]
fn an_edited_shape_keeps_as_much_as_it_can() {
    let (drawing, path) = (
        svg::write(&draft(EVERYTHING)),
        "M 100,1300 300,1300 300,1100 100,1100 Z",
    );
    let wall = |from: &str, to: &str| {
        assert!(drawing.contains(from));
        let all = draft(&drawing.replacen(from, to, 1)).polygons;
        let wall = &all.polygons[1];
        let edges = wall.vertices.iter().map(|it| it.edge);
        (
            all.styles.fills[usize::from(wall.style)].colour,
            Vec::from_iter(edges),
        )
    };
    let hidden = EdgeStyle::INTERNAL;
    assert_eq!(
        wall(path, "M 90,1300 300,1300 300,1100 100,1100 Z"),
        (0x203040, vec![1, 2, 1, hidden])
    );
    assert_eq!(
        wall(path, "M 300,1300 100,1300 100,1100 300,1100 Z"),
        (0x203040, vec![hidden, 1, 2, 1])
    );
    assert_eq!(
        wall(path, "M 100,1300 300,1300 350,1200 300,1100 100,1100 Z"),
        (0x203040, vec![1; 5])
    );
    assert_eq!(
        wall("fill:#203040", "fill:#aa0000"),
        (0xaa0000, vec![1, 2, 1, hidden])
    );
}

#[test]
#[ignore = "needs the reference folder"]
fn every_real_polygon_map_and_a_tenth_of_the_block_maps_come_back() {
    let mut count = 0;
    for source in corpus("polygon-maps").chain(corpus("maps").step_by(10)) {
        if !load(source.text()).has_errors() {
            let map = draft(source.text());
            assert_same(source.name(), &map, &svg::write(&map));
            count += 1;
        }
    }
    assert!(count > 35, "{count}");
}

/// Moving everything there and back makes Inkscape write each path anew.
#[test]
#[ignore = "needs Inkscape"]
fn inkscape_saves_a_drawing_as_the_same_map() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.svg", "theirs.svg"].map(|name| folder.path().join(name));
    for text in [EVERYTHING, include_str!("../../../../assets/maps/tour.xp")] {
        let map = draft(text);
        std::fs::write(&ours, svg::write(&map)).unwrap();
        let mut inkscape = Command::new("inkscape");
        inkscape
            .env("HOME", folder.path())
            .env("INKSCAPE_PROFILE_DIR", folder.path());
        inkscape.arg(
            "--actions=select-all:no-layers;transform-translate:64,32;transform-translate:-64,-32",
        );
        assert!(
            inkscape
                .arg(&ours)
                .arg("-o")
                .arg(&theirs)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_same(
            &text[..40],
            &map,
            &std::fs::read_to_string(&theirs).unwrap(),
        );
    }
}

#[test]
fn things_keep_their_places_in_a_map_that_is_sized_from_outside() {
    let mut layers = Layers::stock();
    layers.set_defaults(Source::new("defaults", "mapWidth: 7000"));
    let text = "<XPilotMap><Base team='1' x='400000' y='64'/></XPilotMap>";
    let polygons = Draft::read(&Source::new("map", text), &layers)
        .0
        .unwrap()
        .polygons;
    assert_eq!(
        (polygons.size.x, polygons.things[0].position.x),
        (7000, 400_000)
    );
}
