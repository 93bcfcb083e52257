//! Getting about.

use glam::Vec2;

use crate::arena::Arena;
use crate::stage::{ACE, CAVE, DUMMY, HALL, HERO, is_kill};
use xpilot_pilot::{Key, Keys};
use xpilot_sim::{Cause, Command, Event};

#[test]
fn a_robot_of_any_skill_roams_a_deadly_cave_without_crashing() {
    for (skill, gravity) in [(1, -0.14), (5, 0.0), (5, -0.5), (ACE, -0.14)] {
        let mut arena = Arena::new(&format!("gravity: {gravity}\nallowShields: no"), CAVE, 1);
        arena.add_robot(skill, None);
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for _ in 0..2000 {
            arena.run(1);
            let position = arena
                .world
                .placement(HERO)
                .expect("it is still flying")
                .position;
            (low, high) = (low.min(position), high.max(position));
        }
        assert!((high - low).x > 800.0, "it kept to {low}..{high}");
    }
}

fn gets_to_the_dummy(options: &str, rows: &[&str]) -> Arena {
    let run = |seed| {
        let mut arena = Arena::hunt_dummy(options, rows, seed);
        assert!(arena.run_to(900, is_kill), "seed {seed}");
        let deaths: Vec<_> = arena.deaths().collect();
        assert_eq!(
            arena.killers().collect::<Vec<_>>(),
            [HERO],
            "seed {seed}: {deaths:?}"
        );
        assert_eq!(
            arena.deaths().find(|&(victim, _)| victim == HERO),
            None,
            "seed {seed}"
        );
        arena
    };
    let [.., last] = [1, 2, 3, 4, 5, 6, 7, 8].map(run);
    last
}

#[test]
fn a_robot_hunts_through_a_maze() {
    gets_to_the_dummy(
        "",
        &[
            "xxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "x     x           x         x",
            "x     x           x         x",
            "x     x     x     x    x    x",
            "x     x     x     x    x    x",
            "x     x     x     x    x    x",
            "x           x          x    x",
            "x  _        x          x  _ x",
            "xxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        ],
    );
}

#[test]
fn a_robot_threads_a_tunnel_one_block_wide() {
    gets_to_the_dummy(
        "gravity: 0",
        &[
            "xxxxxxxxxxxxxxxxxxxxx",
            "x     xxxxxx        x",
            "x                   x",
            "x     xxxxxx    x   x",
            "x     xxxxxx    x   x",
            "x  _  xxxxxx    x _ x",
            "xxxxxxxxxxxxxxxxxxxxx",
        ],
    );
}

#[test]
fn a_robot_squeezes_between_two_corners() {
    gets_to_the_dummy(
        "gravity: 0",
        &[
            "xxxxxxxxxxxxxxxxxxxxxx",
            "x       x            x",
            "x       x            x",
            "x       x            x",
            "x         x      x   x",
            "x         x      x   x",
            "x  _      x      x _ x",
            "xxxxxxxxxxxxxxxxxxxxxx",
        ],
    );
}

#[test]
fn a_robot_takes_a_wormhole_to_a_foe_that_is_walled_off() {
    gets_to_the_dummy(
        "",
        &[
            "xxxxxxxxxxxxxxxxxxxxxxxx",
            "x          x           x",
            "x          x           x",
            "x       (  x   )       x",
            "x          x           x",
            "x  _       x        _  x",
            "xxxxxxxxxxxxxxxxxxxxxxxx",
        ],
    );
}

#[test]
fn a_robot_passes_through_its_own_targets() {
    let arena = gets_to_the_dummy(
        "teamPlay: yes\ntargetTeamCollision: no\ngravity: 0",
        &[
            "xxxxxxxxxxxxxxxxxxxxxxxx",
            "x      !               x",
            "x      !         x     x",
            "x  1   !         x   2 x",
            "xxxxxxxxxxxxxxxxxxxxxxxx",
        ],
    );
    assert!(
        !arena
            .events
            .iter()
            .any(|event| matches!(event, Event::TargetDestroyed { .. }))
    );
}

#[test]
fn a_robot_shoots_its_way_through_targets_and_cannons() {
    for door in ["!", "d"] {
        let doorway = format!("x        {door}           x");
        gets_to_the_dummy(
            "gravity: 0",
            &[
                "xxxxxxxxxxxxxxxxxxxxxx",
                "x        x           x",
                &doorway,
                &doorway,
                "x        x     x     x",
                "x  _     x     x   _ x",
                "xxxxxxxxxxxxxxxxxxxxxx",
            ],
        );
    }
}

#[test]
fn a_robot_on_an_open_course_needs_few_views() {
    let mut arena = Arena::new("gravity: 0", HALL, 1);
    arena.add_robot(5, None);
    arena.run(1000);
    assert!(arena.effort.looks < arena.effort.ticks * 2 / 3);
}

#[test]
fn a_robot_pulls_out_of_a_dive() {
    let mut arena = Arena::new("allowShields: no", CAVE, 1);
    arena.add_robot(5, None);
    arena.place(HERO, Vec2::new(450.0, 330.0), Vec2::new(0.0, -25.0), 1000.0);
    arena.run(100);
    assert_eq!(arena.crashed().count(), 0);
}

#[test]
fn a_robot_that_is_low_on_fuel_refuels() {
    let mut arena = Arena::new("", CAVE, 1);
    arena.add_robot(5, None);
    arena.place(HERO, Vec2::new(800.0, 200.0), Vec2::ZERO, 60.0);
    assert!(
        arena.run_until(600, |arena| arena.world.placement(HERO).unwrap().fuel
            > 100.0)
    );
}

#[test]
fn a_robot_breaks_off_a_fight_to_refuel() {
    let mut arena = Arena::new("gravity: 0", CAVE, 1);
    arena.add_robot(ACE, None);
    arena.add_dummy(DUMMY, None);
    arena.place(HERO, Vec2::new(800.0, 200.0), Vec2::ZERO, 120.0);
    arena.place(DUMMY, Vec2::new(950.0, 100.0), Vec2::ZERO, 1000.0);
    arena.command(Command::Input(DUMMY, Keys::from_iter([Key::Shield]).into()));
    assert!(
        arena.run_until(300, |arena| arena.world.placement(HERO).unwrap().fuel
            > 200.0)
    );
    assert_eq!(arena.deaths().count(), 0);
}

#[test]
fn a_robot_without_fuel_takes_a_new_ship() {
    let mut arena = Arena::new("gravity: 0", CAVE, 1);
    arena.add_robot(5, None);
    arena.place(HERO, Vec2::new(800.0, 300.0), Vec2::ZERO, 0.0);
    assert!(arena.run_to(200, |event| matches!(
        event,
        Event::Killed {
            cause: Cause::SelfDestruct,
            ..
        }
    )));
}

#[test]
fn extreme_rules_do_not_trouble_a_robot() {
    for options in [
        "gravity: 100",
        "friction: 1",
        "shotSpeed: 0",
        "initialFuel: 0",
        "edgeWrap: yes\ngravity: -100",
    ] {
        let mut arena = Arena::new(options, CAVE, 1);
        arena.add_robot(0, None);
        arena.add_robot(u8::MAX, None);
        arena.run(100);
        assert_eq!(arena.world.pilots().count(), 2);
    }
}
