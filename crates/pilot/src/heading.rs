//! The 128 directions that a ship can face.

use std::f64::consts::TAU;
use std::ops::{Add, Sub};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize};
use xpilot_formats::map::Facing;

/// A direction in *heading steps*, 128ths of a turn anticlockwise from the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Heading(#[serde(deserialize_with = "wrapped")] u8);

fn wrapped<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    Ok(Heading::new(u8::deserialize(from)?.into()).0)
}

/// One quarter is computed and turned, so that the four axes are exact.
static UNITS: [Vec2; Heading::STEPS as usize] = {
    let (mut units, mut steps) = ([Vec2::ZERO; Heading::STEPS as usize], 0);
    while steps < units.len() {
        units[steps] = match steps {
            ..32 => unit_at(steps as f64 * TAU / Heading::STEPS as f64),
            _ => Vec2::new(-units[steps - 32].y, units[steps - 32].x),
        };
        steps += 1;
    }
    units
};

/// By the power series, since no library has a sine for constants.
const fn unit_at(radians: f64) -> Vec2 {
    let (mut cos, mut sin, mut term, mut power) = (0.0, 0.0, 1.0, 0.0);
    while power < 30.0 {
        cos += term;
        term *= radians / (power + 1.0);
        sin += term;
        term *= -radians / (power + 2.0);
        power += 2.0;
    }
    Vec2::new(cos as f32, sin as f32)
}

impl Heading {
    pub const STEPS: i32 = 128;
    pub const UP: Self = Self(32);

    /// Any number of steps, wrapped.
    #[inline]
    pub const fn new(steps: i32) -> Self {
        Self(steps.rem_euclid(Self::STEPS) as u8)
    }

    /// The direction of a vector in fractional steps, from 0 up to 128. Zero points right.
    pub fn angle_of(vector: Vec2) -> f32 {
        if vector == Vec2::ZERO {
            return 0.0;
        }
        let turns = libm::atan2(f64::from(vector.y), f64::from(vector.x)) / TAU;
        let steps = (turns.rem_euclid(1.0) * f64::from(Self::STEPS)) as f32;
        steps % Self::STEPS as f32
    }

    /// The direction of a vector, rounded down to a whole step as the game's rules do.
    pub fn towards(vector: Vec2) -> Self {
        Self::new(Self::angle_of(vector) as i32)
    }

    /// The direction of a vector, to the nearest step.
    pub fn nearest(vector: Vec2) -> Self {
        Self::new((Self::angle_of(vector) + 0.5) as i32)
    }

    /// From 0 to 127.
    #[inline]
    pub fn steps(self) -> u8 {
        self.0
    }

    #[inline]
    pub fn unit(self) -> Vec2 {
        UNITS[usize::from(self.0) % UNITS.len()]
    }

    /// Where a point of a ship's shape lies when the ship faces this way.
    #[inline]
    pub fn rotate(self, point: IVec2) -> Vec2 {
        self.unit().rotate(point.as_vec2())
    }

    /// The shortest turn to `other`, from -64 to 63 steps; positive is to the left.
    #[inline]
    pub fn turn_to(self, other: Self) -> i32 {
        i32::from((other - i32::from(self.0) + 64).0) - 64
    }
}

impl From<Facing> for Heading {
    fn from(facing: Facing) -> Self {
        Self(facing.steps())
    }
}

impl Add<i32> for Heading {
    type Output = Self;

    #[inline]
    fn add(self, steps: i32) -> Self {
        Self::new(i32::from(self.0).wrapping_add(steps))
    }
}

impl Sub<i32> for Heading {
    type Output = Self;

    #[inline]
    fn sub(self, steps: i32) -> Self {
        Self::new(i32::from(self.0).wrapping_sub(steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axes_are_exact_both_ways() {
        for facing in Facing::ALL {
            assert_eq!(Heading::from(facing).unit(), facing.unit().as_vec2());
            assert_eq!(Heading::towards(facing.unit().as_vec2()), facing.into());
        }
        assert_eq!(Heading::towards(-Vec2::ZERO), Heading::new(0));
    }

    #[test]
    fn each_unit_is_the_nearest_that_f32_has() {
        for steps in (0..Heading::STEPS).filter(|steps| steps % 32 != 0) {
            let (sin, cos) = libm::sincos(f64::from(steps) * TAU / 128.0);
            assert_eq!(
                Heading::new(steps).unit(),
                Vec2::new(cos as f32, sin as f32)
            );
        }
    }

    #[test]
    fn turns_go_the_short_way() {
        assert_eq!(Heading::new(126).turn_to(Heading::new(3)), 5);
        assert_eq!(Heading::new(3).turn_to(Heading::new(-2)), -5);
    }
}
