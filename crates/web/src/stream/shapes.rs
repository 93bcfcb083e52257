//! Shapes, and the textures that fill them.

use std::sync::Arc;

use glam::{I64Vec2, Vec2};
use xpilot_scene::{Area, Figure, Path, Shape, Texture};

use super::numbers::{Writer, fixed};

/// The parts of a unit that an area is measured in.
const AREA_PARTS: f32 = 16.0;

/// Those that the reader has, by their numbers.
#[derive(Default)]
pub(super) struct Textures(Vec<Arc<Texture>>);

pub(super) fn write(out: &mut Writer, shape: &Shape, textures: &mut Textures) {
    out.each(&shape.areas, |out, it| area(out, it, textures));
    out.each(&shape.paths, path);
}

fn area(out: &mut Writer, area: &Area, Textures(sent): &mut Textures) {
    out.bytes(&area.fill.colour.0);
    out.each(area.fill.texture.as_slice(), |out, (texture, corner)| {
        let known = sent.iter().position(|it| Arc::ptr_eq(it, texture));
        out.count(known.unwrap_or(sent.len()));
        if known.is_none() {
            sent.push(Arc::clone(texture));
            out.pair(fixed(texture.size(), 1.0));
            let png = texture.to_png();
            out.count(png.len());
            out.bytes(&png);
        }
        out.pair(fixed(*corner, AREA_PARTS));
    });
    out.each(&area.outlines, |out, it| points(out, it, AREA_PARTS));
}

fn points(out: &mut Writer, points: &[Vec2], parts: f32) {
    let mut last = I64Vec2::ZERO;
    out.each(points, |out, &point| {
        let point = fixed(point, parts);
        out.pair(point - last);
        last = point;
    });
}

fn path(out: &mut Writer, path: &Path) {
    let (figure, width) = match path.figure {
        Figure::Line { width, closed } => (u8::from(closed), width),
        Figure::Convex => (2, 0.0),
        Figure::Tiles => (3, 0.0),
        Figure::Glow => (4, 0.0),
    };
    let precision = precision(path);
    out.bytes(&[precision << 3 | figure]);
    out.count((width * 16.0).round() as usize);
    out.bytes(&path.colour.0);
    points(out, &path.points, f32::from(1_u16 << precision));
}

/// The binary places that a path's points get: as many as they have, but no more than shows.
/// A small drawing may be one that is much enlarged.
fn precision(path: &Path) -> u8 {
    let coordinates = || path.points.iter().flat_map(|point| point.to_array());
    let most = if coordinates().all(|it| it.abs() < 2.0) {
        9
    } else {
        4
    };
    let is_exact =
        |&places: &u8| coordinates().all(|it| (it * f32::from(1_u16 << places)).fract() == 0.0);
    (0..most).find(is_exact).unwrap_or(most)
}
