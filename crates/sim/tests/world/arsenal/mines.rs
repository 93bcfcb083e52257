//! Laying mines, tripping them and setting them off.

use xpilot_pilot::view::MineOwner;

use super::kit::*;

const STOCKED: &str = "initialMines=10";

fn laid(options: &str, modifiers: &str, key: Key) -> Game {
    let mut game = solo(&format!("{STOCKED} {options}"));
    game.place(A, off(0.0, 0.0).moving(10.0, 0.0))
        .arm(A, modifiers)
        .tap(A, key)
        .run(1);
    game
}

fn is_cleared(game: &Game) -> bool {
    game.mines().is_empty()
}

#[test]
fn a_mine_costs_sixty_units_however_large_and_a_cluster_more() {
    for (modifiers, used, cost) in [
        ("", 1, 60.0),
        ("X4", 1, 60.0),
        ("C", 1, 114.0),
        ("N", 4, 60.0),
        ("FN", 10, 60.0),
        ("NC", 4, 276.0),
    ] {
        let game = laid("", modifiers, Key::DropMine);
        assert_eq!(
            (10 - game.held(A, Item::Mine), 1000.0 - game.ship(A).fuel),
            (used, cost),
            "{modifiers}"
        );
    }
    let (item, needed) = (Item::Mine, 4);
    assert_eq!(
        laid("initialMines=3", "FN", Key::DropMine).denial(),
        Some(Denial::TooFew { item, needed })
    );
}

#[test]
fn a_dropped_mine_stays_and_a_thrown_one_flies_and_falls() {
    let mine = |options, key| laid(options, "", key).mines()[0];
    assert_eq!(mine("gravity=-0.25", Key::DropMine).position, ORIGIN);
    assert_xy(mine("gravity=-0.25", Key::DetachMine).velocity, 13.0, -0.25);
    assert_xy(mine("minMineSpeed=20", Key::DropMine).velocity, 26.0, 0.0);

    let mut game = solo("initialMines=1 minMineSpeed=20");
    game.place(A, off(0.0, 0.0).facing(32))
        .tap(A, Key::DropMine);
    assert_xy(game.run(1).mines()[0].velocity, 0.0, 26.0);
}

#[test]
fn the_shield_blocks_mining_unless_the_rules_allow_it() {
    for (options, mines) in [("", 0), ("shieldedMining=yes", 1)] {
        let mut game = solo_on(range(STOCKED).with(options));
        game.press(A, Key::Shield).tap(A, Key::DropMine);
        assert_eq!(game.run(1).mines().len(), mines);
    }
}

#[test]
fn a_foe_s_base_may_not_be_mined() {
    let plan = range("initialMines=1 baseMineRange=5");
    let mut game = plan.put('_', 20, 20).put('_', 60, 20).start();
    game.join(A).join(B).run(1);
    let (own, foreign) = (game.ship(A).position, game.ship(B).position);
    game.place(B, at(100.0, 100.0));
    for (spot, mines) in [(foreign + 120.0, 0), (foreign + 130.0, 1), (own, 2)] {
        game.place(A, at(spot.x, spot.y)).tap(A, Key::DropMine);
        assert_eq!(game.run(1).mines().len(), mines);
    }
    assert_eq!(game.denial(), Some(Denial::BaseMining));
}

#[test]
fn a_mine_lasts_about_five_thousand_ticks_and_minis_less() {
    let life = |modifiers| laid("mineLife=40", modifiers, Key::DropMine).run_until(is_cleared);
    assert_eq!((life(""), life("X4")), (40, 10));
    let mut game = solo(STOCKED);
    assert!(!is_cleared(game.tap(A, Key::DropMine).run(4999)));
    assert!(is_cleared(game.run(256)));
}

/// `A` lays a mine at the origin and is taken far away, and `B` appears.
fn mined(options: &str, modifiers: &str, visitor: Start) -> Game {
    let mut game = solo(&format!("{STOCKED} {options}"));
    game.arm(A, modifiers)
        .tap(A, Key::DropMine)
        .place(A, off(2500.0, 0.0))
        .launch(B, visitor);
    game
}

#[test]
fn a_ship_trips_a_mine_within_116_pixels_and_loses_points() {
    assert!(!is_cleared(mined("", "", off(116.0, 0.0)).run(5)));
    let mut game = mined("", "", off(115.0, 0.0));
    assert!(is_cleared(game.run(1)));
    assert!(game.events.contains(&Event::MineTripped {
        pilot: B,
        weapon: weapon(WeaponKind::Mine, ""),
        laid_by: Some(A),
        controlled_by: Some(A)
    }));
    assert_near(game.score(A), 1.7);
}

