//! Pausing, hovering and idling.

use glam::vec2;
use xpilot_pilot::{Key, Status};
use xpilot_sim::{Event, Outcome};

use crate::game::*;
use crate::yard::*;

/// `A` has paused in tick 2, and may resume from tick 142.
fn paused(plan: Plan) -> Game {
    let mut game = plan.seat(&[A, B, C]);
    game.tap(A, Key::Pause).run(1);
    game
}

#[test]
fn the_key_pauses_at_home_and_hovers_well_away_from_it() {
    let after_key = |blocks: f32, speed| {
        let mut game = space(40, 40).put('_', 10, 10).seat(&[A]);
        game.place(A, at(367.0 + 35.0 * blocks, 367.0).moving(speed, 0.0))
            .tap(A, Key::Pause)
            .run(1);
        (
            game.status(A) == Status::Paused,
            game.world.placement(A).is_some_and(|ship| ship.shield),
        )
    };
    assert_eq!(
        [after_key(0.0, 3.0), after_key(3.0, 5.0)],
        [(true, false), (false, true)]
    );
    assert_eq!(
        [
            after_key(0.0, 3.1),
            after_key(2.0, 0.0),
            after_key(3.0, 5.1)
        ],
        [(false, false); 3]
    );
}

#[test]
fn a_pause_lasts_ten_seconds_at_least() {
    let mut game = paused(yard(""));
    assert_eq!(
        game.run(138).tap(A, Key::Pause).run(1).status(A),
        Status::Paused
    );
    assert!(game.tap(A, Key::Pause).run(1).ship(A).shield);
    assert_eq!(game.score(A), 0.0);
}

#[test]
fn after_that_it_costs_ten_points_in_a_thousand_ticks() {
    assert_near(paused(yard("")).run(139 + 1000).score(A), -10.0);
}

#[test]
fn a_paused_ship_is_a_marker_that_nothing_touches() {
    let mut game = paused(yard(""));
    let home = game.view(A).centre;
    game.place(B, at(home.x - 100.0, home.y).moving(10.0, 0.0))
        .tap(B, Key::FireShot)
        .run(20);
    let view = game.view(B);
    assert_eq!(
        (view.paused[0].position, view.paused[0].ticks_left),
        (home, 119)
    );
    assert!(view.ships.iter().all(|ship| ship.pilot != A));
    assert_eq!(
        (game.death(A), game.death(B), game.shots().len()),
        (None, None, 1)
    );
}

#[test]
fn hovering_lasts_five_seconds_and_keeps_the_guns_quiet() {
    let mut game = yard("").seat(&[A]);
    game.park(A).tap(A, Key::Pause).run(69);
    let fires = |game: &mut Game| {
        !game
            .tap(A, Key::Pause)
            .tap(A, Key::Shield)
            .run(9)
            .tap(A, Key::FireShot)
            .run(1)
            .shots()
            .is_empty()
    };
    assert!(!fires(&mut game.clone()));
    assert!(fires(game.run(1)));
}

#[test]
fn pausing_calls_off_self_destruction() {
    let mut game = yard("").seat(&[A]);
    game.tap(A, Key::SelfDestruct)
        .run(100)
        .tap(A, Key::Pause)
        .run(150)
        .tap(A, Key::Pause)
        .run(200);
    assert_eq!((game.death(A), game.is_flying(A)), (None, true));
}

#[test]
fn a_pause_ends_blindness() {
    let mut game = yard("initialECMs=1").seat(&[A, B]);
    let home = game.ship(A).position;
    assert!(
        game.place(B, at(home.x + 50.0, home.y))
            .tap(B, Key::Ecm)
            .run(1)
            .view(A)
            .blinded
            > 0
    );
    assert_eq!(game.tap(A, Key::Pause).run(1).view(A).blinded, 0);
}

