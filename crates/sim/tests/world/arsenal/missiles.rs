//! Launching missiles, and being hit by one.

use super::kit::*;

const STOCKED: &str = "initialMissiles=10";

fn fired(options: &str, modifiers: &str, key: Key) -> Game {
    let mut game = duel(&format!("{STOCKED} {options}"), off(2500.0, 0.0));
    game.arm(A, modifiers)
        .tap(A, Key::LockClose)
        .tap(A, key)
        .run(1);
    game
}

fn speed(game: &Game) -> f32 {
    game.missiles()[0].velocity.length()
}

fn length(game: &Game) -> Option<u8> {
    match game.missiles().first()?.kind {
        ObjectKind::Missile { length, .. } => Some(length),
        _ => None,
    }
}

#[test]
fn a_launch_costs_thirty_units_for_each_missile_used_and_nine_for_a_cluster() {
    for (modifiers, used, cost) in [
        ("", 1, 30.0),
        ("X4", 1, 30.0),
        ("C", 1, 39.0),
        ("N", 7, 210.0),
        ("FN", 10, 300.0),
        ("NC", 7, 273.0),
    ] {
        let game = fired("", modifiers, Key::FireTorpedo);
        assert_eq!(
            (10 - game.held(A, Item::Missile), 1000.0 - game.ship(A).fuel),
            (used, cost),
            "{modifiers}"
        );
    }
}

#[test]
fn a_missile_recoils_and_falls() {
    assert_xy(fired("", "", Key::FireTorpedo).ship(A).velocity, -4.2, 0.0);
    let game = fired("gravity=-0.25", "", Key::FireHeat);
    assert_xy(game.missiles()[0].velocity, 35.7, -0.25);
}

#[test]
fn a_launch_needs_the_shield_down_the_fuel_and_room_for_a_shot() {
    let mut game = solo(STOCKED);
    game.press(A, Key::Shield).tap(A, Key::FireTorpedo).run(1);
    game.place(A, off(0.0, 0.0).fuel(29.0))
        .tap(A, Key::FireTorpedo);
    assert!(game.run(1).missiles().is_empty());
    assert_eq!(game.denial(), Some(Denial::TooLittleFuel { needed: 30 }));

    game = solo("initialMissiles=1 maxPlayerShots=1");
    game.tap(A, Key::FireShot).tap(A, Key::FireTorpedo).run(1);
    assert_eq!(game.held(A, Item::Missile), 1);
}

#[test]
fn a_nuke_needs_enough_missiles_and_is_announced() {
    let game = fired("initialMissiles=6", "N", Key::FireTorpedo);
    let (item, needed) = (Item::Missile, 7);
    assert_eq!(game.denial(), Some(Denial::TooFew { item, needed }));
    assert!(game.missiles().is_empty());

    let game = fired("nukeMinSmarts=2", "N", Key::FireTorpedo);
    let weapon = weapon(WeaponKind::Torpedo, "N");
    let launch = Event::NukeLaunched { pilot: A, weapon };
    assert!(game.events.contains(&launch));
    assert_eq!(game.held(A, Item::Missile), 8);
}

#[test]
fn each_kind_has_its_length_and_a_forbidden_one_becomes_a_torpedo() {
    let lengths = |options| {
        [Key::FireMissile, Key::FireHeat, Key::FireTorpedo]
            .map(|key| length(&fired(options, "", key)))
    };
    assert_eq!(lengths(""), [12, 15, 18].map(Some));
    assert_eq!(lengths("distinguishMissiles=no"), [Some(15); 3]);
    assert_eq!(
        lengths("allowSmartMissiles=no allowHeatSeekers=no"),
        [Some(18); 3]
    );
    assert_eq!(
        lengths("allowSmartMissiles=no allowTorpedoes=no"),
        [None, Some(15), None]
    );
}

#[test]
fn a_torpedo_starts_with_a_kick_and_burns_for_twenty_nine_ticks() {
    let mut game = fired("", "", Key::FireTorpedo);
    // It left at 41.
    assert_near(speed(&game), 41.0 - 20.0 / 6.0 + 1.0102);
    assert_near(speed(game.run(5)), 27.061);
    assert_near(speed(game.run(22)), 49.286);
    assert_near(speed(game.run(1)), 50.296);
    assert_near(speed(game.run(10)), 50.296);

    let after_six = |modifiers| speed(fired("", modifiers, Key::FireTorpedo).run(5));
    assert_near(after_six("B2"), 1.5 * 27.061);
    assert_near(after_six("N"), 21.0 + 30.0 * 1.0102);
}

