//! Wormholes.

use std::collections::BTreeSet;

use xpilot_pilot::Key;

use super::{Cave, cave, square};
use crate::game::{A, Game, assert_xy, at};

fn hole(plan: Cave, kind: &str, x: i32, y: i32) -> Cave {
    plan.build(&format!("Wormhole type='{kind}'"), x, y)
}

/// Flies at the hole at 500, 500 for a tick, and gives the ship's height.
fn dive(game: &mut Game) -> f32 {
    game.place(A, at(450.0, 500.0).moving(10.0, 0.0))
        .run(1)
        .ship(A)
        .position
        .y
}

#[test]
fn a_touch_puts_the_ship_at_the_other_hole_with_its_velocity_and_it_flies_out() {
    let mut game = hole(hole(cave(""), "normal", 500, 500), "normal", 1203, 907).start();
    assert_eq!(dive(game.join(A)), 907.0);
    assert_xy(game.ship(A).position, 1208.0, 907.0);
    assert_xy(game.run(20).ship(A).position, 1408.0, 907.0);
}

#[test]
fn a_ship_that_has_left_a_hole_is_caught_by_it_again() {
    let mut game = hole(
        hole(cave("gravity=0.5 gravityAngle=180"), "normal", 500, 500),
        "normal",
        1200,
        900,
    )
    .start();
    assert_eq!(dive(game.join(A)).round(), 900.0);
    assert!((30..40).contains(&game.run_until(|game| game.ship(A).position.y < 600.0)));
}

#[test]
fn an_exit_touches_nothing_and_an_entrance_leads_only_to_exits() {
    let mut game = hole(hole(cave(""), "out", 500, 500), "in", 1200, 900).start();
    assert_eq!(dive(game.join(A)), 500.0);
    let plan = hole(
        hole(cave("wormholeStableTicks=1"), "in", 500, 500),
        "in",
        1200,
        900,
    );
    let mut game = hole(hole(plan, "fixed", 1200, 1100), "out", 1200, 1300).start();
    game.join(A);
    assert!((0..20).all(|_| dive(&mut game) == 1300.0));
}

#[test]
fn a_fixed_hole_leads_ships_and_shots_to_its_own_position() {
    let mut game = cave("")
        .put_with("Wormhole type='fixed'", 1500, 1400, &square(500, 500))
        .start();
    assert_eq!(dive(game.join(A)), 1400.0);
    game.place(A, at(400.0, 500.0)).tap(A, Key::FireShot).run(5);
    assert_eq!(game.shots()[0].y, 1400.0);
}

#[test]
fn a_hole_keeps_its_exit_for_the_stable_ticks_after_each_ship() {
    let plan = hole(cave("wormholeStableTicks=10"), "in", 500, 500);
    let plan = hole(hole(plan, "out", 1200, 900), "out", 1200, 1300);
    for (wait, count) in [(8, 1), (10, 2)] {
        let mut game = plan.start();
        game.join(A);
        let exits = BTreeSet::from_iter((0..20).map(|_| dive(game.run(wait)) as i32));
        assert_eq!(exits.len(), count);
    }
}

#[test]
fn a_towed_ball_comes_along_unless_it_would_land_in_a_wall() {
    let plan = cave("").put("Ball", 300, 500).put_with(
        "Wormhole type='fixed'",
        1500,
        1400,
        &square(500, 500),
    );
    for (plan, y) in [
        (plan.clone(), 1400.0),
        (plan.wall([1300, 1300, 150, 200]), 500.0),
    ] {
        let mut game = plan.start();
        game.launch(A, at(410.0, 500.0).moving(8.0, 0.0))
            .press(A, Key::Connector);
        game.run_until(|game| game.ship(A).position.y > 1000.0);
        assert_eq!(game.ball().y.round(), y);
    }
}
