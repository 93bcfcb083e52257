//! Ships and shots through wormholes.

use glam::vec2;
use xpilot_pilot::Key;

use crate::game::*;

fn tunnel(entrance: char, exit: char) -> Plan {
    space(30, 20).put(entrance, 4, 2).put(exit, 20, 10)
}

#[test]
fn a_ship_waits_a_tick_and_leaves_from_the_exits_centre() {
    let mut game = tunnel('(', ')').start();
    game.launch(A, at(136.0, 80.0).moving(5.0, 0.0).facing(7));
    assert_eq!(game.run(2).ship(A).position, vec2(141.0, 80.0));
    let ship = game.run(1).ship(A);
    assert_eq!(
        (ship.position, ship.velocity, ship.heading.steps()),
        (vec2(722.5, 367.5), vec2(5.0, 0.0), 7)
    );
}

#[test]
fn an_exit_takes_nothing_in() {
    let mut game = tunnel(')', '(').start();
    assert_eq!(
        game.launch(A, at(130.0, 80.0).moving(5.0, 0.0))
            .run(20)
            .ship(A)
            .position,
        vec2(230.0, 80.0)
    );
}

#[test]
fn a_two_way_hole_lets_a_ship_leave_before_it_takes_it_back() {
    let mut game = tunnel('@', '@').start();
    assert_eq!(
        game.launch(A, at(157.0, 87.0)).run(50).ship(A).position,
        vec2(717.5, 367.5)
    );
}

#[test]
fn a_fast_ship_can_jump_one() {
    let mut game = tunnel('(', ')').start();
    assert_eq!(
        game.launch(A, at(138.0, 87.0).moving(40.0, 0.0))
            .run(3)
            .ship(A)
            .position,
        vec2(258.0, 87.0)
    );
}

#[test]
fn the_next_ship_follows_the_last() {
    let mut game = tunnel('(', ')').put(')', 4, 15).start();
    let first = game
        .launch(A, at(157.0, 87.0).moving(2.0, 1.0))
        .run(2)
        .ship(A)
        .position;
    let second = game
        .place(A, at(157.0, 87.0).moving(0.0, 2.0))
        .run(2)
        .ship(A)
        .position;
    assert!(first.distance(second) < 3.0);
}

#[test]
fn a_wide_ship_turns_to_fit_an_exit_between_walls() {
    let mut game = tunnel('(', ')').wall(19).wall(21).start();
    game.join_in(A, SQUARE).place(A, at(157.0, 95.0).facing(12));
    assert_eq!(game.run(5).ship(A).position, vec2(717.5, 367.5));
    assert_eq!(game.heading(A), 3);
}

fn shot_through(options: &str) -> Game {
    let mut game = tunnel('(', ')').with(options).start();
    game.launch(A, at(60.0, 87.0)).tap(A, Key::FireShot).run(5);
    game
}

#[test]
fn a_shot_is_shifted_at_once() {
    assert_eq!(
        shot_through("").shots(),
        [vec2(180.0 + 16.0 * 35.0, 87.0 + 8.0 * 35.0)]
    );
}

#[test]
fn under_worm_time_a_shot_finds_an_unused_hole_closed() {
    assert_eq!(shot_through("wormTime=5").shots(), [vec2(180.0, 87.0)]);
}
