//! How well robots race, play ball and fight on the corpus's maps, and what they cost.
//!
//! `cargo bench -p xpilot-robots` runs every trial; `-- race`, say, runs those with that in their
//! name. All but the times are the same in every run.

#[path = "../tests/robots/arena.rs"]
mod arena;

use std::time::Duration;

use xpilot_formats::Source;
use xpilot_formats::map::{Mode, Team};
use xpilot_formats::options::Layers;
use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{Event, Outcome};

use arena::Arena;

/// An hour at 14 ticks a second. It is the same number of ticks on a map with another rate.
const HOUR: u32 = 50_400;
const ACE: u8 = 9;

type Corpus = [(String, Source)];

fn main() {
    let corpus = arena::corpus();
    let filter = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    let trials = [
        ("grand prix", grand_prix as fn(&Corpus)),
        ("ball game", ball_game),
        ("race maps", race_maps),
        ("ladder", ladder),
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

fn open(corpus: &Corpus, name: &str, seed: u64) -> Arena {
    let source = corpus
        .iter()
        .find(|(found, _)| found == name)
        .map(|(_, source)| source);
    source
        .and_then(|source| Arena::load(source, &Layers::stock(), seed))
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
        (sum.0 + arena.thinking.0, sum.1 + arena.thinking.1)
    });
    1e6 * time.as_secs_f64() / f64::from(calls)
}

/// In seconds at the map's own rate.
fn best_lap(arena: &Arena) -> f32 {
    let laps = arena.events.iter().filter_map(|event| match event {
        Event::LapCompleted { ticks, .. } => Some(*ticks as f32),
        _ => None,
    });
    laps.fold(f32::INFINITY, f32::min) / arena.world.rules().frames_per_second as f32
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
        let arena = Arena::load(source, &Layers::stock(), 1);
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

/// One against one for three hours.
fn ladder(corpus: &Corpus) {
    for skills in [[5, 1], [ACE, 5], [ACE, 1]] {
        let run = |seed| {
            let mut arena = open(corpus, "globe.xp", seed);
            for skill in skills {
                arena.add_robot(skill, None);
            }
            arena.run(HOUR);
            arena
        };
        let arenas = [1, 2, 3].map(run);
        let [won, lost] = [1, 2].map(|id| {
            arenas
                .iter()
                .flat_map(Arena::killers)
                .filter(|killer| killer.0 == id)
                .count()
        });
        println!(
            "  skill {} against {}: {won} kills to {lost}, {:.1} µs",
            skills[0],
            skills[1],
            cost(&arenas)
        );
    }
}

/// Four robots for 2,000 ticks on every map that loads.
fn all_maps(corpus: &Corpus) {
    for skill in [1, 5, ACE] {
        let (mut maps, mut kills, mut crashes, mut gave_up, mut costs) = (0, 0, 0, 0, 0.0);
        for mut arena in corpus
            .iter()
            .filter_map(|(_, source)| Arena::load(source, &Layers::stock(), 1))
        {
            arena.fill(4, skill);
            arena.run(2000);
            maps += 1;
            kills += arena.killers().count();
            crashes += arena.crashed().count();
            gave_up += u32::from(arena.pressed.contains(Key::SelfDestruct));
            costs += cost([&arena]);
        }
        println!(
            "  skill {skill}: {maps} maps, {kills} kills, {crashes} crashes, stranded on {gave_up} maps, {:.1} µs",
            costs / f64::from(maps)
        );
    }
}
