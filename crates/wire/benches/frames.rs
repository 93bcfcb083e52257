//! Writing one frame of a busy fight: 8 ships, 40 shots, 200 sparks and 25 blips.

use divan::Bencher;
use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{GravityField, Grid, Mode};
use xpilot_pilot::view::{Blip, Devices, Ship, Shot, ShotKind, Spark};
use xpilot_pilot::{Heading, PilotId, View};
use xpilot_wire::{Dialect, Extensions, FrameWriter, Version};

fn main() {
    divan::main();
}

fn fight() -> View {
    let (mut view, velocity) = (View::default(), Vec2::new(3.3, -7.1));
    (view.tick, view.centre, view.size) = (1, Vec2::splat(500.0), IVec2::new(1024, 768));
    let places = |count: u16| {
        (0..count).map(|n| Vec2::new((n * 97 % 990).into(), (150 + n * 61 % 700).into()))
    };
    let (pilot, heading, devices) = (PilotId(1), Heading::UP, Devices::default());
    view.ships = places(8)
        .map(|position| Ship {
            pilot,
            position,
            velocity,
            heading,
            friend: false,
            devices,
        })
        .collect();
    view.shots = places(40)
        .map(|position| Shot {
            position,
            velocity,
            kind: ShotKind::Plain,
        })
        .collect();
    view.sparks = places(200)
        .map(|position| Spark {
            position,
            velocity,
            life: position.x as u8 % 32,
            blue: false,
        })
        .collect();
    view.radar = places(25)
        .map(|position| Blip {
            position,
            size: Blip::SHIP,
            friend: false,
        })
        .collect();
    view
}

#[divan::bench(args = [false, true])]
fn write_with_extensions(bencher: Bencher, ours: bool) {
    let grid = Grid::new(IVec2::splat(100), true).expect("a fair size");
    let map = Map::new(
        String::new(),
        String::new(),
        Mode::FreeForAll,
        grid,
        GravityField::default(),
    );
    let mut writer = FrameWriter::new(
        Dialect::new(Version::NEWEST, ours.then(Extensions::all)),
        &map,
    );
    writer.set_spark_colours(8);
    let (view, mut out) = (fight(), Vec::new());
    bencher.bench_local(|| {
        out.clear();
        writer.write(&mut out, divan::black_box(&view), 0, None);
        out.len()
    });
}
