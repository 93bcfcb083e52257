//! Stars, fire, light and the shake.

use xpilot_pilot::Looks;
use xpilot_pilot::view::{Shot, ShotKind, Spark};

use super::*;

fn show(scene: &mut Scene, view: &View, change: fn(&mut Looks)) {
    let players = players(2);
    let mut situation = Situation::new(view, ME, &players);
    change(&mut situation.looks);
    scene.draw(&situation, &Layout::new(CANVAS));
}

fn sparks(count: usize, position: Vec2, velocity: Vec2) -> Vec<Spark> {
    let (life, blue) = (9, false);
    vec![
        Spark {
            position,
            velocity,
            life,
            blue
        };
        count
    ]
}

/// Where the world has something warm that is no spark.
fn fires(scene: &Scene) -> Vec<Vec2> {
    let is_warm = |it: &Path| it.colour.0[0] > it.colour.0[2];
    let instances = scene.frame().world.instances.iter();
    let warm = instances.filter(|it| paths(scene, it).iter().any(is_warm));
    warm.map(|it| it.position).collect()
}

/// How far the middle of the view is off its place.
fn shake(scene: &Scene, view: &View) -> f32 {
    let middle = scene.frame().world.locate(view.centre, Vec2::ZERO, 0.0);
    middle.distance(vec2(640.0, 384.0))
}

#[test]
fn an_explosion_lights_the_near_side_of_a_wall_and_then_is_gone() {
    let (wall, place) = (centre_of(CELL), centre_of(CELL - ivec2(0, 3)));
    for (debris, is_plain) in [(20, false), (0, false), (20, true)] {
        let change: fn(&mut Looks) = if is_plain {
            |it| it.plain = true
        } else {
            |_| ()
        };
        let (mut scene, mut view) = (scene_of(40, true, &[(CELL, Block::Wall)]), view());
        view.ships = vec![ship(2, place)];
        show(&mut scene, &view, change);
        (view.tick, view.ships, view.sparks) = (101, Vec::new(), sparks(debris, place, Vec2::X));
        show(&mut scene, &view, change);
        // A ship that vanishes with no debris has cloaked.
        if debris == 0 || is_plain {
            assert_eq!((fires(&scene), shake(&scene, &view)), (Vec::new(), 0.0));
            continue;
        }
        assert!(fires(&scene).contains(&place) && shake(&scene, &view) > 1.0);
        let lit = |y| fires(&scene).iter().any(|it| it.y == wall.y + y);
        assert_eq!([lit(-17.5), lit(17.5)], [true, false]);
        for _ in 0..12 {
            view.tick += 1;
            show(&mut scene, &view, change);
        }
        assert_eq!((fires(&scene), shake(&scene, &view)), (Vec::new(), 0.0));
    }
}

#[test]
fn a_hit_shakes_the_view_unless_motion_is_reduced() {
    let changes: [fn(&mut Looks); 2] = [|_| (), |it| it.reduced_motion = true];
    let shakes = changes.map(|change| {
        let (mut scene, mut view) = (scene_of(40, true, &[]), view());
        view.ships = vec![ship(1, view.centre)];
        view.shots = vec![Shot {
            position: view.centre - vec2(30.0, 0.0),
            velocity: vec2(20.0, 0.0),
            kind: ShotKind::Plain,
        }];
        show(&mut scene, &view, change);
        (view.tick, view.shots) = (101, Vec::new());
        show(&mut scene, &view, change);
        shake(&scene, &view).round()
    });
    assert_eq!(shakes, [4.0, 0.0]);
}

#[test]
fn a_ship_has_a_flame_only_while_its_exhaust_shows_and_it_is_not_cloaked() {
    for (count, cloak, has_flame) in [(3, false, true), (0, false, false), (3, true, false)] {
        let (mut scene, mut view) = (scene_of(40, true, &[]), view());
        let engine = centre_of(CELL) - vec2(0.0, 9.0);
        view.ships = vec![ship(2, centre_of(CELL))];
        (view.ships[0].devices.cloak, view.sparks) = (cloak, sparks(count, engine, -Vec2::Y));
        show(&mut scene, &view, |_| ());
        assert_eq!(
            fires(&scene).iter().any(|it| it.distance(engine) < 0.1),
            has_flame
        );
    }
}

#[test]
fn far_stars_pass_slowly_and_do_not_jump_at_the_seam() {
    let changes: [fn(&mut Looks); 2] = [|_| (), |it| it.reduced_motion = true];
    for (change, way) in changes.into_iter().zip([1.0, 10.0]) {
        let (mut scene, mut view) = (scene_of(40, true, &[]), view());
        let [before, after] = [1395.0, 5.0].map(|x| {
            view.centre.x = x;
            show(&mut scene, &view, change);
            scene.frame().world.instances[0].position.x - x
        });
        assert!((before - after - way).abs() < 0.01, "{before} and {after}");
    }
}

#[test]
fn ships_of_two_enemy_teams_bear_their_numbers_even_with_names_off() {
    let grid = Grid::new(IVec2::splat(40), true).unwrap();
    let map = Map::new(
        "Test".into(),
        String::new(),
        Mode::Teams,
        grid,
        GravityField::default(),
    );
    let (mut scene, mut view, mut players) = (Scene::new(Arc::new(map)), view(), players(3));
    (players[1].team, players[2].team) = (Team::new(2), Team::new(7));
    view.ships = vec![ship(2, view.centre + 200.0), ship(3, view.centre - 200.0)];
    for (has_names, labels) in [(true, ["2 Pilot2", "7 Pilot3"]), (false, ["2", "7"])] {
        let mut situation = Situation::new(&view, ME, &players);
        situation.looks.ship_names = has_names;
        scene.draw(&situation, &Layout::new(CANVAS));
        let texts = scene.frame().world.texts.iter();
        assert_eq!(Vec::from_iter(texts.map(|it| it.text.as_str())), labels);
    }
}

#[test]
fn a_ship_that_starts_its_engine_and_cloaks_has_not_exploded() {
    for (way, has_exploded) in [(-5.0, false), (5.0, true)] {
        let (mut scene, mut view) = (scene_of(40, true, &[]), view());
        (view.has_velocities, view.ships) = (true, vec![ship(2, centre_of(CELL))]);
        show(&mut scene, &view, |_| ());
        (view.tick, view.ships) = (101, Vec::new());
        view.sparks = sparks(10, centre_of(CELL), Vec2::Y * way);
        show(&mut scene, &view, |_| ());
        assert_eq!(!fires(&scene).is_empty(), has_exploded);
    }
}
