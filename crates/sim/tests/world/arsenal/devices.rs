//! The cloak, the emergency devices, the deflector, the hyperjump, phasing and armor.

use xpilot_pilot::view::Devices;
use xpilot_sim::{Crash, Obstacle};

use super::kit::*;

/// One charge, in ticks.
const CHARGE: u32 = 56;

fn devices(game: &Game) -> Devices {
    game.view(A).ships[0].devices
}

#[test]
fn each_device_burns_fuel_and_is_not_used_up() {
    for (item, key, cost) in [
        (Item::Fuel, Key::Shield, 51.0),
        (Item::Cloak, Key::Cloak, 17.0),
        (Item::Deflector, Key::Deflector, 38.0),
    ] {
        let mut game = solo("");
        let (held, fuel) = (game.give(A, item, 1).held(A, item), game.ship(A).fuel);
        assert_eq!(game.press(A, key).run(256).ship(A).fuel, fuel - cost);
        assert_eq!(game.held(A, item), held);
    }
    let mut game = solo("initialPhasings=1");
    let fuel = game.tap(A, Key::Phasing).run(32).ship(A).fuel;
    assert_eq!(fuel, 1000.0 - 102.0 / 8.0);
}

#[test]
fn devices_need_their_item_and_fuel() {
    let keys = [Key::Cloak, Key::Deflector, Key::Phasing, Key::Hyperjump];
    let mut game = solo("");
    for key in keys {
        game.tap(A, key);
    }
    assert_eq!(devices(game.run(1)), Devices::default());
    assert_eq!(game.ship(A).position, ORIGIN);

    game = solo("initialCloaks=1 initialDeflectors=1");
    game.place(A, off(0.0, 0.0).fuel(1.0)).tap(A, Key::Cloak);
    assert!(devices(game.run(4)).cloak && devices(&game).deflector);
    assert_eq!(devices(game.run(1)), Devices::default());
}

#[test]
fn sensors_and_cloaks_set_the_odds_of_being_seen() {
    for (sensors, cloaks, chance) in [(0, 1, 0.25), (1, 1, 0.5), (3, 1, 0.75), (0, 4, 0.1)] {
        let options = format!("initialSensors={sensors} initialCloaks={cloaks}");
        let mut game = duel(&options, off(100.0, 0.0));
        // After 40 ticks it has all but surely been drawn again.
        game.tap(B, Key::Cloak);
        assert_odds((0..300).map(|_| game.run(40).shows(B)), chance);
    }
}

#[test]
fn a_glimpse_lasts_about_twelve_ticks() {
    let mut game = duel("initialSensors=1 initialCloaks=1", off(100.0, 0.0));
    game.tap(B, Key::Cloak);
    let seen: Vec<_> = (0..5000).map(|_| game.run(1).shows(B)).collect();
    // Every other draw changes the outcome.
    assert_in(seen.chunk_by(|a, b| a == b).count(), 165..=245);
}

#[test]
fn a_bounce_off_a_ship_or_a_warp_shows_a_cloaked_ship() {
    let options = "initialCloaks=10 initialHyperJumps=1 allowPlayerCrashes=no";
    let mut game = duel(options, off(100.0, 0.0));
    game.tap(B, Key::Cloak).run_until(|game| !game.shows(B));
    let shown_for = |game: &mut Game| {
        let start = game.world.tick() + 1;
        game.run_until(|game| !game.shows(B)) - start
    };
    assert_eq!(shown_for(game.clone().tap(B, Key::Hyperjump)), 15);
    assert_eq!(shown_for(game.place(A, off(80.0, 0.0))), 20);
}

#[test]
fn the_rules_may_deny_a_cloaked_ship_its_exhaust_and_its_shield() {
    for allowed in [true, false] {
        let options = format!("initialCloaks=1 cloakedExhaust={allowed} cloakedShield={allowed}");
        let mut game = solo(&options);
        game.tap(A, Key::Cloak)
            .press(A, Key::Thrust)
            .press(A, Key::Shield)
            .run(1);
        assert_eq!(game.all().sparks.is_empty(), !allowed);
        assert_eq!(game.ship(A).shield, allowed);
    }
}

#[test]
fn sensors_extend_the_radar() {
    let mut game = duel("limitedVisibility=yes", off(1490.0, 0.0));
    assert!(game.give(A, Item::Sensor, 1).view(A).radar.is_empty());
    assert_eq!(game.give(A, Item::Sensor, 1).view(A).radar.len(), 1);
}

#[test]
fn an_emergency_shield_runs_down_only_while_raised_and_goes_on_to_the_next() {
    let mut game = solo("initialEmergencyShields=2");
    game.tap(A, Key::EmergencyShield).run(100);
    assert_eq!(game.held(A, Item::EmergencyShield), 1);
    let end = game
        .press(A, Key::Shield)
        .run_until(|game| !devices(game).emergency_shield);
    assert_eq!(end, 100 + 2 * CHARGE);
    assert!(game.ship(A).shield);
}

