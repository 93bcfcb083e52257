//! The rows of the scoring table that a plain dogfight does not reach, and shared scores.

use glam::{Vec2, vec2};
use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{Cause, Command, Diplomacy, Event, Reason, TANK_IDS, Thing, WeaponKind};

use crate::game::*;
use crate::yard::*;

const TANK: PilotId = PilotId(TANK_IDS.start);

#[track_caller]
fn assert_scores(game: &Game, scores: &[f32]) {
    for (&score, pilot) in scores.iter().zip([A, B, C, D]) {
        assert_near(game.score(pilot), score);
    }
}

/// Waits for the end of a [`timed`] round, which tells who has kills.
fn killers(game: &mut Game) -> Vec<PilotId> {
    game.run_until(|game| !game.outcomes().is_empty());
    game.deadliest().map_or(Vec::new(), |(pilots, _)| pilots)
}

fn timed(options: &str) -> Plan {
    yard("maxRoundTime=10").with(options)
}

#[test]
fn each_weapon_has_its_multiplier_and_counts_a_kill() {
    for (key, name) in [
        (Key::FireShot, "shot"),
        (Key::FireTorpedo, "torpedo"),
        (Key::FireHeat, "heat"),
        (Key::FireMissile, "smart"),
        (Key::FireLaser, "laser"),
    ] {
        let mut game = timed(&format!(
            "initialMissiles=1 initialLasers=1 {name}KillScoreMult=0.7"
        ))
        .seat(&[A, B]);
        game.tap(A, Key::LockClose).slay_with(A, B, key);
        assert_scores(&game, &[7.0, -7.0]);
        assert_eq!(killers(&mut game), [A], "{name}");
    }
}

/// `A` has left a mine in the pit, and `B` comes upon it.
fn mined(options: &str, keys: &[Key], victim: Start) -> Game {
    let mut game = yard("initialMines=1 allowModifiers=yes allowClusters=yes")
        .with(options)
        .seat(&[A, B]);
    game.place(A, at(200.0, 120.0));
    for &key in keys {
        game.tap(A, key);
    }
    game.tap(A, Key::DropMine)
        .run(1)
        .park(A)
        .run(5)
        .place(B, victim);
    game
}

#[test]
fn tripping_a_mine_costs_points_even_unharmed() {
    let mut game = mined("", &[], at(290.0, 120.0).shielded());
    assert_scores(game.clone().run(1), &[1.7, -1.7]);
    game = mined("keepShots=yes", &[], at(290.0, 120.0).shielded());
    assert_eq!(game.leave(A).run(1).score(B), 0.0);
    assert!(
        game.events
            .iter()
            .any(|event| matches!(event, Event::MineTripped { .. }))
    );
}

#[test]
fn debris_and_cluster_fragments_kill_for_their_owner() {
    let points = |keys, fuel| {
        let mut game = mined(
            "mineScoreMult=0 clusterKillScoreMult=0.7",
            keys,
            at(230.0, 120.0).fuel(fuel),
        );
        game.run_until(|game| !game.is_flying(B));
        game
    };
    assert_scores(&points(&[], 0.1), &[3.3, -3.3]);
    assert_scores(&points(&[Key::ToggleCluster], 2500.0), &[7.0, -7.0]);
}

#[test]
fn own_or_ownerless_debris_costs_half_again() {
    let options = "keepShots=yes unownedKillScoreMult=0";
    let mut game = mined(options, &[], at(230.0, 120.0).fuel(0.1));
    game.leave(A).run_until(|game| !game.is_flying(B));
    assert_near(game.won(B, Reason::Explosion), -1.65);

    game = mined(options, &[], at(900.0, 900.0));
    game.place(A, at(230.0, 120.0).fuel(0.1))
        .tap(A, Key::DetonateMines)
        .run_until(|game| !game.is_flying(A));
    assert_eq!(game.death(A), Some(Cause::Explosion { by: Some(A) }));
    assert_scores(&game, &[-1.65]);
}

#[test]
fn one_s_own_shot_costs_half_and_counts_no_kill() {
    let mut game = timed("").seat(&[A]);
    game.place(A, at(100.0, 120.0))
        .tap(A, Key::FireShot)
        .run(5)
        .place(A, at(300.0, 120.0))
        .run(10);
    assert_eq!(
        (game.death(A), game.score(A)),
        (Some(Cause::Shot { by: Some(A) }), -5.0)
    );
    assert_eq!(killers(&mut game), []);
}

