//! What everything that flies has in common.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::map::Extent;
use xpilot_pilot::{Heading, Step};

use crate::clicks;
use crate::geometry::Geometry;
use crate::physics::{Movement, Physics};
use crate::trail::{Trail, Trails};

/// Pixels a tick on each axis. The rules have no limit; this one keeps extreme options from
/// overflowing a position or stalling a step. A nuclear blast reaches about 1,200.
pub const MAX_SPEED: f32 = 4096.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Body {
    /// In clicks, always on the map.
    pub position: IVec2,
    pub velocity: Vec2,
    pub mass: f32,
    /// Good from its move until the end of that step.
    #[serde(skip)]
    pub trail: Trail,
}

impl Body {
    #[inline]
    pub fn new(position: IVec2, velocity: Vec2, mass: f32) -> Self {
        Self {
            position,
            velocity,
            mass,
            trail: Trail::straight(position, position),
        }
    }

    #[inline]
    pub fn pixel(&self) -> Vec2 {
        clicks::pixel(self.position)
    }

    #[inline]
    pub fn cell(&self) -> IVec2 {
        clicks::cell(self.position)
    }

    /// In pixels, with the fraction.
    #[inline]
    pub fn exact(&self) -> Vec2 {
        clicks::to_pixels(self.position)
    }

    /// Where this step found it. What it leaves behind starts there, clear of the wall that it hit.
    pub fn start_of_move(&self, trails: &Trails, extent: Extent) -> IVec2 {
        trails.start(&self.trail).map_or(self.position, |pixel| {
            clicks::confine(extent, clicks::from_pixels(pixel + 0.5))
        })
    }

    #[inline]
    pub fn offset_to(&self, other: &Self, extent: Extent) -> Vec2 {
        extent.offset(self.pixel(), other.pixel())
    }

    /// Stays where it is for this step.
    #[inline]
    pub fn rest(&mut self) {
        self.trail = Trail::straight(self.position, self.position);
    }

    /// This step's move in clicks. What is left of a click is dropped, not carried: in each tick, or
    /// under NG's movement in each step.
    #[inline]
    pub fn travel(&mut self, physics: &Physics, step: Step) -> IVec2 {
        self.limit_speed();
        match physics.movement {
            Movement::Classic => step.parts(clicks::from_pixels(self.velocity)),
            Movement::Ng => clicks::from_pixels(self.velocity * physics.share()),
        }
    }

    #[inline]
    pub fn limit_speed(&mut self) {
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

    /// Makes this step's move if nothing is within `reach` clicks of its way, and tells whether it did.
    #[inline(always)]
    pub fn glide(
        &mut self,
        reach: i32,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
    ) -> bool {
        let travel = self.travel(physics, step);
        let is_clear = geometry.is_clear(self.position, travel, reach);
        if is_clear {
            let end = self.position + travel;
            self.trail = Trail::straight(self.position, end);
            self.position = clicks::confine(geometry.extent(), end);
        }
        is_clear
    }

    /// Swallows `other` and takes on its momentum. A negative mass pulls.
    pub fn absorb(&mut self, other: &Self) {
        self.velocity = (self.velocity * self.mass + other.velocity * other.mass)
            / (self.mass + other.mass.abs());
        self.limit_speed();
    }

    /// Springs the two apart by how far they are inside `reach`, whatever their velocities.
    pub fn repel(&mut self, other: &mut Self, reach: f32, extent: Extent) {
        const HARDEST: f32 = 10.0;
        let offset = self.offset_to(other, extent);
        let push = Heading::towards(offset).unit() * (reach - offset.length()).clamp(0.0, HARDEST);
        other.velocity += push * (self.mass / other.mass);
        self.velocity -= push * (other.mass / self.mass);
        self.limit_speed();
        other.limit_speed();
    }
}
