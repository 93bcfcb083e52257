//! What a pilot sees: the screen, the radar and the lock.

use glam::{IVec2, Vec2, vec2};
use xpilot_pilot::view::ShotKind;
use xpilot_pilot::{Heading, Key, PilotId, Viewport};
use xpilot_sim::Command;

use crate::game::*;

/// `B` is 1500 pixels to the right of `A`, and `C` 300 above.
fn trio(options: &str) -> Game {
    let mut game = space(100, 30).with(options).start();
    game.launch(A, at(100.0, 100.0))
        .launch(B, at(1600.0, 100.0))
        .launch(C, at(100.0, 400.0))
        .run(1);
    game
}

fn lock_after(game: &mut Game, key: Key) -> Option<PilotId> {
    game.tap(A, key)
        .run(1)
        .view(A)
        .hud
        .lock
        .map(|lock| lock.pilot)
}

fn blips(game: &Game) -> Vec<Vec2> {
    game.view(A)
        .radar
        .iter()
        .map(|blip| blip.position)
        .collect()
}

#[test]
fn a_view_holds_what_is_inside_its_rectangle() {
    let game = trio("");
    let seen = |side| {
        let viewport = Viewport {
            size: IVec2::splat(side),
            sparks: 0,
        };
        let ships = game
            .world
            .view(A, viewport)
            .into_iter()
            .flat_map(|view| view.ships);
        ships.map(|ship| ship.pilot).collect::<Vec<_>>()
    };
    assert_eq!((seen(600), seen(602)), (vec![A], vec![A, C]));
}

#[test]
fn a_view_reaches_across_the_seam() {
    let plan = space(100, 100)
        .put('#', 98, 98)
        .put('r', 2, 97)
        .put('#', 50, 1);
    let mut game = plan.with("edgeWrap=yes").start();
    game.launch(A, at(20.0, 20.0))
        .launch(B, at(3420.0, 20.0).facing(32))
        .tap(B, Key::FireShot);
    let view = game.tap(A, Key::LockClose).run(1).view(A);
    assert_eq!(
        [
            view.ships.len(),
            view.shots.len(),
            view.stations.len(),
            view.cannons.len()
        ],
        [2, 1, 1, 1]
    );
    assert_eq!(
        view.hud.lock.and_then(|lock| lock.bearing),
        Some((Heading::new(64), 100))
    );
}

#[test]
fn a_reused_view_keeps_nothing_of_the_last() {
    let mut game = trio("");
    let mut view = game
        .tap(A, Key::LockClose)
        .press(A, Key::Thrust)
        .tap(A, Key::FireShot)
        .run(2)
        .view(A);
    assert!(game.world.view_into(B, Viewport::default(), &mut view));
    assert_eq!(Some(view), game.world.view(B, Viewport::default()));
}

#[test]
fn shots_that_cannot_hurt_are_marked() {
    let mut game = trio("selfImmunity=yes");
    game.tap(A, Key::FireShot).run(1);
    assert_eq!(
        [A, C].map(|pilot| game.view(pilot).shots[0].kind),
        [ShotKind::Harmless, ShotKind::Plain]
    );
}

#[test]
fn the_radar_shows_others_as_far_as_the_rules_allow() {
    assert_eq!(blips(&trio("")), [vec2(1600.0, 100.0), vec2(100.0, 400.0)]);
    assert_eq!(blips(&trio("limitedVisibility=yes")), [vec2(100.0, 400.0)]);
    assert_eq!(blips(&trio("playersOnRadar=no")), []);
}

#[test]
fn fuel_extends_the_sensors() {
    let mut game = trio("limitedVisibility=yes");
    assert_eq!(
        blips(game.place(A, at(100.0, 100.0).fuel(1600.0)).run(1)).len(),
        2
    );
}

#[test]
fn the_locked_blip_shows_three_ticks_in_five() {
    let mut game = trio("");
    game.tap(A, Key::LockClose);
    assert_eq!((0..10).filter(|_| blips(game.run(1)).len() == 2).count(), 6);
}

#[test]
fn locks_go_by_distance_or_by_the_list() {
    let mut game = trio("");
    let keys = [
        Key::LockClose,
        Key::LockNextClose,
        Key::LockNextClose,
        Key::LockNext,
        Key::LockPrev,
    ];
    assert_eq!(
        keys.map(|key| lock_after(&mut game, key)),
        [C, B, C, B, C].map(Some)
    );
    assert_eq!(
        game.view(A).hud.lock.and_then(|lock| lock.bearing),
        Some((Heading::UP, 300))
    );
    assert_eq!(lock_after(&mut game, Key::ToggleCompass), None);
}

#[test]
fn a_lock_outlasts_a_death_but_not_a_departure() {
    let mut game = trio("");
    game.tap(A, Key::LockClose)
        .tap(C, Key::SelfDestruct)
        .run(151);
    assert_eq!(
        game.view(A).hud.lock.map(|lock| (lock.pilot, lock.bearing)),
        Some((C, None))
    );
    assert_eq!(
        game.send(Command::Leave(C)).join(C).run(1).view(A).hud.lock,
        None
    );
}

#[test]
fn team_mates_show_as_friends_and_are_not_the_closest_lock() {
    let plan = space(40, 20).put('1', 1, 1).put('1', 3, 1).put('2', 30, 1);
    let mut game = plan.with("teamPlay=yes playersOnRadar=no").start();
    game.join_team(A, 1).join_team(B, 1).join_team(C, 2);
    assert_eq!(lock_after(&mut game, Key::LockClose), Some(C));
    let view = game.view(A);
    assert_eq!(
        view.radar
            .iter()
            .map(|blip| blip.friend)
            .collect::<Vec<_>>(),
        [true]
    );
    assert_eq!(
        view.hud.lock.and_then(|lock| lock.bearing),
        None,
        "off the screen and off the radar"
    );
}
