//! How the time to load a polygon map, and that of a step on it, grow with its vertices.
//!
//! Each map has the same rocks, drawn ten times as finely as in the one before. Sixteen ships fly
//! among them, with keys that are drawn by chance.
#![expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, iter};

use glam::{IVec2, Vec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::options::Layers;
use xpilot_formats::{Ship, Source, map};
use xpilot_pilot::{Key, Keys, PilotId};
use xpilot_sim::{Command, Entrant, World};

/// Along each side of the map.
const ROCKS: i32 = 8;
/// Pixels from one rock to the next.
const SPACING: i32 = 440;
const SHIPS: u16 = 16;
const STEPS: u32 = 10_000;
/// The quickest counts, since other programs can only slow a run down.
const RUNS: usize = 7;
/// The percentage of the time for which each key is down.
const KEYS: [(Key, u32); 5] = [
    (Key::Shield, 20),
    (Key::FireShot, 50),
    (Key::TurnLeft, 30),
    (Key::TurnRight, 30),
    (Key::Thrust, 40),
];

fn main() {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !env::args().any(|word| word == "--bench") {
        return;
    }
    let mut coarser = None;
    for vertices in [12, 120, 1200] {
        let text = rocks(vertices);
        let world = load(&text);
        let loading = quickest(|| drop(load(&text)));
        let step = quickest(|| play(world.clone())) / STEPS;
        print!(
            "{} vertices: loading takes {loading:.2?}, and a step {step:.2?}",
            vertices * ROCKS * ROCKS
        );
        if let Some((last_loading, last_step)) = coarser.replace((loading, step)) {
            let ratios = [
                loading.div_duration_f32(last_loading),
                step.div_duration_f32(last_step),
            ];
            print!(" ({:.1} and {:.2} times as long)", ratios[0], ratios[1]);
        }
        println!();
    }
}

fn quickest(run: impl Fn()) -> Duration {
    let time = || {
        let start = Instant::now();
        run();
        start.elapsed()
    };
    iter::repeat_with(time).take(RUNS).min().unwrap_or_default()
}

/// From the file's text to a world that is ready to step.
fn load(text: &str) -> World {
    let loaded = map::load(&Source::new("rocks.xp2", text), &Layers::default());
    let map = loaded.map.expect("the map is sound");
    World::new(Arc::new(map), loaded.rules, 1)
}

fn play(mut world: World) {
    let (ship, mut dice) = (Arc::new(Ship::default()), Pcg32::new(1, 0));
    let pilots = || (1..=SHIPS).map(PilotId);
    let join = |pilot| Command::Join(pilot, Entrant::human(Arc::clone(&ship), None));
    let mut commands: Vec<_> = pilots().map(join).collect();
    for step in 0..STEPS {
        for pilot in pilots().filter(|_| step % 20 == 0) {
            let down = KEYS.iter().filter(|it| dice.next_u32() % 100 < it.1);
            commands.push(Command::Input(
                pilot,
                down.map(|it| it.0).collect::<Keys>().into(),
            ));
        }
        world.step(&commands);
        commands.clear();
    }
}

/// A map whose rocks have so many `vertices` each. Gravity keeps the ships in touch with them.
fn rocks(vertices: i32) -> String {
    let side = ROCKS * SPACING;
    let mut text = format!(
        r#"<XPilotMap version="1.2"><GeneralOptions>
        <Option name="mapWidth" value="{side}"/><Option name="mapHeight" value="{side}"/>
        <Option name="edgeWrap" value="yes"/><Option name="gravity" value="-0.25"/>
        </GeneralOptions><Edgestyle id="edge"/><Polystyle id="rock" defedge="edge"/>"#
    );
    let cells = (0..ROCKS * ROCKS).map(|it| IVec2::new(it / ROCKS, it % ROCKS));
    for (index, cell) in cells.enumerate() {
        let centre = (cell * SPACING + SPACING / 2) * 64;
        let vertex = |number: i32| {
            let angle = TAU * (number % vertices) as f32 / vertices as f32;
            let radius = 130.0 + 30.0 * Vec2::from_angle(3.0 * angle + index as f32).y;
            centre + (Vec2::from_angle(angle) * radius * 64.0).as_ivec2()
        };
        let IVec2 { x, y } = vertex(0);
        text += &format!(r#"<Polygon x="{x}" y="{y}" style="rock">"#);
        for IVec2 { x, y } in (0..vertices).map(|it| vertex(it + 1) - vertex(it)) {
            text += &format!(r#"<Offset x="{x}" y="{y}"/>"#);
        }
        text.push_str("</Polygon>\n");
        if cell % 2 == IVec2::ZERO {
            let IVec2 { x, y } = centre + IVec2::Y * 200 * 64;
            text += &format!(r#"<Base team="1" x="{x}" y="{y}"/>"#);
        }
    }
    text + "</XPilotMap>"
}
