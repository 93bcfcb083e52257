//! Random play with every key, among plenty of items, cannons and asteroids.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use xpilot_formats::Ship;
use xpilot_pilot::Input;
use xpilot_sim::{TANK_IDS, World};

use super::kit::*;
use crate::properties::{
    Cave, EVERYTHING, assert_finite, cave, extreme_options, fly, script, seeded, ship,
};

/// Sparks, shots, warheads, pulses, packs and asteroids.
const MOST_OBJECTS: usize = 16_384 + 16_384 + 4096 + 320 + 8192 + 2048;

/// Mostly open, so that weapons get to fly.
const BATTLEFIELD: &str = "                                                  xxqwas#@@-zrcfd*!%&";

const HOUSE_RULES: &[&str] = &[
    "gravity=-0.14",
    "gravity=-0.14 stepsPerTick=4 minesWallBounce=yes shotsWallBounce=yes ballCollisions=yes",
    "cannonSmartness=3 wormTime=5 dropItemOnKillProb=0",
    "missilesWallBounce=yes minesWallBounce=yes shotsWallBounce=yes debrisWallBounce=yes \
        sparksWallBounce=yes",
    "cannonSmartness=2 ballCollisions=yes mineShotDetonateDistance=30 mineFuseTime=1",
    "allowShields=no wallBounceDestroyItemProb=0.3 destroyItemInCollisionProb=0.3 \
        wreckageCollisionMayKill=yes",
    "allowPlayerKilling=no allowPlayerCrashes=no asteroidCollisionMayKill=no",
];

pub(crate) fn plenty() -> String {
    let chances = PACK_NAMES
        .split_whitespace()
        .map(|name| format!("item{name}Prob=0.00002 "));
    let stocks = STOCK_NAMES
        .split_whitespace()
        .map(|name| format!("initial{name}=4 "));
    format!(
        "{OPEN_RULES} {SOFT_WALLS} playerStartsShielded=no initialFuel=4000 nukeMinSmarts=2 \
        maxItemDensity=0.01 cannonsUseItems=yes asteroidProb=0.00002 maxAsteroidDensity=0.1 \
        asteroidItemProb=0.5 asteroidMaxItems=3 {}",
        chances.chain(stocks).collect::<String>()
    )
}

fn modifiers() -> impl Strategy<Value = String> {
    let letters = [
        "N", "FN", "C", "I", "V3", "X2", "X4", "Z3", "B3", "LS", "LB",
    ];
    vec(select(letters.to_vec()), 0..4).prop_map(|letters| letters.join(" "))
}

/// Whether its own pilot sees the ship phased; `None` for one who is blind.
fn is_phased(game: &Game, pilot: PilotId) -> Option<bool> {
    let view = game.view(pilot);
    let own = view.ships.iter().find(|ship| ship.pilot == pilot)?;
    Some(own.devices.phasing)
}

fn brawl(cave: &Cave, ships: &[Ship], options: &str, banks: &[String], script: &[(Input, u32)]) {
    let mut game = cave.start(&format!("{} {options}", plenty()), ships);
    for (id, bank) in (0..).zip(banks) {
        game.arm(PilotId(id), bank).tap(PilotId(id), Key::LockClose);
    }
    fly(&mut game, ships.len(), script, |game| {
        let world = &game.world;
        assert_finite(game, ships.len());
        assert!(world.object_count() - world.balls().count() <= MOST_OBJECTS);
        assert!(world.pilots().count() <= ships.len() + TANK_IDS.len());
        for pilot in world.pilots() {
            if let Some((shape, place)) = world.shape(pilot).zip(world.placement(pilot))
                && let Some(point) = cave.overlap(shape, place)
            {
                assert_ne!(
                    is_phased(game, pilot),
                    Some(false),
                    "tick {}: {pilot:?} at {place:?} has {point} in a wall",
                    world.tick()
                );
            }
        }
    });
    // However wild the game, its snapshot passes the reader's checks.
    let bytes = game.world.snapshot().to_bytes();
    let read = World::from(game.world.read_snapshot(&bytes).expect("a snapshot"));
    assert_eq!(read.digest(), game.world.digest());
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_melee_with_the_whole_arsenal_is_safe(
        cave in cave(&[2, 8, 20], BATTLEFIELD),
        ships in vec(ship(), 3),
        banks in vec(modifiers(), 3),
        options in select(HOUSE_RULES),
        script in script(Key::ALL, 60),
    ) {
        brawl(&cave, &ships, options, &banks, &script);
    }
}

proptest! {
    // These are slow, since one blast may fill the world.
    #![proptest_config(seeded(10))]

    #[test]
    fn a_melee_under_rules_at_the_ends_of_their_ranges_is_safe(
        cave in cave(&[1, 2, 9], EVERYTHING),
        ships in vec(ship(), 2),
        banks in vec(modifiers(), 2),
        options in extreme_options(),
        script in script(Key::ALL, 12),
    ) {
        brawl(&cave, &ships, &options, &banks, &script);
    }
}
