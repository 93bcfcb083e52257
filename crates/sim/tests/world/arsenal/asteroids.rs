//! Asteroids: how they appear, what they do to things, and how they break.

use super::kit::*;

const AHEAD: Vec2 = vec2(1000.0, 700.0);

fn sizes(game: &Game) -> Vec<u8> {
    let size = |asteroid: Object| match asteroid.kind {
        ObjectKind::Asteroid { size, .. } => Some(size),
        _ => None,
    };
    game.asteroids().into_iter().filter_map(size).collect()
}

/// At rest, 300 pixels ahead of `A`.
fn facing_one(options: &str, size: u8) -> Game {
    let mut game = solo(options);
    game.put_asteroid(size, AHEAD, Vec2::ZERO);
    game
}

#[test]
fn they_appear_up_to_a_weight_that_the_density_sets() {
    assert!(solo("asteroidProb=1").run(20).asteroids().is_empty());
    let mut game = solo("asteroidProb=1 maxAsteroidDensity=0.01 edgeWrap=yes");
    let weight: u32 = sizes(game.run(30)).iter().map(|size| 1 << (size - 1)).sum();
    assert_in(weight, 32..=39);
}

#[test]
fn a_new_one_keeps_to_its_concentrator_and_away_from_humans() {
    let plan = range("asteroidProb=1 maxAsteroidDensity=1 asteroidConcentratorRadius=8");
    let game = solo_on(plan.put('&', 20, 20));
    let games = trials(&game, 100).map(|mut game| game.run(1).clone());
    let games: Vec<_> = games.filter(|game| !sizes(game).is_empty()).collect();
    assert_eq!(span(games.iter().flat_map(sizes)), (1, 4));
    for asteroid in games.iter().flat_map(Game::asteroids) {
        let start = asteroid.position - asteroid.velocity;
        assert!(start.distance(ORIGIN) >= 174.0 && start.distance(ORIGIN + 17.5) <= 282.0);
        assert_in(asteroid.velocity.length(), 8.0..=18.0);
    }
}

#[test]
fn one_falls_bounces_and_wears_out() {
    let thrown = |options| {
        let mut game = solo_on(range(options).wall(30));
        game.put_asteroid(1, AHEAD, vec2(10.0, 0.0)).run(10);
        game
    };
    assert_xy(thrown("gravity=-0.1").asteroids()[0].velocity, -9.5, -0.97);
    assert!(thrown("asteroidsWallBounce=no").asteroids().is_empty());
    let mut game = facing_one("", 1);
    assert_eq!(
        (sizes(game.run(999)).len(), sizes(game.run(1)).len()),
        (1, 0)
    );
}

#[test]
fn it_takes_a_shot_for_each_of_the_smallest_in_it() {
    for (size, shots) in [(1, 1), (2, 2), (3, 4), (4, 8)] {
        let mut game = facing_one("", size);
        for _ in 0..shots {
            assert_eq!(sizes(game.run(1)), [size]);
            game.tap(A, Key::FireShot)
                .run_until(|game| game.shots().is_empty());
        }
        let halves = vec![size - 1; if size > 1 { 2 } else { 0 }];
        assert_eq!((sizes(&game), game.score(A)), (halves, 1.0));
    }
}

#[test]
fn each_size_has_its_reach_and_its_mass() {
    for (size, reach, mass) in [(2, 25.0, 135.0), (3, 38.0, 303.75), (4, 51.0, 683.44)] {
        let pushed = |y: f32| {
            let mut game = facing_one("shotMass=1", size);
            game.place(A, off(0.0, y)).tap(A, Key::FireShot).run(20);
            game.asteroids()[0].velocity.x
        };
        assert_near(pushed(reach - 1.0), 21.0 / (mass + 1.0));
        assert_eq!(pushed(reach), 0.0);
    }
}

#[test]
fn a_laser_or_a_missile_breaks_a_middling_one() {
    for key in [Key::FireLaser, Key::FireTorpedo] {
        let mut game = facing_one("initialLasers=1 initialMissiles=1", 3);
        game.tap(A, key).run_until(|game| sizes(game) != [3]);
        assert_eq!(sizes(&game), [2, 2]);
    }
}

