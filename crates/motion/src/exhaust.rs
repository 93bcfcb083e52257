//! What an engine throws behind it.

use std::ops::Range;

use crate::physics::Physics;

/// The ranges that an engine's sparks are drawn evenly from.
#[derive(Clone, Debug)]
pub struct Exhaust {
    /// In a tick.
    pub count: Range<i32>,
    /// In pixels a tick, on top of the ship's velocity.
    pub speed: Range<f32>,
    /// In ticks.
    pub life: Range<f32>,
    /// Heading steps to either side of straight back.
    pub cone: f32,
}

impl Exhaust {
    #[inline]
    pub fn at_power(power: f32, physics: &Physics) -> Self {
        let fewest = (0.15 * power) as i32 + 1;
        Self {
            count: fewest..fewest + 4,
            speed: 1.0..(1.0 + 0.14 * power) * physics.spark_speed,
            cone: 26.6 * physics.thrust_width,
            life: 3.0..3.0 + ((0.35 * power) as i32) as f32,
        }
    }
}
