//! Ships against ships and shots, and what it does to the scores.

use xpilot_formats::map::Team;
use xpilot_pilot::{Item, Key};
use xpilot_sim::{Cause, Command};

use crate::game::*;

/// `A` fires once along y = 100, and the shot has passed x = 300 by the end.
fn shot_at(options: &str, target: Start) -> Game {
    let mut game = space(40, 20).with(options).start();
    game.launch(A, at(100.0, 100.0))
        .launch(B, target)
        .tap(A, Key::FireShot)
        .run(10);
    game
}

#[test]
fn a_kill_between_equals_moves_ten_points() {
    let game = shot_at("", at(300.0, 100.0));
    assert_eq!(game.death(B), Some(Cause::Shot { by: Some(A) }));
    assert_eq!((game.score(A), game.score(B)), (10.0, -10.0));
    assert_eq!(
        shot_at("shotKillScoreMult=2", at(300.0, 100.0)).score(A),
        20.0
    );
}

#[test]
fn beating_a_better_pilot_is_worth_more() {
    let mut game = shot_at("", at(300.0, 100.0));
    game.run(60)
        .place(A, at(300.0, 100.0))
        .place(B, at(100.0, 100.0))
        .tap(B, Key::FireShot)
        .run(10);
    assert_near(game.score(B), -10.0 + 20.0 - 10240.0 / 1044.0);
}

#[test]
fn to_a_shot_a_ship_is_a_circle_of_sixteen_pixels() {
    assert!(!shot_at("", at(283.0, 115.0)).is_flying(B));
    assert!(shot_at("", at(283.0, 116.0)).is_flying(B));
    assert!(
        !shot_at("shotSpeed=120", at(300.0, 100.0)).is_flying(B),
        "too fast to be seen inside"
    );
}

#[test]
fn a_shield_or_armor_takes_a_shot_for_fuel() {
    let game = shot_at("", at(300.0, 100.0).shielded());
    assert_eq!(
        (game.ship(B).fuel, game.shots().len()),
        (975.0 - 10.0 * SIP, 0)
    );
    assert_xy(game.ship(B).velocity, 2.1 / 25.1, 0.0);

    let game = shot_at("initialArmor=2", at(300.0, 100.0));
    assert_eq!(
        (game.ship(B).fuel, game.view(B).hud.items[Item::Armor]),
        (975.0, 1)
    );
}

#[test]
fn the_cost_of_a_shot_grows_with_the_square_of_the_closing_speed() {
    let cost = |options| {
        let game = shot_at(options, at(400.0, 100.0).moving(-21.0, 0.0).shielded());
        1000.0 - 10.0 * SIP - game.ship(B).fuel
    };
    assert_eq!(
        (cost(""), cost("shotHitFuelDrainUsesKineticEnergy=no")),
        (100.0, 25.0)
    );
}

#[test]
fn where_killing_is_off_a_shot_only_pushes() {
    let ship = shot_at("allowPlayerKilling=no", at(300.0, 100.0)).ship(B);
    assert!(ship.velocity.x > 0.0 && ship.fuel == 1000.0);
}

fn touching(options: &str, a: Start, b: Start) -> Game {
    let mut game = space(40, 20).with(options).start();
    game.launch(A, a).launch(B, b).run(1);
    game
}

#[test]
fn shielded_ships_spring_apart_inside_twenty_six_pixels() {
    let left = at(100.0, 100.0).shielded();
    let game = touching("", left, at(125.0, 100.0).shielded());
    assert_xy(game.ship(A).velocity, -7.0, 0.0);
    assert_xy(game.ship(B).velocity, 7.0, 0.0);
    assert_eq!(game.ship(A).fuel, 900.0 - SIP);
    assert_xy(
        touching("", left, at(126.0, 100.0).shielded())
            .ship(A)
            .velocity,
        0.0,
        0.0,
    );
}

#[test]
fn a_shielded_ship_runs_over_a_bare_one() {
    let game = touching("", at(100.0, 100.0).shielded(), at(125.0, 100.0));
    assert_eq!(
        (game.death(A), game.death(B)),
        (None, Some(Cause::RunOver { by: A }))
    );
    assert_near(game.score(A), 3.3);
    assert_near(game.score(B), -3.3);
}

