//! Races.

use xpilot_sim::Event;

use crate::arena::Arena;
use crate::stage::ACE;

const OVAL: &[&str] = &[
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "xs                              ax",
    "x                                x",
    "x   D                        C   x",
    "x                                x",
    "x      qxxxxxxxxxxxxxxxxxxw      x",
    "x      xxxxxxxxxxxxxxxxxxxx      x",
    "x      axxxxxxxxxxxxxxxxxxs      x",
    "x                                x",
    "x   _     A                  B   x",
    "x                                x",
    "xw   *                          qx",
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
];

/// The ticks that two laps take.
fn race(options: &str, skill: u8) -> u32 {
    let mut arena = Arena::new(&format!("timing: yes\nraceLaps: 2\n{options}"), OVAL, 1);
    arena.add_robot(skill, None);
    assert!(
        arena.run_to(3000, |event| matches!(event, Event::Finished { .. })),
        "{options}"
    );
    assert_eq!(arena.crashed().count(), 0, "{options}");
    arena.world.tick()
}

#[test]
fn more_skill_makes_a_faster_race() {
    let [novice, middle, ace] = [1, 5, ACE].map(|skill| race("checkpointRadius: 3", skill));
    assert!(novice > middle && middle > ace, "{novice} {middle} {ace}");
}

#[test]
fn a_wide_checkpoint_is_cut_and_a_narrow_one_is_still_hit() {
    assert!(race("checkpointRadius: 4", ACE) < race("checkpointRadius: 0.6", ACE));
}

#[test]
fn a_race_is_finished_against_friction_and_gravity() {
    race("checkpointRadius: 3\nfriction: 0.1\ngravity: -0.8", ACE);
}

#[test]
fn in_a_ball_race_the_ball_is_towed_round() {
    race(
        "checkpointRadius: 4\nballrace: yes\ngravity: 0\nmaxUnshieldedPlayerWallBounceAngle: 180",
        ACE,
    );
}
