//! The autopilot, pausing and hovering.

use glam::{Vec2, vec2};
use xpilot_pilot::{Handling, Item, Key, Status};

use crate::game::*;

fn engaged(options: &str, start: Start) -> Game {
    let mut game = space(40, 40)
        .with("initialAutopilots=1")
        .with(options)
        .start();
    game.launch(A, start).tap(A, Key::ToggleAutopilot);
    game
}

#[test]
fn it_turns_round_and_brakes_to_a_stop() {
    let mut game = engaged("", at(300.0, 700.0).moving(6.0, 0.0));
    game.run_until(|game| game.ship(A).velocity == Vec2::ZERO);
    assert!(game.heading(A).abs_diff(64) <= 4);
}

#[test]
fn it_needs_the_item() {
    let mut game = engaged("initialAutopilots=0", at(300.0, 700.0).moving(6.0, 0.0));
    assert_eq!(game.run(50).ship(A).velocity, vec2(6.0, 0.0));
}

#[test]
fn under_weak_gravity_it_holds_a_ship_for_nothing() {
    let ship = engaged("gravity=-0.14", at(700.0, 700.0)).run(20).ship(A);
    assert_eq!((ship.position, ship.fuel), (vec2(700.0, 699.875), 1000.0));
}

#[test]
fn under_strong_gravity_its_thrust_just_carries_the_ship() {
    let mut game = engaged("gravity=-1.2", at(700.0, 1200.0).facing(32));
    game.run(100);
    for _ in 0..20 {
        assert!(game.run(1).ship(A).velocity.y.abs() < 0.01 && game.view(A).hud.thrusting);
    }
}

#[test]
fn it_never_sets_a_ship_back_into_a_wall() {
    let mut game = space(10, 10).floor().with("initialAutopilots=1").start();
    game.launch(A, at(100.0, 45.75).facing(35))
        .tap(A, Key::ToggleAutopilot);
    assert_eq!(game.run(20).death(A), None);
}

#[test]
fn a_flight_key_takes_the_ship_back() {
    for key in [Key::TurnLeft, Key::Thrust, Key::ToggleAutopilot] {
        let mut game = engaged("", at(300.0, 700.0).moving(6.0, 0.0));
        assert_ne!(game.run(3).view(A).hud.handling, Handling::default());
        assert_eq!(
            game.tap(A, key).run(1).view(A).hud.handling,
            Handling::default()
        );
    }
}

fn status(game: &Game) -> Option<Status> {
    game.world.standing(A).map(|standing| standing.status)
}

#[test]
fn a_pause_at_home_lasts_at_least_ten_seconds() {
    let mut game = space(20, 20).put('_', 5, 5).start();
    assert_eq!(
        status(game.join(A).tap(A, Key::Pause).run(139)),
        Some(Status::Paused)
    );
    assert_eq!(status(game.tap(A, Key::Pause).run(1)), Some(Status::Paused));
    assert_eq!(
        status(game.tap(A, Key::Pause).run(1)),
        Some(Status::Playing)
    );
    assert_eq!(game.ship(A).position, vec2(192.5, 192.5));
}

#[test]
fn a_paused_ship_is_only_a_marker() {
    let mut game = space(20, 20).put('_', 5, 5).start();
    game.world.share_bases();
    game.join(A)
        .tap(A, Key::Pause)
        .launch(B, at(100.0, 192.0).moving(5.0, 0.0))
        .tap(B, Key::FireShot);
    let view = game.run(30).view(B);
    assert_eq!((game.death(A), game.death(B)), (None, None));
    assert_eq!(
        (view.ships.len(), view.paused.len(), view.radar.len()),
        (1, 1, 0)
    );
}

#[test]
fn a_pause_gives_back_no_items() {
    let mut game = space(20, 20)
        .put('_', 5, 5)
        .with("initialEmergencyThrusts=2")
        .start();
    game.join(A)
        .tap(A, Key::EmergencyThrust)
        .tap(A, Key::Pause)
        .run(150)
        .tap(A, Key::Pause)
        .run(1);
    assert!(game.is_flying(A));
    assert_eq!(game.view(A).hud.items[Item::EmergencyThrust], 1);
}

#[test]
fn the_pause_key_does_nothing_at_speed_or_near_home() {
    for start in [
        at(192.0, 192.0).moving(3.5, 0.0),
        at(262.0, 192.0),
        at(400.0, 400.0).moving(5.5, 0.0),
    ] {
        let mut game = space(20, 20).put('_', 5, 5).start();
        assert!(
            !game
                .launch(A, start)
                .tap(A, Key::Pause)
                .run(1)
                .ship(A)
                .shield
        );
    }
}

#[test]
fn away_from_home_it_hovers_for_at_least_five_seconds() {
    let mut game = space(20, 20).put('_', 5, 5).start();
    game.launch(A, at(400.0, 400.0).moving(4.0, 0.0))
        .tap(A, Key::Pause)
        .run(69);
    let ship = game
        .tap(A, Key::Pause)
        .tap(A, Key::Shield)
        .press(A, Key::Thrust)
        .run(1)
        .ship(A);
    assert_eq!((ship.velocity, ship.shield), (Vec2::ZERO, true));
    game.release(A, Key::Thrust)
        .tap(A, Key::Pause)
        .press(A, Key::Thrust)
        .run(1);
    assert!(game.ship(A).velocity.length() > 1.0);
}