#[test]
fn two_bare_ships_both_die_unless_crashes_are_off() {
    let game = touching("", at(100.0, 100.0), at(125.0, 100.0));
    assert_eq!(game.death(A), Some(Cause::Collision { with: B }));
    assert_eq!(game.death(B), Some(Cause::Collision { with: A }));
    assert_near(game.score(A), -3.3);
    assert_near(game.score(B), -3.3);
    assert!(touching("allowPlayerCrashes=no", at(100.0, 100.0), at(125.0, 100.0)).is_flying(B));
}

#[test]
fn debris_kills_a_ship_with_no_fuel_left() {
    let mut game = shot_at("", at(300.0, 100.0));
    game.launch(C, at(340.0, 140.0).fuel(0.0)).run(10);
    assert_eq!(game.death(C), Some(Cause::Explosion { by: Some(B) }));
}

#[test]
fn a_crash_is_rated_as_a_loss_to_a_master() {
    let mut game = space(10, 10).floor().start();
    assert_near(
        game.launch(A, at(100.0, 50.0).moving(0.0, -30.0))
            .run(1)
            .score(A),
        -3.386,
    );
}

/// `B` leaves `A` at 7 pixels a tick, nose first for a wall.
fn shoved_towards(wall: usize) -> Game {
    let mut game = space(40, 20).wall(wall).start();
    game.launch(A, at(100.0, 100.0).shielded())
        .launch(B, at(125.0, 100.0).shielded());
    game.run_until(|game| !game.is_flying(B));
    game
}

#[test]
fn a_crash_soon_after_a_shove_is_credited_to_the_pusher() {
    let game = shoved_towards(6);
    assert!(matches!(game.death(B), Some(Cause::Crash { pushers, .. }) if pushers == [A]));
    assert_eq!((game.score(A), game.score(B)), (5.0, -5.0));

    let game = shoved_towards(9);
    assert!(matches!(game.death(B), Some(Cause::Crash { pushers, .. }) if pushers.is_empty()));
    assert_eq!(game.score(A), 0.0);
}

/// `A` fires at a team mate, with a foe behind.
fn friendly_fire(options: &str) -> Game {
    let plan = space(40, 20)
        .put('1', 1, 18)
        .put('1', 3, 18)
        .put('2', 5, 18);
    let mut game = plan.with("teamPlay=yes").with(options).start();
    for (pilot, team, x) in [(A, 1, 100.0), (B, 1, 300.0), (C, 2, 500.0)] {
        game.join_team(pilot, team).place(pilot, at(x, 100.0));
    }
    game.tap(A, Key::FireShot).run(25);
    game
}

fn team_scores(game: &Game) -> Vec<f32> {
    [1, 2]
        .into_iter()
        .filter_map(Team::new)
        .map(|team| game.world.team_score(team))
        .collect()
}

#[test]
fn immune_team_mates_pass_through_each_other_and_their_shots() {
    let mut game = friendly_fire("teamImmunity=yes");
    assert_eq!(
        (game.death(B), game.death(C)),
        (None, Some(Cause::Shot { by: Some(A) }))
    );
    assert_eq!(team_scores(&game), [10.0, -10.0]);
    game.place(A, at(900.0, 400.0))
        .place(B, at(905.0, 400.0))
        .run(3);
    assert!(game.is_flying(A) && game.is_flying(B));
}

#[test]
fn killing_a_team_mate_costs_both() {
    let game = friendly_fire("teamImmunity=no");
    assert_eq!((game.score(A), game.score(B)), (-10.0, -10.0));
    assert_eq!(team_scores(&game), [-20.0, 0.0]);
}

#[test]
fn a_leavers_shots_go_too_or_are_nobodys() {
    let left = |options| {
        let mut game = space(40, 20).with(options).start();
        game.launch(A, at(100.0, 100.0))
            .launch(B, at(300.0, 100.0))
            .tap(A, Key::FireShot)
            .run(2);
        // The id is taken again at once, and must inherit nothing.
        game.send(Command::Leave(A)).join(A).run(10);
        (game.death(B), game.score(A), game.score(B))
    };
    assert_eq!(left("keepShots=no"), (None, 0.0, 0.0));
    assert_eq!(
        left("keepShots=yes"),
        (Some(Cause::Shot { by: None }), 0.0, -5.0)
    );
}
