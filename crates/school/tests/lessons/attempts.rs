//! Starting, failing, pausing and starting again.

use std::sync::Arc;
use std::time::Duration;

use Key::*;
use xpilot_client::Login;
use xpilot_formats::Source;
use xpilot_formats::map::Team;
use xpilot_pilot::Key;
use xpilot_school::{Lesson, Mishap, School, Subject, built_in_names};

use crate::pilots::Ace;
use crate::rig::{Rig, keys, lesson};

/// Other exercises on a built-in lesson's map.
pub(crate) fn variant(map: &str, exercises: &str) -> Arc<Lesson> {
    let text =
        format!("lessonVersion: 1\ntitle: T\nmap: {map}.xp2\ngold: 1\nsilver: 2\n{exercises}");
    let (lesson, diagnostics) = Lesson::read(&Source::new("variant", text), |file| {
        let path = format!("{}/../../assets/lessons/{file}", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).map_err(|it| it.to_string())?;
        Ok(Source::new(file, text))
    });
    Arc::new(lesson.unwrap_or_else(|| panic!("{diagnostics:?}")))
}

#[track_caller]
fn assert_at_the_start(rig: &Rig) {
    let (game, lesson) = (rig.game(), rig.school.lesson());
    let base = lesson.map.bases()[0].position.as_vec2() / 64.0;
    assert_eq!(game.map.name(), lesson.map.name());
    assert!(game.view.hud.flying && game.view.centre.distance(base) < 2.0);
    assert_eq!(
        (game.players.len(), rig.report().done),
        (1 + lesson.robots, 0)
    );
}

#[test]
fn one_client_goes_from_lesson_to_lesson_and_restarts_with_no_wait() {
    let mut rig = Rig::new("duel");
    assert_at_the_start(&rig);
    for name in built_in_names() {
        rig.school.begin(lesson(name));
        for _ in 0..3 {
            rig.school.serve(rig.now, &mut rig.client);
            assert_at_the_start(&rig);
            assert_eq!(rig.report().seconds, 0.0);
            rig.hold(&[Thrust], 0.5);
            assert!(rig.view().velocity.length() > 1.0, "{name}");
            rig.hold(&[], 0.1);
            rig.school.restart();
        }
    }
}

#[test]
fn a_client_that_predicts_is_obeyed_at_once_after_a_restart() {
    let (mut rig, mut login) = (Rig::new("stop"), Login::new("Cadet"));
    (login.predicts, login.frames_per_tick, login.watches) = (true, 4, true);
    (rig.school, rig.client) = School::open(rig.now, lesson("stop"), login, 1);
    for _ in 0..3 {
        rig.hold(&[], 0.3);
        rig.client.input_at(rig.now, keys(&[Thrust]));
        rig.hold(&[Thrust], 0.1);
        assert!(rig.view().velocity.x > 0.5, "{}", rig.view().velocity);
        assert!(rig.game().forecast(rig.now).is_some());
        rig.hold(&[], 1.0);
        rig.school.restart();
    }
}

#[test]
fn nothing_goes_to_the_host_s_log() {
    let log = tracing_subscriber::fmt().with_writer(|| -> Vec<u8> { panic!("a line was logged") });
    tracing::subscriber::with_default(log.finish(), || {
        let mut rig = Rig::new("duel");
        rig.school.restart();
        rig.hold(&[], 1.0);
        assert_at_the_start(&rig);
    });
}

#[test]
fn the_pilot_has_the_first_base_and_its_team_on_a_block_map_too() {
    let yard = Arc::new(crate::format::yard());
    for seed in 0..4 {
        let (mut rig, mut login) = (Rig::of(yard.clone(), seed), Login::new("Cadet"));
        login.team = Team::new(2);
        (rig.school, rig.client) = School::open(rig.now, yard.clone(), login, seed);
        assert_at_the_start(&rig);
        let world = rig.school.world();
        let teams = world
            .pilots()
            .map(|id| (id == rig.game().me, world.team(id)));
        let mut teams = Vec::from_iter(teams);
        teams.sort_by_key(|it| it.0);
        assert_eq!(teams, [(false, Team::new(2)), (true, Team::new(1))]);
    }
}

