//! Cannons: their aim, their weapons, their defences and their deaths.

use xpilot_sim::{Crash, Obstacle};

use super::kit::*;

/// The cannon faces right, from the block whose centre this is.
const POST: Vec2 = vec2(717.5, 717.5);
const TIP: Vec2 = vec2(711.67, 717.5);

fn battery(options: &str) -> Plan {
    range(options).put('f', 20, 20)
}

/// `A` is this far from the cannon's block.
fn near(x: f32, y: f32) -> Start {
    at(POST.x + x, POST.y + y)
}

/// Nothing hurts `A` or moves it.
fn under_fire(options: &str, start: Start) -> Game {
    let mut game = battery("allowPlayerKilling=no shipMass=1000000")
        .with(options)
        .start();
    game.launch(A, start);
    game
}

/// The directions of each volley of the next `ticks`. `each_tick` can keep the scene as it is.
fn volleys(game: &mut Game, ticks: u32, each_tick: impl Fn(&mut Game)) -> Vec<Vec<i32>> {
    let volley = |_| {
        each_tick(game);
        let shots = game.run(1).all().shots.into_iter();
        let fresh = shots.filter(|shot| shot.position.distance(TIP) < 0.1);
        Some(fresh.map(|shot| bearing(shot.velocity)).collect::<Vec<_>>()).filter(|v| !v.is_empty())
    };
    (0..ticks).filter_map(volley).collect()
}

fn aims(options: &str, start: Start) -> Vec<i32> {
    let mut game = under_fire(options, start);
    volleys(&mut game, 1600, |game| _ = game.place(A, start)).concat()
}

fn stands(game: &Game) -> bool {
    game.all().cannons[0].standing
}

#[test]
fn it_fires_one_tick_in_sixteen_at_ships_within_five_hundred_pixels() {
    assert_in(aims("", near(499.0, 0.0)).len(), 71..=129);
    assert!(aims("", near(502.0, 0.0)).is_empty());
}

#[test]
fn the_dullest_fires_straight_ahead_and_the_next_anywhere_in_its_sector() {
    assert_eq!(span(aims("cannonSmartness=0", near(-200.0, 200.0))), (0, 0));
    let (right, left) = span(aims("cannonSmartness=1", near(-200.0, 200.0)));
    assert_in(right, -20..=-18);
    assert_in(left, 18..=20);
    // Slow shots reach only 160 pixels, which the dullest does not know.
    assert!(!aims("cannonSmartness=0 shotSpeed=5", near(200.0, 0.0)).is_empty());
    assert!(aims("cannonSmartness=1 shotSpeed=5", near(200.0, 0.0)).is_empty());
}

#[test]
fn a_smart_one_aims_at_the_ship_as_far_as_it_can_turn() {
    assert_eq!(span(aims("cannonSmartness=2", near(300.0, 130.0))), (5, 11));
    assert_eq!(
        span(aims("cannonSmartness=2", near(0.0, -300.0))),
        (-27, -21)
    );
}

#[test]
fn the_smartest_leads_the_ship_and_holds_its_fire_if_that_is_out_of_its_sector() {
    let start = near(421.0, 1.0).moving(0.0, 10.0);
    assert_eq!(span(aims("cannonSmartness=3", start)), (9, 9));
    assert!(aims("cannonSmartness=3", near(0.0, -300.0)).is_empty());
}

#[test]
fn a_cloak_hides_a_ship_from_half_its_tries() {
    let mut game = under_fire("initialCloaks=1", near(0.0, 400.0));
    game.tap(A, Key::Cloak);
    assert_in(volleys(&mut game, 3200, |_| {}).len(), 71..=129);
}

