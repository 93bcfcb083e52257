//! Targets.

use xpilot_pilot::Key;
use xpilot_pilot::view::Restyled;

use super::cave;
use crate::game::{A, Game, assert_xy, at};

/// A, of team 1, has just shot down the target of team 2, whose polygon is the map's second.
fn shot_down() -> Game {
    let plan = cave("teamPlay=yes targetDeadTicks=30").wall([10, 10, 10, 10]);
    let mut game = plan.build("Target team='2'", 1000, 500).start();
    game.join_team(A, 1)
        .place(A, at(900.0, 500.0))
        .press(A, Key::FireShot);
    game.run_until(|game| !game.view(A).targets[0].standing);
    game.release(A, Key::FireShot).clone()
}

#[test]
fn a_destroyed_target_is_restyled_at_any_distance_until_it_returns() {
    let mut game = shot_down();
    let fell = game.world.tick();
    let shown = game.place(A, at(100.0, 1500.0)).run(1).view(A).restyled;
    assert_eq!(
        shown,
        [Restyled {
            polygon: 1,
            style: 1
        }]
    );
    assert_eq!(
        game.run_until(|game| game.view(A).restyled.is_empty()),
        fell + 30
    );
    assert!(game.view(A).targets[0].standing);
}

#[test]
fn a_destroyed_target_lets_ships_in_and_waits_for_them_to_leave() {
    let mut game = shot_down();
    game.run(25)
        .place(A, at(900.0, 500.0).moving(40.0, 0.0))
        .run(2);
    assert!(game.ship(A).position.x > 975.0);
    assert!(!game.place(A, at(1000.0, 500.0)).run(10).view(A).targets[0].standing);
    assert!(game.place(A, at(1100.0, 500.0)).run(1).view(A).targets[0].standing);
}

#[test]
fn a_team_passes_its_own_target_without_target_team_collision() {
    for (options, speed) in [
        ("targetTeamCollision=yes", -10.0),
        ("targetTeamCollision=no", 20.0),
    ] {
        let mut game = cave("teamPlay=yes")
            .with(options)
            .build("Target team='1'", 1000, 500)
            .start();
        game.join_team(A, 1)
            .place(A, at(900.0, 500.0).moving(20.0, 0.0));
        assert_xy(game.run(8).ship(A).velocity, speed, 0.0);
    }
}

#[test]
fn a_bounce_harms_a_target_by_its_force() {
    let mut game = cave("").build("Target", 1000, 500).start();
    game.launch(A, at(950.0, 500.0).moving(32.0, 0.0)).run(1);
    // Three quarters of a load of 10, times a sixteenth of the speed.
    assert_eq!(game.view(A).targets[0].strength, (250 - 15) * 256);
}
