//! A ship's flight: thrust, and bouncing off walls.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::Ship;
use xpilot_pilot::{Handling, Heading, Step};

use crate::body::Body;
use crate::clicks::{self, PIXEL};
use crate::contact::{Contact, Part, Surface};
use crate::geometry::{Friction, Geometry};
use crate::outline::{Outline, sides};
use crate::passage::Passage;
use crate::physics::{Movement, Physics};
use crate::trail::Trails;

/// Within this many heading steps of tail first, a bounce sets the ship more upright.
const RIGHTING_STEPS: i32 = 8;

/// As much of a ship as its flight depends on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Craft {
    pub body: Body,
    /// Clicks from the centre to the farthest point of the outline, rounded up.
    reach: i32,
    /// From thrust and gravity in the last step, in pixels a tick squared.
    pub acceleration: Vec2,
    /// The engine's part of that.
    pub engine: Vec2,
    /// The constant speed that is in the velocity, during a move.
    #[serde(skip)]
    surge: Vec2,
    pub heading: Heading,
    /// The heading with the fraction that it lacks.
    pub fine_heading: f32,
    /// Heading steps to the left in a tick, or under NG's movement in a step.
    pub turn_rate: f32,
    /// What the keys add to the turn rate in a tick.
    pub turn_input: f32,
}

/// What a ship's systems are set to for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlightControls {
    pub handling: Handling,
    pub thrusting: bool,
    pub afterburners: u8,
    /// A phased ship feels neither gravity nor friction areas.
    pub phased: bool,
}

/// A surface that a ship has met.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub surface: Surface,
    pub part: Part,
    /// `None` where the ship was not thrown back by a wall or a target.
    pub bounce: Option<Bounce>,
}

#[derive(Clone, Copy, Debug)]
pub struct Bounce {
    /// The velocity just before it.
    pub incoming: Vec2,
    /// The way that the surface faces.
    pub normal: Heading,
    /// Heading steps from tail first.
    pub tilt: i32,
    /// The share of a bounce that it counts as. That is 1, unless the ship rests on the surface at a
    /// fine pace, and so meets it more often.
    pub weight: f32,
}

impl Touch {
    pub(crate) fn without_bounce(contact: &Contact) -> Self {
        Self {
            surface: contact.surface,
            part: contact.part,
            bounce: None,
        }
    }
}

impl Surface {
    /// Whether a ship's move ends on it. The others throw a ship back.
    fn stops_ships(self, physics: &Physics) -> bool {
        match self {
            Self::Cannon(_) | Self::Treasure(_) | Self::Wormhole(_) => true,
            Self::BallArea | Self::BallTarget(_) => physics.ball_areas_kill,
            Self::Edge | Self::Wall | Self::Target(_) => false,
        }
    }
}

impl Craft {
    /// At rest.
    pub fn new(shape: &Ship, position: IVec2, heading: Heading, mass: f32) -> Self {
        let distances = shape.outline().iter().map(|point| point.as_vec2().length());
        Self {
            body: Body::new(position, Vec2::ZERO, mass),
            reach: (distances.fold(0.0, f32::max) * PIXEL as f32) as i32 + 2,
            acceleration: Vec2::ZERO,
            engine: Vec2::ZERO,
            surge: Vec2::ZERO,
            heading,
            fine_heading: heading.steps().into(),
            turn_rate: 0.0,
            turn_input: 0.0,
        }
    }

    /// In clicks, from the centre to the farthest point of the outline.
    pub fn reach(&self) -> i32 {
        self.reach
    }

    /// At its present heading.
    pub fn outline(&self, shape: &Ship, physics: &Physics) -> Outline {
        Outline::new(shape, self.heading, physics)
    }

    /// One whole step, for a ship that survives all that it touches.
    ///
    /// The world takes the same parts in the same order, and between them lets the ship pay, crash or
    /// pass through a wormhole.
    pub fn fly(
        &mut self,
        shape: &Ship,
        controls: &FlightControls,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
        trails: &mut Trails,
    ) -> Vec<Touch> {
        self.spin_up(controls.handling, physics);
        let mut touches = Vec::from_iter(self.turn(shape, controls, physics, geometry));
        touches.extend(self.fly_on(shape, controls, physics, step, geometry, trails));
        touches
    }

    /// The rest of such a step, once the ship has turned.
    pub fn fly_on(
        &mut self,
        shape: &Ship,
        controls: &FlightControls,
        physics: &Physics,
        step: Step,
        geometry: &impl Geometry,
        trails: &mut Trails,
    ) -> Vec<Touch> {
        let mut touches = Vec::new();
        let thrust = self.thrust(controls, physics);
        self.accelerate(thrust, controls.phased, physics, geometry);
        if !self.body.glide(self.reach, physics, step, geometry) {
            let outline = self.outline(shape, physics);
            let mut passage = Passage::new(self.body.travel(physics, step), trails);
            while let Some(touch) = self.advance(&mut passage, &outline, physics, geometry, trails)
                && !touches.push_mut(touch).surface.stops_ships(physics)
            {}
            self.arrive(passage, trails);
        }
        self.finish_step(physics);
        touches
    }

    /// The way in which the engine pushes and the main gun fires, as a unit vector.
    #[inline]
    pub fn aim(&self, physics: &Physics) -> Vec2 {
        match physics.aims_finely {
            true => Vec2::from_angle(self.fine_heading * (TAU / Heading::STEPS as f32)),
            false => self.heading.unit(),
        }
    }

