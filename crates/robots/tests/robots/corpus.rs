//! Robots on our own maps, and on real ones.

use xpilot_formats::options::Layers;
use xpilot_robots::Character;
use xpilot_sim::{Cause, Event};

use crate::arena::{Arena, BUILT_IN, CORPUS, maps_in};
use crate::stage::at_pace;

fn four_robots_on(name: &str) -> Arena {
    let maps = maps_in(BUILT_IN);
    let (_, source) = maps
        .iter()
        .find(|map| map.0 == name)
        .expect("it is built in");
    let mut arena = Arena::load(source, &at_pace(Layers::stock()), 1).expect("it is sound");
    arena.fill(4, Character::default().skill);
    arena
}

#[test]
fn robots_play_each_built_in_map_as_it_is_meant() {
    assert!(
        four_robots_on("serpent.xp").run_to(5000, |event| matches!(event, Event::Finished { .. }))
    );
    assert!(
        four_robots_on("harbours.xp")
            .run_to(10_000, |event| matches!(event, Event::BallCashed { .. }))
    );
    assert!(four_robots_on("citadel.xp").run_until(5000, |arena| arena.killers().count() >= 10));
}

#[test]
fn robots_seldom_fly_into_each_other() {
    let mut arena = four_robots_on("citadel.xp");
    for _ in 0..4 {
        arena.add_robot(3, None);
    }
    arena.run(8000);
    let bumped =
        |(_, cause): &(_, &Cause)| matches!(cause, Cause::Collision { .. } | Cause::RunOver { .. });
    let (bumps, shot) = (
        arena.deaths().filter(bumped).count(),
        arena.killers().count(),
    );
    assert!(50 * bumps < shot, "{bumps} to {shot}");
}

#[test]
#[ignore = "needs ../shared"]
fn on_real_maps_robots_shoot_each_other_far_more_than_they_crash() {
    let (mut maps, mut with_kills, mut shot, mut crashed) = (0, 0, 0, 0);
    for (name, source) in maps_in(CORPUS) {
        let Some(mut arena) = Arena::load(&source, &at_pace(Layers::stock()), 1) else {
            continue;
        };
        arena.fill(4, 5);
        arena.run(1000);
        let (kills, crashes) = (arena.killers().count(), arena.crashed().count());
        println!(
            "{name:32} {kills} kills, {crashes} crashes, {:?}",
            arena.effort.thinking
        );
        maps += 1;
        with_kills += u32::from(kills > 0);
        shot += kills;
        crashed += crashes;
    }
    println!("{maps} maps, {with_kills} with kills; {shot} shot, {crashed} crashed");
    assert!(maps > 200 && with_kills * 4 > maps * 3);
    assert!(shot > 3 * crashed);
}
