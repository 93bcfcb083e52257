//! How well robots race, play ball and fight on the corpus's maps, and what they cost.
//!
//! `cargo bench -p xpilot-robots` runs every trial; `-- race`, say, runs those with that in their
//! name. All but the times are the same in every run. `XPILOT_BENCH_STEPS` gives the steps of a tick.

#[path = "../tests/robots/arena.rs"]
mod arena;
#[path = "../tests/robots/link.rs"]
mod link;

use std::time::Duration;

use xpilot_formats::Source;
use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::Layers;
use xpilot_pilot::{Key, Keys, PilotId};
use xpilot_sim::{Cause, Command, Entrant, Event, Outcome};

use arena::Arena;
use link::Link;

/// An hour at 14 ticks a second. It is the same number of ticks on a map with another rate.
const HOUR: u32 = 50_400;
const ACE: u8 = 9;
/// The default of `robotSkill`.
const USUAL: u8 = 4;

type Corpus = [(String, Source)];

fn main() {
    let corpus = arena::maps_in(arena::CORPUS);
    let filter = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    let trials = [
        ("grand prix", grand_prix as fn(&Corpus)),
        ("ball game", ball_game),
        ("race maps", race_maps),
        ("ladder", ladder),
        ("aces", aces),
        ("remote", remote),
        ("built in", built_in),
        ("crowd", crowd),
        ("all maps", all_maps),
    ];
    for (name, trial) in trials
        .into_iter()
        .filter(|(name, _)| name.contains(&filter))
    {
        println!("{name}");
        trial(&corpus);
    }
}

fn layers() -> Layers {
    let mut layers = Layers::stock();
    if let Ok(steps) = std::env::var("XPILOT_BENCH_STEPS") {
        layers.set("stepsPerTick", &steps).expect("it is a number");
    }
    layers
}

fn open(corpus: &Corpus, name: &str, seed: u64) -> Arena {
    let source = corpus
        .iter()
        .find(|(found, _)| found == name)
        .map(|(_, source)| source);
    source
        .and_then(|source| Arena::load(source, &layers(), seed))
        .expect("the map is in the corpus and sound")
}

fn count(arenas: &[Arena], wanted: impl Fn(&Event) -> bool) -> usize {
    arenas
        .iter()
        .flat_map(|arena| &arena.events)
        .filter(|event| wanted(event))
        .count()
}

/// Microseconds for one robot's tick.
fn cost<'a>(arenas: impl IntoIterator<Item = &'a Arena>) -> f64 {
    let (time, calls) = arenas.into_iter().fold((Duration::ZERO, 0), |sum, arena| {
        (sum.0 + arena.effort.thinking, sum.1 + arena.effort.ticks)
    });
    1e6 * time.as_secs_f64() / f64::from(calls)
}

/// In seconds at the map's own rate.
fn best_lap(arena: &Arena) -> f32 {
    let laps = arena.events.iter().filter_map(|event| match event {
        Event::LapCompleted { ticks, .. } => Some(*ticks as f32),
        _ => None,
    });
    laps.fold(f32::INFINITY, f32::min) / arena.world.rules().ticks_per_second()
}

fn is_finish(event: &Event) -> bool {
    matches!(event, Event::Finished { .. })
}

/// Five runs of an hour with four robots, as the originals were measured.
fn grand_prix(corpus: &Corpus) {
    for skill in [1, 5, ACE] {
        let run = |seed| {
            let mut arena = open(corpus, "grandprix.xp", seed);
            arena.fill(4, skill);
            arena.run(HOUR);
            arena
        };
        let arenas = [1, 2, 3, 4, 5].map(run);
        println!(
            "  skill {skill}: {} laps, {} finishes, best lap {:.1} s, {:.2} crashes a robot-hour, {:.1} µs",
            count(&arenas, |event| matches!(event, Event::LapCompleted { .. })),
            count(&arenas, is_finish),
            arenas.iter().map(best_lap).fold(f32::INFINITY, f32::min),
            arenas.iter().flat_map(Arena::crashed).count() as f32 / 20.0,
            cost(&arenas),
        );
    }
}

