//! Where a map's things are, in pixels.

use glam::{IVec2, Vec2};
use xpilot_formats::Map;
use xpilot_formats::map::{CLICKS_IN_A_PIXEL, Polygon, Role};

use crate::rect::Rect;

pub(crate) fn in_pixels(clicks: IVec2) -> Vec2 {
    clicks.as_vec2() / CLICKS_IN_A_PIXEL as f32
}

/// It may reach beyond the map.
pub(crate) fn bounds(polygon: &Polygon) -> Rect {
    Rect::holding(polygon.vertices.iter().map(|it| in_pixels(it.position)))
}

/// Where each target is seen. On a polygon map that is the middle of its first polygon, since
/// files often give a target no position.
pub(crate) fn of_targets(map: &Map) -> Vec<Vec2> {
    let mut places = Vec::from_iter(map.targets().iter().map(|it| in_pixels(it.position)));
    for polygon in map.polygons().iter().flat_map(|it| &it.polygons).rev() {
        if let Role::Target(index) = polygon.role
            && let Some(place) = places.get_mut(usize::from(index))
        {
            *place = (bounds(polygon).centre()).rem_euclid(map.extent().size().as_vec2());
        }
    }
    places
}
