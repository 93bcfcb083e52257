//! What it costs to reset, save and restore a world, beside ten ticks of the same duel.
//!
//! The ships fly by a script, so the ticks lack the time that robots would take.

use divan::{AllocProfiler, Bencher, black_box};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Key, Keys, PilotId};
use xpilot_sim::{Command, Entrant, World};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const MAP: &str = include_str!("../../../assets/maps/citadel.xp");
const PILOTS: [PilotId; 2] = [PilotId(1), PilotId(2)];

fn main() {
    divan::main();
}

fn tick(world: &mut World) {
    let mut keys = Keys::from_iter([Key::FireShot]);
    keys.set(Key::Thrust, world.tick() % 8 < 2);
    keys.set(Key::TurnLeft, world.tick() % 64 == 63);
    world.step(&PILOTS.map(|pilot| Command::Input(pilot, keys.into())));
}

/// Both ships are flying, with their shots and their exhaust.
fn duel() -> World {
    let loaded = map::load(&Source::new("citadel.xp", MAP), &Layers::stock());
    let mut world = World::new(loaded.map.expect("a grid").into(), loaded.rules, 1);
    world.step(&PILOTS.map(|pilot| Command::Join(pilot, Entrant::default())));
    let shield = Keys::from_iter([Key::Shield]);
    world.step(&PILOTS.map(|pilot| Command::Input(pilot, shield.into())));
    world.step(&PILOTS.map(|pilot| Command::Input(pilot, Keys::NONE.into())));
    (0..31).for_each(|_| tick(&mut world));
    assert!(PILOTS.iter().all(|&it| world.placement(it).is_some()) && world.object_count() > 20);
    world
}

#[divan::bench]
fn restore_and_ten_ticks(bencher: Bencher) {
    let mut world = duel();
    let start = world.snapshot();
    let mut run = || {
        world.restore(&start);
        (0..10).for_each(|_| tick(&mut world));
    };
    run();
    bencher.bench_local(run);
}

#[divan::bench]
fn reset(bencher: Bencher) {
    let mut world = duel();
    bencher.bench_local(|| world.reset(black_box(7)));
}

#[divan::bench]
fn snapshot(bencher: Bencher) {
    let world = duel();
    bencher.bench(|| world.snapshot());
}

#[divan::bench]
fn restore(bencher: Bencher) {
    let mut world = duel();
    let start = world.snapshot();
    bencher.bench_local(|| world.restore(black_box(&start)));
}

/// What it allocates is the memory of one more game on the map.
#[divan::bench]
fn another_world_in_a_duel(bencher: Bencher) {
    let start = duel().snapshot();
    bencher.bench(|| {
        let mut world = Box::new(World::from(start.clone()));
        (0..100).for_each(|_| tick(&mut world));
        world.view(PILOTS[0], Default::default());
        world
    });
}

#[divan::bench]
fn to_bytes(bencher: Bencher) {
    let snapshot = duel().snapshot();
    bencher.bench(|| snapshot.to_bytes());
}

#[divan::bench]
fn from_bytes(bencher: Bencher) {
    let world = duel();
    let bytes = world.snapshot().to_bytes();
    bencher.bench(|| world.read_snapshot(&bytes).expect("a snapshot"));
}
