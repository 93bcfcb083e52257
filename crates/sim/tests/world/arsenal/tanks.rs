//! Spare tanks, and releasing one.

use xpilot_pilot::Status;
use xpilot_sim::TANK_IDS;

use super::kit::*;

const TANK: PilotId = PilotId(TANK_IDS.start);

fn released(options: &str) -> Game {
    let mut game = solo(&format!("initialTanks=1 {options}"));
    game.run(20).tap(A, Key::TankDetach).run(1);
    game
}

#[test]
fn a_tank_adds_room_and_a_little_fuel_and_past_the_limit_only_the_fuel() {
    let mut game = solo("maxTanks=1");
    for _ in 0..2 {
        let before = game.run(1).ship(A).fuel;
        let after = game.give(A, Item::Tank, 1).ship(A).fuel;
        assert_in(after - before, 135.0..=217.0);
        assert_eq!(game.view(A).hud.fuel_capacity, 3466);
    }
}

#[test]
fn the_tank_keys_go_round() {
    let mut game = solo("initialTanks=2");
    let mut select = |key| game.tap(A, key).run(1).view(A).hud.selected_tank;
    assert_eq!([Key::TankNext; 3].map(&mut select), [1, 2, 0]);
    assert_eq!(select(Key::TankPrev), 2);
}

#[test]
fn a_spare_feeds_the_main_tank_down_to_a_reserve_unless_it_is_selected() {
    let handed_over = |select: bool| {
        let mut game = solo("");
        game.give(A, Item::Tank, 1);
        if select {
            game.tap(A, Key::TankNext);
        }
        let before = game.run(60).ship(A).fuel;
        before - game.tap(A, Key::TankDetach).run(1).ship(A).fuel
    };
    assert_eq!(handed_over(false), 43.75);
    assert_in(handed_over(true), 135.0..=217.0);
}

#[test]
fn a_released_tank_is_a_shielded_ship_with_less_power_and_a_poor_score() {
    let game = released("");
    let (tank, by) = (TANK, A);
    assert!(game.events.contains(&Event::TankReleased { tank, by }));
    let standing = game.world.standing(TANK).expect("a tank");
    assert_eq!((standing.status, standing.score), (Status::Tank, -500.0));
    assert_xy(game.ship(TANK).velocity, 0.7 * 45.0 / 20.219, 0.0);
    assert!(game.ship(TANK).shield && game.is_flying(A));
    assert_eq!(game.held(A, Item::Tank), 0);
}

#[test]
fn a_tank_and_its_master_are_friends_on_the_radar_among_strangers() {
    let mut game = released("");
    game.launch(B, off(300.0, 300.0)).run(1);
    let friends = |pilot| -> Vec<_> {
        let radar = game.view(pilot).radar;
        radar.iter().map(|blip| blip.friend).collect()
    };
    assert_eq!(
        [A, TANK, B].map(friends),
        [[true, false], [true, false], [false, false]]
    );
}

#[test]
fn it_thrusts_nine_ticks_in_twenty_five_and_its_shield_lasts_as_long_as_its_fuel() {
    let mut game = released("shipMass=1000000");
    game.run(4);
    let thrusting = (0..50).filter(|_| game.run(1).view(TANK).hud.thrusting);
    assert_eq!(thrusting.count(), 18);
    game.run_until(|game| !game.ship(TANK).shield);
    assert_eq!(game.ship(TANK).fuel, 0.0);
}

#[test]
fn a_tank_that_dies_is_gone() {
    let mut game = solo_on(range("initialTanks=1").wall(40));
    game.run(20).tap(A, Key::TankDetach).run(80);
    assert!(game.events.contains(&Event::Left(TANK)));
    assert_eq!(game.world.pilots().count(), 1);
}

#[test]
fn a_tank_with_no_room_beside_a_wall_is_lost() {
    // A corner lies between two points of the tank's outline, and clear of the ship's.
    let mut game = solo_on(range("initialTanks=1").put('x', 20, 20));
    game.place(A, off(40.0, -5.0).facing(16));
    assert!(game.run(20).is_flying(A));
    game.tap(A, Key::TankDetach).run(1);
    assert!(game.events.contains(&Event::Left(TANK)));
}

#[test]
fn at_most_sixteen_fly_at_once() {
    let mut game = solo("initialTanks=8");
    for _ in 0..3 {
        game.place(A, off(0.0, 0.0));
        for _ in 0..8 {
            game.tap(A, Key::TankDetach);
        }
    }
    assert_eq!(game.run(1).world.pilots().count(), 17);
    assert_eq!(game.held(A, Item::Tank), 8);
}

#[test]
fn a_heat_seeker_follows_the_tank_instead() {
    let mut game = duel(
        "initialTanks=1 initialMissiles=1",
        off(2000.0, 0.0).facing(64),
    );
    game.place(A, off(0.0, 0.0).facing(32))
        .run(24)
        .press(A, Key::Thrust)
        .tap(B, Key::FireHeat)
        .run(1)
        .tap(A, Key::TankDetach)
        // Its own engine burns on, and nearer.
        .place(A, off(1200.0, -600.0).facing(96))
        .press(A, Key::Thrust)
        .run_until(|game| game.missiles().is_empty());
    let hit = |event: &Event| matches!(event, Event::Absorbed { pilot: TANK, .. });
    assert!(game.events.iter().any(hit));
}
