//! The modifier keys and their banks.

use super::kit::*;

const EVERY_ONE: &str = "FNCI V2 X4 Z1 B3 LS";

fn shown(game: &mut Game) -> String {
    game.run(1).view(A).hud.modifiers
}

#[test]
fn each_key_cycles_its_own_modifier() {
    let cycles: [(Key, &[&str]); 8] = [
        (Key::ToggleNuclear, &["N", "FN", ""]),
        (Key::ToggleCluster, &["C", ""]),
        (Key::ToggleImplosion, &["I", ""]),
        (Key::ToggleVelocity, &["V1", "V2", "V3", ""]),
        (Key::ToggleMini, &["X2", "X3", "X4", ""]),
        (Key::ToggleSpread, &["Z1", "Z2", "Z3", ""]),
        (Key::TogglePower, &["B1", "B2", "B3", ""]),
        (Key::ToggleLaser, &["LS", "LB", ""]),
    ];
    let (mut open, mut strict) = (solo(""), solo_on(space(40, 40)));
    for (key, cycle) in cycles {
        for &wanted in cycle {
            assert_eq!(shown(open.tap(A, key)), wanted);
            assert_eq!(shown(strict.tap(A, key)), "");
        }
    }
}

#[test]
fn a_bank_loads_without_what_the_rules_forbid() {
    for (options, wanted) in [
        ("", EVERY_ONE),
        ("allowNukes=no", "CI V2 X4 Z1 B3 LS"),
        ("nukeMinSmarts=0", "CI V2 X4 Z1 B3 LS"),
        ("allowClusters=no", "FNI V2 X4 Z1 B3 LS"),
        ("allowLaserModifiers=no", "FNCI V2 X4 Z1 B3"),
        ("allowModifiers=no", "FNC LS"),
    ] {
        assert_eq!(shown(solo(options).arm(A, EVERY_ONE)), wanted);
    }
}

#[test]
fn the_reprogram_key_stores_in_each_of_four_banks() {
    let banks = [
        (Key::LoadModifiers4, "C"),
        (Key::LoadModifiers3, "X3"),
        (Key::LoadModifiers2, "Z2"),
        (Key::LoadModifiers1, "LB"),
    ];
    let mut game = solo("");
    for (key, modifiers) in banks {
        game.arm(A, modifiers)
            .press(A, Key::Reprogram)
            .tap(A, key)
            .release(A, Key::Reprogram);
    }
    assert_eq!(shown(game.tap(A, Key::ClearModifiers)), "");
    for (key, modifiers) in banks {
        assert_eq!(shown(game.tap(A, key)), modifiers);
    }
}

#[test]
fn modifiers_outlast_a_death() {
    let mut game = duel("", off(10.0, 0.0));
    game.arm(A, EVERY_ONE).run(60);
    assert!(game.death(A).is_some());
    assert_eq!(shown(&mut game), EVERY_ONE);
}
