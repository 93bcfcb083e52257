//! What each of a pilot's settings does to the picture.

use xpilot_pilot::view::{Blip, MineOwner, Shot, ShotKind, Spark};
use xpilot_pilot::{Lock, Looks};

use super::*;

/// Something of everything that a setting can change.
fn busy_view() -> View {
    let mut view = view();
    let (position, velocity) = (view.centre + 50.0, Vec2::X);
    (view.tick, view.velocity) = (110, vec2(3.0, 1.0));
    view.ships = vec![ship(1, view.centre), ship(2, view.centre - 200.0)];
    view.shots = vec![Shot {
        position,
        velocity,
        kind: ShotKind::Plain,
    }];
    view.sparks = vec![Spark {
        position,
        velocity,
        life: 9,
        blue: false,
    }];
    let kind = ObjectKind::Mine {
        harmless: false,
        owner: MineOwner::Expired,
    };
    view.objects = vec![Object {
        position: position + 200.0,
        velocity,
        kind,
    }];
    (
        view.hud.fuel,
        view.hud.fuel_capacity,
        view.hud.items[Item::Mine],
    ) = (600, 2600, 3);
    view.hud.lock = Some(Lock {
        pilot: PilotId(2),
        bearing: Some((Heading::UP, 300)),
    });
    view
}

fn drawn(view: &View, change: impl Fn(&mut Situation)) -> Scene {
    let mut scene = scene_of(40, true, &[(CELL, Block::Wall), (CELL + 2, Block::Decor)]);
    let players = players(2);
    let mut situation = Situation::new(view, ME, &players);
    situation.time_of_day = Some((0, 5));
    change(&mut situation);
    scene.draw(&situation, &Layout::new(CANVAS));
    scene
}

#[test]
fn each_setting_gives_a_picture_of_its_own() {
    let changes: [fn(&mut Looks); _] = [
        |_| (),
        |it| it.plain = true,
        |it| it.reduced_motion = true,
        |it| it.clock = true,
        |it| it.hud = false,
        |it| it.hud_colour = 1,
        |it| it.lock_colour = 2,
        |it| it.horizontal_lines = false,
        |it| it.vertical_lines = true,
        |it| it.speed_pointer = 5,
        |it| it.fuel_gauge = false,
        |it| it.fuel_notify = Some(600),
        |it| it.fuel_warning = 601,
        |it| it.fuel_critical = 601,
        |it| it.fuel_meter = true,
        |it| it.power_meter = true,
        |it| it.turn_speed_meter = true,
        |it| it.shot_size = 5,
        |it| it.spark_size = 5,
        |it| it.ship_names = false,
        |it| it.mine_names = false,
        |it| it.marking_lights = false,
        |it| it.filled_walls = true,
        |it| it.wall_colour = 3,
        |it| it.decor = false,
        |it| it.filled_decor = true,
        |it| it.decor_colour = 3,
        |it| it.dot_spacing = 10,
        |it| it.dot_spacing = 0,
        |it| it.dot_size = 3,
        |it| it.sliding_radar = true,
    ];
    let mut seen = Vec::new();
    for (number, change) in changes.into_iter().enumerate() {
        let scene = drawn(&busy_view(), |situation| change(&mut situation.looks));
        let picture = format!("{:?} {:?}", scene.frame(), scene.shapes());
        assert!(!seen.contains(&picture), "change {number}");
        seen.push(picture);
    }
}

#[test]
fn the_clock_and_the_sign_of_a_recording_show_only_when_asked_for() {
    let plain = drawn(&view(), |_| ());
    assert!(!says(&plain, ":05") && !says(&plain, "REC"));
    assert!(says(&drawn(&view(), |it| it.is_recording = true), "REC"));
    for (hour, am_pm, time) in [
        (0, false, "00:05"),
        (0, true, "12:05 AM"),
        (12, true, "12:05 PM"),
        (13, true, "1:05 PM"),
    ] {
        let scene = drawn(&view(), |it| {
            (it.looks.clock, it.looks.clock_am_pm) = (true, am_pm);
            it.time_of_day = Some((hour, 5));
        });
        assert_eq!(
            scene
                .frame()
                .hud
                .texts
                .iter()
                .filter(|it| it.text == time)
                .count(),
            1
        );
    }
}

#[test]
fn the_fuel_changes_colour_at_the_pilot_s_own_amounts() {
    let red = Colour::RED.0[..3].to_vec();
    let [amber, green] = [Colour::AMBER, Colour::GREEN].map(|it| it.0[..3].to_vec());
    for (fuel, colour) in [
        (149, Some(red)),
        (150, Some(amber)),
        (300, Some(green)),
        (1000, None),
    ] {
        let mut view = view();
        view.hud.fuel = fuel;
        let scene = drawn(&view, |Situation { looks, .. }| {
            (looks.fuel_critical, looks.fuel_warning, looks.fuel_notify) = (150, 300, Some(1000));
        });
        let mut texts = scene.frame().hud.texts.iter();
        let reading = texts.find(|it| it.text.starts_with("fuel"));
        assert_eq!(
            reading.map(|it| it.colour.0[..3].to_vec()),
            colour,
            "{fuel}"
        );
    }
}

#[test]
fn hidden_items_show_for_a_moment_after_a_change() {
    let (mut scene, mut view, players) = (scene_of(40, true, &[]), view(), players(1));
    for (tick, mines, shows) in [
        (100, 76, false),
        (120, 77, true),
        (147, 77, true),
        (148, 77, false),
    ] {
        (view.tick, view.hud.items[Item::Mine]) = (tick, mines);
        let mut situation = Situation::new(&view, ME, &players);
        situation.show_items = false;
        scene.draw(&situation, &Layout::new(CANVAS));
        assert_eq!(says(&scene, &mines.to_string()), shows, "{tick}");
    }
}

#[test]
fn a_sliding_radar_keeps_the_pilot_in_its_middle_and_its_chart_in_the_panel() {
    let walls: Vec<_> = (0..40).map(|n| (IVec2::splat(n), Block::Wall)).collect();
    let (mut scene, players) = (scene_of(40, true, &walls), players(1));
    let middle = vec2(128.0, CANVAS.y - 128.0);
    for cell in [ivec2(0, 0), ivec2(7, 31), ivec2(39, 39)] {
        let mut view = view();
        view.centre = centre_of(cell);
        // Five blocks to the right, across the seam if need be.
        let position = centre_of((cell + ivec2(5, 0)) % 40);
        view.radar = vec![Blip {
            position,
            size: 0,
            friend: false,
        }];
        let mut situation = Situation::new(&view, ME, &players);
        situation.looks.sliding_radar = true;
        scene.draw(&situation, &Layout::new(CANVAS));

        let instances = &scene.frame().hud.instances;
        let has = |colour, at| {
            instances
                .iter()
                .any(|it| it.colour == colour && it.position.distance(at) < 1.0)
        };
        assert!(has(Colour::AMBER, middle) && has(Colour::SILVER, middle + vec2(29.0, 0.0)));
        let chart = instances.iter().filter(|it| it.colour == Colour::WHITE);
        let points: Vec<_> = chart
            .flat_map(|it| {
                paths(&scene, it)
                    .iter()
                    .flat_map(|path| &path.points)
                    .map(|&point| it.position + point)
            })
            .collect();
        assert!(points.len() >= 4 * walls.len());
        assert!(
            points
                .iter()
                .all(|&point| (point - middle).abs().max_element() <= 128.0)
        );
    }
}