#[test]
fn a_pilot_resumes_with_full_lives_unless_a_foe_has_lost_one() {
    let mut game = yard(TWO_LIVES).seat(&[A, B, C]);
    game.doom(A).run(50).tap(A, Key::Pause).run(150);
    assert_eq!(
        game.clone()
            .doom(B)
            .run(1)
            .tap(A, Key::Pause)
            .run(1)
            .status(A),
        Status::Waiting
    );
    assert_eq!(
        (
            game.tap(A, Key::Pause).run(1).is_flying(A),
            game.listing(A).lives
        ),
        (true, 1)
    );

    game = team_yard(TWO_LIVES).seat_teams(&[A, B], &[C]);
    assert!(
        game.tap(A, Key::Pause)
            .doom(B)
            .run(150)
            .tap(A, Key::Pause)
            .run(1)
            .is_flying(A)
    );
}

#[test]
fn a_pause_does_not_wipe_the_count_of_deaths() {
    let mut game = yard("").seat(&[A]);
    game.doom(A)
        .run(50)
        .tap(A, Key::Pause)
        .run(150)
        .tap(A, Key::Pause)
        .run(1);
    assert_eq!((game.is_flying(A), game.listing(A).lives), (true, 1));
}

#[test]
fn a_pause_is_no_way_back_into_the_same_round() {
    let mut game = yard(ONE_LIFE).seat(&[A, B, C]);
    game.doom(A).run(50).tap(A, Key::Pause).run(150);
    assert_eq!(
        game.clone().tap(A, Key::Pause).run(50).status(A),
        Status::Waiting
    );
    assert!(game.doom(B).run(50).tap(A, Key::Pause).run(1).is_flying(A));
}

#[test]
fn a_pilot_who_resumes_to_an_empty_round_starts_the_next() {
    let mut game = yard(ONE_LIFE).seat(&[A, B, C]);
    game.doom(A)
        .run(50)
        .tap(A, Key::Pause)
        .leave(B)
        .leave(C)
        .run(150)
        .tap(A, Key::Pause)
        .run(50);
    assert_eq!(
        (game.outcomes(), game.is_flying(A)),
        (vec![Outcome::EveryoneDied], true)
    );
}

#[test]
fn resuming_clears_a_race_s_progress() {
    let mut game = yard("timing=yes")
        .put('A', 10, 20)
        .put('B', 30, 20)
        .seat(&[A]);
    game.place(A, at(350.0, 700.0))
        .run(1)
        .place(A, at(367.0, 1242.0))
        .tap(A, Key::Pause)
        .run(150);
    assert_eq!(game.listing(A).lap, 1);
    game.tap(A, Key::Pause).run(1);
    assert_eq!(
        (game.listing(A).lap, game.ship(A).position),
        (0, vec2(367.5, 1242.5))
    );
}

#[test]
fn a_human_who_dies_after_an_idle_minute_is_paused_if_another_is_there() {
    let is_paused = |game: &mut Game| game.doom(A).run(1).status(A) == Status::Paused;
    let mut game = yard("").seat(&[A, B]);
    assert!(!is_paused(&mut game.run(839).clone()));
    assert!(!is_paused(game.run(1).clone().tap(A, Key::TurnLeft)));
    assert!(!is_paused(game.clone().leave(B).join_robot(C, None)));
    assert!(is_paused(game.tap(A, Key::Shield)));
    assert!(game.has_told(Event::PausedForIdling(A)));
}

#[test]
fn waiting_for_the_next_round_is_not_idling() {
    let mut game = yard(ONE_LIFE).seat(&[A, B, C]);
    game.doom(A)
        .run(900)
        .tap(B, Key::TurnLeft)
        .doom(B)
        .run(50)
        .doom(A)
        .run(1);
    assert_eq!(game.status(A), Status::Dead);
}

#[test]
fn too_long_a_pause_is_reported() {
    let too_long = |game: &Game| game.has_told(Event::PausedTooLong(A));
    assert_eq!(paused(yard("maxPauseTime=20")).run_until(too_long), 2 + 280);
    assert_eq!(
        paused(yard("maxPauseTime=20"))
            .run(98)
            .tap(A, Key::LockNext)
            .run_until(too_long),
        101 + 280
    );
    assert!(!too_long(paused(yard("maxPauseTime=0")).run(500)));
    assert!(
        too_long(
            yard("maxPauseTime=20")
                .seat(&[A, B])
                .run(900)
                .doom(A)
                .run(2)
        ),
        "paused for idling"
    );
}
