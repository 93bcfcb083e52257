//! Lives, the ways a round ends, its bonuses, and the clocks.

use glam::{Vec2, vec2};
use xpilot_pilot::{Item, Key, Meter, Status};
use xpilot_sim::{Command, Event, Outcome, Reason, Thing, Victory};

use crate::game::*;
use crate::yard::*;

#[test]
fn unlimited_lives_count_deaths_and_end_no_round() {
    let mut game = yard("").seat(&[A, B]);
    game.doom(A).run(50).doom(A).run(50);
    assert_eq!((game.listing(A).lives, game.outcomes()), (2, vec![]));
    assert!(game.is_flying(A));
}

#[test]
fn a_pilot_has_one_ship_more_than_world_lives() {
    let mut game = yard(TWO_LIVES).seat(&[A, B, C]);
    assert_eq!(game.listing(A).lives, 1);
    assert!(game.doom(A).run(44).is_flying(A));
    assert_eq!(
        (game.listing(A).lives, game.status(A)),
        (0, Status::Playing)
    );
    assert!(!game.doom(A).run(100).is_flying(A));
    assert_eq!((game.listing(A).lives, game.status(A)), (0, Status::Dead));
    assert!(game.view(A).hud.game_over);
}

#[test]
fn a_newcomer_waits_once_a_life_has_been_lost() {
    let mut game = yard(TWO_LIVES).seat(&[A, B]);
    assert!(game.clone().run(100).join(C).run(1).is_flying(C));
    game.doom(A).run(1).join(C).run(100);
    assert_eq!(
        (game.status(C), game.listing(C).lives),
        (Status::Waiting, 0)
    );
    assert!(!game.is_flying(C));
    game.doom(A).run(44);
    assert_eq!(game.outcomes(), [Outcome::Pilot(B)]);
    assert_eq!(
        [A, B, C].map(|pilot| (game.is_flying(pilot), game.listing(pilot).lives)),
        [(true, 1); 3]
    );
}

#[test]
fn a_round_with_nobody_left_is_drawn_once() {
    let mut game = yard(ONE_LIFE).seat(&[A, B]);
    assert_eq!(
        game.doom(A).doom(B).run(200).outcomes(),
        [Outcome::EveryoneDied]
    );
    let mut alone = yard(ONE_LIFE).seat(&[A]);
    assert_eq!(alone.run(100).outcomes(), []);
    assert_eq!(alone.doom(A).run(200).outcomes(), [Outcome::EveryoneDied]);
}

#[test]
fn robots_win_as_soon_as_the_humans_are_out() {
    let mut game = yard(TWO_LIVES).seat(&[A]);
    game.join_robot(B, None)
        .join_robot(C, None)
        .slay(B, A)
        .run(100)
        .slay(B, A);
    assert_eq!(game.outcomes(), [Outcome::Robots]);
}

#[test]
fn a_round_among_robots_gives_way_to_a_late_human() {
    let mut game = yard(TWO_LIVES).start();
    game.join_robot(B, None)
        .join_robot(C, None)
        .doom(B)
        .run(1)
        .join(A)
        .run(44);
    assert_eq!(game.outcomes(), [Outcome::Robots]);
    assert!(game.is_flying(A));
}

#[test]
fn teams_of_robots_get_a_minute_once_the_humans_are_out() {
    let mut game = team_yard(ONE_LIFE).seat_teams(&[A], &[]);
    game.join_robot(B, Some(team(1)))
        .join_robot(C, Some(team(2)));
    assert_eq!(game.run(1000).view(A).hud.time_left, None);
    assert_eq!(game.doom(A).run(1).view(A).hud.time_left, Some(60));
    assert_eq!(game.clone().leave(A).run(1000).outcomes(), []);
    assert_eq!(game.run(839).outcomes(), []);
    assert_eq!(
        game.run(100).outcomes(),
        [Outcome::Team(team(2), Victory::ScoredMost)]
    );
    assert!(game.is_flying(A) && game.view(A).hud.time_left.is_none());
}

#[test]
fn tanks_and_paused_pilots_keep_no_round_going() {
    let mut game = yard(ONE_LIFE).with("initialTanks=1").seat(&[A, B, C]);
    game.tap(C, Key::Pause).tap(A, Key::TankDetach).run(1);
    assert_eq!(game.doom(A).run(1).outcomes(), [Outcome::Pilot(B)]);
    assert_eq!(game.run(50).status(C), Status::Paused);
}

