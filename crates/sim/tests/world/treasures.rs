//! Stealing, cashing and replacing balls.

use glam::{Vec2, vec2};
use xpilot_pilot::{Key, PilotId, Status};
use xpilot_sim::{Cause, Crash, Denial, Event, Obstacle, Outcome, Reason, Victory};

use crate::game::*;
use crate::yard::*;

/// Where team 2's ball rests.
const HOME: Vec2 = vec2(367.5, 360.0);

/// Team 1's treasure is straight above team 2's.
fn pitch(options: &str) -> Plan {
    team_yard(options).put('*', 10, 10).put('*', 10, 18)
}

impl Game {
    /// Tows the ball that is 100 pixels behind `from` for 12 ticks, and leaves it to fly on.
    fn hurl(&mut self, pilot: PilotId, from: Vec2, speed: f32) -> &mut Self {
        self.place(pilot, at(from.x, from.y).moving(0.0, speed))
            .press(pilot, Key::Connector)
            .run(12)
            .park(pilot)
    }

    /// Throws team 2's ball up into the block (10, 18), and runs until it has landed.
    fn raid(&mut self, pilot: PilotId) -> &mut Self {
        let in_flight = |game: &Game| {
            game.world
                .balls()
                .any(|ball| ball.x == HOME.x && (361.0..635.0).contains(&ball.y))
        };
        self.hurl(pilot, HOME + vec2(0.0, 100.0), 6.0);
        assert!(in_flight(self));
        self.run_until(|game| !in_flight(game));
        self
    }

    /// `A` leaves team 2's ball drifting upwards, just clear of its treasure.
    fn loosen(&mut self) -> &mut Self {
        self.place(A, at(367.0, 475.0).moving(0.0, 1.5))
            .press(A, Key::Connector)
            .run(80)
            .park(A)
    }

    fn has_cashed(&self) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event, Event::BallCashed { .. }))
    }
}

#[test]
fn cashing_the_last_ball_pays_the_team_and_wins_the_round() {
    let mut game = pitch("").seat_teams(&[A, B], &[C, D]);
    let ticks_loose = game.raid(A).world.tick() - 5;
    assert!(game.has_told(Event::BallCashed {
        pilot: A,
        team: team(1),
        loser: team(2),
        ticks_loose
    }));
    assert_eq!(
        [A, B, C, D].map(|pilot| game.score(pilot)),
        [36.0, 24.0, -30.0, -30.0]
    );
    assert_eq!(
        game.run(100).outcomes(),
        [Outcome::Team(team(1), Victory::CashedMost)]
    );
    assert_eq!((game.ball(), game.world.balls().count()), (HOME, 2));
}

#[test]
fn the_stake_is_rated_by_the_teams_totals() {
    let mut game = pitch("").seat_teams(&[A], &[C]);
    game.slay(C, A).run(50).raid(A);
    assert_near(game.won(C, Reason::Treasure), -3.0 * rate(-10.0, 10.0));
    assert_near(game.won(A, Reason::Treasure), 3.0 * rate(-10.0, 10.0));
}

#[test]
fn settled_pausers_and_waiting_newcomers_have_no_part_in_it() {
    let mut game = pitch(TWO_LIVES).seat_teams(&[A], &[C, D]);
    game.tap(D, Key::Pause)
        .doom(A)
        .run(1)
        .join_team(B, 1)
        .run(150)
        .raid(A);
    assert_eq!(
        [B, D].map(|pilot| game.won(pilot, Reason::Treasure)),
        [0.0; 2]
    );
    assert_near(
        game.won(A, Reason::Treasure),
        -game.won(C, Reason::Treasure),
    );
}

