//! Guns, shields and the skills' order.

use glam::Vec2;
use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{Cause, Command, Event, Thing};

use crate::arena::Arena;
use crate::stage::{ACE, CAVE, DUMMY, HALL, HERO, is_kill};

#[test]
fn in_a_brawl_shots_kill_far_more_than_walls() {
    let mut arena = Arena::new("", CAVE, 7);
    arena.fill(4, 4);
    arena.run(3000);
    let (shot, crashed) = (arena.killers().count(), arena.crashed().count());
    assert!(shot >= 20 && shot > 5 * crashed, "{shot} to {crashed}");
}

#[test]
fn each_skill_beats_the_one_below() {
    for (better, worse) in [(5, 1), (ACE, 5)] {
        let mut arena = Arena::new("", CAVE, 1);
        arena.add_robot(better, None);
        arena.add_robot(worse, None);
        arena.run(3000);
        let (won, lost): (Vec<_>, Vec<_>) = arena.killers().partition(|&killer| killer == HERO);
        assert!(won.len() > 2 * lost.len(), "{won:?} {lost:?}");
    }
}

#[test]
fn a_novice_gives_a_newcomer_far_longer_than_an_ace_does() {
    let ticks_to_kill = |skill| -> u32 {
        let run = |seed| {
            let mut arena = Arena::new("gravity: 0", HALL, seed).with_dummy(skill);
            assert!(arena.run_to(2000, is_kill));
            arena.world.tick()
        };
        (1..=5).map(run).sum()
    };
    assert!(ticks_to_kill(1) > 2 * ticks_to_kill(ACE));
}

#[test]
fn an_ace_shields_or_dodges_a_stream_of_shots() {
    for shields in ["yes", "no"] {
        let mut arena = Arena::hunt_dummy(&format!("gravity: 0\nallowShields: {shields}"), HALL, 1);
        arena.open_fire_from(Vec2::new(600.0, 227.0));
        assert!(arena.run_to(300, is_kill));
        arena.run(30);
        assert!(arena.deaths().all(|(victim, _)| victim == DUMMY));
    }
}

#[test]
fn two_aces_with_shields_reach_a_result() {
    for (rows, seed) in [(HALL, 1), (HALL, 2), (CAVE, 1), (CAVE, 2)] {
        let mut arena = Arena::new("", rows, seed);
        arena.fill(2, ACE);
        assert!(arena.run_until(2500, |arena| arena.killers().count() > 0));
        assert!(!arena.pressed.contains(Key::SelfDestruct));
    }
}

#[test]
fn an_ace_lives_through_an_asteroid() {
    let mut arena = Arena::new(
        "gravity: 0\nmaxAsteroidDensity: 0.1\nasteroidProb: 0",
        HALL,
        1,
    );
    arena.add_robot(ACE, None);
    arena.place(HERO, Vec2::new(300.0, 220.0), Vec2::ZERO, 1000.0);
    arena.command(Command::Spawn {
        thing: Thing::Asteroid { size: 4 },
        position: Vec2::new(450.0, 220.0),
        velocity: Vec2::new(-18.0, 0.0),
    });
    arena.run(60);
    assert_eq!(arena.deaths().next(), None);
}

#[test]
fn without_guns_a_robot_rams_behind_its_shield() {
    let mut arena = Arena::hunt_dummy("gravity: 0\nmaxPlayerShots: 0", HALL, 1);
    assert!(arena.run_to(300, |event| matches!(
        event,
        Event::Killed {
            victim: DUMMY,
            cause: Cause::RunOver { by: HERO }
        }
    )));
}

#[test]
fn a_robot_at_war_goes_for_its_quarry_first() {
    const BYSTANDER: PilotId = PilotId(98);
    let first_victim = |quarry| {
        let mut arena = Arena::new("gravity: 0", HALL, 1);
        arena.world.share_bases();
        let mut arena = arena.with_dummy(ACE);
        arena.add_dummy(BYSTANDER, None);
        arena.place(BYSTANDER, Vec2::new(80.0, 380.0), Vec2::ZERO, 1000.0);
        arena.robots[0].1.hunt(quarry);
        arena.run_until(300, |arena| arena.deaths().count() > 0);
        arena.deaths().next().map(|(victim, _)| victim)
    };
    assert_eq!(first_victim(None), Some(BYSTANDER));
    assert_eq!(first_victim(Some(DUMMY)), Some(DUMMY));
}

#[test]
fn the_same_seed_gives_the_same_fight() {
    let digest = |seed| {
        let mut arena = Arena::new("", CAVE, seed);
        arena.fill(2, 5);
        arena.run(300);
        arena.world.digest()
    };
    assert_eq!(digest(1), digest(1));
    assert_ne!(digest(1), digest(2));
}
