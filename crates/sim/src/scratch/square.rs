//! A ship's way through a step, laid out for comparing with four sparks at once.

use wide::{f32x4, i32x4};
use xpilot_formats::map::Extent;
use xpilot_motion::Sweep;
use xpilot_motion::clicks::PIXEL;
use xpilot_motion::quad::{Lanes, Quad};
use xpilot_pilot::PilotId;

/// In clicks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    centre: Quad,
    spread: f32x4,
    pub(crate) pilot: i32x4,
}

impl Square {
    #[inline]
    pub(crate) fn new(sweep: Sweep, pilot: PilotId) -> Self {
        Self {
            centre: Quad::splat((sweep.from * PIXEL).as_vec2()),
            spread: f32x4::splat(sweep.spread as f32 * PIXEL as f32),
            pilot: i32x4::splat(pilot.0.into()),
        }
    }

    /// How far from their ends four moves can touch a ship's centre, with a `reach` in pixels.
    #[inline]
    pub(crate) fn spread(from: Quad, to: Quad, reach: f32) -> Quad {
        /// Pixels by which trails, being whole, differ from these moves.
        const ROUNDING: f32 = 3.0;
        (to - from).map(|travel| travel.abs() + (reach + ROUNDING) * PIXEL as f32)
    }

    #[inline]
    pub(crate) fn map_size(extent: Extent) -> Quad {
        Quad::splat((extent.size() * PIXEL).as_vec2())
    }

    /// Which of four places are within their `spread` of it, whether the map wraps or not.
    #[inline]
    pub(crate) fn near(&self, places: Quad, spread: Quad, map_size: Quad) -> Lanes {
        let gap = (places - self.centre).map(f32x4::abs);
        let gap = gap.zip(map_size - gap, f32x4::fast_min) - spread;
        gap.x.fast_max(gap.y).simd_le(self.spread).to_bitmask()
    }
}
