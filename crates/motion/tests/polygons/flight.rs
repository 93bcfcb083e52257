//! NG's movement, rule by rule. The ship weighs 20 and has a power of 40, and a tick has four steps.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{Polygon, Role};
use xpilot_formats::options::Rules;
use xpilot_motion::{Body, FreeFlight, Mover, Reaction, Surface, Trails};
use xpilot_pilot::{Heading, Inventory, Key, Keys};

use crate::{Flight, at, rectangle};

fn rules(change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules::for_polygons();
    change(&mut rules);
    rules
}

fn open_flight(change: impl FnOnce(&mut Rules)) -> Flight {
    Flight::new(&rules(change), Vec::new(), at(500, 500))
}

/// Its top is at 100 pixels.
fn floor(role: Role) -> Vec<Polygon> {
    vec![rectangle(role, [100, 50, 1100, 100])]
}

#[track_caller]
fn assert_near(found: Vec2, expected: [f32; 2]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-3), "{found}");
}

#[test]
fn a_step_moves_by_half_its_acceleration_and_the_constant_speed() {
    for (legacy_mode, constant_speed, clicks) in [(false, 0.0, 4), (false, 0.5, 20), (true, 0.5, 8)]
    {
        let mut flight =
            open_flight(|it| (it.legacy_mode, it.constant_speed) = (legacy_mode, constant_speed));
        flight.controls.thrusting = true;
        flight.step();
        assert_eq!(
            flight.craft.body.position - at(500, 500),
            IVec2::new(clicks, 0)
        );
        assert_near(flight.velocity(), [0.5, 0.0]);
    }
}

#[test]
fn each_step_drops_what_is_left_of_a_click() {
    let mut flight = open_flight(|_| {});
    flight.craft.body.velocity = Vec2::new(7.0, -3.0) / 64.0;
    flight.steps(4);
    assert_eq!(flight.craft.body.position - at(500, 500), IVec2::new(4, 0));
}

#[test]
fn friction_and_the_coriolis_effect_come_to_their_amounts_in_a_tick() {
    let rules = rules(|it| (it.friction, it.coriolis) = (0.5, 90));
    for (area, speed) in [(None, 4.0), (Some(0.25), 6.0), (Some(-0.5), 12.0)] {
        let area = area.map(|it| rectangle(Role::FrictionArea(it), [400, 400, 600, 600]));
        let mut flight = Flight::new(&rules, Vec::from_iter(area), at(500, 500));
        flight.craft.body.velocity = Vec2::new(8.0, 0.0);
        flight.steps(4);
        assert_near(flight.velocity(), [0.0, -speed]);
    }
}

#[test]
fn the_inertia_of_a_turn_fades_with_each_step() {
    let mut flight = open_flight(|_| {});
    let handling = &mut flight.controls.handling;
    (handling.turn_speed, handling.turn_resistance) = (32.0, 0.5);
    flight
        .craft
        .steer_by_keys(Keys::from_iter([Key::TurnLeft]), *handling);
    flight.steps(2);
    assert_eq!(flight.craft.fine_heading, 4.0 + 6.0);
}

#[test]
fn fine_controls_and_the_constant_speed_reach_the_shots() {
    let mut flight = open_flight(|it| {
        (it.ng_controls, it.constant_speed, it.shot_speed) = (true, 1.0, 10.0);
        it.afterburner_power_mult = 0.5;
    });
    flight.craft.fine_heading = 0.25;
    (flight.controls.thrusting, flight.controls.afterburners) = (true, 15);
    flight.step();
    let aim = Vec2::from_angle(std::f32::consts::TAU * 0.25 / 128.0);
    assert_near(flight.velocity(), aim.into());
    let (items, extent) = (Inventory::default(), flight.space.extent());
    let mut volley = (flight.craft).volley(&flight.shape, &items, 0, &flight.physics, extent);
    assert_near(
        volley.next().unwrap().velocity,
        (aim * (1.0 + 4.0 + 10.0)).into(),
    );
}

#[test]
fn a_ship_stops_a_click_short_and_does_not_right_itself() {
    let mut flight = Flight::new(
        &rules(|it| it.gravity = -0.25),
        floor(Role::Wall),
        at(500, 120),
    );
    flight.craft.face(Heading::new(29));
    assert!(!flight.steps(400).is_empty());
    let outline = flight.craft.outline(&flight.shape, &flight.physics);
    let lowest = outline.iter().map(|it| it.y).min().unwrap() + flight.craft.body.position.y;
    assert!((1..=2).contains(&(lowest - at(0, 100).y)), "{lowest}");
    assert_eq!(flight.craft.fine_heading, 29.0);
}

