//! The simulation as a library: flies one ship by a script of keys, with no server and no window.
//!
//! Reads a scenario as JSON on standard input, and prints the state after each step:
//!
//! ```sh
//! cargo run --example scenario < examples/scenario.json
//! ```

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use glam::Vec2;
use serde::Deserialize;
use serde_json::{Value, json};
use xpilot_formats::options::Layers;
use xpilot_formats::{Ship, Source, map};
use xpilot_pilot::{Control, HandlingSet, Heading, Key, Keys, PilotId};
use xpilot_sim::{Command, Entrant, Placement, World};

const PILOT: PilotId = PilotId(1);

#[derive(Deserialize)]
struct Scenario {
    /// The text of a map file.
    map: String,
    ship: String,
    pilot: Settings,
    start: Start,
    keys: Vec<KeyChange>,
    steps: u32,
}

#[derive(Deserialize)]
struct Settings {
    power: f32,
    turn_speed: f32,
    turn_resistance: f32,
}

#[derive(Deserialize)]
struct Start {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    heading: i32,
    fuel: f64,
    shield: bool,
}

/// Keys stay as they are until changed.
#[derive(Deserialize)]
struct KeyChange {
    frame: u32,
    down: Vec<String>,
    up: Vec<String>,
}

fn main() -> Result<()> {
    let scenario: Scenario =
        serde_json::from_reader(io::stdin().lock()).context("cannot read the scenario")?;
    let mut world = load(&scenario.map)?;
    let mut commands = join(&scenario)?;
    let mut keys = Keys::NONE;
    keys.set(Key::Shield, scenario.start.shield);

    let mut frames = Vec::new();
    for frame in 0..scenario.steps {
        for change in scenario.keys.iter().filter(|change| change.frame == frame) {
            for (names, held) in [(&change.down, true), (&change.up, false)] {
                for name in names {
                    keys.set(key_named(name)?, held);
                }
            }
            commands.push(Command::Input(PILOT, keys.into()));
        }
        world.step(&commands);
        commands.clear();
        frames.push(state(&world));
    }
    Ok(serde_json::to_writer(
        io::BufWriter::new(io::stdout().lock()),
        &frames,
    )?)
}

fn load(text: &str) -> Result<World> {
    let loaded = map::load(&Source::new("map", text), &Layers::default());
    if let Some(error) = loaded.diagnostics.iter().find(|found| found.is_error()) {
        bail!("{error}");
    }
    Ok(World::new(
        Arc::new(loaded.map.context("the map has no grid")?),
        loaded.rules,
        1,
    ))
}

/// The commands that seat the pilot and put the ship where the scenario starts.
fn join(
    Scenario {
        ship, pilot, start, ..
    }: &Scenario,
) -> Result<Vec<Command>> {
    let (ship, _warnings) =
        Ship::parse(ship).map_err(|found| anyhow!("the ship is refused: {}", found[0]))?;
    let placement = Placement {
        position: Vec2::new(start.x, start.y),
        velocity: Vec2::new(start.vx, start.vy),
        heading: Heading::new(start.heading),
        // Fuel is counted in 256ths, and narrowing first could round it up to the next.
        fuel: (start.fuel * 256.0).trunc() as f32 / 256.0,
        shield: start.shield,
    };
    let tune = |control, value| Command::Tune(PILOT, HandlingSet::Active, control, value);
    Ok(vec![
        Command::Join(PILOT, Entrant::human(Arc::new(ship), None)),
        tune(Control::Power, pilot.power),
        tune(Control::TurnSpeed, pilot.turn_speed),
        tune(Control::TurnResistance, pilot.turn_resistance),
        Command::Place(PILOT, placement),
    ])
}

/// `KEY_TURN_LEFT` is [`Key::TurnLeft`].
fn key_named(name: &str) -> Result<Key> {
    let bare = name.trim_start_matches("KEY_").replace('_', "");
    let found = Key::ALL
        .iter()
        .find(|key| format!("{key:?}").eq_ignore_ascii_case(&bare));
    found
        .copied()
        .with_context(|| format!("there is no key called {name:?}"))
}

fn state(world: &World) -> Value {
    let point = |position: Vec2| json!({ "x": position.x, "y": position.y });
    let shots: Vec<_> = world.shots().map(point).collect();
    let ball = world.balls().next().map(point);
    match world.placement(PILOT) {
        Some(Placement {
            position,
            velocity,
            heading,
            fuel,
            shield,
        }) => json!({
            "alive": true, "x": position.x, "y": position.y, "vx": velocity.x, "vy": velocity.y,
            "heading": heading.steps(), "fuel": fuel, "shield": shield, "shots": shots, "ball": ball,
        }),
        None => json!({ "alive": false, "shots": shots, "ball": ball }),
    }
}
