//! Robots, and a pilot who hits keys at random, play on real maps while the world is checked each step.
//!
//! `XPILOT_SOAK=all` takes every map instead of a share, and `XPILOT_SOAK=NAME.xp` or `NAME.xp2` takes one.

mod rock;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use glam::Vec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use xpilot_formats::Source;
use xpilot_formats::map;
use xpilot_formats::options::Layers;
use xpilot_pilot::{Control, HandlingSet, Item, Key, Keys, PilotId, View, Viewport};
use xpilot_robots::{Character, Chart, Robot};
use xpilot_sim::{Command, Entrant, Event, TANK_IDS, Thing, World};

use crate::rock::Rock;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus");

const SEED: u64 = 1;
/// Steps on a block map, at each pace, and ticks on a polygon map.
const LENGTH: u32 = 5000;
const ROBOTS: u16 = 4;
const MONKEY: PilotId = PilotId(ROBOTS);
/// The sum of the world's limits on each kind, rounded up.
const MOST_OBJECTS: usize = 48_000;
/// A round cannot be shorter than a ship's way home.
const SHORTEST_ROUND_SECONDS: i32 = 3;

struct Soak {
    world: World,
    rock: Rock,
    chart: Chart,
    robots: Vec<Robot>,
    commands: Vec<Command>,
    monkey_s_keys: Keys,
    dice: Pcg32,
    view: View,
    tally: Tally,
}

#[derive(Debug, Default)]
struct Tally {
    deaths: u32,
    rounds: u32,
    most_objects: usize,
}

impl Soak {
    /// `None` for a map with errors.
    fn load(path: &Path, is_fine: bool) -> Option<Self> {
        let source = Source::decode("map", &fs::read(path).expect("a readable map")).ok()?;
        let mut layers = Layers::stock();
        layers.set_fine_pace(is_fine);
        let loaded = Some(map::load(&source, &layers)).filter(|map| !map.has_errors())?;
        let map = Arc::new(loaded.map?);
        let mut soak = Self {
            rock: Rock::of(&map),
            chart: Chart::new(Arc::clone(&map), &loaded.rules),
            world: World::new(map, loaded.rules, SEED),
            robots: Vec::new(),
            commands: Vec::new(),
            monkey_s_keys: Keys::NONE,
            dice: Pcg32::new(SEED, 0),
            view: View::default(),
            tally: Tally::default(),
        };
        soak.seat_pilots();
        Some(soak)
    }

    fn seat_pilots(&mut self) {
        self.world.share_bases();
        let teams: BTreeSet<_> = self
            .world
            .map()
            .bases()
            .iter()
            .map(|base| base.team)
            .collect();
        for (id, &team) in (0..ROBOTS).map(PilotId).zip(teams.iter().cycle()) {
            let robot = Robot::new(id, team, Character::default(), SEED);
            self.commands
                .push(Command::Join(id, Entrant::robot(Arc::default(), team)));
            self.commands.extend(Control::ALL.map(|control| {
                Command::Tune(
                    id,
                    HandlingSet::Active,
                    control,
                    robot.handling().get(control),
                )
            }));
            self.robots.push(robot);
        }
        self.commands
            .push(Command::Join(MONKEY, Entrant::default()));
    }

    /// It is showered with items, so that those a map never gives are used there too.
    fn play_monkey(&mut self) {
        let key = Key::ALL[self.dice.next_u32() as usize % Key::ALL.len()];
        self.monkey_s_keys
            .set(key, !self.monkey_s_keys.contains(key) && key != Key::Pause);
        self.commands
            .push(Command::Input(MONKEY, self.monkey_s_keys.into()));
        if let Some(ship) = self
            .world
            .placement(MONKEY)
            .filter(|_| self.world.steps().is_multiple_of(8))
        {
            let item = Item::ALL[self.dice.next_u32() as usize % Item::ALL.len()];
            self.commands.push(Command::Spawn {
                thing: Thing::Pack { item, count: 1 },
                position: ship.position,
                velocity: Vec2::ZERO,
            });
        }
    }

    fn step(&mut self) {
        self.play_monkey();
        for event in self.world.step(&std::mem::take(&mut self.commands)) {
            match event {
                Event::Killed { .. } => self.tally.deaths += 1,
                Event::RoundEnded { .. } => self.tally.rounds += 1,
                Event::GameOver { .. } => self.commands.push(Command::NewGame),
                Event::Refused(pilot) => panic!("{pilot:?} was refused"),
                _ => {}
            }
        }
        self.tally.most_objects = self.tally.most_objects.max(self.world.object_count());
        assert!(self.tally.most_objects <= MOST_OBJECTS, "{:?}", self.tally);
        assert!(self.world.pilots().count() <= usize::from(ROBOTS) + 1 + TANK_IDS.len());

        for pilot in self.world.pilots() {
            let robot = self.robots.get_mut(usize::from(pilot.0));
            let sparks = if pilot == MONKEY {
                Viewport::ALL_SPARKS
            } else {
                0
            };
            assert!(self.world.view_into(
                pilot,
                Viewport {
                    sparks,
                    ..Robot::VIEWPORT
                },
                &mut self.view
            ));
            check_numbers(&self.world, pilot, &self.view);
            check_walls(&self.world, &self.rock, pilot, &self.view);
            if let Some(robot) = robot.filter(|_| self.view.step.is_last()) {
                self.commands
                    .push(Command::Input(pilot, robot.fly(&self.chart, &self.view)));
            }
        }
    }