#[test]
fn the_constant_speed_counts_for_a_crash_but_is_not_bounced() {
    let mut flight = Flight::new(
        &rules(|it| it.constant_speed = 1.0),
        floor(Role::Wall),
        at(500, 116),
    );
    flight.craft.face(Heading::new(96));
    (flight.craft.body.velocity.y, flight.controls.thrusting) = (-10.0, true);
    let touches = flight.step();
    assert_near(touches[0].bounce.unwrap().incoming, [0.0, -12.25]);
    assert_near(flight.velocity(), [0.0, 10.25 / 2.0 - 0.25]);
}

#[test]
fn a_ball_area_stops_a_ship_or_throws_it_back() {
    for kills in [true, false] {
        let rules = rules(|it| it.treasure_collision_kills = kills);
        let mut flight = Flight::new(&rules, floor(Role::BallArea), at(500, 110));
        flight.craft.body.velocity.y = -20.0;
        let touch = flight.step()[0];
        assert_eq!(
            (touch.surface, touch.bounce.is_none()),
            (Surface::BallArea, kills)
        );
    }
}

#[test]
fn a_blocked_turn_pushes_the_ship_off() {
    for (persistence, grip) in [(0.0, 0.0), (0.5, 0.0), (1.0, 1.0)] {
        let rules = rules(|it| {
            (it.turn_push_persistence, it.turn_grip, it.constant_speed) = (persistence, grip, 1.0);
        });
        let mut flight = Flight::new(&rules, floor(Role::Wall), at(500, 110));
        flight.craft.turn_rate = -32.0;
        let (shape, walls) = (&flight.shape, flight.space.walls(|_| true));
        let touch = (flight.craft).turn(shape, &flight.controls, &flight.physics, &walls);
        assert!(touch.is_none() && flight.fits());
        assert!((1..32).contains(&flight.craft.heading.turn_to(Heading::new(0))));
        let push = flight.craft.body.position - at(500, 110);
        // The default ship's right wing comes down first, moving backwards.
        assert_eq!((push.x.signum(), push.y), (grip as i32, 64));
        assert_eq!(flight.velocity().y, 4.0 * persistence);
    }
}

#[test]
fn shots_balls_and_sparks_bounce_by_their_own_rules() {
    let flight = Flight::new(&Rules::for_polygons(), floor(Role::Wall), at(500, 500));
    let (physics, walls) = (&flight.physics, flight.space.walls(|_| true));
    let drop = |radius, speed: f32, reaction| {
        let (mut body, mut life) = (Body::new(at(500, 111), Vec2::new(0.0, -speed), 1.0), 100);
        let (step, trails) = (flight.pace.step(0), &mut Trails::default());
        let life_left = Some(&mut life);
        let journey = body.fly_round(radius, life_left, physics, step, &walls, trails, |_, _| {
            reaction
        });
        journey
            .ended_on
            .is_none()
            .then_some((body.velocity.y.round(), life))
    };
    assert_eq!(drop(0.0, 20.0, Reaction::Bounce), Some((-20.0, 100)));
    assert_eq!(
        drop(physics.ball_radius(), 20.0, Reaction::Bounce),
        Some((19.0, 80))
    );
    assert_eq!(drop(0.0, 60.0, Reaction::Bounce), None);
    assert_eq!(drop(0.0, 60.0, Reaction::BounceAsSpark), Some((57.0, 80)));
    assert_eq!(drop(0.0, 90.0, Reaction::BounceAsSpark), None);
}

#[test]
fn ten_ticks_of_free_flight_end_where_the_steps_of_a_craft_do() {
    type Change = fn(&mut Rules);
    let changes: [(Change, f32); 4] = [
        (|_| {}, 0.6),
        (|it| it.legacy_mode = true, 0.6),
        (
            |it| (it.game_speed, it.friction, it.coriolis) = (50.0, 0.05, 3),
            0.2,
        ),
        (|it| it.friction = 0.05, 2.0),
    ];
    for (index, (change, most_error)) in changes.into_iter().enumerate() {
        let mut rules = rules(change);
        rules.gravity = -0.25;
        let mut flight = Flight::new(&rules, Vec::new(), at(500, 500));
        flight.craft.face(Heading::new(9));
        flight.controls.thrusting = true;
        let thrust = flight.craft.thrust(&flight.controls, &flight.physics);
        let (free, around) = (
            FreeFlight::new(&rules),
            flight.space.even_surroundings().unwrap(),
        );
        let at_rest = Mover {
            position: flight.craft.body.exact(),
            velocity: Vec2::ZERO,
        };
        let ship = (0..10).fold(at_rest, |ship, _| free.ship(ship, thrust, around));
        flight.steps(10 * usize::from(flight.pace.steps()));
        let error = ship.position.distance(flight.craft.body.exact());
        assert!(error < most_error, "{error} pixels in case {index}");
    }
}
