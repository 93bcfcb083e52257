//! Goals and the helm. The tasks as a whole are tested from Python.

use glam::Vec2;
use xpilot_formats::map::Team;
use xpilot_formats::{Source, map, options::Layers};
use xpilot_pilot::{Heading, Key, PilotId, View, Viewport};
use xpilot_sim::{Cause, Command, Entrant, Event, Placement, World};
use xpilot_training::{Action, Goal, Helm, OBSERVATION_LEN, Observer, Task, Verdict};

const ME: PilotId = PilotId(1);

fn death(id: u16) -> Event {
    Event::Killed {
        victim: PilotId(id),
        cause: Cause::SelfDestruct,
    }
}

fn world() -> World {
    let text = include_str!("../../../assets/maps/arena.xp");
    let loaded = map::load(&Source::new("arena.xp", text), &Layers::stock());
    World::new(loaded.map.expect("it has a grid").into(), loaded.rules, 1)
}

#[test]
fn a_fight_is_won_by_the_last_death_unless_the_pilot_dies_with_it() {
    let mut goal = Goal::Outlive(vec![PilotId(2), PilotId(3)]);
    assert_eq!(goal.hear(ME, &[death(2), death(4)]), None);
    assert_eq!(goal.clone().hear(ME, &[death(3)]), Some(Verdict::Met));
    assert_eq!(goal.hear(ME, &[death(3), death(1)]), Some(Verdict::Failed));
}

#[test]
fn a_cashed_ball_decides_for_two_teams() {
    let [team, loser, other] = [1, 2, 3].map(|it| Team::new(it).unwrap());
    let cashed = [Event::BallCashed {
        pilot: PilotId(5),
        team,
        loser,
        ticks_loose: 9,
    }];
    assert_eq!(
        [team, loser, other].map(|it| Goal::Cash(it).hear(ME, &cashed)),
        [Some(Verdict::Met), Some(Verdict::Failed), None]
    );
}

#[test]
fn a_landing_is_near_slow_and_upright_even_over_the_seam() {
    let (extent, facing) = (world().map().extent(), Heading::UP);
    let place = Vec2::new(5.0, 100.0);
    for (x, speed, tilt, has_landed) in [
        (1945.0, 2.0, 16, true),
        (31.0, 0.0, 0, false),
        (5.0, 2.1, 0, false),
        (5.0, 0.0, -17, false),
    ] {
        let mut view = View::default();
        (view.centre, view.velocity) = (place.with_x(x), Vec2::X * speed);
        (view.hud.flying, view.hud.heading) = (true, facing + tilt);
        let verdict = Goal::Land { place, facing }.look(&view, extent);
        assert_eq!(verdict.is_some(), has_landed, "{x} {speed} {tilt}");
        let reached = Goal::Reach { place }.look(&view, extent);
        assert_eq!(reached, Some(Verdict::Met));
    }
}

#[test]
fn a_helm_refuels_by_itself_and_holds_no_key_while_dead() {
    let mut world = world();
    let observer = Observer::new(Task::Duel, world.map().clone(), world.rules());
    let station = world.map().fuel_stations()[0].position.as_vec2() / 64.0;
    let placement = Placement {
        position: station + Vec2::Y * 60.0,
        velocity: Vec2::ZERO,
        heading: Heading::UP,
        fuel: 100.0,
        shield: false,
    };
    let join = Command::Join(ME, Entrant::default());
    world.step(&[join, Command::Place(ME, placement)]);
    let (mut helm, mut numbers) = (Helm::new(ME, None), [0.0; OBSERVATION_LEN]);
    for _ in 0..10 {
        let view = world.view(ME, Viewport::default()).unwrap();
        observer.observe(&view, &mut helm, &mut numbers);
        world.step(&[Command::Input(ME, helm.input(Action::NOTHING))]);
    }
    // A station begins with 20 units.
    assert_eq!(world.placement(ME).unwrap().fuel.floor(), 120.0);

    let thrust = Action::new([2, 1, 0]).unwrap();
    assert!(helm.input(thrust).keys.contains(Key::Thrust));
    observer.observe(&View::default(), &mut helm, &mut numbers);
    assert_eq!(helm.input(thrust), Default::default());
}
