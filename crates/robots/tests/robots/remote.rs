//! Flying over a slow link.

use xpilot_pilot::Key;

use crate::STEPS_PER_TICK;
use crate::arena::Arena;
use crate::link::Link;
use crate::stage::{ACE, CAVE, HALL, HERO};

const DELAYS: [[u64; 2]; 5] = [[0, 0], [0, 1], [1, 2], [2, 2], [4, 4]];

/// To an original server, with the fewest and the most ticks of delay.
fn coarse(ticks: [u64; 2]) -> Link {
    Link::new(ticks.map(|ticks| ticks * STEPS_PER_TICK), true)
}

#[test]
fn a_remote_ace_roams_a_deadly_cave_without_crashing() {
    // Our own server gives exact views, and takes an input in whichever step it arrives.
    let exact = [[1, 1], [2, 3], [3, 4]].map(|steps| Link::new(steps, false));
    for (case, link) in DELAYS.map(coarse).into_iter().chain(exact).enumerate() {
        let mut arena = Arena::new("allowShields: no", CAVE, 1);
        arena.add_robot(ACE, None);
        arena.link = Some(link);
        // It has yet to learn the delay.
        arena.run(100);
        arena.events.clear();
        arena.run(2000);
        assert_eq!(arena.crashed().count(), 0, "link {case}");
    }
}

#[test]
fn a_remote_ace_still_beats_a_middling_robot() {
    let mut arena = Arena::new("", CAVE, 1);
    arena.add_robot(ACE, None);
    arena.add_robot(4, None);
    arena.link = Some(coarse([1, 2]));
    arena.run(6000);
    let (won, lost): (Vec<_>, Vec<_>) = arena.killers().partition(|&killer| killer == HERO);
    assert!(
        won.len() > 2 * lost.len(),
        "{} to {}",
        won.len(),
        lost.len()
    );
}

#[test]
fn a_switch_is_not_thrown_again_before_its_effect_shows() {
    let mut arena = Arena::hunt_dummy(
        "gravity: 0\nallowPlayerKilling: no\nallowPlayerCrashes: no\ninitialCloaks: 1\nmaxUnshieldedPlayerWallBounceAngle: 180",
        HALL,
        1,
    );
    arena.link = Some(coarse([3, 3]));
    arena.run(100);
    assert!(arena.pressed.contains(Key::Cloak));
    arena.pressed = Default::default();
    arena.run(100);
    assert!(!arena.pressed.contains(Key::Cloak));
}