#[test]
fn a_mine_or_a_torpedo_must_touch_it() {
    for (y, mines) in [(19.0, 0), (20.0, 1)] {
        let mut game = solo("initialMines=1");
        game.tap(A, Key::DropMine)
            .place(A, off(0.0, 500.0))
            .put_asteroid(1, ORIGIN + vec2(-100.0, y), vec2(10.0, 0.0));
        assert_eq!(game.run(12).mines().len(), mines);
    }
    let mut game = facing_one("initialMissiles=1", 1);
    game.place(A, off(0.0, 27.0)).tap(A, Key::FireTorpedo);
    assert_eq!(game.run(20).missiles().len(), 1);
}

#[test]
fn halves_part_to_either_side_and_keep_eight_ninths_of_the_way() {
    let mut game = solo("initialLasers=1");
    game.put_asteroid(2, AHEAD, vec2(9.0, 0.0))
        .tap(A, Key::FireLaser)
        .run_until(|game| sizes(game) == [1, 1]);
    for (half, side) in game.asteroids().into_iter().zip([1, -1]) {
        assert_near(half.position.y - AHEAD.y, 12.0 * side as f32);
        assert_near(half.velocity.x, 8.0);
        assert_in(side * bearing(half.velocity), 4..=8);
    }
    assert_in(game.all().sparks.len(), 20..=49);
    assert!(!game.wreckage().is_empty());
}

#[test]
fn a_break_may_release_packs() {
    let options = "asteroidItemProb=1 asteroidMaxItems=3 itemCloakProb=0.0000001 maxItemDensity=1";
    let mut game = facing_one(options, 1);
    game.place(A, off(250.0, 0.0)).tap(A, Key::FireShot);
    let packs = trials(&game, 30).map(|mut game| game.run(2).packs().len());
    assert_eq!(span(packs), (1, 3));
}

/// One of size 4 comes at `A` at 10 pixels a tick.
fn run_down(options: &str, start: Start) -> Game {
    let mut game = solo(options);
    game.place(A, start)
        .put_asteroid(4, ORIGIN + vec2(70.0, 0.0), vec2(-10.0, 0.0))
        .run(1);
    game
}

#[test]
fn it_kills_a_bare_ship_and_bats_a_shielded_one_away() {
    assert_eq!(run_down("", off(0.0, 0.0)).death(A), Some(Cause::Asteroid));
    assert!(run_down("asteroidCollisionMayKill=no", off(0.0, 0.0)).is_flying(A));
    assert_eq!(
        run_down("initialArmor=2", off(0.0, 0.0)).held(A, Item::Armor),
        1
    );
    assert!(!run_down("", off(0.0, 0.0).shielded().fuel(50.0)).is_flying(A));

    let mut game = run_down("", off(0.0, 0.0).shielded());
    assert_xy(game.ship(A).velocity, -20.0 * 683.44 / 708.44, 0.0);
    assert_near(
        game.run(9).ship(A).fuel,
        1000.0 - 13668.0 / 256.0 - 10.0 * SIP,
    );
}

#[test]
fn a_ship_cannot_pass_through_one_by_being_fast() {
    let mut game = facing_one("", 1);
    game.place(A, off(250.0, 0.0).moving(90.0, 0.0)).run(1);
    assert_eq!(game.death(A), Some(Cause::Asteroid));
}

#[test]
fn two_of_them_rebound_and_a_pack_passes_through() {
    let mut game = facing_one("", 2);
    game.put_asteroid(2, AHEAD + vec2(100.0, 0.0), vec2(-4.0, 0.0))
        .put_pack(Item::Fuel, 1, AHEAD + vec2(50.0, 0.0))
        .run(20);
    assert_xy(game.asteroids()[0].velocity, -4.0, 0.0);
    assert_xy(game.asteroids()[1].velocity, 0.0, 0.0);
    assert_eq!(game.packs()[0].velocity, Vec2::ZERO);
}

#[test]
fn it_destroys_a_cannon_or_a_ball() {
    let mut game = solo_on(range("").put('d', 60, 20).put('*', 60, 10));
    game.put_asteroid(1, vec2(2000.0, 717.0), vec2(10.0, 0.0))
        .put_asteroid(4, vec2(2000.0, 410.0), vec2(10.0, 0.0))
        .run_until(|game| !game.all().sparks.is_empty());
    assert_eq!(game.ball(), vec2(2117.5, 360.0));
    assert!(game.all().cannons[0].standing);
    assert!(!game.run(8).all().cannons[0].standing);
}
