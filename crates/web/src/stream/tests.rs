use glam::{Vec2, ivec2};
use xpilot_scene::Picture;

use super::*;

/// A line in a picture of its own, with its middle at a place.
fn picture(at: Vec2) -> Picture {
    let mut picture = Picture::new(Vec2::splat(100.0));
    picture.hull(&[ivec2(0, 0), ivec2(9, 0)], at, 1.0);
    picture
}

/// The origin and the drift are 0, and the zoom is 1.
const STILL: [u8; 20] = *b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\x3f";

/// The end of a message whose HUD has one instance and no text.
fn layers(row: &[u8]) -> Vec<u8> {
    [&STILL[..], &[0, 0], &STILL, &[1], row, &[0]].concat()
}

#[test]
fn a_frame_tells_only_what_is_new() {
    let mut encoder = Encoder::default();
    let mut encode = |x, y, is_new_tick| {
        let picture = picture(Vec2::new(x, y));
        encoder.encode(picture.frame(), picture.shapes(), 14, is_new_tick)
    };

    let first = encode(3.0, -1.0, true);
    assert_eq!(first[..3], [NEW_SHAPES | NEW_TABLES | NEW_TICK, 14, 1]);
    // One colour, no words; then a row with a whole step of 3, -1 and a scale of 256, 256.
    let tables = [1, 255, 255, 255, 255, 0];
    let row = [0b010_0010, 6, 1, 0x80, 4, 0x80, 4];
    assert!(first.ends_with(&[&tables[..], &layers(&row)].concat()));

    // No shapes, colours or words; then a copy of one row from the start.
    let again = [&[0, 14, 0, 0, 0][..], &layers(&[0x80, 0, 1])].concat();
    assert_eq!(encode(3.0, -1.0, false), again);

    // A fine step, of 4 eighths.
    let row = [0b010_0100, 8, 0, 0x80, 4, 0x80, 4];
    assert!(encode(0.5, 0.0, true).ends_with(&layers(&row)));
}

#[test]
fn the_tables_start_again_when_full() {
    let (picture, mut encoder) = (picture(Vec2::ZERO), Encoder::default());
    let mut frame = picture.frame().clone();
    let restarts = (0..2 * FULL_TABLE as u32 + 1).filter(|&n| {
        frame.hud.instances[0].colour = Colour(n.to_le_bytes());
        encoder.encode(&frame, picture.shapes(), 0, true)[0] & NEW_TABLES != 0
    });
    assert_eq!(restarts.collect::<Vec<_>>(), [0, 4096, 8192]);
}

#[test]
fn wild_numbers_are_limited() {
    let picture = picture(Vec2::ZERO);
    let mut frame = picture.frame().clone();
    for wild in [f32::MAX, f32::MIN, f32::NAN, f32::INFINITY] {
        let mut instance = frame.hud.instances[0];
        (instance.position, instance.angle) = (Vec2::splat(wild), wild);
        frame.hud.instances.push(instance);
    }
    let message = Encoder::default().encode(&frame, &[], 0, true);
    assert!(message.len() < 120, "{}", message.len());
}