/// Two aces against two of skill 5 for an hour, for each pair of the map's teams and from both sides.
fn ball_game(corpus: &Corpus) {
    let is_ace = |pilot: PilotId| pilot.0 <= 2;
    let mut arenas = Vec::new();
    for (seed, sides) in (1..).zip([[2, 3], [3, 2], [2, 4], [4, 2], [3, 4], [4, 3]]) {
        let [aces, others] = sides.map(Team::new);
        let mut arena = open(corpus, "blood-music2.xp", seed);
        for (skill, team) in [(ACE, aces), (ACE, aces), (5, others), (5, others)] {
            arena.add_robot(skill, team);
        }
        arena.run(HOUR);
        let game = std::slice::from_ref(&arena);
        let [won, lost] = [aces, others].map(|side| count(game, |event| matches!(event, Event::RoundEnded { outcome: Outcome::Team(team, _), .. } if Some(*team) == side)));
        let [cashed, conceded] = [aces, others].map(|side| {
            count(
                game,
                |event| matches!(event, Event::BallCashed { team, .. } if Some(*team) == side),
            )
        });
        println!(
            "  aces as team {} against {}: rounds {won} to {lost}, balls cashed {cashed} to {conceded}",
            sides[0], sides[1]
        );
        arenas.push(arena);
    }
    println!(
        "  {} balls replaced, {} targets destroyed, {:.2} crashes an ace-hour, {:.1} µs",
        count(&arenas, |event| matches!(event, Event::BallReplaced { .. })),
        count(&arenas, |event| matches!(
            event,
            Event::TargetDestroyed { .. }
        )),
        arenas
            .iter()
            .flat_map(Arena::crashed)
            .filter(|&pilot| is_ace(pilot))
            .count() as f32
            / 12.0,
        cost(&arenas),
    );
}

/// One ace has an hour to finish a race.
fn race_maps(corpus: &Corpus) {
    let (mut races, mut finished) = (0, 0);
    for (name, source) in corpus {
        let arena = Arena::load(source, &layers(), 1);
        let Some(mut arena) = arena.filter(|arena| arena.world.map().mode() == Mode::Race) else {
            continue;
        };
        arena.fill(1, ACE);
        let done = arena.run_to(HOUR, is_finish);
        println!(
            "  {name:20} {} after {} ticks, best lap {:.1} s, {} deaths",
            if done { "finished" } else { "unfinished" },
            arena.world.tick(),
            best_lap(&arena),
            arena.deaths().count(),
        );
        races += 1;
        finished += u32::from(done);
    }
    println!("  {finished} of {races} finished");
}

/// Each skill for an hour against the next below, and for an hour against a ship that does nothing.
fn ladder(corpus: &Corpus) {
    const DUCK: PilotId = PilotId(99);
    for skill in 1..=ACE {
        let mut duel = open(corpus, "globe.xp", 1);
        let pair = [skill, (skill - 1).max(1)].map(|skill| duel.add_robot(skill, None));
        duel.run(HOUR);
        let [won, lost] = pair.map(|id| duel.killers().filter(|&killer| killer == id).count());

        let mut hunt = open(corpus, "globe.xp", 1);
        hunt.add_robot(skill, None);
        hunt.command(Command::Join(
            DUCK,
            Entrant::human(Default::default(), None),
        ));
        for tick in 0..HOUR {
            // A new ship's shield comes down once its key has been pressed.
            let shielded = hunt.world.placement(DUCK).is_some_and(|ship| ship.shield);
            let key = (shielded && tick.is_multiple_of(2)).then_some(Key::Shield);
            hunt.command(Command::Input(DUCK, Keys::from_iter(key).into()));
            hunt.run(1);
        }
        println!(
            "  skill {skill}: {won} kills to {lost}, {:.1} µs; a sitting duck shot {} times",
            cost([&duel]),
            hunt.killers().count(),
        );
    }
}

/// Two aces with shields for an hour.
fn aces(corpus: &Corpus) {
    let mut arena = open(corpus, "globe.xp", 1);
    arena.fill(2, ACE);
    arena.run(HOUR);
    let (kills, deaths) = (arena.killers().count(), arena.deaths().count());
    println!("  {kills} kills in {deaths} deaths");
}

