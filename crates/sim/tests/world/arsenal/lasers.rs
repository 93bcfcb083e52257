//! Laser pulses, and mirrors.

use super::kit::*;

const LASER: &str = "initialLasers=1";

/// One pulse, until it is gone.
fn zapped(options: &str, modifiers: &str, target: Start) -> Game {
    let mut game = duel(&format!("{LASER} {options}"), target);
    game.arm(A, modifiers).tap(A, Key::FireLaser).run(6);
    game
}

fn by_laser(pilot: PilotId) -> Option<Cause> {
    Some(Cause::Weapon {
        weapon: weapon(WeaponKind::Laser, ""),
        by: Some(pilot),
    })
}

#[test]
fn a_pulse_reaches_385_pixels_and_with_four_lasers_475() {
    for (options, reach) in [("", 385.0), ("initialLasers=4", 475.0)] {
        assert_eq!(zapped(options, "", off(reach, 0.0)).death(B), by_laser(A));
        assert_eq!(zapped(options, "", off(reach + 1.0, 0.0)).death(B), None);
    }
    assert_eq!(zapped("", "", off(200.0, 15.0)).death(B), by_laser(A));
    assert_eq!(zapped("", "", off(200.0, 16.0)).death(B), None);
}

#[test]
fn a_pulse_starts_where_the_gun_will_be_and_takes_none_of_the_ship_s_velocity() {
    let mut game = solo(LASER);
    game.place(A, off(0.0, 0.0).moving(0.0, 10.0))
        .tap(A, Key::FireLaser);
    assert_eq!(game.run(1).pulses()[0].position, ORIGIN + vec2(15.0, 10.0));
    assert_eq!(game.run(1).pulses()[0].position, ORIGIN + vec2(105.0, 10.0));
    assert_eq!(game.ship(A).fuel, 990.0);
}

#[test]
fn each_laser_keeps_one_pulse_in_flight() {
    for (lasers, fired) in [(0, 0.0), (1, 2.0), (2, 4.0), (5, 8.0)] {
        let mut game = solo(&format!("initialLasers={lasers}"));
        let fuel = game.press(A, Key::FireLaser).run(8).ship(A).fuel;
        assert_eq!(fuel, 1000.0 - 10.0 * fired);
    }
}

#[test]
fn it_needs_the_shield_down_more_than_ten_units_and_a_speed_below_85() {
    let start = off(0.0, 0.0);
    for start in [start.shielded(), start.fuel(10.0), start.moving(85.0, 0.0)] {
        let mut game = solo(LASER);
        game.place(A, start).press(A, Key::FireLaser);
        assert!(game.run(1).pulses().is_empty());
    }
}

#[test]
fn a_shield_or_armor_takes_a_pulse_for_a_hundred_units() {
    let game = zapped("", "", off(200.0, 0.0).shielded());
    assert_eq!(game.ship(B).fuel, 900.0 - 6.0 * SIP);
    let game = zapped("initialArmor=1", "", off(200.0, 0.0));
    assert_eq!((game.ship(B).fuel, game.held(B, Item::Armor)), (900.0, 0));
    let game = zapped("allowPlayerKilling=no", "", off(200.0, 0.0));
    assert_eq!(game.ship(B).fuel, 1000.0);
}

#[test]
fn a_wall_stops_a_pulse_and_a_cannon_dies_of_it() {
    for symbol in ['x', 'q', '*', 'd'] {
        let mut game = solo_on(range(LASER).with("shotSpeed=0").put(symbol, 25, 20));
        game.place(A, off(0.0, 17.0))
            .launch(B, off(300.0, 17.0))
            .tap(A, Key::FireLaser);
        let cannons = game.run(4).all().cannons;
        assert!(game.is_flying(B) && cannons.iter().all(|cannon| !cannon.standing));
    }
}

#[test]
fn a_laser_fired_with_the_gun_in_a_wall_ends_there() {
    // The gun is a tick's move ahead: on the wall's face, inside it, and beyond it.
    for speed in [10.0, 30.0, 60.0] {
        let plan = range(LASER).wall(21).with(SOFT_WALLS);
        let mut game = solo_on(plan);
        game.place(A, off(10.0, 0.0).moving(speed, 0.0))
            .launch(B, off(150.0, 0.0))
            .tap(A, Key::FireLaser);
        let pulse = game.run(1).pulses()[0];
        assert!(matches!(pulse.kind, ObjectKind::Laser { length: 0, .. }));
        assert_eq!(pulse.position.x, 735.0);
        assert!(game.run(5).is_flying(B) && game.pulses().is_empty());
    }
    // The same at the world's edge.
    let mut game = solo(LASER);
    game.place(A, at(16.0, 700.0).facing(64).moving(-30.0, 0.0));
    assert!(game.tap(A, Key::FireLaser).run(2).pulses().is_empty());
}

#[test]
fn a_stun_switches_everything_off_for_five_ticks() {
    for (options, modifiers) in [
        ("", "LS"),
        ("laserIsStunGun=yes allowLaserModifiers=no", ""),
    ] {
        let mut game = duel(&format!("{LASER} {options}"), off(80.0, 0.0).shielded());
        game.arm(A, modifiers)
            .press(B, Key::Thrust)
            .tap(A, Key::FireLaser)
            .run(1);
        let (pilot, by) = (B, Some(A));
        assert!(game.events.contains(&Event::Stunned { pilot, by }));
        assert!(!game.view(B).hud.thrusting);
        let raised = |game: &mut Game| {
            let game = game.release(B, Key::Shield).press(B, Key::Shield);
            game.run(1).ship(B).shield
        };
        assert_eq!(
            [(); 6].map(|()| raised(&mut game)).map(u8::from),
            [0, 0, 0, 0, 0, 1]
        );
    }
    assert!(zapped("", "LS", off(200.0, 0.0)).is_flying(B));
}

#[test]
fn a_blinding_pulse_hides_the_world_for_twenty_ticks() {
    let mut game = duel(LASER, off(80.0, 0.0));
    let view = game.arm(A, "LB").tap(A, Key::FireLaser).run(1).view(B);
    assert_eq!((view.blinded, view.ships.len()), (20, 0));
    assert_eq!(game.run(20).view(B).ships.len(), 2);
}

#[test]
fn mirrors_send_a_pulse_back_at_its_owner() {
    for (mirrors, chance) in [(1, 0.5), (4, 0.875)] {
        let reflected = trials(&duel(LASER, off(150.0, 0.0)), 100).map(|mut game| {
            game.give(B, Item::Mirror, mirrors)
                .tap(A, Key::FireLaser)
                .run(5);
            let victim = if game.is_flying(B) { A } else { B };
            assert_eq!(game.death(victim), by_laser(A));
            victim == A
        });
        assert_odds(reflected, chance);
    }
}

#[test]
fn a_mirror_reflects_as_a_circle_does() {
    let mut game = duel("initialLasers=1 initialMirrors=10", off(80.0, -11.0));
    let pulses = game.tap(A, Key::FireLaser).run(2).pulses();
    assert_in(bearing(pulses[0].velocity), 30..=34);
}
