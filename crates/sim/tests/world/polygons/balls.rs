//! Balls, their areas and their targets.

use xpilot_pilot::Key;
use xpilot_sim::{Crash, Event, ObjectClass, Obstacle, Outcome, Victory};

use super::{Cave, cave, square};
use crate::game::{A, B, C, Game, assert_xy, at};

/// The teams 1 to 3 have a target each, at x = 1000 and at y = 300, 600 and 900. That of team 4, which
/// has no base, is at 1200. There is one ball, at x = 900.
fn pitch(ball: &str, y: i32, options: &str) -> Cave {
    let plan = cave("teamPlay=yes ballCollisionFuelDrain=0").with(options);
    let plan = (1..=4).fold(plan, |plan, team| {
        plan.around(
            &format!("BallTarget team='{team}'"),
            &square(1000, 300 * team),
        )
    });
    plan.put(ball, 900, y)
}

/// A, of team 1, knocks a ball of one team towards the target of another. B and C are of 2 and 3.
fn kick(ball: i32, target: i32, options: &str) -> Game {
    let mut game = pitch(&format!("Ball team='{ball}'"), 300 * target, options).start();
    game.join_team(A, 1).join_team(B, 2).join_team(C, 3).run(1);
    game.place(A, at(860.0, 300.0 * target as f32).moving(20.0, 0.0))
        .run(2);
    assert!(game.ball().x > 900.0);
    game.run(7).clone()
}

fn losers(game: &Game) -> Vec<u8> {
    let loser = |event: &Event| match event {
        Event::BallCashed { loser, .. } => Some(loser.number()),
        _ => None,
    };
    game.events.iter().filter_map(loser).collect()
}

fn is_won_by_cashing(event: &Event) -> bool {
    matches!(event, Event::RoundEnded { outcome: Outcome::Team(team, Victory::CashedMost), .. } if team.number() == 1)
}

#[test]
fn a_team_s_own_ball_in_its_own_target_is_replaced_with_no_explosion() {
    let game = kick(1, 1, "");
    assert!(game.has_seen(|it| matches!(it, Event::BallReplaced { pilot: A, .. })));
    assert_xy(game.ball(), 900.0, 300.0);
    assert_eq!((game.score(A), game.sparks().len()), (2.0, 0));
}

#[test]
fn another_team_s_ball_in_the_holder_s_target_is_cashed() {
    let game = kick(2, 1, "");
    assert_eq!((losers(&game), game.world.balls().count()), (vec![2], 0));
    assert_eq!([A, B, C].map(|it| game.score(it)), [30.0, -30.0, 0.0]);
}

#[test]
fn the_ball_of_a_team_with_nobody_alive_goes_home() {
    assert_xy(kick(4, 1, "").ball(), 900.0, 300.0);
}

#[test]
fn a_stolen_ball_passes_through_its_own_team_s_target() {
    let game = kick(2, 2, "");
    assert!(game.ball().x > 970.0 && losers(&game).is_empty());
}

#[test]
fn in_any_other_target_a_ball_goes_home() {
    for (ball, target) in [(2, 3), (1, 2)] {
        let game = kick(ball, target, "");
        assert_xy(game.ball(), 900.0, 300.0 * target as f32);
        assert_eq!((losers(&game), game.score(A)), (vec![], 0.0));
    }
}

#[test]
fn the_special_ball_scores_against_the_target_s_team_and_wins_the_round() {
    for (target, wanted) in [(1, vec![]), (3, vec![3]), (4, vec![2, 3])] {
        let game = kick(4, target, "specialBallTeam=4");
        assert_eq!(game.has_seen(is_won_by_cashing), !wanted.is_empty());
        assert_eq!(losers(&game), wanted);
        assert_xy(game.ball(), 900.0, 300.0 * target as f32);
    }
}

#[test]
fn without_teams_a_held_ball_passes_every_target() {
    assert!(kick(2, 1, "teamPlay=no").ball().x > 970.0);
}