/// An ace at the end of a link, against four robots of the usual skill for an hour.
fn remote(corpus: &Corpus) {
    let links = [
        ("no network", [0.0, 0.0], false),
        ("exact views, half a tick late", [0.5, 0.5], false),
        ("exact views, 0.75 to 1.25 ticks late", [0.75, 1.25], false),
        ("exact views, 1.75 ticks late", [1.75, 1.75], false),
        ("whole pixels", [0.0, 0.0], true),
        ("whole pixels, 1 tick late", [1.0, 1.0], true),
        ("whole pixels, 1 or 2 ticks late", [1.0, 2.0], true),
        ("whole pixels, 4 ticks late", [4.0, 4.0], true),
    ];
    for (name, ticks, is_coarse) in links {
        let mut arena = open(corpus, "globe.xp", 1);
        let ace = arena.add_robot(ACE, None);
        arena.fill(4, USUAL);
        let steps = ticks.map(|ticks: f32| (ticks * f32::from(arena.world.pace().steps())) as u64);
        arena.link = Some(Link::new(steps, is_coarse));
        arena.run(HOUR);
        println!(
            "  {name}: {} kills, {} deaths, of which {} crashes",
            arena.killers().filter(|&killer| killer == ace).count(),
            arena.deaths().filter(|&(victim, _)| victim == ace).count(),
            arena.crashed().filter(|&victim| victim == ace).count(),
        );
    }
}

/// Four robots for half an hour on each of our own maps.
fn built_in(_: &Corpus) {
    let maps = arena::maps_in(arena::BUILT_IN).into_iter();
    // A drawing is only the source of the polygon map beside it.
    for (name, source) in maps.filter(|(name, _)| !name.ends_with(".svg")) {
        for skill in [1, USUAL, ACE] {
            let mut arena = Arena::load(&source, &layers(), 1).expect("our maps are sound");
            arena.fill(4, skill);
            arena.run(HOUR / 2);
            let game = std::slice::from_ref(&arena);
            println!(
                "  {name:12} skill {skill}: {} kills, {} crashes, {} given up, {} balls cashed, {} laps, {} finishes, best lap {:.1} s, {:.1} µs",
                arena.killers().count(),
                arena.crashed().count(),
                arena
                    .deaths()
                    .filter(|(_, cause)| matches!(cause, Cause::SelfDestruct))
                    .count(),
                count(game, |event| matches!(event, Event::BallCashed { .. })),
                count(game, |event| matches!(event, Event::LapCompleted { .. })),
                count(game, is_finish),
                best_lap(&arena),
                cost(game),
            );
        }
    }
}

/// What a tick costs with many robots of the usual skill.
fn crowd(corpus: &Corpus) {
    for (name, robots) in [("globe.xp", 32), ("globe.xp", 256)] {
        let mut arena = open(corpus, name, 1);
        arena.fill(robots, USUAL);
        arena.run(1_000_000 / robots as u32);
        println!(
            "  {robots} robots on {name}: {:.1} µs, a view in {}% of ticks, {} kills",
            cost([&arena]),
            100 * arena.effort.looks / arena.effort.ticks,
            arena.killers().count(),
        );
    }
}

/// Four robots for 2,000 ticks on every map that loads.
fn all_maps(corpus: &Corpus) {
    for skill in [1, 5, ACE] {
        let (mut maps, mut kills, mut crashes, mut costs) = (0, 0, 0, 0.0);
        let (mut gave_up, mut idle) = (Vec::new(), Vec::new());
        for (name, source) in corpus {
            let Some(mut arena) = Arena::load(source, &layers(), 1) else {
                continue;
            };
            arena.fill(4, skill);
            let has_idler = arena.run_and_find_one_idle(2000);
            if arena.pressed.contains(Key::SelfDestruct) {
                gave_up.push(name);
            } else if has_idler {
                idle.push(name);
            }
            maps += 1;
            kills += arena.killers().count();
            crashes += arena.crashed().count();
            costs += cost([&arena]);
        }
        println!(
            "  skill {skill}: {maps} maps, {kills} kills, {crashes} crashes, {:.1} µs",
            costs / f64::from(maps)
        );
        println!("    a self-destruct on {}: {gave_up:?}", gave_up.len());
        println!("    an idle robot on {} more: {idle:?}", idle.len());
    }
}
