//! `xp-map new`, and robots on what it makes.

use std::collections::HashSet;

use xpilot_sim::Event;

use crate::Desk;
use crate::game::{Game, is_finish, killer};

fn game(arguments: &str, robots: u16) -> Game {
    Game::new(
        &Desk::with(&[]).run(&format!("xp-map new {arguments}")).out,
        robots,
    )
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
        assert!(
            game(&format!("race {arguments}"), 2).sees(8000, is_finish),
            "{arguments}"
        );
    }
}

#[test]
fn robots_bring_a_ball_home() {
    let is_goal = |event: &Event| matches!(event, Event::BallCashed { .. });
    assert!(game("ball --seed 1", 3).sees(20_000, is_goal));
}

#[test]
fn robots_find_each_other_in_a_cave() {
    let mut killers = HashSet::new();
    assert!(game("cave --seed 1", 4).sees(20_000, |event| {
        killers.extend(killer(event));
        killers.len() >= 3
    }));
}
