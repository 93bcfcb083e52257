//! A saved robot, with its checksum put right. One that loads can fly.
#![no_main]

use std::sync::Arc;

use xpilot_formats::{Source, map, options::Layers};
use xpilot_pilot::PilotId;
use xpilot_robots::{Chart, Robot};
use xpilot_sim::{Command, Entrant, World};

const MAP: &str =
    "teamPlay: yes\nedgeWrap: yes\nmapWidth: 14\nmapHeight: 9\nmapData: 1 * x#q ! * 2\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Robot::from_bytes(bytes);
    let state = &bytes[..bytes.len().saturating_sub(4)];
    let Ok(mut robot) = Robot::from_bytes(&[state, &crc32fast::hash(state).to_le_bytes()].concat())
    else {
        return;
    };
    let loaded = map::load(&Source::new("yard.xp", MAP), &Layers::default());
    let map = Arc::new(loaded.map.expect("the map has a grid"));
    let chart = Chart::new(Arc::clone(&map), &loaded.rules);
    let (mut world, id) = (World::new(map, loaded.rules, 1), PilotId(1));
    world.step(&[Command::Join(
        id,
        Entrant::robot(Arc::default(), xpilot_formats::map::Team::new(1)),
    )]);
    for _ in 0..20 {
        let view = world.view(id, Robot::VIEWPORT).expect("it has joined");
        world.step(&[Command::Input(id, robot.fly(&chart, &view))]);
    }
});