#[test]
fn a_team_wins_by_outliving_the_others() {
    let mut game = team_yard(ONE_LIFE).seat_teams(&[A, B], &[C, D]);
    assert_eq!(game.doom(A).doom(C).run(50).outcomes(), []);
    assert_eq!(
        game.clone().doom(B).doom(D).run(200).outcomes(),
        [Outcome::EveryoneDied]
    );
    assert_eq!(
        game.doom(D).run(200).outcomes(),
        [Outcome::Team(team(1), Victory::StayedAlive)]
    );
}

#[test]
fn the_deadliest_gets_its_ratio_times_its_rating_against_the_average() {
    let mut game = yard(ONE_LIFE).seat(&[A, B, C]);
    game.slay(A, B).run(100).slay(A, C);
    assert_eq!(game.deadliest(), Some((vec![A], 2)));
    assert_near(
        game.won(A, Reason::Deadliest),
        2.0 * rate(10.0 + rate(10.0, 0.0), 0.0),
    );
    assert_eq!(game.won(A, Reason::Winner), 0.0);
}

#[test]
fn a_winner_who_is_not_the_deadliest_gets_its_own_ratio() {
    let mut game = team_yard(TWO_LIVES)
        .with("shotKillScoreMult=0")
        .seat_teams(&[A, B], &[C, D]);
    for (killer, victim) in [(A, C), (A, C), (B, D), (A, D)] {
        game.run(100).slay(killer, victim);
    }
    assert_eq!(
        (game.won(A, Reason::Deadliest), game.won(B, Reason::Winner)),
        (30.0, 10.0)
    );
    assert_eq!((game.score(C), game.world.team_score(team(1))), (0.0, 40.0));
}

#[test]
fn joint_holders_share_a_truncated_bonus() {
    let mut game = team_yard(ONE_LIFE).seat_teams(&[A, B], &[C, D]);
    game.slay(A, C).run(100).slay(B, D);
    assert_eq!(game.deadliest(), Some((vec![A, B], 1)));
    assert_eq!(
        [A, B].map(|pilot| game.won(pilot, Reason::Deadly)),
        [5.0; 2]
    );
}

#[test]
fn a_round_without_kills_has_no_bonus() {
    let mut game = yard(ONE_LIFE).seat(&[A, B]);
    assert_eq!(
        (game.doom(B).run(1).deadliest(), game.score(A)),
        (None, 0.0)
    );
}

/// `A` has a shot, a mine and a tank out when it wins, and an item and an asteroid lie about.
fn littered(options: &str) -> Game {
    let mut game = yard(ONE_LIFE)
        .with("initialTanks=1 initialMines=1 maxPlayerShots=1")
        .with(options)
        .seat(&[A, B]);
    for (thing, x) in [
        (
            Thing::Pack {
                item: Item::Cloak,
                count: 1,
            },
            100.0,
        ),
        (Thing::Asteroid { size: 1 }, 400.0),
    ] {
        game.send(Command::Spawn {
            thing,
            position: vec2(x, 600.0),
            velocity: Vec2::ZERO,
        });
    }
    game.place(A, at(700.0, 700.0))
        .tap(A, Key::DropMine)
        .run(1)
        .place(A, at(1200.0, 700.0))
        .tap(A, Key::TankDetach)
        .run(1);
    game.park(A).tap(A, Key::FireShot).doom(B).run(1);
    assert_eq!(game.outcomes(), [Outcome::Pilot(A)]);
    game
}

#[test]
fn a_reset_sends_ships_home_unscored_and_clears_the_weapons() {
    let mut game = littered("");
    assert_eq!(
        (
            game.world.pilots().count(),
            game.shots().len(),
            game.is_flying(A)
        ),
        (2, 0, false)
    );
    assert_eq!((game.death(A), game.score(A)), (None, 0.0));
    assert_eq!(game.run(43).ship(A).position.y, 1242.5);
    assert_eq!(game.run(200).world.object_count(), 1, "the asteroid");
    assert_eq!(game.park(A).tap(A, Key::FireShot).run(1).shots().len(), 1);
}

#[test]
fn without_reset_the_winner_flies_on() {
    let mut game = littered("reset=no");
    assert_eq!(
        (
            game.world.pilots().count(),
            game.shots().len(),
            game.is_flying(A)
        ),
        (3, 1, true)
    );
    assert!(game.run(43).is_flying(B));
    assert_eq!(game.outcomes().len(), 1);
}

