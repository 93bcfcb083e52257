//! One ship in open space.

use glam::{Vec2, vec2};
use xpilot_pilot::{Control, Item, Key};

use crate::game::*;

fn alone(options: &str, start: Start) -> Game {
    let mut game = space(40, 40).with(options).start();
    game.launch(A, start);
    game
}

fn drifting(options: &str) -> Game {
    alone(options, at(700.0, 700.0))
}

fn headings<const N: usize>(game: &mut Game) -> [u8; N] {
    std::array::from_fn(|_| game.run(1).heading(A))
}

#[test]
fn a_turn_builds_up_and_dies_away() {
    let mut game = drifting("");
    assert_eq!(headings(game.press(A, Key::TurnLeft)), [4, 9, 14, 18]);
    assert_eq!(headings(game.press(A, Key::TurnRight)), [19, 19, 19]);
    assert_eq!(headings(game.release(A, Key::TurnLeft)), [15, 10]);
}

#[test]
fn without_resistance_a_turn_has_no_inertia() {
    let mut game = drifting("");
    game.tune(A, Control::TurnResistance, 0.0)
        .tune(A, Control::TurnSpeed, 5.25);
    assert_eq!(headings(game.press(A, Key::TurnRight)), [123, 118, 112]);
    assert_eq!(headings(game.release(A, Key::TurnRight)), [112, 112]);
}

#[test]
fn the_pointer_turns_by_its_movement_within_limits() {
    let turned = |resistance, moves: &[i16]| {
        let mut game = drifting("");
        game.tune(A, Control::TurnResistance, resistance);
        for &pixels in moves {
            game.point(A, pixels);
        }
        game.run(1).heading(A)
    };
    assert_eq!(turned(0.0, &[-64]), 35);
    assert_eq!(turned(0.0, &[64, 64]), 128 - 70);
    assert_eq!(turned(0.5, &[-1]), 2);
    assert_eq!(turned(0.5, &[i16::MIN]), 32);
}

#[test]
fn turning_jets_cost_fuel_only_while_the_rate_changes() {
    let mut game = drifting("turnThrust=yes");
    game.tune(A, Control::TurnResistance, 0.0)
        .tune(A, Control::TurnSpeed, 10.0);
    assert_eq!(
        game.press(A, Key::TurnLeft).run(5).ship(A).fuel,
        1000.0 - 12.0 / 256.0
    );
    assert_eq!(
        game.release(A, Key::TurnLeft).run(5).ship(A).fuel,
        1000.0 - 24.0 / 256.0
    );
}

#[test]
fn keys_change_and_swap_the_settings() {
    let mut game = drifting("");
    game.tap(A, Key::IncreasePower)
        .tap(A, Key::DecreaseTurnSpeed)
        .run(1);
    assert_near(game.view(A).hud.handling.power, 49.5);
    assert_near(game.view(A).hud.handling.turn_speed, 33.25);
    assert_eq!(
        game.tap(A, Key::SwapSettings)
            .run(1)
            .view(A)
            .hud
            .handling
            .power,
        35.0
    );
    game.press(A, Key::TurnLeft)
        .tap(A, Key::SwapSettings)
        .run(1);
    assert_eq!(game.view(A).hud.handling.power, 35.0, "not during a turn");
}

#[test]
fn thrust_is_power_over_mass_and_a_move_is_whole_clicks() {
    let ship = drifting("").press(A, Key::Thrust).run(1).ship(A);
    assert_xy(ship.velocity, 1.8, 0.0);
    assert_eq!(ship.position, vec2(700.0 + 115.0 / 64.0, 700.0));
    assert_eq!(ship.fuel, 1000.0 - 9.0 / 256.0);

    let creeping = at(700.0, 700.0).moving(0.015, -0.015);
    assert_eq!(
        alone("", creeping).run(100).ship(A).position,
        vec2(700.0, 700.0)
    );
}

#[test]
fn what_a_ship_carries_weighs_it_down() {
    for (options, mass) in [
        ("shipMass=10", 15.0),
        ("initialTanks=2", 29.0),
        ("initialArmor=7", 35.0),
        ("initialMines=3 minItemMass=2", 31.0),
    ] {
        assert_xy(
            drifting(options)
                .press(A, Key::Thrust)
                .run(1)
                .ship(A)
                .velocity,
            45.0 / mass,
            0.0,
        );
    }
}

#[test]
fn afterburners_add_power_and_thirst() {
    let ship = drifting("initialAfterburners=5")
        .press(A, Key::Thrust)
        .run(1)
        .ship(A);
    assert_xy(ship.velocity, 90.0 / 30.0, 0.0);
    assert_eq!(ship.fuel, 1000.0 - 14.0 / 256.0);
}

#[test]
fn emergency_thrust_lasts_four_seconds_of_thrusting() {
    let mut game = drifting("initialEmergencyThrusts=1 friction=1");
    game.tap(A, Key::EmergencyThrust).run(100);
    assert_eq!(game.view(A).hud.items[Item::EmergencyThrust], 0);
    assert_eq!(
        game.press(A, Key::Thrust).run(55).ship(A).fuel,
        1000.0 - 55.0 * 26.0 / 256.0
    );
    assert_eq!(
        game.run(1).ship(A).fuel,
        1000.0 - (55.0 * 26.0 + 9.0) / 256.0
    );
}

