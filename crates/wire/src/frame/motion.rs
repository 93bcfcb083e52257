//! Positions, and the packet of ours that refines the one before it.
//!
//! ```text
//! position: i16 x, i16 y, in whole pixels
//! MOTION:   u8 (two signed nibbles: x and y sixteenths to add), i16 vx, i16 vy (64ths of a pixel)
//! ```

use bytes::{Buf, BufMut};
use glam::{IVec2, Vec2};
use xpilot_formats::map::Extent;

use crate::code;
use crate::codec::Result;

const POSITION_STEPS: f32 = 16.0;
const VELOCITY_STEPS: f32 = 64.0;

/// Cutting off the fraction of this gives the nearest whole number, and far sooner than `round` does.
fn for_rounding(pair: Vec2) -> Vec2 {
    pair + Vec2::splat(0.5).copysign(pair)
}

/// The nearest pixel, and the sixteenths from there, -8 to 7.
fn split(position: Vec2) -> (IVec2, IVec2) {
    let position = position.clamp(Vec2::splat(-32_000.0), Vec2::splat(32_000.0));
    let fine = for_rounding(position * POSITION_STEPS).as_ivec2();
    let whole = (fine + 8) >> 4;
    (whole, fine - whole * 16)
}

/// The pixel that a position is sent as.
pub(super) fn pixel(position: Vec2) -> Vec2 {
    split(position).0.as_vec2()
}

/// The same place, named by its position on the map.
pub(super) fn on_map(position: Vec2, extent: Extent) -> Vec2 {
    let size = extent.size().as_vec2();
    if extent.has_edges() {
        position.clamp(Vec2::ZERO, size)
    } else {
        position.rem_euclid(size)
    }
}

pub(super) fn put_pair(out: &mut Vec<u8>, pair: Vec2) {
    out.extend_from_slice(
        [pair.x, pair.y]
            .map(|it| (it as i16).to_be_bytes())
            .as_flattened(),
    );
}

pub(super) fn get_pair(input: &mut &[u8]) -> Result<Vec2> {
    Ok(Vec2::new(
        input.try_get_i16()?.into(),
        input.try_get_i16()?.into(),
    ))
}

pub(super) fn put_position(out: &mut Vec<u8>, position: Vec2) {
    let (pixel, _) = split(position);
    out.put_u32((pixel.x << 16 | pixel.y & 0xffff) as u32);
}

/// Writes nothing for something at rest on a whole pixel.
pub(super) fn write(out: &mut Vec<u8>, position: Vec2, velocity: Vec2) {
    let (_, fraction) = split(position);
    if fraction != IVec2::ZERO || velocity != Vec2::ZERO {
        out.put_slice(&[code::MOTION, (fraction.x << 4 | fraction.y & 15) as u8]);
        put_pair(out, for_rounding(velocity * VELOCITY_STEPS));
    }
}

/// If a MOTION packet is next, takes it and refines `position`; returns the velocity it gives.
pub(super) fn read(input: &mut &[u8], position: &mut Vec2) -> Result<Option<Vec2>> {
    if input.first() != Some(&code::MOTION) {
        return Ok(None);
    }
    input.advance(1);
    let nibbles = input.try_get_i8()?;
    *position += Vec2::new((nibbles >> 4).into(), (nibbles << 4 >> 4).into()) / POSITION_STEPS;
    Ok(Some(get_pair(input)? / VELOCITY_STEPS))
}