#[test]
fn a_plain_mine_flings_a_bare_ship_but_does_not_kill_it() {
    // The means of the original, for a ship with twenty items and for an empty one.
    for (mass, loss, speed) in [(40, 16.0, 33.0), (20, 14.4, 45.3)] {
        let game = mined(&format!("shipMass={mass}"), "", off(110.0, 0.0));
        let mut mean = Vec2::ZERO;
        for mut game in trials(&game, 100) {
            let ship = game.run(8).ship(B);
            mean += vec2(1000.0 - ship.fuel, ship.velocity.length()) / 100.0;
        }
        assert_in(mean.x, 0.9 * loss..=1.1 * loss);
        assert_in(mean.y, 0.9 * speed..=1.1 * speed);
    }
}

#[test]
fn an_imploding_mine_pulls_and_a_cluster_mine_kills() {
    assert!(mined("", "I", off(110.0, 0.0)).run(3).ship(B).velocity.x < -10.0);
    let weapon = weapon(WeaponKind::Fragment, "C");
    assert_eq!(
        mined("", "C", off(110.0, 0.0)).run(5).death(B),
        Some(Cause::Weapon {
            weapon,
            by: Some(A)
        })
    );
}

#[test]
fn a_crash_after_a_blast_is_credited_to_the_mine_s_owner() {
    let mut game = solo_on(range(STOCKED).wall(27));
    game.tap(A, Key::DropMine)
        .place(A, at(100.0, 100.0))
        .launch(B, off(110.0, 0.0));
    assert!(matches!(game.run(20).death(B), Some(Cause::Crash { pushers, .. }) if pushers == [A]));
}

#[test]
fn its_owner_is_safe_from_the_trigger_until_the_fuse_runs_out() {
    let mut game = solo("initialMines=1 mineFuseTime=2");
    assert_eq!(game.tap(A, Key::DropMine).run_until(is_cleared), 29);
    assert!(game.run(3).ship(A).fuel < 940.0, "nor from the blast");
}

#[test]
fn the_detonate_key_sets_off_the_nearest_of_one_s_own() {
    let mut game = mined("", "", off(2300.0, 400.0));
    game.tap(A, Key::DropMine)
        .tap(B, Key::DropMine)
        .place(A, off(2000.0, 600.0))
        .tap(A, Key::DetonateMines);
    let left: Vec<_> = game.run(1).mines().iter().map(|m| m.position).collect();
    assert_eq!(left, [ORIGIN, ORIGIN + vec2(2300.0, 400.0)]);
}

#[test]
fn a_wall_sets_off_a_thrown_mine_unless_mines_bounce() {
    for (options, mines) in [("", 0), ("minesWallBounce=yes", 1)] {
        let mut game = solo_on(
            range("initialMines=1 minMineSpeed=20")
                .with(options)
                .wall(25),
        );
        assert_eq!(game.tap(A, Key::DetachMine).run(10).mines().len(), mines);
    }
}

#[test]
fn a_passing_shot_or_missile_sets_a_mine_off_where_the_rules_say_so() {
    for (options, key, aside, cleared) in [
        ("", Key::FireShot, 0.0, false),
        ("mineShotDetonateDistance=20", Key::FireShot, 19.0, true),
        ("mineShotDetonateDistance=20", Key::FireShot, 21.0, false),
        ("mineShotDetonateDistance=20", Key::FireHeat, 34.0, true),
    ] {
        let options = format!("initialMissiles=1 {options}");
        let mut game = mined(&options, "", off(-300.0, aside));
        game.tap(B, key).run(16);
        assert_eq!(is_cleared(&game), cleared);
        assert_eq!(game.shots().len() + game.missiles().len() == 0, cleared);
    }
}

#[test]
fn minis_drift_apart_and_stop() {
    for (modifiers, distance) in [("X4", 68.0), ("X4 Z3", 17.0)] {
        let mines = laid("", modifiers, Key::DropMine).run(20).mines();
        assert_eq!(mines.len(), 4);
        for (mine, middle) in mines.iter().zip([16, 48, -48, -16]) {
            let offset = mine.position - ORIGIN;
            assert_in(offset.length(), distance - 0.5..=distance);
            assert_in(bearing(offset), middle - 8..=middle + 8);
            assert_xy(mine.velocity, 0.0, 0.0);
        }
    }
}

#[test]
fn a_mine_is_known_from_near_and_sensors_see_farther() {
    let seen = |options, x| {
        let mut game = mined(options, "", off(x, 0.0));
        game.run(1).view(B).objects[0].kind
    };
    let hostile = |owner| ObjectKind::Mine {
        harmless: false,
        owner,
    };
    let (known, unknown) = (hostile(MineOwner::Pilot(A)), hostile(MineOwner::Unknown));
    assert_eq!((seen("", 145.0), seen("", 147.0)), (known, unknown));
    assert_eq!(seen("initialSensors=2", 205.0), known);
    assert_eq!(seen("identifyMines=no", 120.0), unknown);
}
