//! Picking items up, and losing them.

use super::kit::*;

fn kinds() -> impl Iterator<Item = (&'static str, Item)> {
    STOCK_NAMES
        .split_whitespace()
        .zip(Item::ALL.into_iter().skip(1))
}

#[test]
fn each_kind_starts_at_its_initial_count_and_is_gathered_up_to_its_limit() {
    for (name, item) in kinds() {
        let mut game = solo(&format!("initial{name}=1 max{name}=2"));
        assert_eq!(game.run(1).view(A).hud.items.held().next(), Some((item, 1)));
        for _ in 0..2 {
            assert_eq!(game.give(A, item, 1).held(A, item), 2, "{name}");
        }
        assert!(game.packs().is_empty());
        assert!(game.events.contains(&Event::PickedUp { pilot: A, item }));
    }
}

#[test]
fn limits_have_defaults_and_ceilings() {
    for (name, item) in kinds() {
        let held = |options: String| solo(&options).run(1).held(A, item);
        let wanted = match item {
            Item::Tank => (8, 8),
            Item::Laser => (5, 99),
            Item::TractorBeam => (4, 99),
            Item::Afterburner => (10, 15),
            _ => (10, 99),
        };
        let plenty = format!("initial{name}=500");
        assert_eq!(
            (
                held(plenty.clone()),
                held(format!("{plenty} max{name}=500"))
            ),
            wanted
        );
    }
}

#[test]
fn an_energy_pack_holds_500_to_1011_units_and_an_armor_pack_one_plate() {
    let mut game = solo("");
    let (least, most) = span((0..200).map(|_| {
        game.place(A, off(0.0, 0.0).fuel(0.0))
            .put_pack(Item::Fuel, 1, ORIGIN);
        game.run(1).ship(A).fuel
    }));
    assert_in(least, 500.0..=515.0);
    assert_in(most, 996.0..=1011.0);
    assert_eq!(game.give(A, Item::Armor, 5).held(A, Item::Armor), 1);
}

#[test]
fn packs_of_mines_and_missiles_hold_several() {
    for (options, item, most) in [
        ("itemMineProb=1", Item::Mine, 2),
        ("itemMissileProb=1", Item::Missile, 4),
        ("itemMineProb=1 maxMinesPerPack=5", Item::Mine, 5),
    ] {
        let mut game = solo_on(range(options).with("maxItemDensity=0.0001 movingItemProb=0"));
        let counts = (0..60).filter_map(|_| {
            let pack = game.run(1).packs().first()?.position;
            Some(game.place(A, at(pack.x, pack.y)).run(1).held(A, item))
        });
        assert_eq!(span(counts.filter(|&count| count > 0)), (1, most));
    }
}

#[test]
fn a_pack_is_caught_within_24_pixels_and_slows_the_ship() {
    for (y, sensors, speed) in [(23.0, 1, 5.0), (24.0, 0, 7.0)] {
        let mut game = solo("");
        game.place(A, off(0.0, 0.0).moving(7.0, 0.0)).put_pack(
            Item::Sensor,
            1,
            ORIGIN + vec2(70.0, y),
        );
        assert_eq!(game.run(20).held(A, Item::Sensor), sensors);
        assert_near(game.ship(A).velocity.x, speed);
    }
}

#[test]
fn a_shield_bats_a_pack_along_unless_the_rules_let_it_through() {
    for (options, packs) in [("", 1), ("shieldedItemPickup=yes", 0)] {
        let mut game = solo(options);
        game.place(A, off(0.0, 0.0).moving(7.0, 0.0).shielded())
            .put_pack(Item::Sensor, 1, ORIGIN + vec2(20.0, 0.0));
        assert_eq!(game.run(1).packs().len(), packs);
        for pack in game.packs() {
            assert_xy(pack.velocity, 5.0, 0.0);
        }
    }
}

#[test]
fn a_full_class_trims_a_pack_and_then_leaves_them_lying() {
    let mut game = solo("initialLasers=2 maxOffensiveItems=5");
    assert_eq!(game.give(A, Item::Missile, 4).held(A, Item::Missile), 3);
    assert_eq!(game.give(A, Item::Mine, 1).packs().len(), 1);
    assert_eq!(game.give(A, Item::Cloak, 1).held(A, Item::Cloak), 1);

    game = solo("initialEmergencyShields=1 maxDefensiveItems=1");
    game.tap(A, Key::EmergencyShield);
    assert_eq!(game.give(A, Item::Cloak, 1).held(A, Item::Cloak), 0);
    assert_eq!(game.give(A, Item::Sensor, 1).held(A, Item::Sensor), 1);
}

/// `B` gathers ten mines and ten missiles.
fn laden(options: &str) -> Game {
    let mut game = duel(options, off(300.0, 0.0));
    game.give(B, Item::Mine, 10).give(B, Item::Missile, 10);
    game
}

fn shot_down(mut game: Game) -> Game {
    game.tap(A, Key::FireShot)
        .run_until(|game| !game.is_flying(B));
    game
}

