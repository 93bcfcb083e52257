//! Bounces, crashes and the world's edges.

use glam::vec2;
use xpilot_pilot::{Item, Key};
use xpilot_sim::{Cause, Crash, Event, Obstacle};

use crate::game::*;

/// Upright, the default ship's tail is one pixel above the floor.
fn falling(speed: f32) -> Start {
    at(100.0, 45.0).moving(0.0, -speed).facing(32)
}

fn dropped(options: &str, start: Start) -> Game {
    let mut game = space(10, 10).floor().with(options).start();
    game.launch(A, start).run(1);
    game
}

fn fate(options: &str, start: Start) -> Option<Crash> {
    dropped(options, start).run(3).crash(A).map(|(how, _)| how)
}

#[test]
fn a_bounce_mirrors_brakes_and_costs_fuel() {
    let ship = dropped("", falling(12.0).moving(5.0, -12.0)).ship(A);
    assert_xy(ship.velocity, 4.45, 10.68);
    assert_eq!(ship.position.y, 44.0 + 626.0 / 64.0);
    assert_eq!(ship.fuel, 992.0);
    assert_eq!(
        dropped("wallBounceFuelDrainMult=2.5", falling(12.0))
            .ship(A)
            .fuel,
        980.0
    );
    assert_eq!(dropped("", falling(3.9)).ship(A).fuel, 1000.0);
}

#[test]
fn a_move_that_ends_on_a_surface_bounces_in_the_next() {
    let mut game = dropped("", falling(1.0));
    assert_xy(game.ship(A).velocity, 0.0, -1.0);
    assert_xy(game.run(1).ship(A).velocity, 0.0, 0.89);
}

#[test]
fn pressing_on_a_surface_is_a_bounce_even_below_a_click_a_tick() {
    let skimming = at(100.0, 44.0).moving(2.0, -0.01).facing(32);
    assert_xy(dropped("", skimming).ship(A).velocity, 1.78, 0.0089);
    assert_xy(
        dropped("", skimming.moving(2.0, 0.0))
            .run(50)
            .ship(A)
            .velocity,
        2.0,
        0.0,
    );
}

#[test]
fn each_slope_turns_a_ship_by_a_right_angle() {
    for (slope, y, speed, heading, away) in [
        ('w', 250.0, -3.0, 16, 2.67),
        ('q', 250.0, -3.0, 48, -2.67),
        ('a', 135.0, 3.0, 80, -2.67),
        ('s', 135.0, 3.0, 112, 2.67),
    ] {
        let mut game = space(12, 12).put(slope, 5, 5).start();
        game.launch(
            A,
            at(192.5 + 2.0 * away, y).moving(0.0, speed).facing(heading),
        );
        assert_xy(game.run(25).ship(A).velocity, away, 0.0);
    }
}

#[test]
fn the_whole_speed_counts_against_the_limit() {
    assert_eq!(fate("", falling(20.0)), None);
    assert_eq!(fate("", falling(20.1)), Some(Crash::Smashed));
    assert_eq!(
        fate("", falling(2.0).moving(20.0, -2.0)),
        Some(Crash::Smashed)
    );
    assert_eq!(fate("", falling(50.0).shielded()), None);
    assert_eq!(fate("", falling(50.1).shielded()), Some(Crash::Smashed));
}

#[test]
fn too_wide_an_angle_trashes_a_ship() {
    let tilted = |steps: i32| at(100.0, 52.0).moving(0.0, -3.0).facing(32 + steps);
    assert_eq!(fate("", tilted(-10)), None);
    assert_eq!(fate("", tilted(-11)), Some(Crash::Trashed));
    assert_eq!(fate("", tilted(32).shielded()), None);
    assert_eq!(fate("", tilted(33).shielded()), Some(Crash::Trashed));
    let nose_down = dropped("", tilted(64)).death(A);
    assert!(matches!(
        nose_down,
        Some(Cause::Crash {
            head_first: true,
            ..
        })
    ));
}

#[test]
fn with_no_fuel_the_gentlest_touch_is_fatal() {
    assert_eq!(fate("", falling(1.0).fuel(0.0)), Some(Crash::Smacked));
    assert_eq!(fate("", falling(12.0).fuel(2.0)), Some(Crash::Smacked));
    assert_eq!(
        fate("wallBounceFuelDrainMult=0", falling(1.0).fuel(0.0)),
        None
    );
}

#[test]
fn a_ship_inside_a_wall_dies() {
    assert_eq!(fate("", at(100.0, 40.0)), Some(Crash::Embedded));
}