#[test]
fn the_round_goes_on_while_two_teams_have_a_ball() {
    let mut game = pitch("maxRoundTime=30")
        .put('*', 30, 10)
        .seat_teams(&[A], &[C]);
    assert_eq!(
        (game.raid(A).run(50).outcomes(), game.world.balls().count()),
        (vec![], 2)
    );
    assert_eq!(
        game.clone().run(400).outcomes(),
        [Outcome::Team(team(1), Victory::CashedMost)]
    );
    assert_eq!(
        game.clone().leave(C).run(100).outcomes(),
        [Outcome::Team(team(1), Victory::StayedInTheGame)]
    );
    assert_eq!(
        game.leave(A)
            .leave(C)
            .run(9)
            .join_team(B, 2)
            .run(9)
            .outcomes(),
        [Outcome::Draw]
    );
    assert_eq!(game.world.balls().count(), 3);
}

#[test]
fn at_time_up_more_balls_beat_a_better_score() {
    let mut game = pitch("maxRoundTime=5")
        .put('*', 30, 10)
        .seat_teams(&[A], &[C]);
    assert_eq!(
        game.doom(C).run(70).outcomes(),
        [Outcome::Team(team(2), Victory::KeptMost)]
    );
}

#[test]
fn an_undefended_ball_is_worth_little_and_goes_home() {
    let mut game = pitch("").seat_teams(&[A], &[]);
    assert_near(game.raid(A).score(A), rate(0.0, -1436.0) / 2.0);
    assert_eq!(
        (game.has_cashed(), game.ball(), game.run(50).outcomes()),
        (true, HOME, vec![])
    );
}

#[test]
fn an_empty_treasure_only_receives() {
    let mut game = pitch("captureTheFlag=yes")
        .put('^', 10, 18)
        .seat_teams(&[A], &[C]);
    assert_eq!(game.world.balls().count(), 1);
    assert_eq!(
        game.raid(A).outcomes(),
        [Outcome::Team(team(1), Victory::CashedMost)]
    );
}

#[test]
fn a_third_team_s_treasure_destroys_the_ball() {
    let mut game = pitch("").put('3', 5, 19).seat_teams(&[A], &[C]);
    assert_eq!(
        (game.raid(A).ball(), game.has_cashed(), game.score(A)),
        (HOME, false, 0.0)
    );
}

#[test]
fn capture_the_flag_wants_the_own_ball_at_home() {
    let robbed = |options| {
        let mut game = pitch(options).seat_teams(&[A], &[C]);
        game.hurl(C, vec2(367.0, 740.0), 3.0).run(40).raid(A);
        game
    };
    assert!(robbed("").has_cashed());
    assert!(
        pitch("captureTheFlag=yes")
            .seat_teams(&[A], &[C])
            .raid(A)
            .has_cashed()
    );
    let game = robbed("captureTheFlag=yes");
    assert!(game.has_told(Event::Denied {
        pilot: A,
        denial: Denial::TreasureNotSafe
    }));
    assert_eq!((game.has_cashed(), game.ball()), (false, HOME));
}

#[test]
fn treasure_kill_team_kills_the_losers_for_one_kill() {
    let mut game = pitch(ONE_LIFE)
        .with("treasureKillTeam=yes")
        .seat_teams(&[A], &[C, D]);
    game.raid(A);
    assert_eq!(
        [C, D].map(|pilot| game.death(pilot)),
        [const { Some(Cause::TeamBeaten) }; 2]
    );
    assert_eq!(
        (game.outcomes(), game.deadliest()),
        (
            vec![Outcome::Team(team(1), Victory::StayedAlive)],
            Some((vec![A], 1))
        )
    );
    assert_eq!((game.score(C), game.status(C)), (-30.0, Status::Playing));
}

/// `pilot` pulls a stolen ball back down through its treasure.
fn pulled_back(pilot: PilotId) -> Game {
    let mut game = pitch("").seat_teams(&[A, B], &[C]);
    game.loosen();
    game.hurl(pilot, vec2(367.0, 290.0), -6.0).run(25);
    game
}