#[test]
fn a_ball_kills_for_its_owner_or_for_nobody() {
    let struck = |owner_leaves| {
        let mut game = yard("treasureCollisionMayKill=yes ballKillScoreMult=0.7")
            .put('*', 10, 10)
            .seat(&[A, B]);
        game.place(A, at(367.0, 460.0).moving(0.0, 6.0))
            .press(A, Key::Connector)
            .run(12)
            .park(A)
            .place(B, at(367.0, 600.0));
        if owner_leaves {
            game.leave(A);
        }
        game.run_until(|game| !game.is_flying(B));
        game
    };
    assert_scores(&struck(false), &[7.0, -7.0]);
    assert_near(struck(true).won(B, Reason::Ball), -3.5);
}

#[test]
fn a_tank_kills_for_its_master_but_counts_no_kill() {
    // A bounce costs more fuel than the tank has.
    for (options, cause) in [
        ("allowPlayerBounces=no", Cause::RunOver { by: TANK }),
        ("", Cause::Collision { with: TANK }),
    ] {
        let mut game = timed("initialTanks=1").with(options).seat(&[A, B]);
        game.place(A, at(200.0, 120.0))
            .run(9)
            .tap(A, Key::TankDetach)
            .park(A);
        game.place(B, at(220.0, 120.0)).run(1);
        assert_eq!(game.death(B), Some(cause));
        assert_scores(&game, &[4.4, -4.4]);
        assert_eq!(killers(&mut game), []);
    }
}

#[test]
fn killing_one_s_own_tank_costs_points() {
    let mut game = yard("initialTanks=1 tankScoreDecrement=500").seat(&[A]);
    game.place(A, at(200.0, 120.0).fuel(0.0))
        .tap(A, Key::TankDetach)
        .place(A, at(100.0, 120.0))
        .tap(A, Key::FireShot);
    game.run_until(|game| game.has_told(Event::Left(TANK)));
    assert_scores(&game, &[-rate(0.0, -500.0)]);
}

#[test]
fn ramming_counts_a_kill_only_for_a_survivor() {
    let rammed = |start| {
        let mut game = timed("").seat(&[A, B]);
        game.place(A, start)
            .place(B, at(220.0, 120.0))
            .run(1)
            .park(A);
        killers(&mut game)
    };
    assert_eq!(
        (
            rammed(at(200.0, 120.0).shielded()),
            rammed(at(200.0, 120.0))
        ),
        (vec![A], vec![])
    );
}

#[test]
fn pushers_share_a_crash_by_their_shoves_and_the_last_listed_has_the_kill() {
    let mut game = timed("initialTractorBeams=1").wall(30).seat(&[A, B, C]);
    game.place(C, at(900.0, 120.0).moving(30.0, 0.0))
        .place(A, at(900.0, 170.0))
        .place(B, at(900.0, 70.0));
    game.tap(A, Key::LockClose)
        .tap(B, Key::LockClose)
        .press(B, Key::TractorBeam)
        .run(1);
    game.press(A, Key::TractorBeam)
        .release(B, Key::TractorBeam)
        .run(2)
        .park(A)
        .park(B)
        .run_until(|game| !game.is_flying(C));
    assert!(matches!(game.death(C), Some(Cause::Crash { pushers, .. }) if pushers == [B, A]));
    assert_scores(&game, &[10.0 / 3.0, 5.0 / 3.0, -5.0]);
    assert_eq!(killers(&mut game), [A]);
}

#[test]
fn a_cannon_s_kill_costs_a_quarter_rating_and_pays_its_team() {
    let mut game = team_yard("teamCannons=yes cannonSmartness=1")
        .put('r', 20, 1)
        .seat_teams(&[A], &[]);
    game.place(A, at(717.0, 130.0));
    assert!((0..5000).any(|_| !game.run(1).is_flying(A)));
    assert_scores(&game, &[-3.959]);
    assert_near(game.world.team_score(team(2)), 3.959);
}

#[test]
fn destroying_a_cannon_pays_up_to_a_score() {
    let shot = |options, pilot| {
        let mut game = team_yard("teamCannons=yes teamImmunity=no cannonPoints=3")
            .with(options)
            .put('d', 20, 3)
            .seat_teams(&[A], &[B]);
        game.place(pilot, at(680.0, 122.0))
            .tap(pilot, Key::FireShot)
            .park(pilot)
            .run(5);
        (game.score(pilot), game.world.team_score(team(2)))
    };
    assert_eq!(
        [shot("", A), shot("", B), shot("cannonMaxScore=-1", A)],
        [(3.0, -3.0), (0.0, 0.0), (0.0, 0.0)]
    );
}

