//! Seeing through another's eyes, locks when out of play, and the radar's lesser blips.

use glam::{Vec2, vec2};
use xpilot_pilot::{Key, PilotId};
use xpilot_sim::{Command, Thing};

use crate::game::*;
use crate::yard::*;

fn watches(game: &Game, pilot: PilotId, other: PilotId) -> bool {
    game.view(pilot).centre == game.view(other).centre
}

#[test]
fn a_pilot_who_is_out_sees_its_ship_go_and_then_the_nearest_foe_s_frame() {
    let mut game = yard(ONE_LIFE).seat(&[A, B, C]);
    game.place(B, at(1200.0, 400.0).fuel(77.0)).doom(A).run(1);
    assert_eq!((game.locked_by(A), watches(&game, A, B)), (Some(B), false));
    let (own, theirs) = (game.run(42).view(A), game.view(B));
    assert_eq!(
        (own.centre, own.hud.fuel, own.radar),
        (theirs.centre, 77, theirs.radar)
    );
    assert!(own.hud.game_over && !own.hud.flying);
    assert!(watches(game.tap(A, Key::LockNext).run(1), A, C));
}

#[test]
fn a_waiting_pilot_watches_at_once_and_a_returning_one_never() {
    let mut game = yard(TWO_LIVES).seat(&[A, B]);
    game.tap(A, Key::LockClose).doom(A).run(1).join(C).run(1);
    assert!(watches(&game, C, B) && !watches(&game, A, B));
    assert_eq!(game.view(B).radar, []);
}

#[test]
fn a_paused_pilot_watches_only_team_mates_unless_viewing_is_allowed() {
    let may_watch = |options| {
        let mut game = team_yard(options).seat_teams(&[A, B], &[C]);
        let foe = watches(game.tap(A, Key::Pause).tap(A, Key::LockClose).run(1), A, C);
        (watches(game.tap(A, Key::LockPrev).run(1), A, B), foe)
    };
    assert_eq!(
        [may_watch(""), may_watch("allowViewing=yes")],
        [(true, false), (true, true)]
    );
}

#[test]
fn without_lock_other_team_the_dead_cannot_spy_for_a_team_mate() {
    let mut game = team_yard(ONE_LIFE)
        .with("lockOtherTeam=no")
        .seat_teams(&[A, B], &[C, D]);
    game.tap(A, Key::LockClose).run(1).doom(A).run(50);
    for key in [
        Key::LockNext,
        Key::LockPrev,
        Key::LockClose,
        Key::LockNextClose,
    ] {
        assert!(watches(game.tap(A, key).run(1), A, B));
    }
}

#[test]
fn stepping_through_the_list_skips_those_out_of_the_round() {
    let mut game = yard(ONE_LIFE).seat(&[A, B, C, D]);
    game.park(A).park(B).tap(A, Key::LockClose).doom(C).run(1);
    assert_eq!(
        game.clone().tap(A, Key::LockNext).run(1).locked_by(A),
        Some(D)
    );
    assert_eq!(
        game.tap(D, Key::Pause)
            .tap(A, Key::LockNext)
            .run(1)
            .locked_by(A),
        Some(B)
    );
}

#[test]
fn locks_can_be_stored_and_recalled() {
    let mut game = yard("").seat(&[A, B, C]);
    game.park(A)
        .park(B)
        .tap(A, Key::LockClose)
        .press(A, Key::Reprogram)
        .tap(A, Key::LoadLock4)
        .release(A, Key::Reprogram);
    assert_eq!(
        game.tap(A, Key::LockNext)
            .tap(A, Key::LoadLock1)
            .run(1)
            .locked_by(A),
        Some(C)
    );
    assert_eq!(game.tap(A, Key::LoadLock4).run(1).locked_by(A), Some(B));
}

#[test]
fn the_bearing_shows_only_for_a_ship_that_can_be_made_out() {
    let bearing = |options, x| {
        let mut game = yard(options).seat(&[A, B]);
        game.place(A, at(100.0, 700.0))
            .place(B, at(x, 700.0))
            .tap(A, Key::LockClose)
            .run(1);
        game.view(A)
            .hud
            .lock
            .expect("a lock")
            .bearing
            .map(|(_, distance)| distance)
    };
    assert_eq!(
        [
            bearing("", 2000.0),
            bearing("limitedVisibility=yes", 1000.0),
            bearing("playersOnRadar=no", 400.0)
        ],
        [Some(1900), Some(900), Some(300)]
    );
    assert_eq!(
        [
            bearing("limitedVisibility=yes", 1200.0),
            bearing("playersOnRadar=no", 700.0)
        ],
        [None; 2]
    );
}