#[test]
fn armor_buys_the_shielded_limits_for_one_bounce() {
    let armor_left =
        |speed| dropped("initialArmor=2", falling(speed)).view(A).hud.items[Item::Armor];
    assert_eq!((armor_left(10.0), armor_left(30.0)), (2, 1));
    assert_eq!(fate("initialArmor=2", falling(30.0)), None);
}

#[test]
fn an_emergency_shield_makes_hard_bounces_free() {
    let mut game = space(10, 10)
        .floor()
        .with("initialEmergencyShields=1")
        .start();
    game.launch(A, at(100.0, 60.0).moving(0.0, -90.0).facing(96).shielded());
    assert_eq!(
        game.tap(A, Key::EmergencyShield).run(1).ship(A).fuel,
        1000.0 - SIP
    );
}

#[test]
fn hopping_sets_a_ship_upright() {
    let mut game = dropped("gravity=-0.14", at(100.0, 50.0).facing(38));
    assert_eq!(game.run(400).heading(A), 32);
}

#[test]
fn a_wall_stops_a_turn_and_does_no_harm() {
    let ship = dropped("", falling(0.0))
        .press(A, Key::TurnLeft)
        .run(10)
        .ship(A);
    assert_eq!(
        (ship.heading.steps(), ship.position, ship.fuel),
        (34, vec2(100.0, 45.0), 1000.0)
    );
}

#[test]
fn the_outline_is_what_meets_walls() {
    let lowest = |ship: &str| {
        let mut game = space(10, 10).floor().start();
        game.join_in(A, ship)
            .place(A, at(100.0, 60.0).moving(0.0, -1.0).facing(32));
        (0..30)
            .map(|_| game.run(1).ship(A).position.y)
            .fold(f32::MAX, f32::min)
    };
    assert_eq!(lowest("(SH: 15,0 -9,8 -9,-8)"), 44.0);
    assert_eq!(lowest(SQUARE), 50.0);
}

#[test]
fn treasures_and_cannons_kill_even_a_shielded_ship() {
    for (symbol, obstacle) in [('*', Obstacle::Treasure), ('r', Obstacle::Cannon)] {
        let mut game = space(10, 10).put(symbol, 4, 2).start();
        game.launch(A, at(157.0, 130.0).moving(0.0, -2.0).facing(32).shielded());
        game.run_until(|game| !game.is_flying(A));
        assert_eq!(game.crash(A), Some((Crash::Smashed, obstacle)));
        assert!(game.view(A).cannons.iter().all(|cannon| !cannon.standing));
    }
}

#[test]
fn a_target_is_a_wall_that_ten_shots_bring_down() {
    let mut game = space(20, 10)
        .put('!', 8, 2)
        .put('1', 1, 8)
        .put('2', 9, 8)
        .with("teamPlay=yes")
        .start();
    game.join_team(A, 1)
        .place(A, at(297.0, 120.0).moving(0.0, -12.0).facing(32));
    assert_xy(game.run(1).ship(A).velocity, 0.0, 10.68);
    assert_eq!(game.view(A).targets[0].strength, 248 * 256);

    game.place(A, at(200.0, 87.0)).press(A, Key::FireShot);
    game.run_until(|game| !game.view(A).targets[0].standing);
    assert!(
        game.events
            .contains(&Event::TargetDestroyed { index: 0, by: A })
    );
}

fn at_the_edge(options: &str) -> Game {
    let mut game = space(10, 10).with(options).start();
    game.launch(A, at(19.0, 100.0).moving(-40.0, 5.0)).run(1);
    game
}

#[test]
fn the_edge_turns_a_ship_back_for_nothing() {
    let ship = at_the_edge("").ship(A);
    assert_eq!(
        (ship.position, ship.velocity, ship.fuel),
        (vec2(39.0, 105.0), vec2(40.0, 5.0), 1000.0)
    );
}

#[test]
fn without_edge_bounce_a_ship_slides_and_a_turn_pushes_it_inwards() {
    let mut game = at_the_edge("edgeBounce=no");
    assert_eq!(
        (game.ship(A).position, game.ship(A).velocity),
        (vec2(9.0, 105.0), vec2(0.0, 5.0))
    );
    assert_eq!(
        game.press(A, Key::TurnLeft).run(20).ship(A).position.x,
        15.0
    );
}

#[test]
fn a_wrapped_world_has_no_edge_and_its_walls_act_across_the_seam() {
    assert_eq!(
        at_the_edge("edgeWrap=yes").ship(A).position,
        vec2(329.0, 105.0)
    );

    let mut game = space(10, 10).wall(9).with("edgeWrap=yes").start();
    assert_xy(
        game.launch(A, at(10.0, 100.0).moving(-2.0, 0.0))
            .run(1)
            .ship(A)
            .velocity,
        1.78,
        0.0,
    );
}