fn beside_an_asteroid(options: &str) -> Game {
    let mut game = yard(options).seat(&[A]);
    game.send(Command::Spawn {
        thing: Thing::Asteroid { size: 1 },
        position: vec2(700.0, 700.0),
        velocity: Vec2::ZERO,
    });
    game
}

#[test]
fn breaking_an_asteroid_pays_up_to_a_score() {
    let shot = |options| {
        beside_an_asteroid(options)
            .place(A, at(500.0, 700.0).moving(40.0, 0.0))
            .tap(A, Key::FireShot)
            .park(A)
            .run(9)
            .score(A)
    };
    assert_eq!(
        [shot("asteroidPoints=3"), shot("asteroidMaxScore=-1")],
        [3.0, 0.0]
    );
}

#[test]
fn death_by_an_asteroid_costs_half() {
    let mut game = beside_an_asteroid("asteroidPoints=0");
    game.place(A, at(650.0, 700.0).moving(5.0, 0.0)).run(20);
    assert_eq!(
        (game.death(A), game.score(A)),
        (Some(Cause::Asteroid), -5.0)
    );
}

#[test]
fn self_destruction_costs_what_the_rules_say() {
    let mut game = yard("selfDestructScoreMult=0.7").seat(&[A]);
    assert_near(
        game.tap(A, Key::SelfDestruct)
            .run(150)
            .won(A, Reason::SelfDestruct),
        -7.0,
    );
}

#[test]
fn a_robot_that_keeps_crashing_is_given_another_base() {
    let mut game = yard("").start();
    let first = game.join_robot(A, None).run(1).listing(A).base;
    assert_eq!(game.doom(A).run(50).listing(A).base, first);
    assert_ne!(game.doom(A).run(50).listing(A).base, first);
}

#[test]
fn a_team_s_score_outlasts_its_members() {
    let mut game = team_yard("").seat_teams(&[A, B], &[C]);
    game.slay(A, C).leave(A).run(1);
    assert_eq!((game.world.team_score(team(1)), game.score(B)), (10.0, 0.0));
}

#[test]
fn a_shared_score_is_split_among_the_members() {
    let mut game = team_yard("teamShareScore=yes").seat_teams(&[A, B], &[C]);
    assert_scores(game.slay(A, C), &[5.0, 5.0, -10.0]);
    assert_scores(game.join_team(D, 2).run(1), &[5.0, 5.0, -5.0, -5.0]);
    game.leave(B).run(1);
    assert_eq!((game.world.team_score(team(1)), game.score(A)), (5.0, 5.0));
}

#[test]
fn so_are_an_ally_s_awards() {
    let mut game = yard("teamShareScore=yes").seat(&[A, B, C]);
    game.send(Command::Ally(A, Diplomacy::Invite(B)))
        .send(Command::Ally(B, Diplomacy::Accept(A)));
    assert_scores(game.slay(A, C), &[5.0, 5.0, -10.0]);
}

#[test]
fn a_cannon_s_laser_has_no_multiplier() {
    let options = "cannonsUseItems=yes cannonSmartness=3 initialLasers=5 laserKillScoreMult=0 shotKillScoreMult=0 explosionKillScoreMult=0";
    let mut game = yard(options).put('r', 20, 1).seat(&[A]);
    let is_roasted = |event: &Event| matches!(event, Event::Killed { cause: Cause::CannonFire { weapon, .. }, .. } if weapon.kind == WeaponKind::Laser);
    assert!((0..5000).any(|_| {
        game.place(A, at(717.0, 130.0))
            .run(1)
            .world
            .events()
            .iter()
            .any(is_roasted)
    }));
    assert_near(game.won(A, Reason::CannonFire), -3.959);
}

#[test]
fn blinding_is_a_shove_until_twenty_ticks_after_it_ends() {
    let mut game = yard("initialECMs=1").wall(30).seat(&[A, B]);
    game.place(A, at(100.0, 160.0))
        .place(B, at(100.0, 120.0).moving(25.0, 0.0))
        .tap(A, Key::Ecm)
        .run(1);
    let sight_returns = 2 + u32::from(game.view(B).blinded);
    let crash = game.run_until(|game| !game.is_flying(B));
    assert!((23..sight_returns + 20).contains(&crash));
    assert_scores(&game, &[5.0, -5.0]);
}