#[test]
fn a_crash_is_explained_and_the_lesson_starts_again_in_a_second() {
    let mut rig = Rig::new("land");
    assert!(rig.fly_until(9.0, |_| keys(&[Thrust]), |it| !it.mishaps().is_empty()));
    rig.hold(&[], 1.05);
    assert_at_the_start(&rig);
    assert_eq!(rig.report().subject, Subject::Mishap(Mishap::Crashed));
    rig.hold(&[], 2.0);
    assert_eq!(
        (rig.report().subject, rig.report().seconds),
        (Subject::Exercise, 0.0)
    );
}

#[test]
fn a_ship_that_is_shot_or_runs_dry_starts_again() {
    let mut rig = Rig::at("shield", 2);
    rig.hold(&[Thrust], 1.0);
    assert!(rig.fly_until(40.0, |_| keys(&[]), |it| !it.mishaps().is_empty()));
    assert_eq!(rig.mishaps(), [Mishap::Shot]);

    let mut rig = Rig::new("refuel");
    assert!(rig.fly_until(60.0, |_| keys(&[FireShot]), |it| !it.mishaps().is_empty()));
    assert_eq!(rig.mishaps(), [Mishap::OutOfFuel]);
}

#[test]
fn a_goal_counts_only_with_the_key_that_is_taught() {
    let mut rig = Rig::of(
        variant("shoot", "goal: destroy 1\nwith: keyFireLaser\nsay: Go"),
        1,
    );
    assert!(rig.fly_until(9.0, |_| keys(&[FireShot]), |it| !it.mishaps().is_empty()));
    assert_eq!(rig.mishaps(), [Mishap::WrongMeans]);

    let mut rig = Rig::of(
        variant("lift-off", "goal: reach A\nwith: keyFireShot\nsay: Go"),
        1,
    );
    let mut ace = Ace::new(&mut rig);
    assert!(!rig.fly_until(8.0, |it| ace.fly(it), |it| it.pass().is_some()));
    rig.hold(&[FireShot], 0.3);
    assert!(rig.pass().is_some());
}

#[test]
fn a_target_that_is_shot_too_early_still_counts() {
    let exercises = "goal: face A\nsay: Wait\ngoal: destroy 1\nwith: keyFireShot\nsay: Go";
    let mut rig = Rig::of(variant("shoot", exercises), 1);
    rig.hold(&[FireShot], 4.0);
    assert_eq!(rig.report().done, 0);
    let mut ace = Ace::new(&mut rig);
    assert!(rig.fly_until(5.0, |it| ace.fly(it), |it| it.report().done > 0));
    rig.hold(&[], 0.1);
    assert!(rig.pass().is_some());
}

#[test]
fn the_clock_leaves_out_reading_a_pause_and_a_stall() {
    let mut rig = Rig::new("turn");
    rig.hold(&[Shield], 3.0);
    assert_eq!(rig.report().seconds, 0.0);
    rig.hold(&[TurnRight], 2.0);
    rig.school.set_paused(true);
    rig.hold(&[], 20.0);
    rig.school.set_paused(false);
    rig.now += Duration::from_secs(600);
    rig.school.serve(rig.now, &mut rig.client);
    rig.hold(&[], 1.0);
    assert!(
        (2.9..3.3).contains(&rig.report().seconds),
        "{:?}",
        rig.report()
    );
    assert!(rig.game().view.hud.flying);
}

#[test]
fn the_robot_waits_until_the_pilot_is_ready() {
    let mut rig = Rig::new("duel");
    rig.hold(&[TurnLeft], 15.0);
    let world = rig.school.world();
    let robot = world.pilots().find(|&id| id != rig.game().me).unwrap();
    let base = world.map().bases()[1].position.as_vec2() / 64.0;
    assert!(world.placement(robot).unwrap().position.distance(base) < 2.0);
    assert_eq!(world.shots().count(), 0);
}