#[test]
fn a_ball_area_lets_only_balls_through() {
    let plan = cave("shotsWallBounce=yes").around("BallArea", &square(1000, 500));
    let mut game = plan.clone().put("Ball", 900, 500).start();
    assert!(
        game.launch(A, at(860.0, 500.0).moving(20.0, 0.0))
            .run(20)
            .ball()
            .x
            > 1050.0
    );

    let mut game = plan.start();
    game.launch(A, at(900.0, 500.0)).tap(A, Key::FireShot);
    assert_eq!([1, 4].map(|ticks| game.run(ticks).shots().len()), [1, 0]);

    let start = at(900.0, 500.0).moving(10.0, 0.0).shielded();
    assert_eq!(
        plan.start().launch(A, start).run(8).crash(A),
        Some((Crash::Smashed, Obstacle::Treasure))
    );
    let mut game = plan.with("treasureCollisionKills=no").start();
    assert_xy(game.launch(A, start).run(8).ship(A).velocity, -5.0, 0.0);
}

#[test]
fn a_ship_knocks_a_ball_away_and_pays_what_the_map_says() {
    let plan = cave("shipMass=45 ballMass=50 ballCollisionFuelDrain=12").put("Ball", 900, 500);
    for (options, speed) in [("", 17.0), ("playerBallBounceBrakeFactor=1", 20.0)] {
        let mut game = plan.clone().with(options).start();
        game.launch(A, at(860.0, 500.0).moving(20.0, 0.0)).run(3);
        let ball = game.all_of(|class| class == ObjectClass::Ball)[0];
        assert_xy(ball.velocity, speed, 0.0);
        assert_xy(game.ship(A).velocity, 20.0 - speed, 0.0);
        assert_eq!((ball.owner, game.ship(A).fuel), (Some(A), 988.0));
    }
}

#[test]
fn a_collision_frees_a_towed_ball_only_where_the_map_says_so() {
    for (options, tower) in [("", Some(A)), ("ballCollisionDetaches=yes", None)] {
        let mut game = cave(options).put("Ball", 900, 500).start();
        game.launch(A, at(900.0, 615.0).moving(0.0, 2.0))
            .press(A, Key::Connector)
            .run(4);
        assert_eq!(game.view(A).balls[0].towed_by, Some(A));
        game.launch(B, at(870.0, 500.0).moving(6.0, 0.0)).run(2);
        assert_eq!(game.view(A).balls[0].towed_by, tower);
    }
}

#[test]
fn a_ball_meets_a_wall_with_its_radius() {
    for (options, radius) in [("", 10.0), ("ballRadius=3", 3.0)] {
        let mut game = cave(options)
            .put("Ball", 900, 500)
            .wall([1000, 100, 50, 900])
            .start();
        game.launch(A, at(870.0, 500.0).moving(5.0, 0.0));
        let farthest = (0..200)
            .map(|_| game.run_steps(1).ball().x)
            .fold(0.0, f32::max);
        assert!(
            (0.0..0.7).contains(&(1000.0 - radius - farthest)),
            "{farthest}"
        );
    }
}

#[test]
fn a_ball_shows_its_style_unless_styles_are_off() {
    for (options, style) in [("", Some(1)), ("ballStyles=no", None)] {
        let mut game = cave(options).put("Ball style='ruin'", 900, 500).start();
        assert_eq!(
            game.launch(A, at(800.0, 500.0)).run(1).view(A).balls[0].style,
            style
        );
    }
}

#[test]
fn a_ball_that_a_touch_destroys_takes_its_share_of_the_ship_s_speed() {
    let mut game = cave("shipMass=45 ballMass=50 treasureCollisionDestroys=yes")
        .put("Ball", 900, 500)
        .start();
    game.launch(A, at(865.0, 500.0).moving(20.0, 0.0))
        .run_steps(2);
    assert_xy(game.ship(A).velocity, 10.0, 0.0);
    assert_xy(game.ball(), 900.0, 500.0);
    assert_eq!(game.ship(A).fuel, 950.0);
}
