//! What warheads and ships burst into.

use super::kit::*;

/// The least and the greatest over 200 blasts.
#[derive(Debug)]
struct Spread {
    count: (usize, usize),
    speed: (f32, f32),
}

/// On a map of 200 blocks a side, a warhead that is about to expire at rest, far from its owner.
fn primed(options: &str, modifiers: &str, key: Key) -> Game {
    let plan = space(200, 200).with(OPEN_RULES).with(options);
    let mut game = plan
        .with("initialMines=10 initialMissiles=10 mineLife=80 missileLife=80")
        .start();
    let thrown = if key == Key::FireHeat { 35.7 } else { 0.0 };
    game.launch(A, at(3500.0, 3500.0).moving(-thrown, 0.0))
        .arm(A, modifiers)
        .tap(A, key)
        .place(A, at(100.0, 100.0))
        .run(80 / Modifiers::parse(modifiers).pieces() as u32 - 1);
    game
}

/// Each has other luck, since a pack that appears draws on it.
fn blasts(game: &Game, count: usize) -> impl Iterator<Item = Game> {
    (0..count).map(|packs| {
        let mut game = game.clone();
        for _ in 0..packs {
            game.put_pack(Item::Fuel, 1, vec2(6000.0, 100.0));
        }
        game.run(1);
        game
    })
}

fn speeds(game: &Game) -> Vec<f32> {
    let view = game.all();
    let sparks = view.sparks.iter().map(|spark| spark.velocity);
    let shots = view.shots.iter().map(|shot| shot.velocity);
    sparks.chain(shots).map(Vec2::length).collect()
}

fn spread(options: &str, modifiers: &str, key: Key) -> Spread {
    let all: Vec<_> = blasts(&primed(options, modifiers, key), 200)
        .map(|game| speeds(&game))
        .collect();
    let (slowest, fastest) = span(all.concat());
    Spread {
        count: span(all.iter().map(Vec::len)),
        speed: (slowest.round(), fastest.round()),
    }
}

fn debris_life(modifiers: &str, key: Key) -> (u8, u8) {
    let game = primed("", modifiers, key);
    let sparks = blasts(&game, 20).flat_map(|game| game.all().sparks);
    span(sparks.map(|spark| spark.life))
}

/// The ticks that the first and the last fragment fly for.
fn fragment_life(modifiers: &str, key: Key) -> (u32, u32) {
    let game = primed("", modifiers, key);
    span(blasts(&game, 3).flat_map(|mut game| {
        let (born, count) = (game.world.tick(), game.shots().len());
        let first = game.run_until(|game| game.shots().len() < count);
        [first, game.run_until(|game| game.shots().is_empty())].map(|tick| tick - born)
    }))
}

#[test]
fn a_mine_throws_about_127_pieces_of_debris() {
    let Spread { count, speed } = spread("", "", Key::DropMine);
    assert_eq!((count, speed), ((102, 152), (20.0, 128.0)));
    assert_eq!(debris_life("", Key::DropMine), (9, 60));
}

#[test]
fn four_minis_share_the_debris_of_one_mine() {
    let game = primed("", "X4", Key::DropMine);
    let each = blasts(&game, 50).flat_map(|game| {
        let sparks = game.all().sparks;
        let minis = sparks.chunk_by(|a, b| a.position == b.position);
        minis.map(<[_]>::len).collect::<Vec<_>>()
    });
    assert_eq!(span(each), (25, 37));
    assert_eq!(spread("", "X4", Key::DropMine).speed, (20.0, 128.0));
    assert_eq!(debris_life("X4", Key::DropMine), (9, 60));
}

#[test]
fn a_cluster_mine_throws_twice_as_many_shots() {
    let Spread { count, speed } = spread("", "C", Key::DropMine);
    assert_in(count.0, 215..=218);
    assert_in(count.1, 318..=321);
    assert_eq!(speed, (20.0, 67.0));
    assert_eq!(fragment_life("C", Key::DropMine), (2, 26));
}

#[test]
fn a_nuclear_mine_s_debris_crosses_the_map_in_eight_ticks() {
    let Spread { count, speed } = spread("", "N", Key::DropMine);
    assert_in(count.0, 1228..=1245);
    assert_in(count.1, 1825..=1842);
    assert_eq!(speed, (20.0, 1237.0));
    assert_eq!(debris_life("N", Key::DropMine), (8, 60));
}

/// A heat seeker can be left at rest, and bursts as a torpedo does.
#[test]
fn a_missile_s_blast_is_small_and_power_makes_it_smaller() {
    let Spread { count, speed } = spread("", "", Key::FireHeat);
    assert_eq!((count, speed), ((6, 8), (20.0, 20.0)));
    assert_eq!(debris_life("", Key::FireHeat), (9, 16));
    assert_eq!(spread("", "B1", Key::FireHeat).count, (3, 3));

    let Spread { count, speed } = spread("", "C", Key::FireHeat);
    assert_eq!((count, speed), ((35, 51), (20.0, 20.0)));
    assert_eq!(fragment_life("C", Key::FireHeat), (2, 4));
}

