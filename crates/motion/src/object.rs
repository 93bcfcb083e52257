//! The flight of everything but ships. To a wall each is a single point, but for balls and
//! asteroids on a polygon map.

use glam::IVec2;
use xpilot_formats::map::Extent;
use xpilot_pilot::Step;

use crate::body::Body;
use crate::clicks::PIXEL;
use crate::contact::Surface;
use crate::geometry::{Geometry, POINT};
use crate::outline::Outline;
use crate::passage::{Passage, weighted};
use crate::physics::{Movement, Physics};
use crate::rebound::Rebound;
use crate::trail::Trails;

/// What an object does at a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    /// Unless it is too fast, or has too little life left.
    Bounce,
    /// The same, with the limit of speed that sparks have.
    BounceAsSpark,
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
        let offset = match physics.movement {
            Movement::Classic => self.offset_to(ship, extent),
            Movement::Ng => extent.offset(self.exact(), ship.exact()),
        };
        let Some(force) = physics.tether.force(offset, ship.velocity - self.velocity) else {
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
        self.fly_round(0.0, life, physics, step, geometry, trails, react)
    }

    /// The same for a thing whose `radius`, in pixels, counts against a polygon map's walls.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "they have nothing in common")]
    pub fn fly_round(
        &mut self,
        radius: f32,
        life: Option<&mut i32>,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
        trails: &mut Trails,
        react: impl Fn(Surface, IVec2) -> Reaction,
    ) -> Journey {
        let reach = match physics.movement {
            Movement::Classic => 0,
            Movement::Ng => (radius * PIXEL as f32) as i32,
        };
        if self.glide(reach, physics, step, geometry) {
            return Journey::default();
        }
        self.fly_near_walls(radius, life, physics, step, geometry, trails, react)
    }

    #[inline(never)]
    #[expect(clippy::too_many_arguments, reason = "they have nothing in common")]
    fn fly_near_walls(
        &mut self,
        radius: f32,
        mut life: Option<&mut i32>,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
        trails: &mut Trails,
        react: impl Fn(Surface, IVec2) -> Reaction,
    ) -> Journey {
        let is_classic = physics.movement == Movement::Classic;
        let round = (!is_classic && radius > 0.0).then(|| Outline::round(radius));
        let outline = round.as_deref().unwrap_or(POINT);
        let mut passage = Passage::new(self.travel(physics, step), trails);
        let mut journey = Journey {
            bounced_off: None,
            // What is behind a polygon's edge flies out.
            ended_on: is_classic
                .then(|| geometry.embedded(self.position))
                .flatten(),
        };
        while journey.ended_on.is_none()
            && let Some(contact) = passage.advance(self, outline, physics, geometry, trails)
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
                Reaction::BounceAsSpark => self.velocity.length() <= physics.fastest_spark_bounce,
                Reaction::End => false,
            };
            let weight = match is_classic {
                true => {
                    contact.weight(self.velocity, geometry.gravity(self.position), physics.pace)
                }
                false => 1.0,
            };
            if let Some(life) = life.as_deref_mut().filter(|_| survives) {
                *life = (*life as f32 * weighted(physics.object_life_factor, weight)) as i32;
                survives = *life > 0;
            }
            if !survives {
                journey.ended_on = Some(contact.surface);
                break;
            }
            if is_classic {
                passage.mirror(self, &contact);
                passage.brake(self, &contact, physics.object_brake, weight);
            } else {
                passage.rebound(self, &contact, Rebound::even(physics.object_brake));
            }
            journey.bounced_off = Some(contact.normal);
        }
        self.trail = passage.tracer.finish(trails);
        journey
    }
}