#[test]
fn a_missile_lives_two_or_three_minutes_and_explodes_at_the_end() {
    let gone = |game: &Game| game.missiles().is_empty();
    let mut game = fired("missileLife=20", "", Key::FireHeat);
    assert_eq!(game.run_until(gone), 20);
    assert!(!game.all().sparks.is_empty());
    assert_eq!(
        fired("missileLife=20", "X4", Key::FireHeat).run_until(gone),
        5
    );

    let mut game = fired("shotSpeed=0", "", Key::FireHeat);
    assert!(!gone(game.run(128 * 14 - 2)));
    assert!(gone(game.run(64 * 14)));
}

#[test]
fn a_wall_ends_a_missile_or_turns_it_round() {
    let at_a_wall = |options| {
        let mut game = solo_on(range(STOCKED).with(options).wall(28));
        game.tap(A, Key::FireHeat).run(9).noses()
    };
    assert_eq!(at_a_wall(""), [0; 0]);
    assert_eq!(at_a_wall("missilesWallBounce=yes"), [-64]);
}

/// Until the missile is gone.
fn passed(modifiers: &str, key: Key, target: Start) -> Game {
    let mut game = duel("initialMissiles=7 missileLife=80 shipMass=1000000", target);
    game.arm(A, modifiers)
        .tap(A, key)
        .run_until(|game| game.missiles().is_empty());
    game
}

#[test]
fn a_torpedo_kills_from_afar_and_other_missiles_must_touch() {
    let fate = |key, y| passed("", key, off(400.0, y)).death(B);
    let weapon = weapon(WeaponKind::Torpedo, "");
    let killed = Some(Cause::Weapon {
        weapon,
        by: Some(A),
    });
    assert_eq!(fate(Key::FireTorpedo, 55.0), killed);
    assert_eq!(fate(Key::FireTorpedo, 60.0), killed);
    assert_eq!(fate(Key::FireTorpedo, 61.0), None);
    assert!(fate(Key::FireHeat, 19.0).is_some());
    assert_eq!(fate(Key::FireHeat, 20.0), None);
}

#[test]
fn a_shield_pays_for_a_missile_by_its_size_and_power() {
    for (modifiers, cost) in [("", 120.0), ("B1", 60.0), ("B3", 30.0)] {
        let game = passed(modifiers, Key::FireHeat, off(400.0, 0.0).shielded());
        let upkeep = game.world.tick() as f32 * SIP;
        assert_eq!(1000.0 - upkeep - game.ship(B).fuel, cost);
        assert!(game.events.contains(&Event::Absorbed {
            pilot: B,
            weapon: weapon(WeaponKind::HeatSeeker, modifiers),
            by: Some(A)
        }));
    }
    // Two of the four minis pass within 17 pixels.
    let mut game = duel(
        "initialMissiles=1 shipMass=1000000",
        off(250.0, 0.0).shielded(),
    );
    game.arm(A, "X4").tap(A, Key::FireHeat).run(7);
    assert_eq!(game.ship(B).fuel, 1000.0 - 7.0 * SIP - 2.0 * 30.0);
}

#[test]
fn a_shield_that_a_missile_empties_drops_and_the_ship_lives() {
    let game = passed("", Key::FireHeat, off(400.0, 0.0).shielded().fuel(50.0));
    assert_eq!((game.ship(B).fuel, game.ship(B).shield), (0.0, false));
}

#[test]
fn a_bare_ship_lives_through_three_nuclear_torpedoes_in_four() {
    let mut game = duel("initialMissiles=7", off(300.0, 160.0));
    game.arm(A, "N").tap(A, Key::FireTorpedo);
    let lived = trials(&game, 100).map(|mut game| {
        assert!(game.run_until(|game| game.missiles().is_empty()) < 10);
        game.is_flying(B)
    });
    assert_odds(lived, 0.75);
}

#[test]
fn an_immune_team_mate_is_passed_through() {
    let starts = [off(0.0, 0.0), off(300.0, 0.0), off(600.0, 0.0)];
    let mut game = teams(range(STOCKED), starts);
    game.tap(A, Key::FireTorpedo).run(25);
    assert!(game.is_flying(B) && !game.is_flying(C));
}