#[test]
fn a_team_s_cannon_spares_its_own_and_lets_their_shots_through() {
    let plan = battery("teamCannons=yes").put('1', 18, 20);
    let mut game = teams(
        plan,
        [
            near(200.0, 0.0).facing(64),
            near(0.0, 300.0),
            near(900.0, 0.0),
        ],
    );
    assert!(volleys(game.tap(A, Key::FireShot), 200, |_| {}).is_empty());
    assert!(stands(&game));
    assert!(!volleys(game.place(C, near(0.0, -300.0)), 200, |_| {}).is_empty());
}

#[test]
fn its_shot_kills_and_costs_a_shield_a_hundred_units() {
    let mut game = battery("cannonSmartness=0").start();
    game.launch(A, near(100.0, 0.0).shielded());
    let tick = game.run_until(|game| game.ship(A).fuel < 950.0);
    assert_near(game.ship(A).fuel, 900.0 - tick as f32 * SIP);
    game.place(A, near(100.0, 0.0))
        .run_until(|game| !game.is_flying(A));
    let (weapon, team) = (weapon(WeaponKind::Shot, ""), None);
    assert_eq!(game.death(A), Some(Cause::CannonFire { weapon, team }));
}

#[test]
fn a_shot_bursts_after_8_to_31_ticks_into_two_fragments_or_into_debris() {
    let burst = |mut game: Game| {
        let fired = game.run_until(|game| !game.shots().is_empty());
        game.place(A, near(-600.0, 0.0));
        let life = game.run_until(|game| game.shots().len() != 1) - fired + 1;
        (life, game.shots().len(), game.all().sparks.len())
    };
    let flak: Vec<_> = trials(&under_fire("", near(0.0, 300.0)), 100)
        .map(burst)
        .collect();
    assert_eq!(span(flak.iter().map(|&(life, ..)| life)), (8, 31));
    assert!(
        flak.iter()
            .all(|&(_, shots, sparks)| (shots, sparks) == (2, 0))
    );
    let (_, shots, sparks) = burst(under_fire("cannonFlak=no", near(0.0, 300.0)));
    assert_eq!(shots, 0);
    assert_in(sparks, 6..=8);
}

#[test]
fn cannon_fire_passes_through_other_cannons() {
    let mut game = battery("cannonSmartness=0").put('d', 24, 20).start();
    game.launch(A, near(0.0, 400.0)).run(200);
    assert!(game.all().cannons.iter().all(|cannon| cannon.standing));
}

/// `A` faces the cannon from too far off to be noticed.
fn besieged(options: &str) -> Game {
    let mut game = battery(options).start();
    game.launch(A, near(600.0, 0.0).facing(64));
    game
}

#[test]
fn it_dies_of_any_weapon_and_is_back_after_72_seconds() {
    for key in [
        Key::FireShot,
        Key::FireTorpedo,
        Key::FireHeat,
        Key::DetachMine,
    ] {
        let mut game = besieged("initialMissiles=1 initialMines=1 minMineSpeed=20");
        game.tap(A, key).run_until(|game| !stands(game));
        assert_eq!(game.score(A), 1.0);
    }
    let mut game = besieged("");
    game.tap(A, Key::FireShot).run_until(|game| !stands(game));
    let sparks = game.all().sparks;
    assert_in(sparks.len(), 20..=39);
    assert!(
        sparks
            .iter()
            .all(|spark| bearing(spark.velocity).abs() <= 26)
    );
    assert!(!game.wreckage().is_empty());
    game.run(100).place(A, near(0.0, 300.0));
    assert!(volleys(&mut game, 72 * 14 - 101, |_| {}).is_empty() && !stands(&game));
    assert!(stands(game.run(1)));
    assert!(!volleys(&mut game, 100, |_| {}).is_empty());
}

#[test]
fn it_comes_back_whatever_is_in_the_way() {
    let mut game = besieged("cannonDeadTime=10");
    game.tap(A, Key::FireShot).run_until(|game| !stands(game));
    game.run(100).place(A, near(0.0, 0.0).facing(64));
    assert!(game.run(39).is_flying(A));
    assert_eq!(
        game.run(1).crash(A),
        Some((Crash::Smashed, Obstacle::Cannon))
    );
}

