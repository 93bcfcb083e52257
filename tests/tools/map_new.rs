//! `xp-map new`, and robots on what it makes.

use std::collections::HashSet;

use xpilot_formats::Source;
use xpilot_formats::options::Layers;
use xpilot_sim::Event;

use crate::Desk;
use crate::arena::Arena;

fn game(arguments: &str, robots: usize) -> Arena {
    let text = Desk::with(&[]).run(&format!("xp-map new {arguments}")).out;
    let mut arena = Arena::load(&Source::new("new", text), &Layers::stock(), 1).unwrap();
    arena.fill(robots, 5);
    arena
}

#[test]
fn the_first_line_makes_the_map_again() {
    let desk = Desk::with(&[]);
    let text = desk.run("xp-map new ball --size 70x50").out;
    let line = text.lines().next().unwrap();
    assert_eq!(desk.run(line.trim_start_matches('#')).out, text);
}

#[test]
fn a_file_is_overwritten_only_by_force() {
    let desk = Desk::with(&[("mine.xp", "a year's work")]);
    assert_eq!(desk.run("xp-map new -o mine.xp").status, 1);
    assert_eq!(desk.read("mine.xp"), "a year's work");
    assert_eq!(desk.run("xp-map new -o mine.xp -f").status, 0);
    assert_eq!(desk.run("xp-map check --strict mine.xp").status, 0);
}

#[test]
fn an_impossible_plan_is_wrong_usage() {
    for arguments in ["maze", "--size 9x9", "--size 99", "--bases 33", "--seed x"] {
        let run = Desk::with(&[]).run(&format!("xp-map new {arguments}"));
        assert_eq!((run.status, &*run.out), (2, ""), "{arguments}");
    }
}

#[test]
fn robots_finish_the_races() {
    for arguments in [
        "--seed 1",
        "--seed 2",
        "--seed 3 --size 60x60",
        "--seed 4 --size 150x90",
    ] {
        let mut arena = game(&format!("race {arguments}"), 2);
        let is_finish = |event: &Event| matches!(event, Event::Finished { .. });
        assert!(arena.run_to(8000, is_finish), "{arguments}");
    }
}

#[test]
fn robots_bring_a_ball_home() {
    let mut arena = game("ball --seed 1", 3);
    assert!(arena.run_to(20_000, |event| matches!(event, Event::BallCashed { .. })));
}

#[test]
fn robots_find_each_other_in_a_cave() {
    let mut arena = game("cave --seed 1", 4);
    assert!(arena.run_until(
        20_000,
        |arena| arena.killers().collect::<HashSet<_>>().len() >= 3
    ));
}
