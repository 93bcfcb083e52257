//! Each of these goes wrong in XPilot 4.5.5.

use glam::vec2;
use xpilot_pilot::{Control, Key};
use xpilot_sim::{Cause, Crash, Obstacle};

use crate::game::*;

const SHOT_BY_A: Option<Cause> = Some(Cause::Shot { by: Some(A) });

#[test]
fn a_corner_does_not_pass_between_two_points() {
    let mut game = space(12, 10).put('x', 4, 2).start();
    game.launch(A, at(195.0, 125.0).moving(-1.0, -1.0).facing(16).shielded());
    assert_eq!(game.run_until(|game| game.ship(A).velocity.x > 0.0), 14);
    assert_xy(game.ship(A).velocity, 0.89, 0.89);
}

#[test]
fn the_tip_of_a_half_block_does_not_impale_a_ship() {
    let mut game = space(12, 10).put('w', 4, 2).start();
    game.join_in(A, SQUARE)
        .place(A, at(150.0, 140.0).moving(0.0, -1.0).facing(32).shielded());
    assert_eq!(game.run_until(|game| game.ship(A).velocity.y > 0.0), 21);
    assert_eq!(game.run(23).press(A, Key::TurnLeft).run(15).heading(A), 103);
}

#[test]
fn a_shot_hits_on_its_way_to_a_wall() {
    let mut game = space(12, 10).wall(8).start();
    game.launch(A, at(100.0, 100.0))
        .launch(B, at(271.0, 114.0).facing(32));
    game.tap(A, Key::FireShot);
    assert_eq!(game.run_until(|game| !game.is_flying(B)), 8);
    assert_eq!(game.death(B), SHOT_BY_A);
}

#[test]
fn things_meet_across_the_seam() {
    let wrapped = || space(12, 10).with("edgeWrap=yes").start();
    let mut game = wrapped();
    game.launch(A, at(5.0, 100.0))
        .launch(B, at(415.0, 100.0))
        .run(1);
    assert_eq!(game.death(A), Some(Cause::Collision { with: B }));

    game = wrapped();
    game.launch(A, at(5.0, 30.0).facing(32))
        .launch(B, at(415.0, 150.0))
        .tap(A, Key::FireShot);
    assert_eq!(game.run(6).death(B), SHOT_BY_A);
}

#[test]
fn both_legs_of_a_bounce_can_hit() {
    // In its only tick the shot goes from (150, 150) to the floor at (265, 35), and on up.
    for target in [at(210.0, 90.0), at(300.0, 70.0)] {
        let options =
            "shotsWallBounce=yes shotSpeed=255 maxObjectWallBounceSpeed=300 shotMass=0.001";
        let mut game = space(20, 10).floor().with(options).start();
        game.launch(A, at(139.0, 161.0).facing(112))
            .launch(B, target)
            .tap(A, Key::FireShot);
        assert_eq!(game.run(1).death(B), SHOT_BY_A);
    }
}

#[test]
fn a_shot_in_a_wormhole_hits_nothing_between_its_ends() {
    let fate = |target| {
        let mut game = space(16, 10).put('(', 4, 2).put(')', 10, 6).start();
        game.launch(A, at(60.0, 87.0))
            .launch(B, target)
            .tap(A, Key::FireShot)
            .run(8)
            .death(B)
    };
    assert_eq!(fate(at(300.0, 180.0)), None);
    assert_eq!(fate(at(420.0, 227.0)), SHOT_BY_A);
}

#[test]
fn a_wide_ship_is_never_left_inside_a_wall() {
    let mut game = space(12, 10).floor().start();
    game.join_in(A, SQUARE)
        .place(A, at(200.0, 70.0).moving(0.0, -16.0).facing(48).shielded());
    assert_xy(game.run(3).ship(A).velocity, 0.0, 14.24);
}

#[test]
fn a_nose_exactly_in_a_corner_meets_the_true_normal() {
    let room = (0..10).fold(space(10, 10).floor().wall(0).wall(9), |plan, x| {
        plan.put('x', x, 9)
    });
    for y in [280.0, 281.0] {
        let mut game = room.start();
        game.launch(A, at(280.0, y).moving(2.0, 2.0).facing(16))
            .run(20);
        assert_eq!(game.crash(A), Some((Crash::Trashed, Obstacle::Wall)));
    }
}

#[test]
fn rattling_without_progress_is_not_fatal() {
    // The corridor is 35 pixels wide and the ship 30, so a move of 150 is thirty bounces.
    let plan = space(12, 10).wall(7).wall(9).with(SOFT_WALLS);
    let mut game = plan
        .with("playerWallBounceBrakeFactor=1 wallBounceFuelDrainMult=0")
        .start();
    game.join_in(A, SQUARE)
        .place(A, at(297.5, 100.0).moving(150.0, 0.0));
    assert!((295.0..=300.0).contains(&game.run(10).ship(A).position.x));
}

#[test]
fn point_gravity_wraps_by_the_height() {
    let options = "edgeWrap=yes gravity=-0.5 gravityPointSource=yes gravityPoint=20,1";
    let mut game = space(40, 10).with(options).start();
    assert_xy(
        game.launch(A, at(717.0, 332.0)).run(1).ship(A).velocity,
        0.0,
        0.5,
    );
}

#[test]
fn a_wormhole_prefers_the_exit_on_the_line_of_flight() {
    let plan = space(40, 40)
        .put('(', 10, 20)
        .put(')', 20, 30)
        .put(')', 20, 12);
    let ahead = (0..40).filter(|&seed| {
        let mut game = plan.start_with_seed(seed);
        game.launch(A, at(367.0, 717.0).moving(2.0, 2.0))
            .run(2)
            .ship(A)
            .position
            == vec2(719.5, 1069.5)
    });
    // One in ten takes a random exit.
    assert!(ahead.count() >= 34);
}

#[test]
fn a_turn_key_does_not_spin_a_hovering_ship() {
    let mut game = space(20, 20)
        .with("initialAutopilots=1 gravity=-0.14")
        .start();
    game.launch(A, at(500.0, 300.0).facing(32));
    game.tune(A, Control::TurnResistance, 0.0)
        .tune(A, Control::TurnSpeed, 16.0);
    game.tap(A, Key::Pause).run(10).tap(A, Key::TurnLeft);
    assert!((0..40).all(|_| game.run(1).heading(A).abs_diff(32) <= 1));
}

#[test]
fn a_target_waits_until_its_block_is_clear() {
    let plan = space(20, 10).put('!', 8, 2).put('1', 1, 8).put('2', 9, 8);
    let mut game = plan
        .with("teamPlay=yes targetDeadTime=10 selfImmunity=yes")
        .start();
    let stands = |game: &Game| game.view(A).targets[0].standing;
    game.join_team(A, 1)
        .place(A, at(200.0, 87.0))
        .press(A, Key::FireShot)
        .run_until(|game| !stands(game));
    game.run(80).place(A, at(297.0, 87.0)).run(100);
    assert!(game.death(A).is_none() && !stands(&game));
    assert!(stands(game.place(A, at(200.0, 87.0)).run(1)));
}
