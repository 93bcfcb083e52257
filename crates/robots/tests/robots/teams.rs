//! Balls, targets and roles.

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_pilot::{Key, Keys, PilotId};
use xpilot_sim::{Command, Event};

use crate::arena::Arena;
use crate::stage::{ACE, DUMMY, HERO};

const PITCH: &[&str] = &[
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "x                                          x",
    "x 11                                    22 x",
    "x                                          x",
    "x                                          x",
    "x                                          x",
    "x                                          x",
    "x                                          x",
    "x                    qw                    x",
    "x                    xx                    x",
    "x      *             xx             *      x",
    "x                    xx                    x",
    "x                    xx                    x",
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
];
const RULES: &str = "teamPlay: yes\nallowPlayerKilling: no\nallowPlayerCrashes: no";

fn is_cash(event: &Event) -> bool {
    matches!(event, Event::BallCashed { team, .. } if team.number() == 1)
}

#[test]
fn a_robot_steals_a_ball_and_cashes_it() {
    for (skill, gravity) in [(ACE, 0.0), (ACE, -0.14), (5, 0.0), (1, 0.0)] {
        let mut arena =
            Arena::new(&format!("{RULES}\ngravity: {gravity}"), PITCH, 1).with_dummy(skill);
        assert!(
            arena.run_to(2500, is_cash),
            "skill {skill}, gravity {gravity}"
        );
    }
}

#[test]
fn a_robot_replaces_its_own_ball() {
    let mut arena = Arena::new(&format!("{RULES}\ngravity: 0"), PITCH, 1);
    arena.add_dummy(DUMMY, Team::new(2));
    arena.place(DUMMY, Vec2::new(300.0, 200.0), Vec2::new(3.0, 4.0), 1000.0);
    arena.command(Command::Input(
        DUMMY,
        Keys::from_iter([Key::Connector]).into(),
    ));
    arena.run(60);
    arena.command(Command::Input(
        DUMMY,
        Keys::from_iter([Key::DropBall]).into(),
    ));
    arena.add_robot(ACE, Team::new(1));
    assert!(arena.run_to(1000, |event| matches!(
        event,
        Event::BallReplaced { pilot: HERO, .. }
    )));
}

#[test]
fn of_two_robots_one_fetches_the_ball() {
    let mut arena = Arena::hunt_dummy(&format!("{RULES}\ngravity: 0"), PITCH, 1);
    let mate = arena.add_robot(ACE, Team::new(1));
    let prize = Vec2::new(1277.0, 122.0);
    let mut raiders = Vec::<PilotId>::new();
    let cashed = arena.run_until(2500, |arena| {
        let is_near = |&id: &PilotId| {
            arena
                .world
                .placement(id)
                .is_some_and(|ship| ship.position.distance(prize) < 120.0)
        };
        raiders.extend([HERO, mate].into_iter().filter(is_near));
        arena.events.iter().any(is_cash)
    });
    raiders.dedup();
    assert!(cashed);
    assert_eq!(raiders.len(), 1);
}

const RANGE: &[&str] = &[
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
    "x                               x  x",
    "x 1                             x 2x",
    "x                               xxxx",
    "x                                  x",
    "x      !                      !    x",
    "x                                  x",
    "x                                  x",
    "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
];

#[test]
fn a_robot_destroys_the_other_team_s_target() {
    let mut arena = Arena::hunt_dummy("teamPlay: yes", RANGE, 1);
    assert!(arena.run_to(600, |event| matches!(
        event,
        Event::TargetDestroyed { index: 1, by: HERO }
    )));
}

#[test]
fn a_robot_repairs_its_own_target() {
    let mut arena = Arena::new("teamPlay: yes\ngravity: 0", RANGE, 1);
    arena.add_dummy(DUMMY, Team::new(2));
    arena.open_fire_from(Vec2::new(350.0, 122.0));
    arena.run(10);
    arena.command(Command::Leave(DUMMY));
    arena.run(10);
    arena.add_robot(ACE, Team::new(1));
    arena.run(1);
    let strength = |arena: &Arena| {
        let mut view = Default::default();
        arena.world.view_into(HERO, Default::default(), &mut view);
        view.targets[0].strength
    };
    assert!(strength(&arena) < 45_000);
    assert!(arena.run_until(300, |arena| strength(arena) > 62_000));
}
