//! Snapshots of a game on a polygon map.

use xpilot_sim::{SnapshotError, World};

use super::{Cave, cave, own, square};
use crate::arsenal::plenty;
use crate::snapshots::{assert_forgeries_are_harmless, assert_go_on_alike, play};

/// Made by this release's `to_bytes` on [`battlefield`], and never to be made again.
const FIXTURE: &[u8] = include_bytes!("../../../fixtures/snapshot-polygons-1.bin");

/// It has one of everything. The fixture depends on its elements, but not on its options.
fn battlefield() -> Cave {
    let things = [
        "Fuel",
        "Ball team='1'",
        "Ball",
        "ItemConcentrator",
        "Grav type='cwise' force='1'",
    ];
    let plan = cave(&plenty())
        .with("tagGame=yes survivalScore=1 fireRepeatRate=2.6 wormholeStableTicks=9");
    let plan = (things.into_iter().zip(0..))
        .fold(plan, |plan, (thing, n)| plan.put(thing, 300 + 90 * n, 400));
    let built = [
        "Cannon",
        "Target",
        "Wormhole",
        "Wormhole",
        "Wormhole type='fixed'",
    ];
    (built.into_iter().zip(0..))
        .fold(plan, |plan, (thing, n)| {
            plan.build(thing, 280 + 110 * n, 700)
        })
        .wall([800, 200, -600, 600])
        .around("BallArea", &square(300, 300))
        .around("BallTarget team='1'", &square(500, 300))
        .around("FrictionArea friction='0.1'", &square(700, 300))
        .put_with("Base team='1'", 500, 550, &own("initialMines=3"))
}

fn melee(plan: &Cave, seed: u64) -> World {
    let mut world = plan.start_with_seed(seed).world;
    world.share_bases();
    world
}

#[test]
fn a_world_that_is_read_from_bytes_goes_on_alike() {
    let (mut world, reader) = (
        melee(&battlefield().with("fastAim=yes"), 3),
        melee(&battlefield(), 0),
    );
    for _ in 0..12 {
        play(&mut world, 23);
        let mut read = World::from(reader.read_snapshot(&world.snapshot().to_bytes()).unwrap());
        assert_eq!(read.rules(), world.rules());
        assert_go_on_alike(&mut read, &mut world, 10);
    }
}

#[test]
fn the_stored_one_is_read_and_goes_on_as_it_did() {
    let mut world = World::from(melee(&battlefield(), 0).read_snapshot(FIXTURE).unwrap());
    assert_eq!(
        (world.steps(), world.digest()),
        (202, 0x9788_848a_a614_ae9d)
    );
    (0..200).for_each(|_| _ = world.step(&[]));
    assert_eq!(world.digest(), 0xfb1f_5049_cdb7_bb94);
}

#[test]
fn that_of_another_map_is_refused() {
    let bytes = melee(&battlefield(), 1).snapshot().to_bytes();
    let others = [
        battlefield().wall([10, 10, 5, 5]),
        battlefield().put("Fuel", 9, 9),
    ];
    let others = others.map(|plan| melee(&plan, 1));
    for other in others.into_iter().chain([crate::snapshots::melee("", 1)]) {
        assert_eq!(
            other.read_snapshot(&bytes).unwrap_err(),
            SnapshotError::OtherMap
        );
    }
}

#[test]
fn forged_bytes_are_refused_or_play_without_a_panic() {
    assert_forgeries_are_harmless(melee(&battlefield().with("useDebris=no useWreckage=no"), 5));
}