#[test]
fn an_emergency_shield_rams_it_unharmed() {
    let mut game = besieged("initialEmergencyShields=1");
    game.place(A, near(40.0, 0.0).moving(-10.0, 0.0).shielded())
        .tap(A, Key::EmergencyShield)
        .run(8);
    assert!(game.is_flying(A) && !stands(&game));
}

/// The cannon has swallowed these packs, and `A` is out of its sight.
fn stocked(options: &str, stock: &[(Item, u8)]) -> Game {
    let mut game = besieged(&format!(
        "cannonsUseItems=yes cannonItemProbMult=0 initialFuel=0 {options}"
    ));
    for &(item, count) in stock {
        game.put_pack(item, count, vec2(703.0, 717.0));
    }
    game
}

/// `A` comes into its sight, and cannot be hurt or moved.
fn provoked(smartness: u8, stock: &[(Item, u8)]) -> Game {
    let options = format!("cannonSmartness={smartness} allowPlayerKilling=no shipMass=1000000");
    let mut game = stocked(&options, stock);
    game.place(A, near(150.0, 100.0));
    game
}

#[test]
fn only_a_cannon_that_uses_items_swallows_packs() {
    let stock = [(Item::Sensor, 1)];
    assert!(stocked("", &stock).run(1).packs().is_empty());
    assert_eq!(
        stocked("cannonsUseItems=no", &stock).run(1).packs().len(),
        1
    );
}

#[test]
fn wide_angles_rear_shots_and_sensors_serve_a_cannon_too() {
    let mut game = provoked(0, &[(Item::WideAngle, 1), (Item::RearShot, 2)]);
    assert_eq!(volleys(&mut game, 100, |_| {})[0], [-4, 0, 4, 62, -62]);
    assert!(volleys(&mut stocked("", &[(Item::Sensor, 1)]), 200, |_| {}).is_empty());
    assert!(!volleys(&mut stocked("", &[(Item::Sensor, 2)]), 200, |_| {}).is_empty());
}

/// How many times something appears in 1,500 ticks.
fn uses(mut game: Game, shows: fn(&Game) -> bool) -> usize {
    let seen: Vec<_> = (0..1500).map(|_| shows(game.run(1))).collect();
    seen.windows(2)
        .filter(|pair| pair == &[false, true])
        .count()
}

#[test]
fn it_uses_each_weapon_that_it_holds() {
    let robbed = |game: &Game| game.beams(BeamKind::Transporter) > 0;
    let blinded = |game: &Game| game.view(A).blinded > 0;
    for smartness in 0..=3 {
        let armed = |item| provoked(smartness, &[(item, 1)]);
        assert_eq!(uses(armed(Item::Mine), |game| !game.mines().is_empty()), 1);
        assert_eq!(
            uses(armed(Item::Missile), |game| !game.missiles().is_empty()),
            1
        );
        assert_eq!(uses(armed(Item::Ecm), blinded), 1);
        assert_eq!(uses(armed(Item::Transporter), robbed), 1);
        assert!(uses(armed(Item::Laser), |game| !game.pulses().is_empty()) > 20);
        assert!(
            uses(armed(Item::TractorBeam), |game| game
                .beams(BeamKind::Tractor)
                > 0)
                > 15
        );
    }
}

#[test]
fn smarter_cannons_fire_smarter_missiles() {
    let smart = |mut game: Game| {
        game.run_until(|game| !game.missiles().is_empty());
        matches!(
            game.missiles()[0].kind,
            ObjectKind::Missile { length: 12, .. }
        )
    };
    for (smartness, chance) in [(1, 0.0), (3, 0.5)] {
        let game = provoked(smartness, &[(Item::Missile, 1)]);
        assert_odds(trials(&game, 50).map(smart), chance);
    }
}

