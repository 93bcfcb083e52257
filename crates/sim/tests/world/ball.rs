//! Towing the ball, and running into it.

use glam::{Vec2, vec2};
use xpilot_pilot::Key;
use xpilot_sim::Cause;

use crate::game::*;

const HOME: Vec2 = vec2(367.5, 360.0);

fn field() -> Plan {
    space(40, 40).put('*', 10, 10)
}

/// Rises from above the ball with the connector key held. It is taut in tick 10.
fn lifting(plan: Plan) -> Game {
    let mut game = plan.start();
    game.launch(A, at(367.0, 460.0).moving(0.0, 2.0).facing(32))
        .press(A, Key::Connector);
    game
}

fn is_towing(game: &Game) -> bool {
    game.view(A)
        .balls
        .iter()
        .any(|ball| ball.towed_by == Some(A))
}

#[test]
fn the_connector_takes_hold_when_taut_and_pulls_both_ends() {
    let mut game = lifting(field());
    assert_eq!(game.run_until(is_towing), 10);
    // At its own length the spring is idle, and only the damping acts.
    assert_xy(game.run(1).ship(A).velocity, 0.0, 2.0 - 4.0 / 25.0);
    assert_xy(game.view(A).balls[0].velocity, 0.0, 4.0 / 50.0);
    let velocity = game.release(A, Key::Connector).run(60).ship(A).velocity;
    assert!(is_towing(&game));
    assert_xy(
        25.0 * velocity + 50.0 * game.view(A).balls[0].velocity,
        0.0,
        50.0,
    );
}

#[test]
fn releasing_the_key_too_soon_forgets_the_ball() {
    assert_eq!(
        lifting(field())
            .run(5)
            .release(A, Key::Connector)
            .run(30)
            .ball(),
        HOME
    );
}

#[test]
fn a_ball_weighs_nothing_until_it_is_picked_up() {
    assert_eq!(field().with("gravity=-1").start().run(20).ball(), HOME);
}

#[test]
fn the_drop_key_lets_go_and_switches_the_connector_off() {
    assert!(!is_towing(
        lifting(field()).run(20).tap(A, Key::DropBall).run(1)
    ));
    assert_eq!(
        lifting(field()).run(5).tap(A, Key::DropBall).run(30).ball(),
        HOME
    );
}

#[test]
fn a_jerk_snaps_the_connector() {
    let mut game = field().start();
    game.launch(A, at(367.0, 420.0).moving(0.0, 50.0))
        .press(A, Key::Connector);
    assert!(is_towing(game.run(2)));
    assert!(!is_towing(game.run(1)));
    assert_eq!(
        (game.ball(), game.ship(A).velocity),
        (HOME, vec2(0.0, 50.0))
    );
}

#[test]
fn a_string_pulls_but_never_pushes() {
    let is_pushed = |options| {
        let mut game = lifting(field().with(options));
        let speeds: Vec<_> = (0..40).map(|_| game.run(1).ship(A).velocity.y).collect();
        speeds.windows(2).any(|pair| pair[1] > pair[0] + 0.1)
    };
    assert!(is_pushed(""));
    assert!(!is_pushed("connectorIsString=yes"));
}

/// A ball that has been let go on its way up to a block.
fn thrown(options: &str) -> Game {
    let mut game = lifting(field().put('x', 10, 11).with(options));
    game.run(16).place(A, at(700.0, 700.0));
    game
}

#[test]
fn a_ball_bounces_off_walls_or_is_destroyed_and_goes_home() {
    let mut game = thrown("");
    let speed = game.run(1).view(A).balls[0].velocity.y;
    game.run_until(|game| game.view(A).balls[0].velocity.y < 0.0);
    assert_near(game.view(A).balls[0].velocity.y, -0.95 * speed);

    game = thrown("ballsWallBounce=no");
    game.run_until(|game| game.ball() == HOME);
    assert!(game.view(A).sparks.len() >= 10);
}

#[test]
fn a_towed_ball_follows_through_a_wormhole() {
    let mut game = lifting(field().put('(', 10, 14).put(')', 30, 20));
    game.run_until(|game| game.ship(A).position.x > 1000.0);
    assert_eq!(game.ball().x, 1067.5);
    assert_eq!(
        game.ball().y.fract(),
        0.5,
        "it is moved from its whole pixel"
    );
    assert!(is_towing(game.run(20)));
}

#[test]
fn a_team_cannot_lift_its_own_ball() {
    let teams = field().with("teamPlay=yes");
    assert_eq!(lifting(teams.put('1', 12, 10)).run(30).ball(), HOME);
}

/// Lifts the ball clear, and then comes to lie 20 pixels to its right.
fn bumped(options: &str, fuel: f32) -> Game {
    let mut game = lifting(field().with(options));
    let ball = game.run(100).ball();
    game.place(A, at(ball.x + 20.0, ball.y + 1.0).fuel(fuel))
        .run(1);
    game
}

#[test]
fn running_into_the_ball_costs_fifty_units_and_destroys_it() {
    let game = bumped("", 1000.0);
    assert_eq!((game.ship(A).fuel, game.ball()), (950.0, HOME));
    assert!(
        (game.ship(A).velocity.x - 12.0).abs() < 0.2,
        "6 pixels inside, and twice as heavy"
    );
    assert_ne!(bumped("treasureCollisionDestroys=no", 1000.0).ball(), HOME);
}

#[test]
fn the_ball_kills_a_ship_that_cannot_pay_or_where_the_rules_say_so() {
    let own_ball = Some(Cause::Ball { by: Some(A) });
    assert_eq!(bumped("", 50.0).death(A), own_ball);
    assert_eq!(
        bumped("treasureCollisionMayKill=yes", 1000.0).death(A),
        own_ball
    );
}
