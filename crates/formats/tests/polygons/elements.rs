//! What each element comes to.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{
    Facing, Gravity, GravityField, InitialItem, Mode, Role, Team, ThingKind, Wormhole,
};

use crate::{TRIANGLE, everything, findings, load, polygons_of, text};

#[test]
fn polygons_take_the_role_of_the_element_around_them() {
    let polygons = polygons_of(&load(&everything())).polygons;
    let roles: Vec<_> = polygons.iter().map(|it| it.role).collect();
    let (target, ball_target) = (Role::Target(0), Role::BallTarget(Team::new(2)));
    assert_eq!(
        roles[..4],
        [Role::Wall, Role::Decor, Role::BallArea, ball_target]
    );
    assert_eq!(roles[4..7], [Role::FrictionArea(-0.1), target, target]);
    assert_eq!(roles[7..], [Role::Cannon(0), Role::Wormhole(0)]);
    let edges: Vec<_> = polygons[5].vertices.iter().map(|it| it.edge).collect();
    assert_eq!(
        (edges, polygons[5].destroyed_style),
        (vec![0, 1, 1], Some(0))
    );
}

#[test]
fn things_keep_their_attributes_and_their_own_options() {
    let loaded = load(&everything());
    let things = polygons_of(&loaded).things;
    let item = |option: &str, count| {
        let option = option.into();
        vec![InitialItem { option, count }]
    };
    let cannon = ThingKind::Cannon {
        direction: 127,
        team: Team::new(3),
        items: item("initialArmor", 4),
        smartness: Some(2),
        shot_speed: Some(7.5),
    };
    let base = ThingKind::Base {
        direction: 2,
        team: Team::new(2),
        order: 3,
        items: item("initialFuel", 50),
    };
    let current = ThingKind::Gravity {
        kind: Gravity::Current(Facing::Down),
        force: 2.0,
    };
    let kinds = [1, 4, 7].map(|index| things[index].kind.clone());
    assert_eq!(kinds, [cannon, base, current]);
    let map = loaded.map.unwrap();
    assert_eq!((map.mode(), map.author()), (Mode::Teams, "Bjørn&Åse"));
    assert_eq!(map.wormholes()[1].kind, Wormhole::Exit);
    assert_eq!(map.targets()[0].position, IVec2::new(300, 200));
    let elements = loaded.elements.unwrap();
    assert_eq!(elements.thing(4).unwrap().to_string(), "test.xp2:15:1");
    assert_eq!(elements.polygon(5).unwrap().to_string(), "test.xp2:9:18");
}

#[test]
fn long_edges_are_split_after_scaling_and_empty_ones_are_skipped() {
    let body = r#"<Scale value="2"/><Polygon x="5" y="5" style="p"><Offset x="30001" y="-1"/>
        <Offset x="0" y="0"/><Offset x="-15000" y="9"/><Offset x="-15001" y="-8"/></Polygon>
        <Scale value="1"/>"#;
    let polygon = &polygons_of(&load(&text("", body))).polygons[0];
    let offsets: Vec<_> = (polygon.edges().map(|(from, to, _)| (to - from).to_array())).collect();
    assert_eq!(offsets[..3], [[20_000, 0], [20_001, -1], [20_001, -1]]);
    assert_eq!(offsets[3..], [[-30_000, 18], [-15_001, -8], [-15_001, -8]]);
}

#[test]
fn the_type_of_a_source_of_gravity_picks_only_the_formula() {
    for (types, pull) in [
        (["pos", "neg"], Vec2::new(-2.0, 0.0)),
        (["cwise", "acwise"], Vec2::new(0.0, -2.0)),
        (["up", "down"], Vec2::new(0.0, 2.0)),
    ] {
        for (name, sign) in types.into_iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
            let source = format!(
                r#"<Grav x="22400" y="22400" type="{name}" force="{}"/>"#,
                2.0 * sign
            );
            let map = load(&text("", &source)).map.unwrap();
            let found = map.gravity_at(IVec2::new(11, 10));
            assert!(found.abs_diff_eq(sign * pull, 1e-5), "{source}: {found}");
        }
    }
}

#[test]
fn another_gravity_keeps_the_map_s_sources() {
    let mut loaded = load(&text("", r#"<Grav x="0" y="0" type="left" force="1"/>"#));
    loaded.rules.gravity = -0.5;
    let map = loaded.map.unwrap();
    let map = map.with_gravity(GravityField::of(&map, &loaded.rules));
    assert!((map.gravity_at(IVec2::ZERO)).abs_diff_eq(Vec2::new(1.0, -0.5), 1e-5));
}

#[test]
fn checkpoints_count_only_in_a_race() {
    let course = r#"<Check x="1" y="1"/>"#.repeat(30);
    let race = load(&text("timing=yes", &course)).map.unwrap();
    assert_eq!((race.mode(), race.checkpoints().len()), (Mode::Race, 30));
    let plain = load(&text("", &course));
    assert_eq!(findings(&plain), ["no-race 4"]);
    assert_eq!(plain.map.unwrap().checkpoints(), []);
    assert_eq!(findings(&load(&text("timing=yes", ""))), ["race-off 2"]);
}

#[test]
fn the_children_of_an_unknown_element_count() {
    let loaded = load(&text(
        "",
        &format!("<Group><Layer>{TRIANGLE}</Layer></Group>"),
    ));
    assert_eq!(findings(&loaded), ["unknown-element 4"]);
    assert_eq!(polygons_of(&loaded).polygons.len(), 1);
}