#[test]
fn a_dull_cannon_s_beam_pulls_for_eleven_ticks() {
    let mut game = stocked("cannonSmartness=0", &[(Item::TractorBeam, 4)]);
    game.place(A, near(0.0, 390.0))
        .run_until(|game| game.beams(BeamKind::Tractor) > 0);
    assert_xy(
        game.run(1).ship(A).velocity,
        0.0,
        -120.0 * (1.0 - 389.5 / 800.0) / 25.0,
    );
    assert!(game.run(10).beams(BeamKind::Tractor) > 0);
    let speed = game.ship(A).velocity;
    assert_eq!(game.run(1).ship(A).velocity, speed);
}

#[test]
fn with_an_afterburner_it_blows_a_fuel_pack_out_as_gas() {
    let mut game = provoked(0, &[(Item::Fuel, 1), (Item::Afterburner, 3)]);
    game.run_until(|game| !game.all().sparks.is_empty());
    let sparks = game.all().sparks;
    assert_in(sparks.len(), 150..=349);
    assert_eq!(
        span(sparks.iter().map(|spark| bearing(spark.velocity))),
        (-12, 12)
    );
    assert_in(
        span(sparks.iter().map(|spark| spark.velocity.length())).1,
        40.0..=42.0,
    );
}

#[test]
fn an_ecm_jams_it_for_up_to_24_ticks() {
    let quiet_for = |mut game: Game| {
        game.tap(A, Key::Ecm)
            .run_until(|game| !game.shots().is_empty())
    };
    let game = under_fire("initialECMs=1", near(0.0, 100.0));
    assert_eq!(span(trials(&game, 100).map(quiet_for)).0, 19);
}

#[test]
fn armor_a_shield_or_phasing_saves_it_from_a_shot() {
    for item in [Item::Armor, Item::EmergencyShield, Item::Phasing] {
        let mut game = stocked("", &[(item, 1)]);
        assert!(stands(game.tap(A, Key::FireShot).run(100)), "{item:?}");
        assert!(!stands(game.tap(A, Key::FireShot).run(40)), "{item:?}");
    }
    for options in ["cannonsDefend=no", "cannonSmartness=0"] {
        let mut game = stocked(options, &[(Item::EmergencyShield, 1)]);
        assert!(!stands(game.tap(A, Key::FireShot).run(40)));
    }
}

#[test]
fn a_shielded_cannon_outlives_a_ship_that_flies_into_it() {
    let mut game = stocked("", &[(Item::EmergencyShield, 1)]);
    game.tap(A, Key::FireShot)
        .run(35)
        .place(A, near(20.0, 0.0).moving(-10.0, 0.0))
        .run(5);
    assert!(!game.is_flying(A) && stands(&game));
}

/// What a cannon leaves after this many ticks, where each spare item is dropped.
fn spilled(options: &str, stock: &[(Item, u8)], ticks: u32) -> Vec<Object> {
    let mut game = stocked(
        &format!("dropItemOnKillProb=2 maxItemDensity=0.1 {options}"),
        stock,
    );
    game.run(ticks)
        .tap(A, Key::FireShot)
        .run_until(|game| !stands(game));
    game.packs()
}

#[test]
fn a_dead_cannon_throws_its_stock_into_its_sector() {
    let packs = spilled("", &[(Item::Cloak, 8)], 1);
    assert_eq!(packs.len(), 8);
    for pack in packs {
        assert!(pack.velocity.length() < 6.0 && bearing(pack.velocity).abs() <= 21);
    }
}

#[test]
fn it_makes_items_for_itself_but_no_cloaks() {
    let options = "cannonItemProbMult=1 itemSensorProb=0.000000002 itemCloakProb=0.000000002 \
        itemArmorProb=0 itemPhasingProb=0";
    let kinds: Vec<_> = spilled(options, &[], 20)
        .iter()
        .map(|pack| pack.kind)
        .collect();
    assert!(kinds.len() > 5 && !kinds.contains(&ObjectKind::Item(Item::Cloak)));
}
