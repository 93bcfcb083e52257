//! Robots on the real polygon maps. With `--nocapture` these tests print what they measure.

use xpilot_formats::Source;
use xpilot_formats::map::Mode;
use xpilot_formats::options::Layers;
use xpilot_robots::{Character, Robot};
use xpilot_sim::Event;

use crate::arena::{Arena, CORPUS, maps_in};
use crate::stage::{ACE, DUMMY, HERO};

/// The 15 that can be played.
fn real_maps() -> Vec<(String, Source)> {
    let mut maps = maps_in(&CORPUS.replace("corpus/maps", "corpus/polygon-maps"));
    maps.retain(|(_, source)| Arena::load(source, &Layers::stock(), 1).is_some());
    assert_eq!(maps.len(), 15);
    maps
}

fn open(source: &Source, seed: u64) -> Arena {
    let mut layers = Layers::stock();
    // Otherwise the dummy would be paused, and a pilot who has lost would sit out.
    for (name, value) in [("maxIdleTime", "0"), ("limitedLives", "no")] {
        layers.set(name, value).expect("it is an option");
    }
    Arena::load(source, &layers, seed).expect("it is sound")
}

fn seconds(arena: &Arena) -> f32 {
    arena.world.tick() as f32 / arena.world.rules().ticks_per_second()
}

/// A robot and a ship that does nothing, on bases that the seed chooses.
fn against_a_dummy(source: &Source, skill: u8, seed: u64) -> Arena {
    let mut arena = open(source, seed);
    let map = arena.world.map();
    let mut teams: Vec<_> = map.bases().iter().map(|base| base.team).collect();
    teams.retain(|_| map.mode() == Mode::Teams);
    teams.sort();
    teams.dedup();
    let team = |seat: usize| *teams.get((seed as usize + seat) % teams.len().max(1))?;
    arena.add_robot(skill, team(0));
    arena.add_dummy(DUMMY, team(1));
    arena
}

#[test]
#[ignore = "needs ../shared"]
fn on_each_real_polygon_map_a_robot_leaves_its_base_and_kills_an_enemy_or_takes_a_ball() {
    for (name, source) in real_maps() {
        let times = [Character::default().skill, ACE].map(|skill| {
            [1, 2, 3].map(|seed| {
                let mut arena = against_a_dummy(&source, skill, seed);
                let (mut base, mut has_left) = (None, false);
                let has_arrived = arena.run_until(4000, |arena| {
                    let view = arena
                        .world
                        .view(HERO, Robot::VIEWPORT)
                        .expect("it has joined");
                    has_left |= base.get_or_insert(view.centre).distance(view.centre) > 35.0;
                    let is_towing = view.balls.iter().any(|it| it.towed_by == Some(HERO));
                    has_left && (is_towing || arena.killers().any(|it| it == HERO))
                });
                assert!(has_arrived, "{name}, skill {skill}, seed {seed}");
                seconds(&arena).round()
            })
        });
        println!("{name:28} seconds at the usual skill and for an ace: {times:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn on_the_blood_s_music_maps_aces_cash_balls() {
    let maps = real_maps();
    for (name, source) in maps.iter().filter(|map| map.0.contains("blood")) {
        let times = [1, 2, 3, 4].map(|seed| {
            let mut arena = against_a_dummy(source, ACE, seed);
            let is_cash = |event: &Event| matches!(event, Event::BallCashed { .. });
            assert!(arena.run_to(3000, is_cash), "{name}, seed {seed}");
            seconds(&arena).round()
        });
        println!("{name:28} seconds to the first ball cashed: {times:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn on_real_polygon_maps_robots_shoot_each_other_far_more_than_they_crash() {
    let (mut shot, mut crashed) = (0, 0);
    for (name, source) in real_maps() {
        let mut arena = open(&source, 1);
        [5, ACE].into_iter().for_each(|skill| arena.fill(2, skill));
        arena.run(1500);
        let (kills, crashes) = (arena.killers().count(), arena.crashed().count());
        println!(
            "{name:28} {kills} kills, {crashes} crashes in {} s",
            seconds(&arena)
        );
        (shot, crashed) = (shot + kills, crashed + crashes);
    }
    assert!(shot > 10 * crashed.max(5), "{shot} to {crashed}");
}
