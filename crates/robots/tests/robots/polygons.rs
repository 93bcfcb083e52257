//! Small polygon maps.

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_robots::Robot;
use xpilot_sim::Event;

use crate::arena::Arena;
use crate::drawing::{base, block, cage, polygon, role, styled, thing};
use crate::link::Link;
use crate::stage::{ACE, DUMMY, HERO, is_kill};

/// A cage with a base at each end, and these things in it.
fn hall(parts: &[String]) -> Vec<String> {
    let walls = [
        cage([50, 50], [1550, 650]),
        base(1, [200, 70]),
        base(2, [1400, 70]),
    ];
    [&walls, parts].concat()
}

fn gets_to_the_dummy(options: &str, parts: &[String]) {
    for (seed, skill) in (1..).zip([ACE, ACE, ACE, 5]) {
        let mut arena = Arena::drawn(options, parts, seed).with_dummy(skill);
        let is_done = arena.run_to(1200, is_kill);
        let (deaths, end) = (Vec::from_iter(arena.deaths()), arena.world.placement(HERO));
        assert!(
            is_done && deaths.len() == 1,
            "seed {seed}: {deaths:?}, {end:?}"
        );
        assert_eq!(Vec::from_iter(arena.killers()), [HERO], "seed {seed}");
    }
}

fn thin_slopes() -> Vec<String> {
    hall(&[
        polygon(&[[400, 40], [401, 40], [611, 500], [610, 500]]),
        polygon(&[[700, 660], [950, 190], [951, 190], [701, 660]]),
        polygon(&[[1250, 40], [1251, 40], [1131, 520], [1130, 520]]),
    ])
}

#[test]
fn a_robot_hunts_round_walls_a_pixel_thick() {
    for options in [
        "",
        "gravity=-0.25",
        "constantSpeed=0 legacyMode=yes",
        "friction=0.03",
    ] {
        gets_to_the_dummy(options, &thin_slopes());
    }
}

#[test]
fn a_robot_of_any_skill_roams_among_thin_walls_without_crashing() {
    for (skill, delay) in [(1, None), (5, None), (ACE, None), (ACE, Some([4, 8]))] {
        let mut arena = Arena::drawn("initialFuel=2000", &thin_slopes(), 1);
        arena.add_robot(skill, None);
        arena.link = delay.map(|steps| Link::new(steps, true));
        arena.run(100);
        arena.events.clear();
        let (mut left, mut right) = (f32::MAX, f32::MIN);
        arena.run_until(2500, |arena| {
            let x = arena.world.placement(HERO).expect("it lives").position.x;
            (left, right) = (left.min(x), right.max(x));
            false
        });
        assert!(
            right - left > 700.0,
            "skill {skill} kept to {left}..{right}"
        );
    }
}

#[test]
fn a_robot_threads_a_slanting_tunnel_that_is_off_the_blocks() {
    for shift in [0, 11, 23] {
        let [low, high] = [200 + shift, 330 + shift];
        let walls = [
            polygon(&[[600, 40], [850, 40], [850, high], [600, low]]),
            polygon(&[[600, low + 44], [850, high + 44], [850, 660], [600, 660]]),
            block([1200, 40], [1210, 450]),
        ];
        gets_to_the_dummy("", &hall(&walls));
    }
}

#[test]
fn a_robot_takes_the_long_way_round_a_slit() {
    let walls = [
        block([800, 40], [804, 140]),
        block([800, 158], [804, 540]),
        block([1200, 40], [1204, 400]),
    ];
    gets_to_the_dummy("", &hall(&walls));
}

#[test]
fn a_robot_flies_over_the_seam_whether_or_not_distances_wrap() {
    let tunnel = [
        polygon(&[[1100, 300], [1100, 700], [2113, 700], [2113, 300]]),
        base(1, [1200, 400]),
        block([250, 290], [260, 600]),
        base(2, [400, 400]),
    ];
    for options in ["edgeWrap=yes", "edgeWrap=no"] {
        gets_to_the_dummy(options, &tunnel);
    }
}

#[test]
fn a_robot_leaves_through_an_edge_from_behind_and_passes_decor_and_internal_edges() {
    let screen = [
        [1000, 40],
        [1010, 40],
        [1010, 400],
        [1010, 660],
        [1000, 660],
        [1000, 400],
    ];
    let parts = [
        block([90, 40], [330, 300]),
        role("Decor", &block([600, 40], [700, 660])),
        styled(&screen, |edge| {
            if edge == 2 || edge == 4 {
                "internal"
            } else {
                "e"
            }
        }),
    ];
    gets_to_the_dummy("", &hall(&parts));
}

#[test]
fn a_robot_keeps_out_of_a_ball_area() {
    let area = role("BallArea", &block([700, 40], [1200, 560]));
    gets_to_the_dummy("", &hall(&[area]));
}

