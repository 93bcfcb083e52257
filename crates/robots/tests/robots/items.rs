//! Collecting and using items.

use glam::Vec2;
use xpilot_pilot::{Item, Key};
use xpilot_sim::{Cause, Command, Event, Thing, WeaponKind};

use crate::arena::Arena;
use crate::stage::{ACE, DUMMY, HALL, HERO};

#[test]
fn a_robot_collects_what_is_useful_and_leaves_the_rest() {
    for (item, wanted) in [(Item::Missile, true), (Item::Autopilot, false)] {
        let mut arena = Arena::new("gravity: 0", HALL, 1);
        arena.add_robot(5, None);
        arena.place(HERO, Vec2::new(300.0, 220.0), Vec2::ZERO, 1000.0);
        arena.command(Command::Spawn {
            thing: Thing::Pack { item, count: 1 },
            position: Vec2::new(120.0, 350.0),
            velocity: Vec2::ZERO,
        });
        assert_eq!(
            arena.run_to(50, |event| matches!(event, Event::PickedUp { .. })),
            wanted
        );
    }
}

/// The keys that never came into use in a brawl of robots that start with these items.
fn unused(options: &str, keys: &[Key]) -> Vec<Key> {
    let mut arena = Arena::new(&format!("gravity: 0\n{options}"), HALL, 1);
    arena.fill(3, 8);
    arena.run_until(3000, |arena| {
        keys.iter().all(|&key| arena.pressed.contains(key))
    });
    keys.iter()
        .copied()
        .filter(|&key| !arena.pressed.contains(key))
        .collect()
}

#[test]
fn robots_find_a_use_for_what_they_carry() {
    use Key::*;
    for (options, keys) in [
        (
            "initialMissiles: 10",
            &[FireMissile, FireHeat, FireTorpedo][..],
        ),
        ("initialMines: 10", &[DropMine, DetachMine, DetonateMines]),
        (
            "initialECMs: 2\ninitialTransporters: 2",
            &[Ecm, Transporter],
        ),
        ("initialTractorBeams: 1", &[TractorBeam, PressorBeam]),
        (
            "initialCloaks: 1\ninitialDeflectors: 1",
            &[Cloak, Deflector],
        ),
        ("initialMissiles: 10\ninitialTanks: 2", &[TankDetach]),
        (
            "allowShields: no\ninitialEmergencyShields: 1",
            &[EmergencyShield],
        ),
        (
            "allowShields: no\ninitialHyperJumps: 1\ninitialPhasings: 1",
            &[Hyperjump, Phasing],
        ),
        (
            "initialMissiles: 10\ninitialWideangles: 2\ninitialFuel: 2000\nallowModifiers: yes\nallowClusters: yes\nallowNukes: yes",
            &[
                ToggleMini,
                TogglePower,
                ToggleSpread,
                ToggleCluster,
                ToggleNuclear,
            ],
        ),
    ] {
        assert_eq!(unused(options, keys), [], "{options}");
    }
}

#[test]
fn robots_leave_alone_the_keys_of_items_that_they_lack() {
    let keys = [
        Key::FireMissile,
        Key::DropMine,
        Key::Ecm,
        Key::FireLaser,
        Key::Cloak,
        Key::ToggleMini,
    ];
    assert_eq!(unused("itemProbMult: 0", &keys), keys);
}

#[test]
fn a_robot_kills_with_a_laser() {
    let mut arena = Arena::hunt_dummy("gravity: 0\ninitialLasers: 1\nshotSpeed: 15", HALL, 1);
    assert!(arena.run_to(200, |event| matches!(event, Event::Killed { victim: DUMMY, cause: Cause::Weapon { weapon, .. } } if weapon.kind == WeaponKind::Laser)));
}

#[test]
fn emergency_thrust_stops_a_ship_that_its_engine_could_not() {
    let crashes = |charges: u8| {
        let mut arena = Arena::new(
            &format!("gravity: 0\nallowShields: no\ninitialEmergencyThrusts: {charges}"),
            HALL,
            1,
        );
        arena.add_robot(ACE, None);
        arena.place(HERO, Vec2::new(500.0, 220.0), Vec2::new(60.0, 0.0), 1000.0);
        arena.run(40);
        arena.crashed().count()
    };
    assert_eq!((crashes(0), crashes(1)), (1, 0));
}
