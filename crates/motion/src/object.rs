//! The flight of everything but ships. To a wall, each is a single point.

use glam::IVec2;
use xpilot_formats::map::Extent;
use xpilot_pilot::Step;

use crate::body::Body;
use crate::contact::Surface;
use crate::geometry::{Geometry, POINT};
use crate::passage::{Passage, weighted};
use crate::physics::Physics;
use crate::trail::Trails;

/// What an object does at a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    /// Unless it is too fast, or has too little life left.
    Bounce,
    End,
    /// It goes on from this position, as out of a wormhole.
    Jump(IVec2),
}

/// What happened on an object's way through one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Journey {
    /// The normal of the last wall that it bounced off.
    pub bounced_off: Option<IVec2>,
    pub ended_on: Option<Surface>,
}

impl Body {
    /// One step of gravity.
    #[inline]
    pub fn fall(&mut self, physics: &Physics, geometry: &impl Geometry) {
        self.velocity += geometry.gravity(self.position) * physics.share();
    }

    /// One step of the tether between this ball and a ship. Tells whether it holds.
    pub fn tug(&mut self, ship: &mut Self, physics: &Physics, extent: Extent) -> bool {
        let (offset, parting) = (self.offset_to(ship, extent), ship.velocity - self.velocity);
        let Some(force) = physics.tether.force(offset, parting) else {
            return false;
        };
        let impulse = force * physics.share();
        ship.velocity += impulse / ship.mass;
        self.velocity -= impulse / self.mass;
        true
    }

    /// Moves an object for one step. Each bounce shortens its `life`, if it has one. `react` is told
    /// each surface that it meets, and its position there.
    #[inline(always)]
    pub fn fly(
        &mut self,
        life: Option<&mut i32>,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
        trails: &mut Trails,
        react: impl Fn(Surface, IVec2) -> Reaction,
    ) -> Journey {
        if self.glide(0, step, geometry) {
            return Journey::default();
        }
        self.fly_near_walls(life, physics, step, geometry, trails, react)
    }

    #[inline(never)]
    fn fly_near_walls(
        &mut self,
        mut life: Option<&mut i32>,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
        trails: &mut Trails,
        react: impl Fn(Surface, IVec2) -> Reaction,
    ) -> Journey {
        let mut passage = Passage::new(self.travel(step), trails);
        let mut journey = Journey {
            bounced_off: None,
            ended_on: geometry.embedded(self.position),
        };
        while journey.ended_on.is_none()
            && let Some(contact) = passage.advance(self, POINT, geometry, trails)
        {
            if contact.surface == Surface::Edge {
                passage.meet_edge(self, &contact, physics.edge_bounce);
                continue;
            }
            let mut survives = match react(contact.surface, self.position) {
                Reaction::Jump(position) => {
                    self.position = position;
                    continue;
                }
                Reaction::Bounce => self.velocity.length() <= physics.fastest_object_bounce,
                Reaction::End => false,
            };
            let weight =
                contact.weight(self.velocity, geometry.gravity(self.position), step.pace());
            if let Some(life) = life.as_deref_mut().filter(|_| survives) {
                *life = (*life as f32 * weighted(physics.object_life_factor, weight)) as i32;
                survives = *life > 0;
            }
            if survives {
                passage.mirror(self, &contact);
                passage.brake(self, &contact, physics.object_brake, weight);
                journey.bounced_off = Some(contact.normal);
            } else {
                journey.ended_on = Some(contact.surface);
            }
        }
        self.trail = passage.tracer.finish(trails);
        journey
    }
}