#[test]
fn a_robot_takes_a_wormhole_to_a_foe_that_is_walled_off() {
    let parts = [
        block([800, 40], [803, 660]),
        thing(
            r#"Wormhole type="in""#,
            [100, 600],
            &block([500, 400], [550, 430]),
        ),
        thing(r#"Wormhole type="out""#, [1000, 400], ""),
    ];
    gets_to_the_dummy("", &hall(&parts));
}

#[test]
fn a_robot_shoots_its_way_through_targets_and_cannons() {
    for door in [r#"Target team="2""#, r#"Cannon dir="0""#] {
        let parts = [
            block([800, 40], [803, 300]),
            thing(door, [820, 350], &block([800, 300], [803, 400])),
            block([800, 400], [803, 660]),
            block([1200, 40], [1203, 500]),
        ];
        gets_to_the_dummy("cannonDeadTicks=5000 cannonShotSpeed=0", &hall(&parts));
    }
}

#[test]
fn a_robot_destroys_the_other_team_s_target() {
    let parts = [
        block([1200, 40], [1203, 660]),
        thing(
            r#"Target team="2""#,
            [100, 600],
            &block([900, 400], [1000, 520]),
        ),
    ];
    let mut arena = Arena::drawn("teamPlay=yes", &hall(&parts), 1).with_dummy(ACE);
    assert!(arena.run_to(600, |it| matches!(
        it,
        Event::TargetDestroyed { by: HERO, .. }
    )));
}

#[test]
fn a_robot_refuels_from_a_station_in_the_open_and_from_one_in_a_wall() {
    for place in [[800, 350], [800, 10]] {
        let mut arena = Arena::drawn("", &hall(&[thing("Fuel", place, "")]), 1);
        arena.add_robot(5, None);
        arena.place(HERO, Vec2::new(300.0, 500.0), Vec2::ZERO, 50.0);
        let fuel = |arena: &Arena| arena.world.placement(HERO).unwrap().fuel;
        assert!(
            arena.run_until(400, |arena| fuel(arena) > 60.0),
            "{place:?}"
        );
    }
}

#[test]
fn a_robot_races_through_the_checkpoints() {
    let checks = [[800, 150], [1400, 350], [800, 560], [150, 350]].map(|it| thing("Check", it, ""));
    let island = polygon(&[[300, 350], [800, 290], [1250, 350], [800, 420]]);
    let course = hall(&[checks.concat(), island]);
    let [novice, ace] = [1, ACE].map(|skill| {
        let mut arena = Arena::drawn("timing=yes raceLaps=2 checkpointRadius=2", &course, 1);
        arena.add_robot(skill, None);
        assert!(arena.run_to(3000, |event| matches!(event, Event::Finished { .. })));
        assert_eq!(arena.deaths().count(), 0);
        arena.world.tick()
    });
    assert!(ace < novice, "{ace} {novice}");
}

/// A ball's home in a small ball target, in a ball area.
fn treasure(team: u8, [x, y]: [i32; 2]) -> String {
    let square = |half: i32| block([x - half, y - half], [x + half, y + half]);
    thing(&format!(r#"Ball team="{team}""#), [x, y], "")
        + &role("BallArea", &square(18))
        + &role(&format!(r#"BallTarget team="{team}""#), &square(9))
}

const PEACE: &str = "teamPlay=yes allowPlayerKilling=no allowPlayerCrashes=no initialFuel=2000 maxUnshieldedWallBounceSpeed=30";

fn pitch() -> Vec<String> {
    hall(&[
        treasure(1, [330, 400]),
        treasure(2, [1290, 430]),
        block([800, 40], [806, 330]),
    ])
}

fn is_cash(event: &Event) -> bool {
    matches!(event, Event::BallCashed { team, .. } if team.number() == 1)
}

#[test]
fn a_robot_steals_a_ball_from_a_ball_area_and_throws_it_into_its_ball_target() {
    for (skill, options) in [
        (ACE, ""),
        (ACE, "gravity=-0.14"),
        (5, "ballRadius=0"),
        (1, ""),
    ] {
        let mut arena = Arena::drawn(&format!("{PEACE} {options}"), &pitch(), 1).with_dummy(skill);
        assert!(arena.run_to(2500, is_cash), "skill {skill}, {options}");
    }
}

#[test]
fn a_robot_throws_the_special_ball_over_a_ball_area_into_the_other_team_s_target() {
    let parts = [
        cage([50, 50], [1550, 650]),
        base(1, [500, 150]),
        base(2, [1100, 100]),
        thing(r#"Ball team="5""#, [700, 350], ""),
        role(r#"BallTarget team="1""#, &block([60, 250], [120, 450])),
        role(r#"BallTarget team="2""#, &block([1480, 250], [1540, 450])),
        role("BallArea", &block([1280, 40], [1290, 660])),
    ];
    let mut arena = Arena::drawn(&format!("{PEACE} specialBallTeam=5"), &parts, 1).with_dummy(ACE);
    assert!(arena.run_to(2500, |it| matches!(it, Event::BallCashed { .. })));
    assert!(arena.events.iter().any(is_cash));
    assert_eq!(
        Vec::from_iter(arena.deaths().filter(|it| it.0 != DUMMY)),
        []
    );
}

#[test]
fn robots_that_are_saved_and_loaded_at_every_tick_go_on_alike() {
    let mut arena = Arena::drawn("teamPlay=yes", &pitch(), 1);
    [1, 2]
        .into_iter()
        .for_each(|team| _ = arena.add_robot(ACE, Team::new(team)));
    let mut unsaved = arena.clone();
    unsaved.run(600);
    for _ in 0..600 {
        for (_, robot) in &mut arena.robots {
            *robot = Robot::from_bytes(&robot.to_bytes()).unwrap();
        }
        arena.run(1);
    }
    assert_eq!(arena.world.digest(), unsaved.world.digest());
}