#[test]
fn a_torpedo_bursts_where_its_last_move_began_and_keeps_its_velocity() {
    for (modifiers, count) in [("", 6..=8), ("C", 35..=51)] {
        let mut game = solo("initialMissiles=1 missileLife=40");
        let torpedo = game.arm(A, modifiers).tap(A, Key::FireTorpedo).run(39);
        let torpedo = torpedo.missiles()[0];
        let view = game.run(1).all();
        let sparks = view.sparks.iter().map(|s| (s.position, s.velocity));
        let shots = view.shots.iter().map(|s| (s.position, s.velocity));
        assert_in(view.sparks.len() + view.shots.len(), count);
        for (position, velocity) in sparks.chain(shots) {
            assert!(position.distance(torpedo.position) < 1.0);
            assert_eq!(velocity.distance(torpedo.velocity).round(), 20.0);
        }
    }
}

#[test]
fn v_makes_fragments_slower_and_longer_lived() {
    assert_eq!(spread("", "C V2", Key::FireHeat).speed, (5.0, 5.0));
    assert_eq!(fragment_life("C V2", Key::FireHeat), (7, 17));
    assert_eq!(spread("", "V2", Key::FireHeat).speed, (20.0, 20.0));
}

/// How many fragments there were, and what each that hit cost a shielded ship.
fn fragment_hits(options: &str, modifiers: &str) -> (usize, f32) {
    let mut game = primed(options, modifiers, Key::DropMine);
    let count = game.run(1).shots().len();
    game.launch(B, at(3524.0, 3500.0).shielded().fuel(2600.0));
    let hits = count - game.run(1).shots().len();
    assert!(hits > 0);
    (count, (2600.0 - SIP - game.ship(B).fuel) / hits as f32)
}

#[test]
fn a_fragment_hits_as_hard_as_three_shots() {
    let (_, cost) = fragment_hits("shipMass=1000000 shotMass=1", "C");
    assert_in(cost, 74.9..=75.0);
}

#[test]
fn nuke_cluster_damage_makes_fewer_and_stronger_fragments() {
    let flat = "shotMass=2 shotHitFuelDrainUsesKineticEnergy=no";
    let (count, cost) = fragment_hits(flat, "NC");
    assert_in(count, 129..=194);
    assert_eq!(cost, 25.0);
    let (count, cost) = fragment_hits(&format!("{flat} nukeClusterDamage=4"), "NC");
    assert_in(count, 32..=48);
    assert_eq!(cost, 100.0);
}

/// `B` is about to be shot.
fn wreck(options: &str) -> Game {
    let mut game = duel(options, off(300.0, 0.0));
    game.tap(A, Key::FireShot);
    game
}

fn until_wrecked(mut game: Game) -> Game {
    game.run_until(|game| !game.is_flying(B));
    game
}

#[test]
fn a_ship_bursts_into_debris_by_its_fuel_and_mass() {
    let games: Vec<_> = trials(&wreck(""), 40).map(until_wrecked).collect();
    let (fewest, most) = span(games.iter().map(|game| game.all().sparks.len()));
    assert_in(fewest, 63..=66);
    assert_in(most, 84..=87);
    let sparks = games.iter().flat_map(|game| game.all().sparks);
    let speeds = sparks.map(|spark| spark.velocity.length().round());
    assert_eq!(span(speeds), (20.0, 32.0));
}

#[test]
fn a_ship_leaves_twice_its_mass_in_wreckage() {
    for game in trials(&wreck(""), 20).map(until_wrecked) {
        let sizes = game.wreckage().into_iter().map(|piece| match piece.kind {
            ObjectKind::Wreckage { size, deadly, .. } if !deadly => u32::from(size),
            other => panic!("{other:?}"),
        });
        assert_in(sizes.sum(), 350..=384);
        for piece in game.wreckage() {
            assert_in(piece.velocity.length(), 9.8..=22.1);
        }
    }
    assert!(until_wrecked(wreck("useWreckage=no")).wreckage().is_empty());
}

#[test]
fn wreckage_kills_a_bare_ship_only_where_the_rules_say_so() {
    for (options, lives) in [("", true), ("wreckageCollisionMayKill=yes", false)] {
        let mut game = until_wrecked(wreck(options));
        let piece = game.wreckage()[0];
        let spot = piece.position + piece.velocity;
        game.launch(C, at(spot.x, spot.y)).run(1);
        assert_eq!(game.is_flying(C), lives);
    }
}

#[test]
fn debris_drains_a_ship_through_its_shield() {
    let mut game = primed("shipMass=1000000", "", Key::FireHeat);
    let before = game.run(1).all().sparks.len();
    game.launch(B, at(3515.0, 3500.0).shielded()).run(1);
    let hits = (before - game.all().sparks.len()) as f32;
    let each = (1000.0 - SIP - game.ship(B).fuel) / hits;
    assert_in(each * 256.0, 179.0..=180.0);
}
