//! Positions are whole *clicks*, 64 to the pixel. Maps and reflexes are tuned to the rounding.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, CLICKS_IN_A_PIXEL, Extent};

pub const PIXEL: i32 = CLICKS_IN_A_PIXEL;
pub const BLOCK_CLICKS: i32 = BLOCK * PIXEL;

/// Pixels to clicks, rounded towards zero.
#[inline]
pub fn from_pixels(pixels: Vec2) -> IVec2 {
    (pixels * PIXEL as f32).as_ivec2()
}

/// Pixels to the nearest click.
#[inline]
pub(crate) fn nearest(pixels: Vec2) -> IVec2 {
    let clicks = pixels * PIXEL as f32;
    (clicks + Vec2::splat(0.5).copysign(clicks)).as_ivec2()
}

#[inline]
pub fn to_pixels(clicks: IVec2) -> Vec2 {
    clicks.as_vec2() / PIXEL as f32
}

/// `f32::floor` is a call to the C library on some processors.
#[inline]
pub fn floor(number: f32) -> i32 {
    let whole = number as i32;
    whole.saturating_sub((number < whole as f32).into())
}

/// The whole pixel that holds a position. Guns, hit tests, springs and views all work from this.
#[inline]
pub fn pixel(clicks: IVec2) -> Vec2 {
    whole_pixel(clicks).as_vec2()
}

#[inline]
pub(crate) fn whole_pixel(clicks: IVec2) -> IVec2 {
    clicks >> PIXEL.ilog2()
}

#[inline]
pub fn cell(clicks: IVec2) -> IVec2 {
    clicks.div_euclid(IVec2::splat(BLOCK_CLICKS))
}

pub fn centre_of(cell: IVec2) -> IVec2 {
    cell * BLOCK_CLICKS + BLOCK_CLICKS / 2
}

#[inline]
pub fn on_map(extent: Extent, clicks: IVec2) -> bool {
    // As unsigned numbers, those below 0 are too large.
    let size = (extent.size() * PIXEL).as_uvec2();
    clicks.as_uvec2().cmplt(size).all()
}

/// The same place on the map, or the nearest where the world has edges.
#[inline]
pub fn confine(extent: Extent, clicks: IVec2) -> IVec2 {
    let size = extent.size() * PIXEL;
    if on_map(extent, clicks) {
        clicks
    } else if !extent.has_edges() {
        clicks.rem_euclid(size)
    } else {
        clicks.clamp(IVec2::ZERO, size - 1)
    }
}

/// The move that has led from one position to another, which may have crossed the seam.
pub fn travelled(extent: Extent, from: IVec2, to: IVec2) -> IVec2 {
    let size = extent.size() * PIXEL;
    match extent.has_edges() {
        true => to - from,
        false => (to - from + size / 2).rem_euclid(size) - size / 2,
    }
}

/// Where something starts that leaves a body at `clicks` from a point `offset` pixels away;
/// `None` if that is beyond the world's edge.
pub fn beside(extent: Extent, clicks: IVec2, offset: Vec2) -> Option<IVec2> {
    let place = ((pixel(clicks) + offset) * PIXEL as f32)
        .to_array()
        .map(floor)
        .into();
    (!extent.has_edges() || on_map(extent, place)).then(|| confine(extent, place))
}