#[test]
fn a_cloak_hides_a_ship_its_blip_and_its_bearing_together() {
    let mut game = yard("initialCloaks=1").seat(&[A, B]);
    game.park(A)
        .park(B)
        .tap(B, Key::Cloak)
        .tap(A, Key::LockClose);
    let mut times_seen = 0;
    for _ in 0..100 {
        let view = game.run(5).view(A);
        let seen = view.ships.len() == 2;
        assert_eq!(
            (
                view.radar.len() == 1,
                view.hud.lock.expect("a lock").bearing.is_some()
            ),
            (seen, seen)
        );
        times_seen += u32::from(seen);
    }
    assert!((1..100).contains(&times_seen));
}

#[test]
fn the_compass_can_be_switched_off_until_the_next_ship() {
    let mut game = yard("").seat(&[A, B]);
    assert_eq!(
        game.tap(A, Key::LockClose)
            .tap(A, Key::ToggleCompass)
            .run(1)
            .locked_by(A),
        None
    );
    assert_eq!(
        game.tap(A, Key::SelfDestruct).run(200).locked_by(A),
        Some(B)
    );
}

/// The size of the first blip in each of ticks 8 to 15, after `keys`.
fn blinks(options: &str, keys: &[Key]) -> String {
    let mut game = yard("initialMines=9 initialMissiles=9 allowModifiers=yes allowNukes=yes")
        .with(options)
        .seat(&[A]);
    game.place(A, at(300.0, 700.0));
    for &key in keys {
        game.tap(A, key);
    }
    game.run(6);
    let size = |_| {
        game.run(1)
            .view(A)
            .radar
            .first()
            .map_or('-', |blip| char::from(b'0' + blip.size))
    };
    (0..8).map(size).collect()
}

#[test]
fn missiles_mines_and_nukes_blink_each_in_its_own_way() {
    let nuke = |key| [Key::ToggleNuclear, key];
    assert_eq!(blinks("", &[Key::FireTorpedo]), "0-0-0-0-");
    assert_eq!(
        blinks("missilesOnRadar=no", &[Key::FireTorpedo]),
        "--------"
    );
    assert_eq!(blinks("", &[Key::DropMine]), "--------");
    assert_eq!(blinks("minesOnRadar=yes", &[Key::DropMine]), "000000--");
    assert_eq!(blinks("", &nuke(Key::DropMine)), "003300--");
    assert_eq!(
        blinks(
            "missilesOnRadar=no minVisibilityDistance=60",
            &nuke(Key::FireTorpedo)
        ),
        "0-3-0-3-"
    );
    assert_eq!(blinks("nukesOnRadar=no", &nuke(Key::DropMine)), "--------");
}

#[test]
fn balls_and_asteroids_show_on_request_and_only_within_sensor_range() {
    let blips = |options, x| {
        let mut game = yard(options).put('*', 10, 10).seat(&[A]);
        game.send(Command::Spawn {
            thing: Thing::Asteroid { size: 3 },
            position: vec2(300.0, 700.0),
            velocity: Vec2::ZERO,
        });
        let radar = game.place(A, at(x, 700.0)).run(1).view(A).radar;
        radar
            .iter()
            .map(|blip| (blip.size, blip.friend))
            .collect::<Vec<_>>()
    };
    let both = "treasuresOnRadar=yes asteroidsOnRadar=yes";
    assert_eq!(blips(both, 900.0), [(2, false), (4, true)]);
    assert_eq!((blips(both, 1500.0), blips("", 900.0)), (vec![], vec![]));
}

#[test]
fn a_view_holds_no_more_than_max_visible_object() {
    let mut game = yard("maxVisibleObject=3 initialWideangles=2").seat(&[A]);
    let view = game
        .park(A)
        .tap(A, Key::FireShot)
        .press(A, Key::Thrust)
        .run(2)
        .view(A);
    assert_eq!(
        (game.shots().len(), view.shots.len(), view.sparks.len()),
        (5, 3, 0)
    );
}

#[test]
fn a_blinded_pilot_sees_nothing() {
    let mut game = yard("initialECMs=1").seat(&[A, B]);
    let view = game.park(A).park(B).tap(B, Key::Ecm).run(1).view(A);
    assert!(view.blinded > 0 && view.ships.is_empty() && view.radar.is_empty());
}
