//! Walls, fuel, timers and exhaust.

use xpilot_pilot::{Control, Key};
use xpilot_sim::{Crash, Event, Obstacle, Rejection};

use super::{cave, polygon};
use crate::game::{A, B, assert_near, assert_xy, at};
use crate::snapshots::set;

const WALL: [i32; 4] = [1000, 100, 200, 1700];

#[test]
fn a_crash_goes_by_the_whole_speed_even_in_a_graze() {
    let fate = |start| cave("").wall(WALL).start().launch(A, start).run(3).clone();
    let graze = |speed| at(980.0, 200.0).moving(5.0, speed);
    assert!(fate(graze(89.0)).is_flying(A));
    assert_eq!(
        fate(graze(91.0)).crash(A),
        Some((Crash::Smashed, Obstacle::Wall))
    );
    assert!(fate(graze(99.0).shielded()).is_flying(A));
    assert!(!fate(graze(101.0).shielded()).is_flying(A));
}

#[test]
fn a_bounce_at_any_angle_is_free() {
    let mut game = cave("").wall(WALL).start();
    game.launch(A, at(900.0, 500.0).moving(60.0, 0.0)).run(3);
    assert_xy(game.ship(A).velocity, -30.0, 0.0);
    assert_eq!((game.ship(A).fuel, game.sparks().len()), (1000.0, 0));
}

#[test]
fn decor_and_a_ball_s_target_let_a_ship_through() {
    for role in ["Decor", "BallTarget team='1'"] {
        let mut game = cave("").around(role, &polygon(WALL, "")).start();
        game.launch(A, at(900.0, 500.0).moving(40.0, 0.0)).run(10);
        assert_xy(game.ship(A).position, 1300.0, 500.0);
    }
}

#[test]
fn a_ship_comes_back_over_the_seam_of_a_map_that_does_not_wrap() {
    let mut game = cave("edgeWrap=no").start();
    game.launch(A, at(1990.0, 500.0).moving(20.0, 0.0)).run(2);
    assert_xy(game.ship(A).position, 30.0, 500.0);
}

#[test]
fn a_friction_area_brakes_the_ship_whose_centre_is_in_it() {
    let mut game = cave("")
        .around("FrictionArea friction='0.5'", &polygon(WALL, ""))
        .start();
    game.launch(A, at(1050.0, 500.0).moving(8.0, 0.0));
    game.launch(B, at(990.0, 800.0).moving(0.0, 8.0)).run(2);
    assert_xy(game.ship(A).velocity, 2.0, 0.0);
    assert_xy(game.ship(B).velocity, 0.0, 8.0);
}

#[test]
fn gravity_pulls_with_its_own_force() {
    let mut game = cave("")
        .put("Grav type='pos' force='0.8'", 715, 715)
        .start();
    game.launch(A, at(785.0, 715.0)).run(1);
    assert_xy(game.ship(A).velocity, -0.2, 0.0);
}

#[test]
fn running_costs_are_paid_as_a_tick_ends_and_add_up_exactly() {
    let mut game = cave("").start();
    game.launch(A, at(500.0, 500.0).shielded()).run_steps(3);
    assert_eq!(game.ship(A).fuel, 1000.0);
    assert_near(game.run_steps(1).ship(A).fuel, 999.8);
    assert_near(game.run(99).ship(A).fuel, 980.0);

    game.place(A, at(500.0, 500.0)).tune(A, Control::Power, 5.0);
    assert!((game.press(A, Key::Thrust).run(100).ship(A).fuel - 999.6).abs() < 0.004);
}

#[test]
fn an_empty_ship_thrusts_at_power_three() {
    let mut game = cave("initialAfterburners=4").start();
    game.launch(A, at(500.0, 500.0).fuel(0.0))
        .press(A, Key::Thrust)
        .run(10);
    assert_xy(game.ship(A).velocity, 10.0 * 3.0 / 20.0, 0.0);
}