    fn run(mut self, steps: u32) -> Tally {
        (0..steps).for_each(|_| self.step());
        let shortest = self.world.rules().ticks(SHORTEST_ROUND_SECONDS) as u32;
        assert!(
            self.tally.rounds <= self.world.tick() / shortest,
            "{:?}",
            self.tally
        );
        self.tally
    }
}

fn check_numbers(world: &World, pilot: PilotId, view: &View) {
    let (tick, size) = (world.tick(), world.map().extent().size().as_vec2());
    let things = (view.shots.iter().map(|it| (it.position, it.velocity)))
        .chain(view.sparks.iter().map(|it| (it.position, it.velocity)))
        .chain(view.balls.iter().map(|it| (it.position, it.velocity)))
        .chain(view.objects.iter().map(|it| (it.position, it.velocity)))
        .chain([(view.centre, view.velocity)]);
    for (position, velocity) in things {
        let on_map = position.cmpge(Vec2::ZERO).all() && position.cmple(size).all();
        assert!(
            on_map && velocity.is_finite(),
            "tick {tick}: something at {position} moves by {velocity}"
        );
    }
    let score = world.standing(pilot).expect("a pilot").score;
    assert!(
        score.is_finite(),
        "tick {tick}: {pilot:?} has {score} points"
    );
}

fn check_walls(world: &World, rock: &Rock, pilot: PilotId, view: &View) {
    // A blinded pilot's view does not tell whether its ship is phased.
    let own = view.ships.iter().find(|ship| ship.pilot == pilot);
    let Some(place) = world
        .placement(pilot)
        .filter(|_| own.is_some_and(|ship| !ship.devices.phasing))
    else {
        return;
    };
    let outline = world.shape(pilot).expect("a pilot").outline().iter();
    let outline = Vec::from_iter(outline.map(|&point| place.heading.rotate(point).as_dvec2()));
    if let Some(point) = rock.fault(place.position.as_dvec2(), &outline) {
        panic!(
            "tick {}: {pilot:?} is in a wall at {point}: {place:?}",
            world.tick()
        );
    }
}

/// Those that `XPILOT_SOAK` asks for, or else a `share` of the folder's.
fn chosen_maps(folder: &str, share: usize) -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(CORPUS).join(folder)).expect("../shared has the maps");
    let mut maps: Vec<_> = folder.map(|entry| entry.expect("a file").path()).collect();
    maps.retain(|path| path.extension().is_none_or(|it| it != "md"));
    maps.sort();
    match env::var("XPILOT_SOAK").as_deref() {
        Ok("all") => maps,
        Ok(name) => Vec::from_iter(maps.into_iter().filter(|path| path.ends_with(name))),
        Err(_) => {
            let mut dice = Pcg32::new(SEED, 1);
            (0..share)
                .map(|_| maps.swap_remove(dice.next_u32() as usize % maps.len()))
                .collect()
        }
    }
}

/// `play` gives `None` for a map with errors.
fn soak_each<T: Debug>(maps: Vec<PathBuf>, play: fn(&Path) -> Option<T>) {
    let (mut played, mut failed) = (0, Vec::new());
    for path in &maps {
        let name = path.file_name().expect("a file");
        match catch_unwind(|| play(path)) {
            Ok(Some(tallies)) => {
                println!("{name:?}: {tallies:?}");
                played += 1;
            }
            Ok(None) => println!("{name:?} has errors"),
            Err(_) => {
                println!("{name:?} FAILED");
                failed.push(name);
            }
        }
    }
    println!("{played} maps passed");
    assert!(
        failed.is_empty() && (played > 0 || maps.is_empty()),
        "failed: {failed:?}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_maps_survive_five_thousand_steps_at_both_paces() {
    soak_each(chosen_maps("maps", 6), |path| {
        let play = |is_fine| Some(Soak::load(path, is_fine)?.run(LENGTH));
        Some([play(false)?, play(true)?])
    });
}

#[test]
#[ignore = "needs ../shared"]
fn real_polygon_maps_survive_five_thousand_ticks() {
    soak_each(chosen_maps("polygon-maps", 3), |path| {
        let soak = Soak::load(path, false)?;
        let steps = LENGTH * u32::from(soak.world.pace().steps());
        Some(soak.run(steps))
    });
}
