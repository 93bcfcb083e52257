//! Cloning, saving and resetting robots, and sharing a chart.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::options::Layers;
use xpilot_robots::{LoadError, Robot};

use crate::arena::{Arena, BUILT_IN, maps_in};
use crate::link::Link;
use crate::stage::{ACE, CAVE, at_pace};

/// Robots of all sorts, one of them remote, about to play on one of our maps.
fn game_on(name: &str) -> Arena {
    let maps = maps_in(BUILT_IN);
    let map = maps.iter().find(|map| map.0 == name).expect("built in");
    let mut arena = Arena::load(&map.1, &at_pace(Layers::stock()), 1).expect("it is sound");
    [ACE, 2].into_iter().for_each(|skill| arena.fill(2, skill));
    arena.link = Some(Link::new([1, 2], true));
    arena
}

fn digest_after(ticks: u32, mut arena: Arena) -> u64 {
    arena.run(ticks);
    arena.world.digest()
}

#[test]
fn robots_that_are_saved_and_loaded_at_every_step_go_on_alike() {
    for name in ["citadel.xp", "harbours.xp", "serpent.xp"] {
        let mut arena = game_on(name);
        let expected = digest_after(800, arena.clone());
        for _ in 0..800 * crate::STEPS_PER_TICK {
            for (_, robot) in &mut arena.robots {
                *robot = Robot::from_bytes(&robot.to_bytes()).unwrap();
            }
            arena.step();
        }
        assert_eq!(arena.world.digest(), expected, "{name}");
    }
}

#[test]
fn robots_saved_beside_a_snapshot_go_on_alike_in_another_game() {
    let (mut saved, mut other) = (game_on("harbours.xp"), game_on("harbours.xp"));
    (saved.link, other.link) = (None, None);
    saved.run(500);
    other.run(90);
    let snapshot = other
        .world
        .read_snapshot(&saved.world.snapshot().to_bytes());
    other.world.restore(&snapshot.unwrap());
    for ((_, robot), (_, saved)) in other.robots.iter_mut().zip(&saved.robots) {
        *robot = Robot::from_bytes(&saved.to_bytes()).unwrap();
    }
    assert_eq!(digest_after(500, other), digest_after(500, saved));
}

#[test]
fn clones_that_share_a_chart_go_on_alike_on_other_threads() {
    let mut arena = game_on("harbours.xp");
    arena.run(300);
    let threads =
        [arena.clone(), arena.clone()].map(|it| std::thread::spawn(|| digest_after(500, it)));
    // What this thread has searched on another map makes no difference.
    game_on("serpent.xp").run(100);
    assert_eq!(
        threads.map(|it| it.join().unwrap()),
        [digest_after(500, arena); 2]
    );
}

#[test]
fn a_robot_that_is_reset_is_as_new() {
    let mut arena = game_on("citadel.xp");
    let new = arena.robots[0].1.to_bytes();
    arena.run(200);
    let robot = &mut arena.robots[0].1;
    assert_ne!(robot.to_bytes(), new);
    robot.reset(1);
    assert_eq!(robot.to_bytes(), new);
}

/// The same robot in each format.
const FIXTURES: [&[u8]; 2] = [
    include_bytes!("../../fixtures/robot-1.bin"),
    include_bytes!("../../fixtures/robot-2.bin"),
];

#[test]
fn a_robot_saved_in_any_format_loads_whole_and_flies() {
    for bytes in FIXTURES {
        let mut arena = Arena::new("", CAVE, 1).with_dummy(1);
        arena.robots[0].1 = Robot::from_bytes(bytes).unwrap();
        assert_eq!(arena.robots[0].1.to_bytes(), FIXTURES[1]);
        assert!(arena.run_until(900, |arena| arena.killers().count() > 0));
    }
}

#[test]
fn bytes_that_are_cut_changed_or_something_else_are_refused() {
    let bytes = FIXTURES[1];
    let error = |bytes: &[u8]| Robot::from_bytes(bytes).err();
    for at in 0..bytes.len() {
        let mut changed = bytes.to_vec();
        changed[at] ^= 1;
        let expected = match at {
            ..13 => LoadError::NotARobot,
            13 => LoadError::Version(3),
            _ => LoadError::Damaged,
        };
        assert_eq!(error(&changed), Some(expected));
        assert!(error(&bytes[..at]).is_some());
    }
}

#[test]
fn nonsense_with_the_right_checksum_is_refused_or_flown_without_a_panic() {
    let floats = [f32::NAN, f32::INFINITY, -1e30, 3e6].map(f32::to_le_bytes);
    let (mut arena, mut dice, mut flown) = (game_on("harbours.xp"), Pcg32::new(1, 1), 0);
    for _ in 0..1500 {
        arena.run(1);
        let mut roll = |sides: usize| dice.next_u32() as usize % sides;
        let (seat, mut trial) = (roll(4), arena.clone());
        let mut bytes = arena.robots[seat].1.to_bytes();
        bytes.truncate(bytes.len() - 4);
        let at = 14 + roll(bytes.len() - 18);
        match roll(3) {
            0 => bytes[at] = roll(256) as u8,
            1 => bytes[at..at + 4].copy_from_slice(&floats[roll(4)]),
            // The largest 32-bit number, as postcard writes it.
            _ => drop(bytes.splice(at..=at, [255, 255, 255, 255, 15])),
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if let Ok(robot) = Robot::from_bytes(&bytes) {
            trial.robots[seat].1 = robot;
            trial.run(10);
            flown += 1;
        }
    }
    assert!((300..1400).contains(&flown), "{flown}");
}
