//! Asking a robot at any step.

use crate::arena::Arena;
use crate::stage::{ACE, CAVE, HERO};

fn duel() -> Arena {
    let mut arena = Arena::new("", CAVE, 1);
    arena.add_robot(ACE, None);
    arena.add_robot(3, None);
    arena.run(1);
    arena
}

#[test]
fn a_robot_flies_the_same_whether_it_is_asked_in_every_step_or_once_a_tick() {
    let fight = |asks_every_step, always_shows| {
        let mut arena = duel();
        (arena.asks_every_step, arena.always_shows) = (asks_every_step, always_shows);
        arena.run(1500);
        assert!(arena.killers().count() > 3);
        (
            arena.events,
            arena.world.placement(HERO),
            arena.effort.looks,
        )
    };
    assert_eq!(fight(true, false), fight(false, false));
    assert_eq!(fight(true, true).0, fight(false, true).0);
}

#[test]
fn a_robot_that_never_sees_the_last_step_of_a_tick_still_wins() {
    let mut arena = duel();
    arena.always_shows = true;
    arena.step();
    for _ in 0..3000 {
        arena.ask_robots();
        (0..4).for_each(|_| arena.step_world());
    }
    let (won, lost): (Vec<_>, Vec<_>) = arena.killers().partition(|&killer| killer == HERO);
    assert!(won.len() > 5 + 2 * lost.len(), "{won:?} {lost:?}");
    assert!(arena.killers().count() > 5 * arena.crashed().count());
}