#[test]
fn a_new_ship_comes_after_36_ticks_at_any_speed_with_the_initial_fuel() {
    for speed in ["gameSpeed=12.5", "gameSpeed=25"] {
        let mut game = cave(speed).wall(WALL).start();
        game.launch(A, at(980.0, 500.0).moving(95.0, 0.0)).run(1);
        assert!(!game.run(36).is_flying(A));
        assert_eq!(game.run_steps(1).ship(A).fuel, 300.0);
    }
}

#[test]
fn a_view_counts_down_to_a_ship_s_appearing() {
    let mut game = cave("").wall(WALL).put("Base team='1'", 800, 500).start();
    game.launch(A, at(980.0, 500.0).moving(95.0, 0.0)).run(1);
    let [shown] = game.run_steps(1).view(A).appearing[..] else {
        panic!("not one ship")
    };
    assert_eq!((shown.pilot, shown.ticks_left), (A, 35.75));
    assert_xy(shown.position, 800.0, 500.0);
    assert_eq!(game.run(36).view(A).appearing, []);
}

/// The greatest speed and the widest slope of ten ticks' exhaust.
fn exhaust(options: &str) -> (f32, f32) {
    let mut game = cave("shipMass=100000").with(options).start();
    game.launch(A, at(1000.0, 1000.0))
        .tune(A, Control::Power, 50.0);
    let sparks = game.press(A, Key::Thrust).run(10).sparks();
    let velocities = sparks.iter().map(|it| it.velocity);
    velocities.fold((0.0, 0.0), |(speed, slope), it| {
        (it.length().max(speed), (it.y / it.x).abs().max(slope))
    })
}

#[test]
fn the_options_shape_the_exhaust() {
    let (speed, slope) = exhaust("");
    assert!(
        (200.0..240.0).contains(&speed) && (0.28..0.345).contains(&slope),
        "{speed} {slope}"
    );
    let (speed, slope) = exhaust("sparkSpeed=2 thrustWidth=0.1");
    assert!(
        (14.0..16.0).contains(&speed) && (0.11..0.135).contains(&slope),
        "{speed} {slope}"
    );
    assert_eq!(exhaust("useDebris=no"), (0.0, 0.0));
}

#[test]
fn bounced_sparks_push_their_own_ship_by_their_mass() {
    let speed = |options: &str| {
        let mut game = cave("sparkSpeed=5").with(options).wall(WALL).start();
        game.launch(A, at(985.0, 500.0).facing(64))
            .press(A, Key::Thrust);
        -game.run(4).ship(A).velocity.x
    };
    let alone = speed("sparksWallBounce=no");
    assert!(speed("") > alone + 0.2);
    assert!(speed("thrustMass=0.2") > speed("") + 0.5);
    assert_eq!(speed("maxSparkWallBounceSpeed=0.1"), alone);
}

#[test]
fn a_collision_of_ships_costs_what_the_map_says() {
    let mut game = cave("playerCollisionFuelDrain=7 allowPlayerCrashes=no").start();
    game.launch(A, at(500.0, 500.0).moving(4.0, 0.0))
        .launch(B, at(530.0, 500.0));
    game.run_until(|game| game.ship(A).fuel < 1000.0);
    assert_eq!([A, B].map(|it| game.ship(it).fuel), [993.0; 2]);
}

#[test]
fn gravity_can_be_changed_and_a_rule_for_blocks_is_refused() {
    let mut game = cave("").start();
    game.launch(A, at(500.0, 500.0))
        .send(set("gravity", "-1"))
        .send(set("wormTime", "5"))
        .run(2);
    assert_xy(game.ship(A).velocity, 0.0, -2.0);
    assert!(game.has_seen(|it| matches!(
        it,
        Event::Rejected {
            command: 3,
            why: Rejection::OtherKindOfMap(_)
        }
    )));
}
