//! What a robot can do, each on a map made for it.

use glam::Vec2;
use xpilot_formats::map::centre_of;
use xpilot_pilot::{Heading, PilotId};
use xpilot_sim::{Command, Entrant, Placement};

use crate::arena::Arena;

const QUARRY: PilotId = PilotId(99);

const CAVE: &[&str] = &[
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "xs           axxs                     ax",
    "x             as                       x",
    "x                                      x",
    "x                        qxxxxw        x",
    "x     _                  axxxxs        x",
    "x   xxx#x                              x",
    "x                qw                    x",
    "x               qxxw                   x",
    "x               axxs             _     x",
    "x                as            x#xxx   x",
    "x                                      x",
    "x                                      x",
    "xw      _                  _          qx",
    "xxxxxxxxxxxxxxxx#xxxxxxxxxxxxxxxxxxxxxxx",
];

fn robot() -> Entrant {
    Entrant::robot(Default::default(), None)
}

fn place(arena: &mut Arena, pilot: PilotId, position: Vec2, velocity: Vec2, fuel: f32) {
    let placement = Placement {
        position,
        velocity,
        heading: Heading::UP,
        fuel,
        shield: false,
    };
    arena.command(Command::Place(pilot, placement));
}

/// A robot on the first base, and a ship that does nothing on the second.
fn hunt(options: &str, rows: &[&str], seed: u64) -> Arena {
    let mut arena = Arena::new(options, rows, seed);
    let bases: Vec<_> = arena
        .world
        .map()
        .bases()
        .iter()
        .map(|base| centre_of(base.cell))
        .collect();
    let hunter = arena.add_robot(robot());
    arena.command(Command::Join(QUARRY, Entrant::default()));
    place(&mut arena, hunter, bases[0], Vec2::ZERO, 1000.0);
    place(&mut arena, QUARRY, bases[1], Vec2::ZERO, 1000.0);
    arena
}

#[test]
fn a_robot_roams_a_deadly_cave_without_crashing() {
    for (seed, gravity) in [(1, 0.0), (2, -0.14), (3, -0.5)] {
        let mut arena = Arena::new(&format!("gravity: {gravity}\nallowShields: no"), CAVE, seed);
        let id = arena.add_robot(robot());
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for _ in 0..4000 {
            arena.step();
            let position = arena
                .world
                .placement(id)
                .expect("it is still flying")
                .position;
            (low, high) = (low.min(position), high.max(position));
        }
        assert!((high - low).x > 800.0, "it kept to {low}..{high}");
    }
}

#[test]
fn a_robot_hunts_through_a_maze() {
    let maze = [
        "xxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "x     x           x         x",
        "x     x           x         x",
        "x     x     x     x    x    x",
        "x     x     x     x    x    x",
        "x     x     x     x    x    x",
        "x           x          x    x",
        "x  _        x          x  _ x",
        "xxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    ];
    for seed in 0..5 {
        let mut arena = hunt("", &maze, seed);
        assert!(
            arena.run_until(700, |arena| arena.tally.shot == 1),
            "seed {seed}"
        );
        assert_eq!(arena.tally.crashed, 0);
    }
}

#[test]
fn a_robot_takes_a_wormhole_to_a_foe_that_is_walled_off() {
    let cells = [
        "xxxxxxxxxxxxxxxxxxxxxxxx",
        "x          x           x",
        "x          x           x",
        "x       (  x   )       x",
        "x          x           x",
        "x  _       x        _  x",
        "xxxxxxxxxxxxxxxxxxxxxxxx",
    ];
    for seed in 0..5 {
        assert!(
            hunt("", &cells, seed).run_until(1500, |arena| arena.tally.shot == 1),
            "seed {seed}"
        );
    }
}

#[test]
fn a_robot_pulls_out_of_a_dive() {
    let mut arena = Arena::new("allowShields: no", CAVE, 1);
    let id = arena.add_robot(robot());
    place(
        &mut arena,
        id,
        Vec2::new(450.0, 330.0),
        Vec2::new(0.0, -25.0),
        1000.0,
    );
    arena.run(100);
    assert_eq!(arena.tally.crashed, 0);
}

#[test]
fn a_robot_that_is_low_on_fuel_refuels() {
    let mut arena = Arena::new("", CAVE, 1);
    let id = arena.add_robot(robot());
    place(&mut arena, id, Vec2::new(800.0, 200.0), Vec2::ZERO, 1000.0);
    arena.run(3000);
    place(&mut arena, id, Vec2::new(800.0, 200.0), Vec2::ZERO, 100.0);
    assert!(arena.run_until(600, |arena| arena.world.placement(id).unwrap().fuel > 200.0));
}

#[test]
fn in_a_brawl_shots_kill_far_more_than_walls() {
    let mut arena = Arena::new("", CAVE, 7);
    for _ in 0..4 {
        arena.add_robot(robot());
    }
    arena.run(6000);
    assert!(
        arena.tally.shot >= 40 && arena.tally.shot > 5 * arena.tally.crashed,
        "{:?}",
        arena.tally
    );
}

#[test]
fn the_same_seed_gives_the_same_fight() {
    let digest = |seed| {
        let mut arena = Arena::new("", CAVE, seed);
        arena.add_robot(robot());
        arena.add_robot(robot());
        arena.run(500);
        arena.world.digest()
    };
    assert_eq!(digest(1), digest(1));
    assert_ne!(digest(1), digest(2));
}
