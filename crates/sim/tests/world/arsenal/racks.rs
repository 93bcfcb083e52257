//! Where on a ship its shots and missiles start, and which way they go.

use super::kit::*;

/// Two guns on each wing, and a rack at each wing's tip.
const WINGED: &str = "(SH: 15,15 -15,15 -15,-15 15,-15)(MG: 15,0)(LG: 0,14 -5,14)(RG: 0,-14 -5,-14)\
    (MR: 0,14 0,-14)";
const THREE_RACKS: &str = "(SH: 15,15 -15,15 -15,-15 15,-15)(MG: 15,0)(MR: 0,10 0,0 0,-10)";

/// `B` is far off to the left, so each smart missile's first turn is two steps that way.
fn loaded(ship: &str, options: &str, modifiers: &str) -> Game {
    let mut game = range("initialMissiles=10 shipMass=1000000")
        .with(options)
        .start();
    game.join_in(A, ship)
        .place(A, off(0.0, 0.0))
        .launch(B, off(0.0, 650.0))
        .arm(A, modifiers)
        .tap(A, Key::LockClose);
    game
}

/// Where on the ship something started that has flown for one tick.
fn source(position: Vec2, velocity: Vec2) -> [i32; 2] {
    (position - velocity - ORIGIN).round().as_ivec2().to_array()
}

fn volley(options: &str, modifiers: &str) -> Vec<([i32; 2], i32)> {
    let mut game = loaded(WINGED, options, modifiers);
    let shots = game.tap(A, Key::FireShot).run(1).all().shots.into_iter();
    shots
        .map(|shot| (source(shot.position, shot.velocity), bearing(shot.velocity)))
        .collect()
}

/// The y of each new missile's rack, and its heading at launch.
fn salvo(game: &mut Game, key: Key) -> Vec<(i32, i32)> {
    let turned = if key == Key::FireMissile { 2 } else { 0 };
    let earlier = if game.world.tick() > 0 {
        game.missiles().len()
    } else {
        0
    };
    let missiles = game.tap(A, key).run(1).missiles();
    let fresh = missiles.into_iter().zip(game.noses()).skip(earlier);
    fresh
        .map(|(missile, nose)| (source(missile.position, missile.velocity)[1], nose - turned))
        .collect()
}

#[test]
fn z_draws_a_volley_together_until_it_is_parallel() {
    let guns = [
        [15, 0],
        [0, 14],
        [0, -14],
        [-5, 14],
        [-5, -14],
        [0, 14],
        [0, -14],
    ];
    for (modifiers, gap) in [("", 3), ("Z1", 2), ("Z2", 1), ("Z3", 0)] {
        let turns = [0, 1, -1, 2, -2, 3, -3].map(|n| n * gap);
        let wanted: Vec<_> = guns.into_iter().zip(turns).collect();
        assert_eq!(volley("initialWideangles=3", modifiers), wanted);
    }
    assert_eq!(volley("initialRearshots=3", "Z3")[1..], [([0, 0], -64); 3]);
}

#[test]
fn the_main_gun_joins_the_rotation_only_when_the_side_guns_run_out() {
    let with_main_gun = |wide| volley(&format!("wideShotsUseMainGun=yes {wide}"), "Z3");
    assert_eq!(
        with_main_gun("initialWideangles=2"),
        volley("initialWideangles=2", "Z3")
    );
    assert_eq!(
        with_main_gun("initialWideangles=4")[5..],
        [([15, 0], 0), ([15, 0], 0), ([0, 14], 0), ([0, -14], 0)]
    );
}

#[test]
fn each_kind_of_missile_takes_the_racks_in_turn() {
    for key in [Key::FireTorpedo, Key::FireHeat, Key::FireMissile] {
        let mut game = loaded(THREE_RACKS, "", "");
        let racks = [(); 4].map(|()| salvo(&mut game, key));
        assert_eq!(racks, [[(10, 0)], [(0, 0)], [(-10, 0)], [(10, 0)]]);
    }
}

#[test]
fn minis_leave_separate_racks_and_a_salvo_moves_the_turn_on_by_one() {
    let racks = |game: &mut Game| -> Vec<_> {
        let salvo = salvo(game, Key::FireHeat);
        salvo.into_iter().map(|(rack, _)| rack).collect()
    };
    assert_eq!(racks(&mut loaded(WINGED, "", "X3")), [14, -14, -14]);
    assert_eq!(racks(&mut loaded(THREE_RACKS, "", "X2")), [10, 0]);
    let mut game = loaded(THREE_RACKS, "", "X4");
    assert_eq!(racks(&mut game), [10, 0, -10, -10]);
    assert_eq!(racks(&mut game), [0, -10, 10, 10]);
}

fn assert_headings(options: &str, table: &[(&str, &[i32])]) {
    for key in [Key::FireHeat, Key::FireMissile] {
        for &(modifiers, wanted) in table {
            let salvo = salvo(&mut loaded(WINGED, options, modifiers), key);
            let headings: Vec<_> = salvo.into_iter().map(|(_, nose)| nose).collect();
            assert_eq!(headings, wanted, "{key:?} {modifiers}");
        }
    }
}

#[test]
fn guided_missiles_fan_out_only_where_they_share_a_rack() {
    assert_headings(
        "",
        &[
            ("", &[0]),
            ("X2", &[0, 0]),
            ("X3", &[0, 5, -5]),
            ("X4", &[5, -5, 5, -5]),
            ("X4 Z3", &[1, -1, 1, -1]),
        ],
    );
}

#[test]
fn missile_rack_spread_turns_them_outwards_as_the_original_does() {
    assert_headings(
        "missileRackSpread=yes",
        &[
            ("", &[9]),
            ("Z3", &[9]),
            ("X2", &[9, -9]),
            ("X2 Z3", &[2, -2]),
            ("X3", &[9, -3, -14]),
            ("X4", &[14, 3, -3, -14]),
            ("X4 Z3", &[3, 0, 0, -3]),
        ],
    );
}

#[test]
fn without_racks_minis_fan_out_from_the_nose() {
    for options in ["", "missileRackSpread=yes"] {
        assert_eq!(
            salvo(&mut loaded(SQUARE, options, "X4"), Key::FireMissile),
            [(0, 5), (0, 1), (0, -1), (0, -5)]
        );
    }
}

#[test]
fn mini_torpedoes_slide_apart_onto_parallel_tracks() {
    for options in ["", "missileRackSpread=yes"] {
        let mut game = loaded(WINGED, options, "X4");
        let torpedoes = game.tap(A, Key::FireTorpedo).run(12).missiles();
        assert_eq!(game.noses(), [0; 4]);
        for (torpedo, track) in torpedoes.iter().zip([63.0, 30.0, -30.0, -63.0]) {
            assert_in(torpedo.position.y - ORIGIN.y, track - 1.0..=track + 1.0);
            assert_near(torpedo.velocity.y, 0.0);
        }
    }
}
