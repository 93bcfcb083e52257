//! Positions drawn between ticks, against the simulation's paths.
//!
//! Each view goes through the real wire format, and through the client's tracker if it then has no
//! velocities. What a back end would draw, `position + velocity * t`, is compared with the straight
//! line between the thing's true places at this tick and the next.

use glam::{IVec2, Vec2};
use xpilot_client::Tracker;
use xpilot_formats::Map;
use xpilot_formats::map::{Block, Grid, cell_at};
use xpilot_pilot::View;
use xpilot_wire::{Dialect, Downlink, Extensions, FrameWriter, Version};

use crate::dogfight::Dogfight;

const ROBOTS: u16 = 8;
const SEEDS: [u64; 3] = [1, 2, 3];
/// Five minutes.
const TICKS: u32 = 4200;
const SIZE: IVec2 = IVec2::new(1024, 768);
/// The repaints of a 60 Hz display within a tick, more or less.
const MOMENTS: [f32; 4] = [0.125, 0.375, 0.625, 0.875];
/// In pixels: a ship this near a wall, or twice as near another ship, may bounce.
const REACH: f32 = 20.0;
/// A ship that goes farther in a tick has jumped, and has no path.
const JUMP: f32 = 100.0;

/// In pixels.
#[derive(Default)]
struct Errors {
    all: Vec<f32>,
    away_from_bounces: Vec<f32>,
}

/// One way of getting the game to the screen.
struct Way {
    name: &'static str,
    dialect: Dialect,
    smooth: bool,
    ships: Errors,
    shots: Errors,
}

/// A thing's true motion over one tick.
struct Path {
    from: Vec2,
    step: Vec2,
    may_bounce: bool,
}

pub(crate) fn run() {
    let mut ways = [
        ("with the extension", Some(Extensions::all()), true),
        ("without it", None, true),
        ("smooth motion off", Some(Extensions::all()), false),
    ]
    .map(|(name, extensions, smooth)| Way {
        name,
        dialect: Dialect::new(Version::NEWEST, extensions),
        smooth,
        ships: Errors::default(),
        shots: Errors::default(),
    });
    SEEDS.into_iter().for_each(|seed| replay(seed, &mut ways));
    println!(
        "motion: error in pixels; the median of all, and the 99th percentile away from bounces and of all"
    );
    for way in ways {
        for (kind, errors) in [("ships", way.ships), ("shots", way.shots)] {
            let counts = (errors.away_from_bounces.len(), errors.all.len());
            let ([median, high, _], [_, clear, _]) = (
                crate::spread(errors.all),
                crate::spread(errors.away_from_bounces),
            );
            println!(
                "  {:18} {kind}: {median:5.2} {clear:5.2} {high:5.2}  ({} of {} samples)",
                way.name, counts.0, counts.1
            );
        }
    }
}

fn replay(seed: u64, ways: &mut [Way]) {
    let mut fight = Dogfight::new(ROBOTS, seed);
    let map = fight.world.map().clone();
    let grid = blocks(&map);
    let mut ends = Vec::from_iter(
        ways.iter()
            .map(|way| (FrameWriter::new(way.dialect, &map), Tracker::default())),
    );
    for _ in 0..TICKS {
        let truth = fight.view(SIZE);
        fight.step();
        let (ships, shots) = (ship_paths(&truth, &fight), shot_paths(&truth, &fight));
        for (way, (writer, tracker)) in ways.iter_mut().zip(&mut ends) {
            let mut datagram = Vec::new();
            writer.write(&mut datagram, &truth, 0, None);
            let Ok(Downlink::Frame(frame, _)) =
                Downlink::read(&datagram, way.dialect, Some(map.extent()))
            else {
                panic!("tick {} is no frame", truth.tick);
            };
            let mut view = frame.view;
            if !view.has_velocities {
                tracker.follow(&mut view, &map);
            }
            let pace = f32::from(u8::from(way.smooth));
            for ship in &view.ships {
                way.ships
                    .add(ship.position, ship.velocity * pace, &ships, grid);
            }
            for shot in &view.shots {
                way.shots
                    .add(shot.position, shot.velocity * pace, &shots, grid);
            }
        }
    }
}

impl Errors {
    /// What is gone at the next tick has no path to compare with.
    fn add(&mut self, position: Vec2, velocity: Vec2, paths: &[Path], grid: &Grid) {
        let distance = |path: &&Path| grid.offset(position, path.from).length();
        let nearest = paths
            .iter()
            .min_by(|one, other| distance(one).total_cmp(&distance(other)));
        if let Some(path) = nearest.filter(|path| distance(path) < 1.5) {
            let error = |t| {
                grid.offset(position + velocity * t, path.from + path.step * t)
                    .length()
            };
            self.all.extend(MOMENTS.map(error));
            if !path.may_bounce {
                self.away_from_bounces.extend(MOMENTS.map(error));
            }
        }
    }
}

fn ship_paths(truth: &View, next: &Dogfight) -> Vec<Path> {
    let grid = blocks(next.world.map());
    let later = next.view(2 * SIZE);
    let paths = truth.ships.iter().filter_map(|ship| {
        let to = later
            .ships
            .iter()
            .find(|it| it.pilot == ship.pilot)?
            .position;
        let (from, step) = (ship.position, grid.offset(ship.position, to));
        let mut others = truth.ships.iter().filter(|it| it.pilot != ship.pilot);
        // A bounce in the last tick spoils an estimate as much as one in this.
        let may_bounce = [from - step / 2.0, from, from + step / 2.0, to]
            .iter()
            .any(|&at| is_by_a_wall(at, grid))
            || others.any(|other| grid.offset(from, other.position).length() < 2.0 * REACH);
        (step.length() < JUMP).then_some(Path {
            from,
            step,
            may_bounce,
        })
    });
    paths.collect()
}

/// A shot that does not bounce keeps its velocity, but for gravity.
fn shot_paths(truth: &View, next: &Dogfight) -> Vec<Path> {
    let grid = blocks(next.world.map());
    let paths = truth.shots.iter().filter_map(|shot| {
        let from = shot.position;
        let mut steps = next.world.shots().map(|to| grid.offset(from, to));
        let step = steps.find(|step| step.distance(shot.velocity) < 1.5)?;
        Some(Path {
            from,
            step,
            may_bounce: false,
        })
    });
    paths.collect()
}

fn blocks(map: &Map) -> &Grid {
    map.blocks().expect("the fight is on a block map")
}

fn is_by_a_wall(place: Vec2, grid: &Grid) -> bool {
    let around = [-REACH, 0.0, REACH];
    let mut probes = around
        .iter()
        .flat_map(|&x| around.map(|y| place + Vec2::new(x, y)));
    probes.any(|probe| {
        matches!(
            grid.get(cell_at(probe)),
            None | Some(Block::Wall | Block::HalfWall(_) | Block::Fuel { .. })
        )
    })
}
