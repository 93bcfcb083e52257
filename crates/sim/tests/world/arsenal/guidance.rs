//! How smart and heat missiles find their way.

use super::kit::*;

/// Ships are too heavy for thrust or recoil to move them.
const ANCHORED: &str = "initialMissiles=10 shipMass=1000000";

fn hunting(modifiers: &str, key: Key, quarry: Start) -> Game {
    let mut game = duel(ANCHORED, quarry);
    game.press(B, Key::Thrust)
        .arm(A, modifiers)
        .tap(A, Key::LockClose)
        .tap(A, key);
    game
}

#[test]
fn a_smart_missile_needs_a_lock_that_the_pilot_can_see() {
    let refused = |game: &mut Game| {
        let game = game.tap(A, Key::FireMissile).run(1);
        game.missiles().is_empty() && game.ship(A).fuel == 1000.0
    };
    assert!(refused(&mut duel(ANCHORED, off(500.0, 0.0))));
    for (x, beyond_the_sensors) in [(990.0, false), (1010.0, true)] {
        let mut game = duel("initialMissiles=1 limitedVisibility=yes", off(x, 0.0));
        assert_eq!(refused(game.tap(A, Key::LockClose)), beyond_the_sensors);
    }
    let mut game = duel("initialMissiles=1 initialCloaks=10", off(500.0, 0.0));
    game.tap(A, Key::LockClose)
        .tap(B, Key::Cloak)
        .run_until(|game| !game.shows(B));
    assert!(refused(&mut game));
}

#[test]
fn it_weaves_towards_a_target_dead_ahead() {
    let mut game = hunting("", Key::FireMissile, off(900.0, 0.0));
    let noses = [(); 5].map(|()| game.run(1).noses()[0]);
    assert_eq!(noses, [2, 0, -2, 0, 2]);
}

#[test]
fn power_makes_a_missile_nimbler_and_faster() {
    for (key, turns, launch, gain) in [
        (Key::FireMissile, [2, 4, 6, 8], 21.0, 0.6),
        (Key::FireHeat, [4, 7, 11, 14], 35.7, 1.02),
    ] {
        for (power, turn) in (0_u8..).zip(turns) {
            let mut game = hunting(&format!("B{power}"), key, off(0.0, 600.0));
            assert_eq!(game.run(1).noses(), [turn]);
            let haste = 1.0 + f32::from(power) / 4.0;
            let speed = |game: &Game| game.missiles()[0].velocity.length();
            assert_near(speed(&game), (launch + gain) * haste);
            assert_near(speed(game.run(5)), (launch + 2.0 * gain) * haste);
        }
    }
}

#[test]
fn it_leads_a_moving_target_and_keeps_to_it_through_a_cloak() {
    let options = "initialMissiles=1 initialCloaks=10";
    let mut game = duel(options, off(1000.0, 0.0).moving(0.0, 8.0));
    game.tap(A, Key::LockClose)
        .tap(A, Key::FireMissile)
        .tap(B, Key::Cloak);
    assert_in(game.run(10).noses()[0], 5..=11);
    let weapon = weapon(WeaponKind::SmartMissile, "");
    assert_eq!(
        game.run(50).death(B),
        Some(Cause::Weapon {
            weapon,
            by: Some(A)
        })
    );
}

fn behind(plan: Plan) -> Game {
    let mut game = solo_on(plan.with(ANCHORED));
    game.launch(B, off(900.0, 0.0))
        .tap(A, Key::LockClose)
        .tap(A, Key::FireMissile);
    game
}

#[test]
fn it_brakes_for_a_wall_ahead() {
    let mut game = behind(range("").wall(26));
    assert_near(game.run(1).missiles()[0].velocity.length(), 21.0 - 1.8);
}

#[test]
fn it_dodges_towards_the_free_block() {
    // The target is ahead, and the wall is on the left of the way there, or on the right.
    for (row, turn) in [(21, -2), (19, 2)] {
        let mut game = behind(range("").put('x', 21, row));
        game.place(A, off(0.0, 17.0)).tap(A, Key::FireMissile);
        assert_eq!(game.run(1).noses()[1], turn);
    }
    // Flying up, with the wall on its right and the target beyond that.
    let mut game = solo_on(range(ANCHORED).put('x', 21, 21));
    game.place(A, off(17.0, 0.0).facing(32))
        .launch(B, off(900.0, 300.0))
        .tap(A, Key::LockClose)
        .tap(A, Key::FireMissile);
    assert_eq!(game.run(1).noses(), [34]);
}

#[test]
fn a_heat_seeker_coasts_until_an_engine_burns_within_two_thousand_pixels() {
    let mut game = duel(ANCHORED, off(1500.0, 500.0));
    assert_eq!(game.tap(A, Key::FireHeat).run(5).noses(), [0]);
    assert_near(game.missiles()[0].velocity.x, 35.7);
    assert_eq!(game.press(B, Key::Thrust).run(1).noses(), [4]);
    assert!(game.run(60).death(B).is_some());

    for (x, nose) in [(2000.0, 4), (2060.0, 0)] {
        let mut game = hunting("", Key::FireHeat, off(x, 100.0));
        assert_eq!(game.run(1).noses(), [nose]);
    }
}

#[test]
fn a_heat_seeker_turns_on_its_own_launcher() {
    let mut game = solo(ANCHORED);
    game.tap(A, Key::FireHeat).run(10).press(A, Key::Thrust);
    assert!(matches!(
        game.run(150).death(A),
        Some(Cause::Weapon { by: Some(A), .. })
    ));
}

#[test]
fn afterburners_draw_a_heat_seeker_from_a_nearer_engine() {
    for (afterburners, nose) in [(0, 4), (8, -4)] {
        let mut game = duel(ANCHORED, off(0.0, 400.0));
        game.launch(C, off(0.0, -600.0))
            .give(C, Item::Afterburner, afterburners)
            .press(B, Key::Thrust)
            .press(C, Key::Thrust);
        assert_eq!(game.tap(A, Key::FireHeat).run(1).noses(), [nose]);
    }
}

#[test]
fn a_heat_seeker_keeps_to_a_cold_target_for_a_while_and_then_looks_again() {
    // It starts slowly, so both ships stay more than 1000 pixels away.
    let mut game = space(300, 100)
        .with(ANCHORED)
        .with("shotSpeed=0 framesPerSecond=2")
        .start();
    game.launch(A, at(3000.0, 1700.0))
        .launch(B, at(5000.0, 1700.0))
        .launch(C, at(3000.0, 3300.0))
        .press(B, Key::Thrust)
        .tap(A, Key::FireHeat)
        .run(1)
        .release(B, Key::Thrust)
        .press(C, Key::Thrust);
    // Staleness starts at 16, and must pass 8 ticks for each frame a second, and 16.
    assert!((0..16).all(|_| game.run(1).noses()[0].abs() <= 4));
    assert!(game.run(5).noses()[0] >= 16);
}
