use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2};
use xpilot_formats::Map;
use xpilot_formats::map::{
    FillStyle, GravityField, Image, Mode, Polygon, Polygons, Role, Styles, Texture, Vertex,
};
use xpilot_scene::{Camera, Picture};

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
    let mut encode = |time, at: [f32; 2], velocity: [f32; 2]| {
        let picture = picture(at.into());
        let mut frame = picture.frame().clone();
        frame.hud.instances[0].velocity = velocity.into();
        let header = Header {
            tick_rate: 12.5,
            time,
            ..Header::default()
        };
        encoder.encode(&frame, picture.shapes(), header)
    };

    let first = encode(0.0, [3.0, -1.0], [2.0, 0.0]);
    // The rate; no time has passed, and no input; one shape.
    let rate = 12.5_f32.to_le_bytes();
    assert!(first.starts_with(&[&[NEW_SHAPES | NEW_TABLES][..], &rate, &[0, 0, 0, 1]].concat()));
    // One colour, no words; a row with a whole shift of 3, -1, 8 quarters a tick, and a scale of 256.
    let tables = [1, 255, 255, 255, 255, 0];
    let row = [0b010_1010, 6, 1, 16, 0, 0x80, 4, 0x80, 4];
    assert!(first.ends_with(&[&tables[..], &layers(&row)].concat()));

    // A quarter of a tick on, nothing is new; then a run of one row.
    let run = [&[0][..], &rate, &[64, 0, 0, 0, 0, 0], &layers(&[0x80, 1])].concat();
    assert_eq!(encode(0.25, [3.5, -1.0], [2.0, 0.0]), run);

    // It has bounced, so it is 4 eighths short of where it was heading, and 16 quarters slower.
    let carried = [0b1000_1100, 7, 0, 31, 0];
    assert!(encode(0.5, [3.5, -1.0], [-2.0, 0.0]).ends_with(&layers(&carried)));

    // No velocity explains this one, so it is another thing.
    let other = [0b010_0010, 60, 0, 0x80, 4, 0x80, 4];
    assert!(encode(0.75, [30.0, 0.0], [0.0, 0.0]).ends_with(&layers(&other)));
}

#[test]
fn things_of_one_shape_are_told_apart_when_some_come_and_go() {
    let (picture, mut encoder) = (picture(Vec2::ZERO), Encoder::default());
    let mut encode = |places: &[f32]| {
        let mut frame = picture.frame().clone();
        let mut instance = frame.hud.instances[0];
        let at = |&x: &f32| {
            instance.position.x = x;
            instance
        };
        frame.hud.instances = places.iter().map(at).collect();
        encoder.encode(&frame, picture.shapes(), Header::default())
    };
    encode(&[0.0, 10.0, 20.0, 30.0, 40.0]);
    // Two are skipped, a run of two follows, one is 20 further, and the first is 5 rows back.
    let rows = [5, 0x81, 4, 0x80, 2, 2, 40, 0, 0x81, 9, 0];
    assert!(encode(&[20.0, 30.0, 40.0, 60.0, 0.0]).ends_with(&rows));
}

#[test]
fn the_tables_start_again_when_full() {
    let (picture, mut encoder) = (picture(Vec2::ZERO), Encoder::default());
    let mut frame = picture.frame().clone();
    let restarts = (0..2 * FULL_TABLE as u32 + 1).filter(|&n| {
        frame.hud.instances[0].colour = Colour(n.to_le_bytes());
        encoder.encode(&frame, picture.shapes(), Header::default())[0] & NEW_TABLES != 0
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
    let message = Encoder::default().encode(&frame, &[], Header::default());
    assert!(message.len() < 120, "{}", message.len());
}

/// Two triangles that share a texture of 3 by 1 pixels.
fn textured_map() -> Map {
    let (width, height, rgb) = (3, 1, [1, 2, 3].repeat(3));
    let styles = Styles {
        fills: vec![FillStyle {
            flags: FillStyle::TEXTURED,
            ..FillStyle::default()
        }],
        edges: vec![Default::default()],
        textures: vec![Texture {
            image: Some(Arc::new(Image { width, height, rgb })),
            ..Texture::default()
        }],
    };
    let triangle = |x: i32| Polygon {
        vertices: Vec::from([(x, 0), (x + 1, 0), (x, 2)].map(|point| Vertex {
            position: IVec2::from(point) * 64,
            edge: 0,
        })),
        style: 0,
        destroyed_style: None,
        role: Role::Wall,
    };
    let polygons = Polygons {
        size: IVec2::splat(1100),
        styles,
        polygons: vec![triangle(0), triangle(3)],
        ..Polygons::default()
    };
    let (name, gravity) = (String::new(), GravityField::default());
    Map::of_polygons(name.clone(), name, Mode::FreeForAll, polygons, gravity).unwrap()
}

#[test]
fn a_texture_is_sent_once_however_many_areas_it_fills() {
    let (mut picture, mut encoder) = (Picture::new(Vec2::splat(100.0)), Encoder::default());
    let (centre, zoom) = (Vec2::ZERO, 1.0);
    picture.map(&textured_map(), Camera { centre, zoom });
    let mut encode = |shapes| {
        encoder.encode(
            &Frame::default(),
            &picture.shapes()[..shapes],
            Header::default(),
        )
    };
    let has = |message: &[u8], part: &[u8]| message.windows(part.len()).any(|it| it == part);

    // One area, its colour and one texture: number 0, of 3 by 1, and its PNG.
    let png = picture.shapes()[0].areas[0]
        .fill
        .texture
        .as_ref()
        .unwrap()
        .0
        .to_png();
    let first = [&[1, 1, 2, 3, 255, 1, 0, 6, 2, png.len() as u8][..], &png].concat();
    assert!(has(&encode(1), &first));
    // The same number; a corner at 48 and 32 sixteenths; one outline of three points.
    assert!(has(&encode(2), &[1, 1, 2, 3, 255, 1, 0, 96, 64, 1, 3]));
    assert!(!has(&encode(2), &[1, 2, 3, 255]));
}