#[test]
fn an_emergency_shield_pays_for_no_hit() {
    let options = "initialEmergencyShields=1 initialLasers=1 initialMissiles=1";
    let mut game = duel(options, off(200.0, 0.0).shielded());
    game.tap(B, Key::EmergencyShield);
    for key in [Key::FireLaser, Key::FireShot, Key::FireTorpedo] {
        game.tap(A, key);
    }
    assert_eq!(game.run(20).ship(B).fuel, 1000.0 - 20.0 * SIP);
    assert!(game.ship(B).velocity.x > 1.0);
}

#[test]
fn where_shields_are_not_allowed_an_emergency_shield_is_one_and_comes_ready() {
    let mut game = solo("allowShields=no");
    assert!(!game.press(A, Key::Shield).run(1).ship(A).shield);
    game.release(A, Key::Shield)
        .give(A, Item::EmergencyShield, 1)
        .press(A, Key::Shield);
    assert_eq!(game.run_until(|game| !game.ship(A).shield), 2 + CHARGE);
}

#[test]
fn emergency_thrust_goes_on_to_the_next_item_and_keeps_its_charge_while_off() {
    let mut game = solo("initialEmergencyThrusts=2 shipMass=10000");
    game.tap(A, Key::EmergencyThrust)
        .press(A, Key::Thrust)
        .run(10)
        .tap(A, Key::EmergencyThrust)
        .run(30)
        .tap(A, Key::EmergencyThrust);
    let end = game.run_until(|game| game.view(A).hud.countdowns.is_empty());
    assert_eq!(end, 30 + 2 * CHARGE);
}

#[test]
fn a_deflector_pushes_back_what_comes_straight_at_the_ship() {
    let change = |x: f32, velocity: Vec2| {
        let mut game = solo("initialDeflectors=2");
        game.send(Command::Spawn {
            thing: xpilot_sim::Thing::Pack {
                item: Item::Fuel,
                count: 1,
            },
            position: ORIGIN + vec2(x, 0.0) - velocity,
            velocity,
        });
        let change = game.run(1).packs()[0].velocity - velocity;
        assert_eq!(game.ship(A).velocity, Vec2::ZERO);
        change * 1000.0
    };
    // Half way out through 70 pixels of field, on a mass of 10.
    assert_xy(change(51.0, vec2(-1.0, 0.0)), 10.0, 0.0);
    assert_xy(change(51.0, vec2(-1.0, -1.0)), 5.0, 0.0);
    for (x, velocity) in [(87.0, -Vec2::X), (51.0, Vec2::X), (-51.0, Vec2::ZERO)] {
        assert_eq!(change(x, velocity), Vec2::ZERO);
    }
}

#[test]
fn strong_deflectors_turn_a_shot_back_and_let_one_s_own_out() {
    let mut game = duel("initialDeflectors=10", off(500.0, 0.0));
    assert_xy(
        game.tap(A, Key::FireShot).run(5).all().shots[0].velocity,
        21.0,
        0.0,
    );
    assert!(game.run(25).all().shots[0].velocity.x < 0.0);
}

/// The only open blocks are the three bases, the ship's, and one far off.
fn cell_and_refuge(options: &str) -> Game {
    let solid = (0..8).fold(space(8, 8), Plan::wall);
    let plan = solid.put(' ', 1, 1).put(' ', 6, 1);
    solo_on(plan.with("initialHyperJumps=1").with(options))
}

#[test]
fn a_hyperjump_lands_in_an_open_block_or_nowhere() {
    let mut game = cell_and_refuge("");
    game.place(A, at(52.0, 52.0).moving(0.5, 0.0))
        .tap(A, Key::Hyperjump);
    let stayed = trials(&game, 100).map(|mut game| {
        let ship = game.run(1).ship(A);
        assert_eq!((ship.velocity.x, ship.fuel), (0.5, 940.0));
        assert_eq!(game.held(A, Item::Hyperjump), 0);
        ship.position == vec2(52.5, 52.0)
    });
    // Twenty draws all miss five blocks in 64.
    assert_odds(stayed, 0.196);

    game = solo("initialHyperJumps=1");
    game.place(A, off(0.0, 0.0).fuel(60.0))
        .tap(A, Key::Hyperjump);
    assert_eq!(game.run(1).ship(A).position, ORIGIN);
}

#[test]
fn a_hyperjump_takes_the_ball_along() {
    let mut game = solo_on(range("initialHyperJumps=1 edgeWrap=yes").put('*', 20, 18));
    game.place(A, off(17.0, 50.0).moving(0.0, 2.0))
        .press(A, Key::Connector)
        .run(10)
        .tap(A, Key::Hyperjump)
        .run(2);
    assert!(game.ship(A).position.distance(ORIGIN) > 300.0);
    assert_eq!(game.all().balls[0].towed_by, Some(A));
}

