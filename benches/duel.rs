//! Two robots with no server and no clock: the ticks that a second of CPU time gives.
//!
//! `XPILOT_BENCH_MAP` names a map. Without it they fight in 60 x 60 blocks of caves.
//! `XPILOT_BENCH_STEPS` gives the steps of a tick, and `XPILOT_BENCH_TICKS` the length of the fight.

mod caves;

use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};
use xpilot_pilot::{Control, HandlingSet, PilotId, View};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Command, Entrant, Event, World};

const PILOTS: [PilotId; 2] = [PilotId(1), PilotId(2)];

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if !env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let source = match env::var_os("XPILOT_BENCH_MAP") {
        Some(path) => Source::decode("the map", &fs::read(path)?)?,
        None => Source::new("caves", caves::map(60, 20)),
    };
    let ticks = env::var("XPILOT_BENCH_TICKS").map_or(Ok(1_000_000), |text| text.parse())?;
    let mut layers = Layers::stock();
    if let Ok(steps) = env::var("XPILOT_BENCH_STEPS") {
        layers.set("stepsPerTick", &steps)?;
    }
    let loaded = map::load(&source, &layers);
    let map = Arc::new(loaded.map.context("the map has no grid")?);
    let chart = Chart::new(Arc::clone(&map), &loaded.rules);
    let mut character = Character::default();
    character.skill = loaded.rules.robot_skill as u8;
    let robots = || PILOTS.map(|id| Robot::new(id, None, character, 1));
    let mut start = World::new(map, loaded.rules, 1);
    tick(&mut start, &joining(&robots()), |_| {});

    let (mut script, mut objects, mut flying, mut deaths) = (Vec::new(), 0, 0, 0);
    let digest = fight(start.clone(), robots(), &chart, ticks, |world, commands| {
        script.push(commands.clone());
        let is_death = |event: &&Event| matches!(event, Event::Killed { .. });
        tick(world, commands, |events| {
            deaths += events.iter().filter(is_death).count()
        });
        objects += world.object_count();
        flying += PILOTS.iter().filter_map(|&id| world.placement(id)).count();
    });
    let [objects, flying] = [objects, flying].map(|sum| sum as f64 / ticks as f64);
    println!(
        "{ticks} ticks of {} steps: {deaths} deaths; {flying:.1} ships and {objects:.0} objects in flight",
        start.pace().steps()
    );

    time("with the robots", ticks, digest, || {
        fight(start.clone(), robots(), &chart, ticks, |world, keys| {
            tick(world, keys, |_| {})
        })
    })?;
    time("their keys played again", ticks, digest, || {
        let mut world = start.clone();
        script
            .iter()
            .for_each(|keys| tick(&mut world, keys, |_| {}));
        world.digest()
    })
}

/// The commands go into its first step.
fn tick(world: &mut World, commands: &[Command], mut hear: impl FnMut(&[Event])) {
    hear(world.step(commands));
    (1..world.pace().steps()).for_each(|_| hear(world.step(&[])));
}

fn joining(robots: &[Robot; 2]) -> Vec<Command> {
    let mut commands = Vec::new();
    for (id, robot) in PILOTS.into_iter().zip(robots) {
        commands.push(Command::Join(id, Entrant::robot(Arc::default(), None)));
        let tune = |it| Command::Tune(id, HandlingSet::Active, it, robot.handling().get(it));
        commands.extend(Control::ALL.map(tune));
    }
    commands
}

/// Gives the digest at the end.
fn fight(
    mut world: World,
    mut robots: [Robot; 2],
    chart: &Chart,
    ticks: usize,
    mut run_tick: impl FnMut(&mut World, &[Command; 2]),
) -> u64 {
    let mut view = View::default();
    for _ in 0..ticks {
        let commands = [0, 1].map(|seat| {
            let input = robots[seat].coast(world.steps()).unwrap_or_else(|| {
                world.view_into(PILOTS[seat], Robot::VIEWPORT, &mut view);
                robots[seat].fly(chart, &view)
            });
            Command::Input(PILOTS[seat], input)
        });
        run_tick(&mut world, &commands);
    }
    world.digest()
}

/// The median of three runs, each of which must end in `digest`.
fn time(title: &str, ticks: usize, digest: u64, run: impl Fn() -> u64) -> Result<()> {
    let mut seconds = [0.0; 3];
    for seconds in &mut seconds {
        let before = caves::cpu_seconds("duel");
        ensure!(run() == digest, "the game did not repeat");
        *seconds = caves::cpu_seconds("duel") - before;
    }
    seconds.sort_by(f64::total_cmp);
    let rate = ticks as f64 / seconds[1];
    println!("{title}: {rate:.0} ticks a CPU second");
    Ok(())
}
