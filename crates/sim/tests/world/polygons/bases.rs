//! Bases, pausing and fuel stations.

use xpilot_pilot::{Item, Key, PilotId};
use xpilot_sim::{Command, Denial, Event};

use super::{cave, own};
use crate::game::{A, B, C, Game, assert_near, assert_xy, at};

fn base(game: &Game, pilot: PilotId) -> Option<u16> {
    game.world.standing(pilot).expect("a pilot").base
}

#[test]
fn a_ship_starts_exactly_at_its_base_and_in_its_direction() {
    let mut game = cave("").put("Base team='1' dir='141'", 333, 777).start();
    assert_xy(game.join(A).run(1).ship(A).position, 333.0, 777.0);
    assert_eq!(game.heading(A), 13);
}

#[test]
fn the_bases_of_the_lowest_order_go_first_and_by_chance() {
    let orders = [5, -1, 2, -1].into_iter().zip(1..);
    let plan = orders.fold(cave(""), |plan, (order, n)| {
        plan.put(&format!("Base team='1' order='{order}'"), 200 * n, 500)
    });
    let mut firsts = Vec::new();
    for seed in 0..10 {
        let mut game = plan.start_with_seed(seed);
        assert_eq!(base(game.join(A).join(B).join(C).run(1), C), Some(2));
        firsts.push(base(&game, A));
    }
    assert!(firsts.contains(&Some(1)) && firsts.contains(&Some(3)));
}

#[test]
fn a_base_gives_its_own_items_to_each_new_ship() {
    let plan = cave("initialMines=1 initialECMs=2").put_with(
        "Base team='1'",
        500,
        500,
        &own("initialMines=4 initialFuel=50"),
    );
    let mut game = plan.put("Base team='1' order='1'", 900, 500).start();
    let load = |game: &Game, pilot| {
        let hud = game.view(pilot).hud;
        (
            hud.items[Item::Mine],
            hud.items[Item::Ecm],
            game.ship(pilot).fuel.round(),
        )
    };
    game.join(A).join(B).run(1);
    assert_eq!(
        [A, B].map(|it| load(&game, it)),
        [(4, 2, 50.0), (1, 2, 300.0)]
    );
    game.send(Command::NewRound)
        .run_until(|game| game.is_flying(A));
    assert_eq!(load(&game, A), (4, 2, 50.0));
}

#[test]
fn a_base_is_taken_from_within_a_block_and_a_half() {
    for (x, wanted) in [(952.0, 1), (953.0, 0)] {
        let mut game = cave("")
            .put("Base team='1'", 500, 500)
            .put("Base team='1' order='1'", 900, 500)
            .start();
        game.launch(A, at(x, 500.0)).tap(A, Key::ChangeHome).run(1);
        assert_eq!(base(&game, A), Some(wanted));
    }
}

#[test]
fn guests_appear_apart_and_inside_the_base_s_cage() {
    let mut game = cave("")
        .wall([700, 300, -400, 400])
        .put("Base team='1'", 500, 500)
        .start();
    game.world.share_bases();
    let pilots = (1..=8).map(PilotId);
    pilots.clone().for_each(|it| _ = game.join(it));
    game.run(5);
    for place in pilots.skip(1).map(|it| game.ship(it).position) {
        let from_base = (place - 500.0).abs().max_element();
        assert!((36.0..180.0).contains(&from_base), "{place}");
    }
}

#[test]
fn the_key_pauses_near_the_base_and_on_the_way_home_and_hovers_elsewhere() {
    let plan = cave("")
        .put("Base team='1'", 500, 500)
        .wall([1500, 100, 50, 900]);
    let after = |start| {
        plan.start()
            .launch(A, start)
            .run(1)
            .tap(A, Key::Pause)
            .run(1)
            .clone()
    };
    assert!(after(at(552.0, 500.0)).view(A).hud.paused);
    assert!(
        after(at(1480.0, 500.0).moving(95.0, 0.0))
            .view(A)
            .hud
            .paused
    );
    assert!(
        after(at(553.0, 500.0))
            .world
            .ship_state(A)
            .unwrap()
            .hovering
    );
}

#[test]
fn a_long_pause_costs_only_the_tax() {
    for (options, points) in [("", 0.0), ("pauseTax=0.5", -2.0)] {
        let mut game = cave(options).start();
        assert_near(
            game.join(A).send(Command::Pause(A)).run(120 + 50).score(A),
            points,
        );
    }
}

#[test]
fn a_baseless_pause_frees_the_base_and_ends_only_when_one_is_free() {
    let mut game = cave("teamPlay=yes baselessPausing=yes").start();
    game.join_team(A, 1).send(Command::Pause(A)).run(1);
    assert_eq!((base(&game, A), game.view(A).paused.len()), (None, 0));
    assert_eq!(base(game.join_team(B, 1).run(120), B), Some(0));
    game.tap(A, Key::Pause).run(1);
    let (pilot, denial) = (A, Denial::NoFreeBase);
    assert!(game.events.contains(&Event::Denied { pilot, denial }) && !game.is_flying(A));
    game.send(Command::Leave(B)).tap(A, Key::Pause).run(1);
    assert!(game.is_flying(A) && base(&game, A) == Some(0));

    let mut game = cave("teamPlay=yes").start();
    assert_eq!(
        base(game.join_team(A, 1).send(Command::Pause(A)).run(1), A),
        Some(0)
    );
}

#[test]
fn an_idle_pilot_is_paused_only_in_company() {
    let mut game = cave("maxIdleTime=2").start();
    assert!(game.clone().join(A).run(50).is_flying(A));
    game.join(A).join(B).run(20).tap(B, Key::ToggleCompass);
    assert_eq!(
        game.run_until(|game| game.events.contains(&Event::PausedForIdling(A))),
        27
    );
    assert!(game.view(A).hud.paused && game.is_flying(B));
}

#[test]
fn a_station_is_not_solid_and_reaches_ninety_pixels() {
    let plan = cave("").put("Fuel", 503, 500);
    for (x, fuel) in [(503.0, 1010.0), (593.0, 1010.0), (594.0, 1000.0)] {
        let mut game = plan.start();
        assert_eq!(
            game.launch(A, at(x, 500.0))
                .press(A, Key::Refuel)
                .run(2)
                .ship(A)
                .fuel,
            fuel
        );
    }
}

#[test]
fn a_station_begins_full() {
    let mut game = cave("").put("Fuel", 500, 500).start();
    assert_eq!(
        game.launch(A, at(500.0, 500.0)).run(1).view(A).stations[0].fuel,
        500
    );
}
