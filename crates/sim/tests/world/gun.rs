//! Firing, and shots in flight.

use glam::{Vec2, vec2};
use xpilot_pilot::{Heading, Key};
use xpilot_sim::Cause;

use crate::game::*;

const GUNSHIP: &str = "(SH: 15,15 -15,15 -15,-15 15,-15)(MG: 12,3)(LG: 0,14 -5,14)(RG: 0,-14 -5,-14)\
    (LR: -15,5 -15,10)(RR: -15,-5 -15,-10)";

fn armed(options: &str) -> Game {
    let mut game = space(200, 40).with(options).start();
    game.launch(A, at(700.0, 700.0));
    game
}

/// Where on the ship each shot of a volley started, and its direction.
fn volley(ship: &str, options: &str) -> Vec<([i32; 2], i32)> {
    let mut game = space(40, 40).with("shotMass=0.001").with(options).start();
    game.join_in(A, ship)
        .place(A, at(700.0, 700.0))
        .tap(A, Key::FireShot)
        .run(1);
    let fired = |(position, velocity): (Vec2, Vec2)| {
        let gun = (position - velocity - 700.0).round().as_ivec2();
        (
            gun.to_array(),
            Heading::angle_of(velocity).round() as i32 % 128,
        )
    };
    let velocities = game.view(A).shots.into_iter().map(|shot| shot.velocity);
    game.world.shots().zip(velocities).map(fired).collect()
}

#[test]
fn a_shot_leaves_the_main_gun_from_the_ships_pixel_and_recoils() {
    let mut game = space(40, 40).start();
    game.join_in(A, GUNSHIP)
        .place(A, at(700.75, 700.5).moving(2.0, 0.0).facing(32));
    assert_eq!(
        game.tap(A, Key::FireShot).run(1).shots(),
        [vec2(699.0, 733.0)]
    );
    assert_xy(game.ship(A).velocity, 2.0, -0.084);
    assert_eq!(game.ship(A).fuel, 1000.0 - SIP);
}

#[test]
fn wide_shots_take_the_side_guns_in_turn() {
    assert_eq!(
        volley(GUNSHIP, "initialWideangles=3"),
        [
            ([12, 3], 0),
            ([0, 14], 3),
            ([0, -14], 125),
            ([-5, 14], 6),
            ([-5, -14], 122),
            ([0, 14], 9),
            ([0, -14], 119)
        ]
    );
    assert_eq!(
        volley(GUNSHIP, "initialWideangles=3 wideShotsUseMainGun=yes")[5..],
        [([12, 3], 9), ([12, 3], 119)]
    );
}

#[test]
fn rear_shots_fan_out_from_the_rear_guns() {
    assert_eq!(
        volley(GUNSHIP, "initialRearshots=4")[1..],
        [
            ([-15, -10], 68),
            ([-15, -5], 65),
            ([-15, 5], 63),
            ([-15, 10], 60)
        ]
    );
}

#[test]
fn without_such_guns_wide_shots_leave_the_main_gun_and_rear_shots_the_centre() {
    assert_eq!(
        volley(SQUARE, "initialWideangles=1 initialRearshots=2"),
        [
            ([15, 0], 0),
            ([15, 0], 3),
            ([15, 0], 125),
            ([0, 0], 65),
            ([0, 0], 63)
        ]
    );
}

#[test]
fn tapping_is_no_faster_than_holding() {
    let mut game = armed("fireRepeatRate=3");
    for _ in 0..10 {
        game.tap(A, Key::FireShot).run(1);
    }
    assert_eq!(game.shots().len(), 4);
    assert_eq!(
        armed("fireRepeatRate=3")
            .press(A, Key::FireShot)
            .run(10)
            .shots()
            .len(),
        4
    );
    assert_eq!(
        armed("fireRepeatRate=0")
            .press(A, Key::FireShot)
            .run(10)
            .shots()
            .len(),
        1
    );
}

#[test]
fn the_shield_blocks_the_gun_and_lowering_it_starts_a_reload() {
    let mut game = armed("");
    game.press(A, Key::Shield)
        .press(A, Key::FireShot)
        .run(1)
        .release(A, Key::Shield)
        .run(5);
    assert_eq!(game.shots().len(), 0, "a press under the shield is ignored");
    game.release(A, Key::FireShot)
        .tap(A, Key::Shield)
        .press(A, Key::FireShot);
    assert_eq!(game.run(2).shots().len(), 0);
    assert_eq!(game.run(1).shots().len(), 1);
}

#[test]
fn shots_are_limited_by_number_and_by_fuel() {
    let mut game = armed("maxPlayerShots=4 initialWideangles=1 shotLife=10");
    assert_eq!(game.press(A, Key::FireShot).run(9).shots().len(), 4);
    assert_eq!(game.run(2).shots().len(), 4, "spent shots make room");

    game = armed("");
    assert_eq!(
        game.place(A, at(700.0, 700.0).fuel(3.0 * SIP))
            .press(A, Key::FireShot)
            .run(20)
            .shots()
            .len(),
        2
    );
}

#[test]
fn a_shot_falls_and_lives_sixty_ticks() {
    let mut game = armed("gravity=-0.25");
    assert_eq!(
        game.tap(A, Key::FireShot).run(4).shots(),
        [vec2(799.0, 697.5)]
    );
    assert_eq!(game.run_until(|game| game.shots().is_empty()), 60);
    assert_eq!(
        armed("gravity=-0.25 shotsGravity=no")
            .tap(A, Key::FireShot)
            .run(4)
            .shots(),
        [vec2(799.0, 700.0)]
    );
}

fn fired_at_a_wall(options: &str, start: Start) -> Game {
    let mut game = space(60, 10).wall(50).with(options).start();
    game.launch(A, start).tap(A, Key::FireShot);
    game
}

#[test]
fn a_wall_ends_a_shot_or_turns_it_back_older_and_slower() {
    let start = at(1700.0, 100.0);
    assert!(fired_at_a_wall("", start).run(2).shots().is_empty());
    assert!(
        fired_at_a_wall("shotsWallBounce=yes maxObjectWallBounceSpeed=20", start)
            .run(2)
            .shots()
            .is_empty()
    );

    let mut game = fired_at_a_wall("shotsWallBounce=yes selfImmunity=yes", start);
    assert_xy(game.run(2).view(A).shots[0].velocity, -19.95, 0.0);
    assert_eq!(game.run_until(|game| game.shots().is_empty()), 48);
}

#[test]
fn a_shot_that_bounces_straight_back_is_live() {
    let mut game = fired_at_a_wall("shotsWallBounce=yes", at(1730.0, 100.0));
    assert_eq!(game.run(1).death(A), Some(Cause::Shot { by: Some(A) }));
    assert_near(game.score(A), -5.0);
}

#[test]
fn a_shot_destroys_a_cannon_for_a_point() {
    let mut game = space(20, 10).put('d', 10, 2).start();
    game.launch(A, at(100.0, 87.0)).tap(A, Key::FireShot);
    game.run_until(|game| game.shots().is_empty());
    assert_eq!(
        (game.view(A).cannons[0].standing, game.score(A)),
        (false, 1.0)
    );
}
