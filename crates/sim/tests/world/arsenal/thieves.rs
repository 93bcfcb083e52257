//! The transporter and the tractor beam.

use super::kit::*;

/// `A` alone holds a transporter. `B` has no fuel, so that only what it is given can be taken.
fn lurking(x: f32) -> Game {
    let mut game = duel("", off(x, 0.0).fuel(0.0));
    game.give(A, Item::Transporter, 1);
    game
}

fn loot(game: &Game) -> Option<(Item, i32)> {
    game.events.iter().find_map(|event| match *event {
        Event::Robbed { item, amount, .. } => Some((item, amount)),
        _ => None,
    })
}

#[test]
fn a_transporter_takes_one_item_from_within_two_hundred_pixels() {
    for (x, taken) in [(199.0, 1), (201.0, 0)] {
        let mut game = lurking(x);
        game.give(B, Item::Sensor, 2)
            .tap(A, Key::Transporter)
            .run(1);
        let sensors = [A, B].map(|pilot| game.held(pilot, Item::Sensor));
        assert_eq!(sensors, [taken, 2 - taken]);
        assert_eq!(
            (game.ship(A).fuel, game.held(A, Item::Transporter)),
            (940.0, 0)
        );
        assert_eq!(game.run(4).beams(BeamKind::Transporter), taken.into());
        assert_eq!(game.run(1).beams(BeamKind::Transporter), 0);
    }
}

#[test]
fn stolen_missiles_leave_the_victim() {
    let mut game = lurking(100.0);
    game.give(B, Item::Missile, 10)
        .tap(A, Key::Transporter)
        .run(1);
    assert_eq!([A, B].map(|pilot| game.held(pilot, Item::Missile)), [3, 7]);
    assert_eq!(loot(&game), Some((Item::Missile, 3)));
}

/// `A` alone holds a transporter, and uses it once `prepare` has had its way.
fn robberies(victim: Start, prepare: fn(&mut Game) -> &mut Game) -> Vec<Game> {
    let rob = |mut game: Game| {
        prepare(game.give(A, Item::Transporter, 1))
            .tap(A, Key::Transporter)
            .run(1);
        game
    };
    trials(&duel("", victim), 60).map(rob).collect()
}

#[test]
fn it_takes_a_tenth_to_a_half_of_the_fuel_through_a_shield() {
    let games = robberies(off(100.0, 0.0).shielded(), |game| game);
    for game in &games {
        assert_near(game.ship(A).fuel + game.ship(B).fuel, 1940.0 - 3.0 * SIP);
    }
    let (least, most) = span(games.iter().map(|game| game.ship(A).fuel - 940.0));
    assert_in(least, 99.0..=130.0);
    assert_in(most, 470.0..=500.0);
}

#[test]
fn each_kind_is_as_likely_and_a_tank_goes_with_its_fuel() {
    let games = robberies(off(100.0, 0.0), |game| game.give(B, Item::Tank, 1));
    let took_the_tank = |game: &Game| game.held(A, Item::Tank) == 1;
    assert_odds(games.iter().map(took_the_tank), 0.5);
    for game in games.iter().filter(|game| took_the_tank(game)) {
        assert_eq!(game.held(B, Item::Tank), 0);
        assert_in(game.ship(A).fuel - 940.0, 125.0..=217.0);
    }
}

#[test]
fn a_device_stops_when_its_last_item_is_stolen() {
    let cloaked = robberies(off(100.0, 0.0), |game| {
        game.give(B, Item::Cloak, 1).tap(B, Key::Cloak)
    });
    let boosted = robberies(off(100.0, 0.0), |game| {
        game.give(B, Item::EmergencyThrust, 2)
            .tap(B, Key::EmergencyThrust)
    });
    for game in cloaked.iter().chain(&boosted) {
        let view = game.view(B);
        let running =
            view.ships.iter().any(|ship| ship.devices.cloak) || !view.hud.countdowns.is_empty();
        assert_eq!(running, matches!(loot(game), Some((Item::Fuel, _))));
    }
}

#[test]
fn it_passes_over_an_immune_team_mate() {
    let starts = [off(0.0, 0.0), off(50.0, 0.0), off(150.0, 0.0)];
    let mut game = teams(range("initialTransporters=1"), starts);
    game.tap(A, Key::Transporter).run(1);
    let robbed = |event: &Event| matches!(event, Event::Robbed { victim: C, .. });
    assert!(game.events.iter().any(robbed));
}

fn beamed(beams: u8, key: Key, x: f32) -> Game {
    let plan = range(&format!("initialTractorBeams={beams}")).wall(22);
    let mut game = solo_on(plan);
    game.launch(B, off(x, 0.0))
        .tap(A, Key::LockClose)
        .press(A, key)
        .run(1);
    game
}

#[test]
fn a_tractor_pulls_both_ships_through_walls_and_a_pressor_pushes() {
    for (key, sign) in [(Key::TractorBeam, 1.0), (Key::PressorBeam, -1.0)] {
        let game = beamed(2, key, 150.0);
        assert_xy(game.ship(A).velocity, sign * 80.0 * 0.75 / 25.0, 0.0);
        assert_xy(game.ship(B).velocity, -sign * 80.0 * 0.75 / 25.0, 0.0);
        assert_eq!(game.ship(A).fuel, 1000.0 - 1.125);
        assert!(game.beams(BeamKind::Tractor) > 0);
    }
}

#[test]
fn each_beam_adds_fifty_pixels_of_range() {
    let holds = |beams, x| beamed(beams, Key::TractorBeam, x).ship(B).velocity != Vec2::ZERO;
    assert!(holds(1, 249.0) && holds(4, 399.0));
    assert!(!holds(1, 250.0) && !holds(0, 150.0));
}

#[test]
fn a_beam_that_has_lost_its_hold_needs_a_new_key_press() {
    let mut game = beamed(1, Key::PressorBeam, 245.0);
    game.run(10).place(B, off(150.0, 0.0)).run(1);
    assert_eq!(game.ship(B).velocity, Vec2::ZERO);
}

#[test]
fn a_ship_pulled_into_a_wall_counts_as_shoved() {
    let mut game = beamed(4, Key::TractorBeam, 200.0);
    game.place(B, off(130.0, 0.0).facing(64)).run(5);
    assert!(matches!(game.death(B), Some(Cause::Crash { pushers, .. }) if pushers == [A]));
}