#[test]
fn a_defender_replaces_the_ball_for_five_points() {
    let game = pulled_back(C);
    assert!(game.has_told(Event::BallReplaced {
        pilot: C,
        team: team(2)
    }));
    assert_eq!((game.ball(), game.score(C)), (HOME, 5.0));
    assert!(game.view(C).sparks.is_empty() && game.world.object_count() == 2);
}

#[test]
fn a_thief_s_ball_passes_through_its_own_treasure() {
    let game = pulled_back(B);
    assert!(game.ball().y < 350.0 && game.score(B) == 0.0);
}

#[test]
fn a_ball_stays_its_owner_s_after_a_death_but_not_after_a_departure() {
    let mut game = pitch("").seat_teams(&[A, B], &[C]);
    game.hurl(A, HOME + vec2(0.0, 100.0), 6.0).run(1);
    assert!(game.clone().doom(A).run(300).has_cashed());
    assert!(!game.leave(A).run(1).join_team(A, 1).run(300).has_cashed());
    assert_eq!(game.ball(), HOME);
}

#[test]
fn a_ship_can_tow_two_balls() {
    let mut game = pitch("").put('*', 14, 14).seat_teams(&[A], &[]);
    game.place(A, at(367.0, 420.0).moving(3.0, 0.0))
        .press(A, Key::Connector)
        .run(200);
    let towed = game
        .view(A)
        .balls
        .into_iter()
        .filter(|ball| ball.towed_by == Some(A));
    assert_eq!(towed.count(), 2);
}

#[test]
fn a_treasure_kills_even_a_shielded_ship() {
    let mut game = pitch(SOFT_WALLS).seat_teams(&[A], &[]);
    game.place(A, at(300.0, 360.0).moving(2.0, 0.0).shielded())
        .run(30);
    assert_eq!(game.crash(A), Some((Crash::Smashed, Obstacle::Treasure)));
}

#[test]
fn under_ball_collisions_a_loose_ball_swallows_a_shot() {
    let shot_at = |options| {
        let mut game = pitch(options).seat_teams(&[A], &[]);
        let height = game.loosen().run(100).ball().y;
        game.place(A, at(300.0, height))
            .tap(A, Key::FireShot)
            .run(5);
        (game.shots().len(), game.view(A).balls[0].velocity.x)
    };
    assert_eq!(shot_at(""), (1, 0.0));
    let (shots, speed) = shot_at("ballCollisions=yes");
    assert_eq!(shots, 0);
    assert_near(speed, 0.1 * 21.0 / 50.1);
}

#[test]
fn exhaust_pushes_a_ball_unless_spark_collisions_are_off() {
    let is_blown = |options| {
        let mut game = pitch("ballCollisions=yes")
            .with(options)
            .seat_teams(&[A], &[]);
        let height = game.loosen().run(100).ball().y;
        game.place(A, at(396.0, height))
            .press(A, Key::Thrust)
            .run(10)
            .ball()
            .x
            < HOME.x
    };
    assert!(is_blown("") && !is_blown("ballSparkCollisions=no"));
}

#[test]
fn under_ball_collisions_two_balls_repel_or_both_explode() {
    let after_meeting = |options| {
        let mut game = yard(options).put('*', 10, 10).put('*', 10, 24).seat(&[A]);
        game.hurl(A, HOME + vec2(0.0, 100.0), 6.0)
            .hurl(A, vec2(367.0, 750.0), -6.0)
            .run(170);
        game.world.balls().map(|ball| ball.y).collect::<Vec<_>>()
    };
    let (passed, repelled) = (after_meeting(""), after_meeting("ballCollisions=yes"));
    assert!(passed[0] > passed[1], "{passed:?}");
    assert!(repelled[0] < repelled[1], "{repelled:?}");
    assert_eq!(
        after_meeting("ballCollisions=yes maxObjectWallBounceSpeed=1"),
        [360.0, 850.0]
    );
}
