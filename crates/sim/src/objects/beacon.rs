//! A ship's way through a tick, laid out for comparing with four sparks at once.

use wide::{f32x4, i32x4};
use xpilot_formats::map::Grid;
use xpilot_pilot::PilotId;

use xpilot_motion::Sweep;
use xpilot_motion::clicks::{BLOCK_CLICKS, PIXEL};
use xpilot_motion::quad::{Lanes, Quad};

/// A square, in clicks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beacon {
    centre: Quad,
    spread: f32x4,
    pub(super) pilot: i32x4,
}

impl Beacon {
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
    pub(crate) fn map_size(grid: &Grid) -> Quad {
        Quad::splat((grid.size() * BLOCK_CLICKS).as_vec2())
    }

    /// Which of four places are within their `spread` of it, whether the map wraps or not.
    #[inline]
    pub(crate) fn near(&self, places: Quad, spread: Quad, map_size: Quad) -> Lanes {
        let gap = (places - self.centre).map(f32x4::abs);
        let gap = gap.zip(map_size - gap, f32x4::fast_min) - spread;
        gap.x.fast_max(gap.y).simd_le(self.spread).to_bitmask()
    }
}
