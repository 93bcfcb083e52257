//! Every built-in lesson can be passed, and only by flying it. `--nocapture` shows the times.

use xpilot_pilot::Key::*;
use xpilot_school::{Medal, built_in_names};

use crate::pilots::{Ace, Novice};
use crate::rig::{Rig, keys, lesson};

#[test]
fn the_robot_wins_gold_in_each() {
    for name in built_in_names() {
        let fly = |seed| {
            let mut rig = Rig::of(lesson(name), seed);
            let mut ace = Ace::new(&mut rig);
            rig.fly_until(90.0, |it| ace.fly(it), |it| it.pass().is_some());
            println!("{name}, robot: {:?}", rig.pass());
            rig.pass().map(|it| it.medal)
        };
        // A duel has its luck.
        assert!((1..=3).any(|seed| fly(seed) == Some(Medal::Gold)), "{name}");
    }
}

#[test]
fn a_newcomer_passes_each_within_two_minutes() {
    for name in built_in_names() {
        let lesson = lesson(name);
        for seed in 1..=2 {
            let (mut rig, mut novice) = (Rig::of(lesson.clone(), 100 * seed), Novice::new(seed));
            let has_passed = rig.fly_until(120.0, |it| novice.fly(it), |it| it.pass().is_some());
            println!(
                "{name}, newcomer: {:?} after {:?}",
                rig.pass(),
                rig.mishaps()
            );
            assert!(has_passed, "{name}: {:?}", rig.heard);
            let report = rig.report();
            assert_eq!((&report.words, report.mark), (&lesson.farewell, None));
        }
    }
}

#[test]
fn none_is_passed_by_doing_nothing_or_by_leaning_on_keys() {
    for name in built_in_names() {
        for held in [
            &[][..],
            &[Thrust, FireShot, Refuel, Connector],
            &[TurnLeft, Thrust, FireShot],
        ] {
            let mut rig = Rig::new(name);
            let has_passed = rig.fly_until(30.0, |_| keys(held), |it| it.pass().is_some());
            assert!(!has_passed, "{name} with {held:?}");
        }
    }
}
