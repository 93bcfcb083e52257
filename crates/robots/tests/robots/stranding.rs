//! Getting nowhere, and what a robot does about it.

use glam::Vec2;
use xpilot_pilot::Key;
use xpilot_sim::{Cause, Event};

use crate::arena::Arena;
use crate::stage::{ACE, DUMMY, HALL, HERO, is_kill};

fn has_given_up(arena: &Arena) -> bool {
    arena.pressed.contains(Key::SelfDestruct)
}

#[test]
fn a_dry_robot_leaves_the_kill_to_its_foe_but_not_for_ever() {
    let mut arena = Arena::hunt_dummy("gravity: 0", HALL, 1);
    arena.place(HERO, Vec2::new(500.0, 227.0), Vec2::ZERO, 0.0);
    assert!(!arena.run_until(140, has_given_up));
    assert!(arena.run_until(180, |arena| arena.deaths().count() > 0));
    assert_eq!(arena.deaths().next(), Some((HERO, &Cause::SelfDestruct)));
}

#[test]
fn a_dry_robot_that_falls_waits_for_the_floor() {
    let mut arena = Arena::new("", HALL, 1);
    arena.add_robot(ACE, None);
    arena.place(HERO, Vec2::new(500.0, 300.0), Vec2::ZERO, 0.0);
    assert!(arena.run_until(100, |arena| arena.crashed().count() > 0));
    assert!(!has_given_up(&arena));
}

#[test]
fn a_robot_that_is_walled_in_gives_up_only_if_that_leads_somewhere() {
    let rows = ["xxxxxxxxxxx", "x_x   _ x x", "xxxxxxxxxxx"];
    for (options, x, gives_up) in [
        ("", 52.5, false),
        ("limitedLives: yes", 52.5, true),
        ("", 332.5, true),
    ] {
        let mut arena = Arena::new(&format!("gravity: 0\n{options}"), &rows, 1);
        arena.add_robot(5, None);
        arena.place(HERO, Vec2::new(x, 52.5), Vec2::ZERO, 1000.0);
        assert_eq!(
            arena.run_until(900, has_given_up),
            gives_up,
            "{options} {x}"
        );
    }
}

#[test]
fn a_robot_that_can_hurt_nobody_roams() {
    let options = "gravity: 0\nmaxPlayerShots: 0\nallowPlayerCrashes: no\nallowPlayerBounces: no";
    assert!(!Arena::hunt_dummy(options, HALL, 1).run_and_find_one_idle(1000));
}

#[test]
fn where_ships_only_bounce_a_robot_pushes_its_foe_into_a_wall() {
    let options = "gravity: 0\nmaxPlayerShots: 0\nallowPlayerCrashes: no";
    let mut arena = Arena::hunt_dummy(options, HALL, 1);
    assert!(arena.run_to(900, is_kill));
    let pushed = |(victim, cause): (_, &Cause)| {
        victim == DUMMY && matches!(cause, Cause::Crash { pushers, .. } if pushers.contains(&HERO))
    };
    assert!(arena.deaths().any(pushed));
}

/// A lap from `A` to `B` and back, in a hall that has these rows in its middle.
fn finishes(options: &str, beside: &str, middle: &str) -> bool {
    let wall = "x".repeat(middle.len());
    let [wall, beside] = [&wall, beside];
    let rows = [wall, beside, beside, middle, beside, beside, wall];
    let race = "timing: yes\nraceLaps: 1\ncheckpointRadius: 2\ngravity: 0\n\
        maxUnshieldedWallBounceSpeed: 60\nmaxUnshieldedPlayerWallBounceAngle: 180";
    let mut arena = Arena::new(&format!("{race}\n{options}"), &rows, 1);
    arena.add_robot(ACE, None);
    arena.run_to(800, |event| matches!(event, Event::Finished { .. }))
}

#[test]
fn an_ace_takes_a_run_up_at_a_current_that_is_stronger_than_its_engine() {
    assert!(finishes(
        "",
        "x                     jj                   x",
        "x           _ A       jj        B          x",
    ));
}

#[test]
fn an_ace_swings_itself_out_of_a_well() {
    let mut rows = vec!["x                             x"; 25];
    rows[11] = "x             ---             x";
    rows[12] = "x _           - -             x";
    rows[13] = rows[11];
    let (mut arena, well) = (Arena::new("gravity: 0", &rows, 1), Vec2::new(542.5, 437.5));
    arena.add_robot(ACE, None);
    arena.place(HERO, well, Vec2::ZERO, 1000.0);
    let is_out = |arena: &Arena| {
        (arena.world.placement(HERO)).is_some_and(|ship| ship.position.distance(well) > 250.0)
    };
    assert!(arena.run_until(400, is_out));
    assert_eq!(arena.deaths().count(), 0);
}

#[test]
fn without_guns_an_ace_opens_the_way_with_its_laser() {
    assert!(finishes(
        "maxPlayerShots: 0\ninitialLasers: 1",
        "x              !            x",
        "x   _ A        !       B    x",
    ));
}

#[test]
fn a_racer_makes_for_its_checkpoint_even_if_the_next_is_barred() {
    let rows = [
        "xxxxxxxxxxxxxxxxxxxxxxxxxx",
        "x                  !     x",
        "x _            A   !   B x",
        "x                  !     x",
        "xxxxxxxxxxxxxxxxxxxxxxxxxx",
    ];
    let options = "timing: yes\ncheckpointRadius: 1\ngravity: 0\nmaxPlayerShots: 0";
    let mut arena = Arena::new(options, &rows, 1);
    arena.add_robot(ACE, None);
    assert!(arena.run_to(100, |event| matches!(event, Event::RaceStarted(_))));
}