#[test]
fn a_wreck_spills_half_of_what_it_gathered_and_nothing_goes_off() {
    for (options, wanted) in [("", [5, 5]), ("initialMines=3", [3 + 3, 5])] {
        let mut game = shot_down(laden(options));
        assert_eq!(game.packs().len(), 2);
        assert!(game.mines().is_empty() && game.missiles().is_empty());
        game.place(A, off(300.0, 0.0)).run(1);
        assert_eq!(
            [Item::Mine, Item::Missile].map(|item| game.held(A, item)),
            wanted
        );
    }
}

#[test]
fn where_nothing_is_spilled_all_of_it_may_go_off_as_the_ship_s_own() {
    let options = "dropItemOnKillProb=0 detonateItemOnKillProb=1";
    let mut game = shot_down(laden(options));
    // Those with a life of no ticks have burst already.
    assert_in(game.mines().len(), 6..=10);
    assert_in(game.missiles().len(), 6..=10);
    game.launch(C, off(330.0, 0.0)).run(1);
    assert!(matches!(
        game.death(C),
        Some(Cause::Weapon { by: Some(B), .. })
    ));
    assert!(game.run(14).mines().is_empty() && game.missiles().is_empty());

    game = laden(options);
    game.tap(B, Key::SelfDestruct)
        .run_until(|game| !game.is_flying(B));
    assert!(game.mines().is_empty() && game.missiles().is_empty());
}

#[test]
fn a_blow_breaks_the_share_of_items_that_the_rules_name() {
    let lost = |chance: f32| {
        let options = format!("initialSensors=10 destroyItemInCollisionProb={chance}");
        let mut game = duel(&options, off(20.0, 0.0).shielded());
        game.place(A, off(0.0, 0.0).shielded());
        let lost = |mut game: Game| 10 - game.run(1).held(A, Item::Sensor);
        trials(&game, 60).map(lost).collect::<Vec<_>>()
    };
    assert_eq!(span(lost(0.3)), (0, 3));
    assert_odds(lost(0.3).into_iter().map(|lost| lost > 0), 0.3);
    assert_eq!(span(lost(1.0)), (10, 10));

    let plan = range("initialSensors=4 initialTanks=1 wallBounceDestroyItemProb=1").wall(19);
    let mut game = solo_on(plan);
    game.place(A, off(12.0, 0.0).moving(-5.0, 0.0)).run(1);
    assert_eq!(
        [Item::Sensor, Item::Tank].map(|item| game.held(A, item)),
        [0, 1]
    );
}

#[test]
fn the_select_key_steps_through_what_is_held_and_the_mark_fades() {
    let mut game = solo("initialSensors=1 initialTanks=1 initialLasers=1");
    let marked = |game: &Game| game.view(A).hud.selected_item;
    for item in [Item::Sensor, Item::Laser, Item::Sensor] {
        assert_eq!(marked(game.tap(A, Key::SelectItem).run(1)), Some(item));
    }
    assert_eq!(marked(game.run(6)), None);
    assert_eq!(
        marked(game.press(A, Key::SelectItem).run(20)),
        Some(Item::Sensor)
    );
    // A new ship has every key up, with no release.
    assert_eq!(marked(game.place(A, off(0.0, 0.0)).run(7)), None);
}

#[test]
fn the_lose_key_leaves_a_pack_astern_or_destroys_an_item() {
    for (options, packs) in [("", 1), ("loseItemDestroys=yes", 0)] {
        let mut game = solo(&format!("initialSensors=2 {options}"));
        game.place(A, off(0.0, 0.0).moving(12.0, -12.0))
            .tap(A, Key::SelectItem)
            .tap(A, Key::LoseItem)
            .run(1);
        assert_eq!((game.held(A, Item::Sensor), game.packs().len()), (1, packs));
        for pack in game.packs() {
            let start = pack.position - pack.velocity - ORIGIN;
            assert_in(-start.x, 35.0..=42.0);
            assert_in(start.y, 35.0..=42.0);
            assert_in(pack.velocity.x, 2.0..=9.0);
            assert_in(-pack.velocity.y, 2.0..=9.0);
        }
    }
}

#[test]
fn a_ship_that_dies_with_its_team_before_its_move_spills_where_it_is() {
    // `C` rattles between two walls, so that its path is bent in every tick.
    let plan = range(SOFT_WALLS)
        .wall(80)
        .wall(82)
        .put('*', 20, 18)
        .put('*', 20, 24);
    let plan = plan.put('2', 22, 18).put('1', 22, 24).with(
        "playerWallBounceBrakeFactor=1 wallBounceFuelDrainMult=0 treasureKillTeam=yes \
        reset=no",
    );
    let rattling = at(2852.5, 700.0).moving(20.0, 0.0);
    let mut game = teams(
        plan,
        [off(17.0, 50.0).moving(0.0, 6.0), off(900.0, 0.0), rattling],
    );
    game.press(A, Key::Connector)
        .put_pack(Item::Sensor, 4, vec2(2852.5, 700.0))
        .run(5)
        .tap(A, Key::DropBall)
        .place(A, off(-300.0, 0.0))
        .run_until(|game| !game.is_flying(C));
    assert_eq!(game.death(C), Some(Cause::TeamBeaten));
    assert_in(game.packs()[0].position.x, 2835.0..=2870.0);
}
