//! A pilot gains nothing by timing keys to the steps of a tick.

use xpilot_pilot::Key;

use crate::game::*;

fn fine(options: &str) -> Game {
    let plan = space(200, 200).with("edgeWrap=yes stepsPerTick=4");
    let mut game = plan.with(options).start();
    game.launch(A, at(3000.0, 3000.0));
    game
}

#[test]
fn a_device_that_is_off_as_each_tick_begins_still_runs_down() {
    for device in [Key::EmergencyThrust, Key::EmergencyShield, Key::Phasing] {
        let mut game =
            fine("initialEmergencyThrusts=1 initialEmergencyShields=1 initialPhasings=1");
        game.press(A, Key::Thrust).press(A, Key::Shield);
        let lasts = |_: &u32| {
            let view = game.run_steps(1).tap(A, device).run_steps(3).view(A);
            game.tap(A, device);
            !view.hud.countdowns.is_empty()
        };
        // A charge has 56 ticks, and each of these uses three quarters of one.
        assert_eq!((0..100).take_while(lasts).count(), 74, "{device:?}");
    }
}

#[test]
fn a_shield_that_is_not_allowed_drops_with_the_emergency_shield() {
    let mut game = fine("allowShields=no initialEmergencyShields=1");
    game.run_steps(1).tap(A, Key::EmergencyShield);
    assert!(game.press(A, Key::Shield).run_steps(1).ship(A).shield);
    assert!(
        !game
            .tap(A, Key::EmergencyShield)
            .run_steps(1)
            .ship(A)
            .shield
    );
}

#[test]
fn a_cloak_that_is_switched_on_anew_in_each_tick_does_not_beat_sensors() {
    let mut game = fine("initialSensors=9 initialCloaks=1");
    game.launch(B, at(3100.0, 3000.0)).tap(B, Key::Cloak);
    let is_seen = |_: &u32| {
        game.run_steps(1).tap(B, Key::Cloak).tap(B, Key::Cloak);
        let ships = game.run_steps(3).view(A).ships;
        ships.iter().any(|it| it.pilot == B && it.devices.cloak)
    };
    // The odds are nine in ten.
    let seen = (0..200).filter(is_seen).count();
    assert!((165..195).contains(&seen), "{seen}");
}