    /// The engine's acceleration.
    #[inline]
    pub fn thrust(&self, controls: &FlightControls, physics: &Physics) -> Vec2 {
        match controls.thrusting {
            true => self.aim(physics) * physics.thrust(controls, self.body.mass),
            false => Vec2::ZERO,
        }
    }

    /// What `thrust`, gravity and friction do before the move. [`Self::finish_step`] must follow that.
    #[inline]
    pub fn accelerate(
        &mut self,
        thrust: Vec2,
        phased: bool,
        physics: &Physics,
        geometry: &impl Geometry,
    ) {
        let position = self.body.position;
        let (acceleration, friction) = match phased {
            true => (thrust, Friction::Usual),
            false => (
                thrust + geometry.gravity(position),
                geometry.friction(position),
            ),
        };
        (self.acceleration, self.engine, self.surge) =
            (acceleration, thrust, physics.surge(thrust));
        let velocity = physics.before_move(self.body.velocity, acceleration, self.surge);
        self.body.velocity = physics.dragged(velocity, friction);
    }

    /// What thrust and gravity do after the move, however that has ended.
    #[inline]
    pub fn finish_step(&mut self, physics: &Physics) {
        let surge = std::mem::take(&mut self.surge);
        self.body.velocity = physics.after_move(self.body.velocity, self.acceleration, surge);
    }

    /// Moves on to the next surface and bounces off it, unless it is one that stops ships. `None` at
    /// the end of the move.
    pub fn advance(
        &mut self,
        passage: &mut Passage,
        outline: &Outline,
        physics: &Physics,
        geometry: &impl Geometry,
        trails: &mut Trails,
    ) -> Option<Touch> {
        loop {
            let contact = passage.advance(&mut self.body, outline, physics, geometry, trails)?;
            if let Some(touch) = self.meet(passage, &contact, physics) {
                return Some(touch);
            }
        }
    }

    /// `None` for a graze that the ship is leaving already.
    pub(crate) fn meet(
        &mut self,
        passage: &mut Passage,
        contact: &Contact,
        physics: &Physics,
    ) -> Option<Touch> {
        let (touch, incoming) = (Touch::without_bounce(contact), self.body.velocity);
        if contact.surface == Surface::Edge {
            passage.meet_edge(&mut self.body, contact, physics.edge_bounce);
            return Some(touch);
        }
        if contact.surface.stops_ships(physics) {
            return Some(touch);
        }
        let normal = Heading::nearest(contact.normal.as_vec2());
        let (tilt, mut weight) = (self.heading.turn_to(normal), 1.0);
        match physics.movement {
            Movement::Classic => {
                weight = contact.weight(incoming, self.acceleration, physics.pace);
                passage.mirror(&mut self.body, contact);
                if !contact.opposes(incoming) {
                    return None;
                }
                passage.brake(&mut self.body, contact, physics.ship_brake, weight);
                self.right_itself(tilt, (1.0 - physics.ship_brake) * weight);
            }
            Movement::Ng => {
                // Left in, the constant speed would drive a ship along a wall ever faster.
                self.body.velocity -= std::mem::take(&mut self.surge);
                passage.rebound(&mut self.body, contact, physics.rebound);
            }
        }
        let bounce = Some(Bounce {
            incoming,
            normal,
            tilt,
            weight,
        });
        Some(Touch { bounce, ..touch })
    }

    fn right_itself(&mut self, tilt: i32, share: f32) {
        if tilt.abs() <= RIGHTING_STEPS {
            let turn = share * tilt as f32;
            self.fine_heading = (self.fine_heading + turn).rem_euclid(Heading::STEPS as f32);
        }
    }

    /// Ends a move. A ship that has stopped early stays there for the rest of the step.
    pub fn arrive(&mut self, mut passage: Passage, trails: &mut Trails) {
        let end = self.body.position;
        passage.tracer.leg(end, end, 1.0, trails);
        self.body.trail = passage.tracer.finish(trails);
    }

    /// Shifts the ship a little, unless something is in the way.
    pub fn nudge(
        &mut self,
        shift: IVec2,
        shape: &Ship,
        physics: &Physics,
        geometry: &impl Geometry,
    ) {
        let (position, outline) = (self.body.position, self.outline(shape, physics));
        if geometry.first_contact(position, &outline, shift).is_none() {
            self.body.position = clicks::confine(geometry.extent(), position + shift);
        }
    }

    /// A solid block that a point of the outline is inside, as when a target has come back round it.
    /// A ship that is behind a polygon's edge is not caught, and flies out.
    pub fn lodged_in(
        &self,
        outline: &Outline,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<Surface> {
        let inside = |&point: &IVec2| geometry.embedded(self.body.position + point);
        match physics.movement {
            Movement::Classic => outline.iter().find_map(inside),
            Movement::Ng => None,
        }
    }

    /// A solid thing that any side of the outline cuts.
    pub fn stuck_in(
        &self,
        shape: &Ship,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<Surface> {
        let centre = self.body.position;
        sides(&self.outline(shape, physics)).find_map(|(a, b)| {
            let point = match physics.movement {
                // The ends of a side may both lie on the seams between blocks.
                Movement::Classic => (a + b) / 2,
                Movement::Ng => a,
            };
            (geometry.embedded(centre + point))
                .or_else(|| Some(geometry.between(centre + a, centre + b)?.surface))
                .filter(|&surface| surface != Surface::Edge)
        })
    }
}
