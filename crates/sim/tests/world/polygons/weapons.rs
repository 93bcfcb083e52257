//! The gun, the laser and missiles.

use xpilot_pilot::{Control, Key};
use xpilot_sim::Event;

use super::{Cave, cave};
use crate::game::{A, B, assert_xy, at};

/// The first steps, from 0, in which a held gun fires.
fn rhythm(options: &str) -> Vec<usize> {
    let mut game = cave(options).start();
    game.launch(A, at(100.0, 500.0)).press(A, Key::FireShot);
    let fires = |_: &usize| game.shots().len() < game.run_steps(1).shots().len();
    (0..60).filter(fires).take(5).collect()
}

#[test]
fn the_gun_keeps_a_rate_that_lies_between_two_steps() {
    assert_eq!(rhythm("fireRepeatRate=2.6"), [0, 10, 20, 31, 41]);
    assert_eq!(rhythm("fireRepeatRate=2"), [0, 8, 16, 24, 32]);
    assert_eq!(rhythm("fireRepeatRate=0"), [0, 1, 2, 3, 4]);
}

#[test]
fn a_tap_between_two_steps_fires_once() {
    let mut game = cave("fireRepeatRate=0").start();
    game.launch(A, at(100.0, 500.0))
        .tap(A, Key::FireShot)
        .run(2);
    assert_eq!(game.shots().len(), 1);
}

#[test]
fn fast_aim_turns_before_the_gun_fires() {
    for (options, [x, y]) in [("fastAim=no", [21.0, 0.0]), ("fastAim=yes", [0.0, 21.0])] {
        let mut game = cave(options).start();
        game.launch(A, at(500.0, 500.0))
            .tune(A, Control::TurnResistance, 0.0);
        game.tune(A, Control::TurnSpeed, 16.0)
            .point(A, -128)
            .press(A, Key::FireShot);
        assert_xy(game.run_steps(1).weapons()[0].velocity, x, y);
        assert_eq!(game.heading(A), 32);
    }
}

#[test]
fn a_laser_comes_back_off_a_wall_only_where_pulses_bounce() {
    for (options, lives) in [
        ("pulsesWallBounce=no", true),
        ("pulsesWallBounce=yes", false),
    ] {
        let mut game = cave("initialLasers=1")
            .with(options)
            .wall([600, 100, 50, 900])
            .start();
        game.launch(A, at(450.0, 500.0))
            .tap(A, Key::FireLaser)
            .run(6);
        assert_eq!(game.is_flying(A), lives);
    }
}

#[test]
fn a_wall_stops_a_shot_and_a_laser() {
    for key in [Key::FireShot, Key::FireLaser] {
        let mut game = cave("initialLasers=1").wall([600, 100, 1, 900]).start();
        game.launch(A, at(450.0, 500.0))
            .launch(B, at(700.0, 500.0))
            .tap(A, key);
        assert_eq!(game.run(1).weapons().len(), 1);
        assert!(game.run(20).is_flying(B) && game.weapons().is_empty());
    }
}

#[test]
fn a_smart_missile_slows_before_a_wall() {
    let speed = |cave: Cave| {
        let mut game = cave.with("initialMissiles=1").start();
        game.launch(A, at(200.0, 500.0))
            .launch(B, at(900.0, 500.0))
            .run(1);
        game.tap(A, Key::LockClose)
            .tap(A, Key::FireMissile)
            .run(5)
            .weapons()[0]
            .velocity
            .length()
    };
    assert!(speed(cave("")) > 21.0);
    assert!(speed(cave("").wall([450, 100, 1, 900])) < 15.0);
}

#[test]
fn a_mine_s_fuse_is_in_ticks() {
    let mut game = cave("initialMines=1 mineFuseTicks=10").start();
    game.launch(A, at(500.0, 500.0)).tap(A, Key::DropMine);
    let tripped = |event: &Event| matches!(event, Event::MineTripped { .. });
    assert_eq!(game.run_until(|game| game.has_seen(tripped)), 11);
}
