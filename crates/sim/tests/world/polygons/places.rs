//! Where items, asteroids and jumping ships are put.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use xpilot_pilot::Key;
use xpilot_sim::ObjectClass;

use super::{Cave, cave};
use crate::game::{A, at};

/// A cage from 200 to 1800, whose left half is rock.
fn half_open(options: &str) -> Cave {
    cave(options)
        .wall([1800, 200, -1600, 1600])
        .wall([200, 200, 800, 1600])
        .put("Base team='1'", 1700, 1700)
}

/// Where each thing of a class appears in 100 ticks.
fn births(plan: &Cave, is_meant: fn(ObjectClass) -> bool) -> Vec<Vec2> {
    let (mut game, mut places) = (plan.start(), BTreeMap::new());
    for thing in (0..400).flat_map(|_| game.run_steps(1).all_of(is_meant)) {
        places.entry(thing.id).or_insert(thing.position);
    }
    assert!(places.len() >= 10, "only {}", places.len());
    places.into_values().collect()
}

fn is_open(place: Vec2, margin: f32) -> bool {
    place.cmpge(vec2(1000.0, 200.0) + margin).all() && place.max_element() <= 1800.0 - margin
}

const PACKS: &str = "itemArmorProb=1 maxItemDensity=1 movingItemProb=0";
const ROCKS: &str = "asteroidProb=1 maxAsteroidDensity=1";

fn is_pack(class: ObjectClass) -> bool {
    matches!(class, ObjectClass::Pack(_))
}

fn is_largest_asteroid(class: ObjectClass) -> bool {
    class == ObjectClass::Asteroid(4)
}

#[test]
fn items_and_asteroids_appear_only_in_open_space() {
    assert!(
        births(&half_open(PACKS), is_pack)
            .into_iter()
            .all(|it| is_open(it, 0.0))
    );
    assert!(
        births(&half_open(ROCKS), is_largest_asteroid)
            .into_iter()
            .all(|it| is_open(it, 50.0))
    );
}

#[test]
fn concentrators_gather_them() {
    let is_near = |place: Vec2| place.distance(vec2(1403.0, 611.0)) < 76.0;
    let plan = half_open(PACKS)
        .with("itemConcentratorRadius=2")
        .put("ItemConcentrator", 1403, 611);
    assert!(births(&plan, is_pack).into_iter().all(is_near));
    let plan = half_open(ROCKS).with("asteroidConcentratorRadius=2").put(
        "AsteroidConcentrator",
        1403,
        611,
    );
    assert!(births(&plan, is_largest_asteroid).into_iter().all(is_near));
}

#[test]
fn a_hyperjump_ends_where_the_whole_ship_fits() {
    for seed in 0..30 {
        let mut game = half_open("initialHyperJumps=1").start_with_seed(seed);
        let place = game.join(A).tap(A, Key::Hyperjump).run(1).ship(A).position;
        assert!(
            is_open(place, 22.0) && place != Vec2::splat(1700.0),
            "{place}"
        );
    }
}

#[test]
fn a_ship_that_stops_phasing_in_rock_or_outside_the_cage_dies() {
    for (x, lives) in [(600.0, false), (1900.0, false), (1400.0, true)] {
        let mut game = half_open("initialPhasings=1").start();
        game.launch(A, at(x, 500.0))
            .tap(A, Key::Phasing)
            .run(2)
            .tap(A, Key::Phasing)
            .run(1);
        assert_eq!(game.is_flying(A), lives);
    }
}

#[test]
fn items_appear_in_each_tick_with_the_chance_of_a_second_s_frames() {
    // The map is 58 blocks a side, so this is one in each tick at 50 frames a second.
    let plan = cave(PACKS).with("itemArmorProb=0.000005");
    assert_eq!(births(&plan, is_pack).len(), 100);
}
