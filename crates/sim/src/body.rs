//! What everything that flies has in common.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Grid;
use xpilot_pilot::Heading;

use crate::clicks;
use crate::fuel::Fuel;
use crate::trail::{Trail, Trails};

/// Pixels per tick on each axis. The rules have no limit; this one keeps extreme options from
/// overflowing a position or stalling a tick. A nuclear blast reaches about 1,200.
pub(crate) const MAX_SPEED: f32 = 4096.0;

/// A move ends early after this many bounces, so that nothing can rattle in a wedge for ever.
pub(crate) const MAX_BOUNCES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    /// In clicks, always on the map.
    pub(crate) position: IVec2,
    pub(crate) velocity: Vec2,
    pub(crate) mass: f32,
    /// Good from its move until the end of that tick.
    pub(crate) trail: Trail,
}

impl Body {
    pub(crate) fn new(position: IVec2, velocity: Vec2, mass: f32) -> Self {
        Self {
            position,
            velocity,
            mass,
            trail: Trail::straight(position, position),
        }
    }

    #[inline]
    pub(crate) fn pixel(&self) -> Vec2 {
        clicks::pixel(self.position)
    }

    #[inline]
    pub(crate) fn cell(&self) -> IVec2 {
        clicks::cell(self.position)
    }

    /// In pixels, with the fraction.
    #[inline]
    pub(crate) fn exact(&self) -> Vec2 {
        clicks::to_pixels(self.position)
    }

    /// Where this tick found it. What it leaves behind starts there, clear of the wall that it hit.
    pub(crate) fn start_of_move(&self, trails: &Trails, grid: &Grid) -> IVec2 {
        trails.start(&self.trail).map_or(self.position, |pixel| {
            clicks::confine(grid, clicks::from_pixels(pixel + 0.5))
        })
    }

    /// What being hit by it costs, if it is debris or an asteroid.
    pub(crate) fn impact(&self) -> Fuel {
        (2.0 * self.mass.abs() * self.velocity.length()) as Fuel
    }

    pub(crate) fn offset_to(&self, other: &Self, grid: &Grid) -> Vec2 {
        grid.offset(self.pixel(), other.pixel())
    }

    /// Stays where it is for this tick.
    pub(crate) fn rest(&mut self) {
        self.trail = Trail::straight(self.position, self.position);
    }

    /// This tick's move in clicks. What is left of a click is dropped, not carried.
    #[inline]
    pub(crate) fn travel(&mut self) -> IVec2 {
        self.limit_speed();
        clicks::from_pixels(self.velocity)
    }

    #[inline]
    pub(crate) fn limit_speed(&mut self) {
        if !self.velocity.abs().cmple(Vec2::splat(MAX_SPEED)).all() {
            self.velocity = self.velocity.map(|v| {
                if v.is_nan() {
                    0.0
                } else {
                    v.clamp(-MAX_SPEED, MAX_SPEED)
                }
            });
        }
    }

    /// Makes a move that nothing is in the way of.
    #[inline]
    pub(crate) fn glide(&mut self, travel: IVec2, grid: &Grid) {
        let end = self.position + travel;
        self.trail = Trail::straight(self.position, end);
        self.position = clicks::confine(grid, end);
    }

    /// Swallows `other` and takes on its momentum. A negative mass pulls.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.velocity = (self.velocity * self.mass + other.velocity * other.mass)
            / (self.mass + other.mass.abs());
        self.limit_speed();
    }

    /// Springs the two apart by how far they are inside `reach`, whatever their velocities.
    pub(crate) fn repel(&mut self, other: &mut Self, reach: f32, grid: &Grid) {
        const HARDEST: f32 = 10.0;
        let offset = self.offset_to(other, grid);
        let push = Heading::towards(offset).unit() * (reach - offset.length()).clamp(0.0, HARDEST);
        other.velocity += push * (self.mass / other.mass);
        self.velocity -= push * (other.mass / self.mass);
        self.limit_speed();
        other.limit_speed();
    }
}

/// The rest of a move after braking, rounded towards zero.
pub(crate) fn scaled(rest: IVec2, brake: f32) -> IVec2 {
    let longest = clicks::from_pixels(Vec2::splat(MAX_SPEED));
    (rest.as_vec2() * brake).as_ivec2().clamp(-longest, longest)
}
