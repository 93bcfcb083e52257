//! Races, tag and the other ways to score.

use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{Command, Event};

use super::cave;
use crate::game::{A, B, C, Game, assert_near, at};

fn course(checkpoints: i32, options: &str) -> Game {
    let plan = cave("timing=yes checkpointRadius=0.5").with(options);
    (0..checkpoints)
        .fold(plan, |plan, n| plan.put("Check", 100 + 50 * n, 500))
        .start()
}

fn visit(game: &mut Game, pilot: PilotId, checkpoints: impl IntoIterator<Item = u8>) {
    for n in checkpoints {
        game.place(pilot, at(100.0 + 50.0 * f32::from(n), 517.0))
            .run(1);
    }
    game.place(pilot, at(100.0 * f32::from(pilot.0), 1000.0));
}

#[test]
fn a_race_can_have_more_than_26_checkpoints() {
    let mut game = course(30, "raceLaps=1");
    visit(game.join(A), A, 0..29);
    assert_eq!(game.view(A).hud.next_checkpoint, 29);
    visit(&mut game, A, [29, 0]);
    assert!(game.has_seen(|it| matches!(
        it,
        Event::Finished {
            pilot: A,
            position: 1,
            ..
        }
    )));
}

#[test]
fn under_elimination_the_last_to_finish_a_lap_is_out() {
    let mut game = course(3, "raceLaps=5 elimination=yes");
    game.join(A).join(B).join(C).run(1);
    visit(&mut game, A, [0, 1, 2, 0]);
    visit(&mut game, C, [0, 1]);
    assert!(game.is_flying(B) && game.is_flying(C));
    visit(&mut game, B, [0, 1, 2, 0]);
    assert!(game.events.contains(&Event::Eliminated(C)) && !game.is_flying(C));
}

/// The points that the killer gains.
fn shoot(game: &mut Game, killer: PilotId, victim: PilotId) -> f32 {
    let before = game.run(80).score(killer);
    game.place(killer, at(500.0, 500.0))
        .place(victim, at(560.0, 500.0));
    game.tap(killer, Key::FireShot)
        .run_until(|game| !game.is_flying(victim));
    game.score(killer) - before
}

#[test]
fn in_tag_the_kills_of_it_count_double_and_killing_it_tenfold() {
    let mut game = cave("tagGame=yes constantScoring=yes useDebris=no useWreckage=no").start();
    assert_eq!(game.join(A).run(1).world.tagged(), Some(A));
    game.join(B).join(C);
    assert_eq!(
        [(B, C), (A, B), (C, A)].map(|(by, victim)| shoot(&mut game, by, victim)),
        [10.0, 20.0, 100.0]
    );
    let (pilot, from) = (C, Some(A));
    assert!(game.events.contains(&Event::Tagged { pilot, from }));
    game.send(Command::Pause(C)).send(Command::Leave(A)).run(1);
    assert_eq!(game.world.tagged(), Some(B));
}

#[test]
fn each_second_with_no_shield_is_worth_more_than_the_last() {
    let mut game = cave("survivalScore=2").start();
    game.launch(A, at(500.0, 500.0))
        .launch(B, at(900.0, 500.0).shielded())
        .run(150);
    assert!(
        (game.score(A) - 12.0 * 11.92).abs() < 0.01,
        "{}",
        game.score(A)
    );
    assert_eq!(game.score(B), 0.0);
    game.tap(A, Key::SelfDestruct)
        .run_until(|game| !game.is_flying(A));
    assert!(game.has_seen(|it| matches!(
        it,
        Event::Survived {
            pilot: A,
            ticks: 151..
        }
    )));
}

#[test]
fn where_surviving_scores_cannons_see_any_distance_and_take_a_fiftieth() {
    let plan = cave("cannonSmartness=0 cannonFlak=no minCannonShotLife=90").build(
        "Cannon dir='0'",
        100,
        500,
    );
    assert!(
        plan.start()
            .launch(A, at(1000.0, 500.0))
            .run(200)
            .is_flying(A)
    );
    let mut game = plan.with("survivalScore=1").start();
    game.launch(A, at(1000.0, 500.0))
        .run_until(|game| !game.is_flying(A));
    let lost = game.events.iter().find_map(|event| match event {
        Event::Scored { points, .. } => Some(-points),
        _ => None,
    });
    assert_near(lost.unwrap() * 49.0, game.score(A));
}