#[test]
fn under_worm_time_a_hyperjump_leaves_a_wormhole() {
    let mut game = solo("initialHyperJumps=1 wormTime=2 allowPlayerCrashes=no");
    let exit = game.tap(A, Key::Hyperjump).run(1).ship(A).position;
    assert_eq!(game.all().objects[0].kind, ObjectKind::Wormhole);
    game.place(A, at(100.0, 100.0));

    // Set on its corner, this ship has no point in the block that its centre is in.
    let mut follower = game.clone();
    follower
        .join_in(B, SQUARE)
        .place(B, off(17.5, 17.5).facing(16).moving(5.0, 0.0));
    assert_eq!(follower.run(3).ship(B).position, exit + vec2(5.0, 0.0));

    let mut shot = game.clone();
    shot.place(A, off(-40.0, 17.0)).tap(A, Key::FireShot).run(3);
    assert!(shot.shots()[0].distance(exit) < 40.0);
    assert!(game.run(28).all().objects.is_empty());
}

fn phased_on(plan: Plan, start: Start) -> Game {
    let mut game = solo_on(plan.with("initialPhasings=1"));
    game.place(A, start).tap(A, Key::Phasing);
    game
}

#[test]
fn a_phased_ship_passes_walls_ships_and_packs_and_does_not_fall() {
    let plan = range("gravity=-0.01").wall(22);
    let mut game = phased_on(plan, off(0.0, 0.0).moving(10.0, 0.0));
    game.launch(B, off(200.0, 0.0))
        .put_pack(Item::Sensor, 1, ORIGIN + vec2(300.0, 0.0));
    assert_eq!(game.run(40).ship(A).position, ORIGIN + vec2(400.0, 0.0));
    assert!(game.is_flying(B) && game.packs().len() == 1);
    assert_eq!(game.run_until(|game| !devices(game).phasing), CHARGE);
}

#[test]
fn a_phased_ship_can_do_no_harm_and_take_none() {
    let stock = "initialMines=1 initialMissiles=1 initialLasers=1 initialECMs=1 \
        initialTransporters=1 initialTractorBeams=1";
    let keys = [
        Key::LockClose,
        Key::TractorBeam,
        Key::FireShot,
        Key::FireLaser,
        Key::FireHeat,
        Key::DropMine,
        Key::Ecm,
        Key::Transporter,
    ];
    for user in [A, B] {
        let mut game = phased_on(range(stock), off(0.0, 0.0));
        game.launch(B, off(100.0, 0.0).facing(64));
        for key in keys {
            game.press(user, key);
        }
        let ship = game.run(10).ship(A);
        assert_eq!(
            (ship.velocity, ship.fuel),
            (Vec2::ZERO, 1000.0 - 1020.0 / 256.0)
        );
        assert_eq!(game.view(A).blinded, 0);
        assert_eq!(game.world.object_count() == 0, user == A);
    }
    let mut game = phased_on(range(""), off(0.0, 0.0));
    assert!(game.press(A, Key::Thrust).run(1).all().sparks.is_empty());
}

#[test]
fn turning_solid_in_a_wall_is_fatal() {
    // Well inside; with each point on a seam between blocks; with only a corner across its tail.
    let block = || range("").put('x', 20, 20);
    for (plan, start) in [
        (block(), off(17.0, 17.0)),
        (range("").wall(19).wall(20), off(9.0, 0.0)),
        (block(), off(39.0, 39.0).facing(16)),
    ] {
        let mut game = phased_on(plan, start);
        assert!(game.run(5).is_flying(A));
        assert_eq!(
            game.tap(A, Key::Phasing).run(1).crash(A),
            Some((Crash::Embedded, Obstacle::Wall))
        );
    }
    let mut game = phased_on(block(), off(44.0, 17.0));
    assert!(
        game.run(5).tap(A, Key::Phasing).run(5).is_flying(A),
        "touching"
    );
}

#[test]
fn each_armor_saves_a_bare_ship_once() {
    let mut game = duel("initialArmor=1 initialMissiles=1", off(300.0, 0.0));
    game.tap(A, Key::FireHeat).run(8);
    assert_eq!((game.held(B, Item::Armor), game.ship(B).fuel), (0, 880.0));

    game = duel("initialArmor=2", off(20.0, 0.0));
    assert_eq!(
        [A, B].map(|pilot| game.run(1).held(pilot, Item::Armor)),
        [1, 1]
    );
    game = duel("initialArmor=2", off(300.0, 0.0).shielded());
    assert_eq!(game.tap(A, Key::FireShot).run(20).held(B, Item::Armor), 2);
}

#[test]
fn the_next_owner_of_an_id_inherits_no_glimpse() {
    let mut game = duel("initialCloaks=1", off(100.0, 0.0));
    // A joins last, so that the id's next owner has the same seat too.
    game.leave(A).launch(A, off(0.0, 0.0)).tap(B, Key::Cloak);
    game.run_until(|game| !game.shows(B));
    game.run_until(|game| game.shows(B));
    let heirs = (0..400).map(|_| game.leave(A).launch(A, off(0.0, 0.0)).run(1).shows(B));
    // Each has luck of its own, so it changes hands three times in eight.
    let heirs: Vec<_> = heirs.collect();
    assert_odds(heirs.windows(2).map(|pair| pair[0] != pair[1]), 0.375);
}
