//! Snapshots of a world: as they are, and as changes to a real one whose checksum is made right.
#![no_main]

use std::sync::LazyLock;

use xpilot_formats::{Source, map, options::Layers};
use xpilot_pilot::{Key, Keys, PilotId, Viewport};
use xpilot_sim::{Command, Entrant, World};

const MAPS: [&str; 2] = [
    include_str!("../../../assets/maps/tour.xp"),
    include_str!("../../workshop/fixtures/everything.xp2"),
];

/// Each pilot presses other keys in each step.
fn play(world: &mut World, steps: usize) {
    for _ in 0..steps {
        let press = |pilot: PilotId| {
            let number = world.steps() as usize * 7 + usize::from(pilot.0) * 13;
            let keys = [Key::ALL[number % Key::ALL.len()], Key::FireShot];
            assert!(world.view(pilot, Viewport::default()).is_some());
            Command::Input(pilot, Keys::from_iter(keys).into())
        };
        let commands: Vec<_> = world.pilots().map(press).collect();
        world.step(&commands);
    }
}

static GAMES: LazyLock<[(World, Vec<u8>); 2]> = LazyLock::new(|| MAPS.map(game));

fn game(map: &str) -> (World, Vec<u8>) {
    let mut layers = Layers::stock();
    for item in ["Mines", "Missiles", "Lasers", "Tanks", "Cloaks", "ECMs"] {
        assert!(layers.set(&format!("initial{item}"), "3").is_ok());
    }
    assert!(layers.set("playerStartsShielded", "no").is_ok());
    let loaded = map::load(&Source::new("map", map), &layers);
    let mut world = World::new(loaded.map.expect("it is sound").into(), loaded.rules, 1);
    world.share_bases();
    world.step(&[1, 2, 3].map(|id| Command::Join(PilotId(id), Entrant::default())));
    play(&mut world, 60);
    let bytes = world.snapshot().to_bytes();
    (world, bytes)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (world, real) = &GAMES[bytes.len() % 2];
    // Each four bytes give a place, counted from the end, and a byte to put or to insert there.
    let mut forged = real[..real.len() - 4].to_vec();
    for &[low, high, byte, how] in bytes.as_chunks().0 {
        let at = forged.len() - 1 - usize::from(u16::from_le_bytes([low, high])) % forged.len();
        forged.splice(at..at + usize::from(how < 192), [byte]);
    }
    forged.extend(crc32fast::hash(&forged).to_le_bytes());
    for snapshot in [bytes, &forged]
        .map(|it| world.read_snapshot(it))
        .into_iter()
        .flatten()
    {
        play(&mut World::from(snapshot), 12);
    }
});
