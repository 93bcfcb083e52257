//! Positions are whole *clicks*, 64 to the pixel. Maps and reflexes are tuned to the rounding.

use glam::{IVec2, Vec2};
use xpilot_formats::map::{BLOCK, Grid};

pub(crate) const PIXEL: i32 = 64;
pub(crate) const BLOCK_CLICKS: i32 = BLOCK * PIXEL;

/// Pixels to clicks, rounded towards zero.
#[inline]
pub(crate) fn from_pixels(pixels: Vec2) -> IVec2 {
    (pixels * PIXEL as f32).as_ivec2()
}

#[inline]
pub(crate) fn to_pixels(clicks: IVec2) -> Vec2 {
    clicks.as_vec2() / PIXEL as f32
}

/// `f32::floor` is a call to the C library on some processors.
#[inline]
pub(crate) fn floor(number: f32) -> i32 {
    let whole = number as i32;
    whole.saturating_sub((number < whole as f32).into())
}

/// The whole pixel that holds a position. Guns, hit tests, springs and views all work from this.
#[inline]
pub(crate) fn pixel(clicks: IVec2) -> Vec2 {
    whole_pixel(clicks).as_vec2()
}

#[inline]
pub(crate) fn whole_pixel(clicks: IVec2) -> IVec2 {
    clicks >> PIXEL.ilog2()
}

#[inline]
pub(crate) fn cell(clicks: IVec2) -> IVec2 {
    clicks.div_euclid(IVec2::splat(BLOCK_CLICKS))
}

pub(crate) fn centre_of(cell: IVec2) -> IVec2 {
    cell * BLOCK_CLICKS + BLOCK_CLICKS / 2
}

#[inline]
pub(crate) fn on_map(grid: &Grid, clicks: IVec2) -> bool {
    // As unsigned numbers, those below 0 are too large.
    let size = (grid.size() * BLOCK_CLICKS).as_uvec2();
    clicks.as_uvec2().cmplt(size).all()
}

/// The same place on the map where it wraps, and otherwise the nearest.
#[inline]
pub(crate) fn confine(grid: &Grid, clicks: IVec2) -> IVec2 {
    let size = grid.size() * BLOCK_CLICKS;
    if on_map(grid, clicks) {
        clicks
    } else if grid.wraps() {
        clicks.rem_euclid(size)
    } else {
        clicks.clamp(IVec2::ZERO, size - 1)
    }
}

/// Where something starts that leaves a body at `clicks` from a point `offset` pixels away;
/// `None` if that is beyond the world's edge.
pub(crate) fn beside(grid: &Grid, clicks: IVec2, offset: Vec2) -> Option<IVec2> {
    let place = ((pixel(clicks) + offset) * PIXEL as f32)
        .to_array()
        .map(floor)
        .into();
    (grid.wraps() || on_map(grid, place)).then(|| confine(grid, place))
}