#[test]
fn the_last_drop_buys_a_whole_tick_of_thrust() {
    let mut game = alone("", at(700.0, 700.0).fuel(1.0 / 256.0));
    assert_xy(
        game.press(A, Key::Thrust).run(5).ship(A).velocity,
        2.25,
        0.0,
    );
}

#[test]
fn gravity_acts_before_the_move() {
    let ship = drifting("gravity=-0.25").run(4).ship(A);
    assert_eq!(ship.position, vec2(700.0, 697.5));
    assert_xy(ship.velocity, 0.0, -1.0);
}

#[test]
fn each_gravity_symbol_pulls_its_own_way() {
    let from_the_right = [
        ('-', vec2(-2.7, 0.0)),
        ('+', vec2(2.7, 0.0)),
        ('>', vec2(0.0, -2.7)),
        ('<', vec2(0.0, 2.7)),
        ('i', vec2(0.0, 2.7)),
        ('m', vec2(0.0, -2.7)),
        ('k', Vec2::ZERO),
    ];
    for (symbol, pull) in from_the_right {
        let mut game = space(40, 40).put(symbol, 19, 20).start();
        assert_xy(
            game.launch(A, at(710.0, 710.0)).run(1).ship(A).velocity,
            pull.x,
            pull.y,
        );
    }
}

#[test]
fn friction_slows_and_coriolis_bends() {
    let start = at(710.0, 710.0).moving(10.0, 0.0);
    assert_xy(
        alone("friction=0.1", start).run(2).ship(A).velocity,
        8.1,
        0.0,
    );
    assert_xy(
        alone("coriolis=90", start).run(1).ship(A).velocity,
        0.0,
        -10.0,
    );

    let mut game = space(40, 40)
        .put('z', 20, 20)
        .with("friction=0.1 blockFriction=0.5")
        .start();
    assert_xy(game.launch(A, start).run(1).ship(A).velocity, 5.0, 0.0);
}

#[test]
fn a_shield_burns_fuel_until_there_is_none() {
    let mut game = alone("", at(700.0, 700.0).fuel(1.0));
    let ship = game.press(A, Key::Shield).run(5).ship(A);
    assert_eq!((ship.shield, ship.fuel), (true, 1.0 - 5.0 * SIP));
    let ship = game.run(1).ship(A);
    assert_eq!((ship.shield, ship.fuel), (false, 0.0));
}

#[test]
fn a_new_ship_is_shielded_until_the_key_is_released() {
    let mut game = space(10, 10).start();
    assert!(game.join(A).run(100).ship(A).shield);
    assert!(!game.tap(A, Key::Shield).run(1).ship(A).shield);
}

#[test]
fn where_shields_are_not_allowed_the_first_lasts_two_seconds() {
    let mut game = space(10, 10).with("allowShields=no").start();
    assert_eq!(game.join(A).run_until(|game| !game.ship(A).shield), 28);
    assert!(!game.press(A, Key::Shield).run(1).ship(A).shield);
}

fn near_a_station(options: &str, start: Start) -> Game {
    let mut game = space(20, 20).put('#', 5, 5).with(options).start();
    game.launch(A, start).press(A, Key::Refuel);
    game
}

#[test]
fn a_station_gives_five_units_a_tank_within_ninety_pixels() {
    assert_eq!(
        near_a_station("", at(282.0, 192.0)).run(2).ship(A).fuel,
        1010.0
    );
    assert_eq!(
        near_a_station("", at(283.0, 192.0)).run(2).ship(A).fuel,
        1000.0
    );
    assert_eq!(
        near_a_station("initialTanks=2", at(282.0, 192.0))
            .run(1)
            .ship(A)
            .fuel,
        1015.0
    );
    assert_eq!(
        near_a_station("", at(282.0, 192.0).fuel(2598.0))
            .run(2)
            .ship(A)
            .fuel,
        2600.0
    );
}

#[test]
fn a_station_that_has_run_dry_needs_a_new_key_press() {
    let mut game = near_a_station("", at(260.0, 192.0));
    let drained = 1020.0 + 5.0 * 15.0 / 256.0;
    assert_eq!(game.run(200).ship(A).fuel, drained);
    assert_eq!(
        game.release(A, Key::Refuel)
            .press(A, Key::Refuel)
            .run(1)
            .ship(A)
            .fuel,
        drained + 5.0
    );
}

#[test]
fn sparks_leave_the_engine_astern() {
    let mut game = space(40, 40).start();
    game.join_in(A, "(SH: 15,0 -15,15 -15,-15)(EN: -10,4)")
        .place(A, at(700.0, 700.0).facing(32));
    let view = game.press(A, Key::Thrust).run(1).view(A);
    assert!((7..=10).contains(&view.sparks.len()));
    for spark in view.sparks {
        assert_eq!(spark.position, vec2(696.0, 691.0));
        assert!(spark.velocity.y < view.velocity.y && !spark.blue);
    }
    let view = drifting("initialAfterburners=1")
        .press(A, Key::Thrust)
        .run(1)
        .view(A);
    assert_eq!(view.sparks.iter().filter(|spark| spark.blue).count(), 1);
}

#[test]
fn exhaust_pushes_other_ships_and_does_no_harm() {
    let mut game = drifting("");
    let pushed = game
        .launch(B, at(664.0, 700.0))
        .press(A, Key::Thrust)
        .run(10)
        .ship(B);
    assert!(pushed.velocity.x < 0.0);
    assert_eq!(pushed.fuel, 1000.0);
    assert_eq!(
        game.ship(A),
        drifting("").press(A, Key::Thrust).run(10).ship(A)
    );
}