#[test]
fn a_round_delay_freezes_ships_and_restarts_for_a_newcomer() {
    let mut game = yard("roundDelay=2 gravity=-1").seat(&[A]);
    assert!(game.has_told(Event::RoundDelayed { seconds: 2 }));
    let (home, meter) = (game.ship(A).position, game.view(A).hud.countdowns[0]);
    assert_eq!(
        (meter.meter, meter.ticks_left, meter.full),
        (Meter::RoundDelay, 27, 28)
    );
    game.tap(A, Key::Shield)
        .tap(A, Key::FireShot)
        .tap(A, Key::SelfDestruct)
        .run(9)
        .join(B)
        .tap(A, Key::LockClose);
    assert_eq!(
        game.run_until(|game| game.has_told(Event::RoundStarted)),
        38
    );
    assert_eq!(
        (game.ship(A).position, game.shots().len(), game.locked_by(A)),
        (home, 0, Some(B))
    );
    assert_ne!(game.run(1).ship(A).position, home);
    assert!(game.view(A).hud.countdowns.is_empty());
}

#[test]
fn frozen_ships_cannot_be_hit() {
    let mut game = yard("roundDelay=1").start();
    game.launch(A, at(500.0, 500.0)).launch(B, at(510.0, 500.0));
    assert_eq!(game.run_until(|game| !game.is_flying(A)), 15);
}

#[test]
fn a_round_is_drawn_when_its_time_is_up() {
    let mut game = yard("maxRoundTime=10 roundDelay=1").seat(&[A, B]);
    assert_eq!(game.run(27).view(A).hud.time_left, Some(9));
    assert_eq!(game.run_until(|game| game.has_told(Event::TimeUp)), 154);
    assert_eq!(game.run(153).outcomes(), [Outcome::Draw]);
    assert_eq!(game.run(1).outcomes().len(), 2);
}

#[test]
fn at_time_up_teams_are_compared_by_score() {
    let mut game = team_yard("maxRoundTime=5").seat_teams(&[A], &[B]);
    assert_eq!(game.clone().run(69).outcomes(), [Outcome::Draw]);
    assert_eq!(
        game.doom(A).run(69).outcomes(),
        [Outcome::Team(team(2), Victory::ScoredMost)]
    );
}

#[test]
fn an_empty_world_ends_no_rounds_and_its_first_pilot_gets_the_whole_time() {
    let mut game = yard("maxRoundTime=5").seat(&[A]);
    game.leave(A).run(200).join(B).run(1);
    assert_eq!(
        (game.outcomes(), game.view(B).hud.time_left),
        (vec![], Some(5))
    );
}

#[test]
fn the_game_is_over_after_so_many_team_rounds() {
    let mut game = team_yard(ONE_LIFE)
        .with("roundsToPlay=2 roundDelay=1 maxRoundTime=9")
        .seat_teams(&[A], &[B]);
    let over = Event::GameOver { time_up: false };
    assert!(!game.run(20).doom(A).run(50).has_told(over.clone()));
    assert_eq!(game.doom(A).run(1).world.events().last(), Some(&over));
    game.join_team(C, 1).run(200);
    assert_eq!(
        [A, B, C].map(|pilot| game.status(pilot)),
        [Status::Dead, Status::Dead, Status::Waiting]
    );
    let hud = game.view(A).hud;
    assert_eq!(
        (game.outcomes().len(), hud.time_left, hud.countdowns.len()),
        (2, None, 0)
    );

    let score = game.score(A);
    game.send(Command::NewRound).run(50);
    assert_eq!((game.is_flying(C), game.score(A)), (true, score));
    assert!(game.doom(B).run(50).is_flying(B), "the count begins again");
}

#[test]
fn free_for_all_rounds_are_not_counted() {
    let mut game = yard(ONE_LIFE).with("roundsToPlay=1").seat(&[A, B]);
    assert!(game.doom(A).run(50).is_flying(A));
}

#[test]
fn the_game_s_time_runs_from_the_first_human_and_outlasts_a_new_game() {
    let mut game = yard("gameDuration=0.25").start();
    game.join_robot(B, None).run(100).join(A).run(1);
    assert_eq!(game.view(A).hud.time_left, Some(15));
    game.doom(A).run(50).send(Command::NewGame);
    assert_eq!(
        game.run_until(|game| game.has_told(Event::GameOver { time_up: true })),
        310
    );
    assert_eq!((game.run(100).is_flying(A), game.score(A)), (false, 0.0));
    assert_eq!(
        game.send(Command::NewGame).run(1).view(A).hud.time_left,
        Some(15)
    );
}

#[test]
fn reset_on_human_restarts_for_the_first_few() {
    let mut game = yard(TWO_LIVES).with("resetOnHuman=2").seat(&[A]);
    game.join_robot(D, None).doom(A).run(50).join(B).run(50);
    assert_eq!(
        (game.outcomes(), game.is_flying(B)),
        (vec![Outcome::Restarted], true)
    );
    assert_eq!(game.join(C).run(1).outcomes().len(), 1);
    assert_eq!(
        yard("resetOnHuman=2").seat(&[A, B]).outcomes(),
        [],
        "an endless game has no round"
    );
}
