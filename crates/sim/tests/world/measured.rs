//! Figures of flight that were measured on XPilot 4.5.5, and faults of its predecessors.

use std::sync::Arc;

use glam::{Vec2, vec2};
use xpilot_formats::options::Layers;
use xpilot_pilot::{Control, Key};
use xpilot_sim::{Cause, Crash, Obstacle, World};

use crate::game::*;

#[test]
fn the_frame_rate_changes_nothing_in_a_tick() {
    let flown = |rate: u8| {
        let options = format!("gravity=-0.14 framesPerSecond={rate}");
        let mut game = space(60, 60).with(&options).start();
        game.launch(A, at(1000.0, 1000.0));
        for key in [Key::Thrust, Key::TurnLeft, Key::FireShot] {
            game.press(A, key);
        }
        (game.run(30).ship(A), game.shots())
    };
    assert_eq!(flown(14), flown(50));
}

#[test]
fn stock_walls_are_soft() {
    let fate = |layers: Layers, speed: f32| {
        let mut game = space(20, 20).floor().start();
        game.world = World::new(Arc::clone(game.world.map()), layers.rules(), 1);
        game.launch(A, at(300.0, 60.0).facing(96).moving(0.0, -speed))
            .run(1)
            .crash(A)
    };
    let smashed = Some((Crash::Smashed, Obstacle::Wall));
    assert_eq!(fate(Layers::stock(), 179.0), None);
    assert_eq!(fate(Layers::stock(), 181.0), smashed);
    assert_eq!(fate(Layers::default(), 21.0), smashed);
}

/// On a ship this many blocks from the symbol.
fn pull(symbol: char, x: f32, y: f32) -> Vec2 {
    let mut game = space(40, 40).put(symbol, 20, 20).start();
    game.launch(A, at(710.0 + 35.0 * x, 710.0 + 35.0 * y));
    game.run(1).ship(A).velocity
}

#[test]
fn an_attractor_reaches_ten_blocks() {
    assert_xy(pull('-', 10.0, 0.0) * 100.0, -2.7, 0.0);
    assert_eq!(pull('-', 11.0, 0.0), Vec2::ZERO);
}

#[test]
fn a_current_blows_beside_its_symbol_and_not_ahead_or_behind() {
    assert_xy(pull('i', 1.0, 0.0), 0.0, 2.7);
    assert_eq!([pull('i', 0.0, 1.0), pull('i', 0.0, -1.0)], [Vec2::ZERO; 2]);
}

#[test]
fn the_glide_home_speeds_up_and_then_slows() {
    let home = vec2(87.5, 87.5);
    let mut game = space(100, 10).put('_', 2, 2).wall(99).start();
    game.launch(A, at(3440.0, 87.0).moving(30.0, 0.0)).run(1);
    for gone in 0..41_u8 {
        let (gone, left) = (f32::from(gone) + 0.5, 41.5 - f32::from(gone));
        let pace = if left <= 21.0 {
            2.0 / left
        } else {
            4.0 * gone / (42.0 * 42.0 - 2.0 * gone * gone)
        };
        let wanted = (home - game.view(A).centre.floor()) * pace.min(1.0);
        assert_xy(game.run(1).view(A).velocity, wanted.x, wanted.y);
    }
}

#[test]
fn a_checkpoint_is_measured_from_its_lower_left_corner() {
    let passes = |x: f32| {
        let plan = space(60, 40).put('A', 20, 20).put('B', 50, 20);
        let mut game = plan.with("timing=yes").start();
        game.launch(A, at(x, 700.0))
            .run(1)
            .view(A)
            .hud
            .next_checkpoint
            == 1
    };
    assert_eq!(
        [490.0, 491.0, 909.0, 910.0].map(passes),
        [false, true, true, false]
    );
}

#[test]
fn a_ship_turns_freely_on_a_base_in_the_bottom_row() {
    for options in ["edgeBounce=yes", "edgeBounce=no", "edgeWrap=yes"] {
        let mut game = space(10, 10).put('_', 5, 0).with(options).start();
        game.join_in(A, SQUARE)
            .tune(A, Control::TurnResistance, 0.0)
            .tune(A, Control::TurnSpeed, 4.0)
            .press(A, Key::TurnLeft);
        for turned in 1..=64 {
            assert_eq!(u32::from(game.run(1).heading(A)), (32 + 4 * turned) % 128);
        }
        assert!(game.ship(A).position.distance(vec2(192.5, 17.5)) < 4.0);
    }
    // And once it has fallen onto the edge itself.
    let mut game = space(10, 10)
        .put('_', 5, 0)
        .with("gravity=-0.25 edgeBounce=no")
        .start();
    game.join(A).run(30).press(A, Key::TurnRight);
    assert!((0..30).any(|_| (90..102).contains(&game.run(1).heading(A))));
}

#[test]
fn a_shot_that_crosses_a_very_fast_ship_hits_only_if_they_are_there_together() {
    // The shot flies up x = 3000, and is at y = 700 half way through its fifth tick.
    let fate = |x: f32| {
        let mut game = space(200, 40).start();
        game.launch(A, at(3000.0, 590.0).facing(32))
            .launch(B, at(x, 700.0).moving(500.0, 0.0))
            .tap(A, Key::FireShot)
            .run(8)
            .death(B)
    };
    assert_eq!(fate(750.0), Some(Cause::Shot { by: Some(A) }));
    assert_eq!((fate(250.0), fate(1250.0)), (None, None));
}

#[test]
fn the_autopilot_stops_a_ship_that_has_no_turn_resistance_and_gives_that_back() {
    let mut game = space(60, 60).with("initialAutopilots=1").start();
    game.launch(A, at(1000.0, 1000.0).moving(8.0, 3.0))
        .tune(A, Control::TurnResistance, 0.0)
        .tap(A, Key::ToggleAutopilot)
        .run_until(|game| game.ship(A).velocity == Vec2::ZERO);
    let ship = game.run(20).ship(A);
    assert_eq!(game.run(20).ship(A), ship);
    let hud = game.tap(A, Key::ToggleAutopilot).run(1).view(A).hud;
    assert_eq!(hud.handling.turn_resistance, 0.0);
}
