//! Where a map's things are, in pixels.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, Polygon};

use crate::rect::Rect;

pub(crate) fn in_pixels(clicks: IVec2) -> Vec2 {
    clicks.as_vec2() / CLICKS_IN_A_PIXEL as f32
}

/// It may reach beyond the map.
pub(crate) fn bounds(polygon: &Polygon) -> Rect {
    let (low, high) = polygon.bounds();
    Rect::holding([low, high].map(in_pixels))
}
