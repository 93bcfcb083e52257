//! A ship's flight: turning, thrust, and bouncing off walls.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use xpilot_formats::Ship;
use xpilot_pilot::{Handling, Heading, Key, Keys, Pace, Step};

use crate::body::Body;
use crate::clicks::{self, PIXEL};
use crate::contact::{Contact, Part, Surface};
use crate::geometry::Geometry;
use crate::outline::{Outline, bounds, sides};
use crate::passage::Passage;
use crate::physics::{Physics, boost};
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
    pub heading: Heading,
    /// The heading with the fraction that it lacks.
    pub fine_heading: f32,
    /// Heading steps a tick, to the left.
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

impl FlightControls {
    /// The speed that a tick of the engine adds to a ship of this mass.
    #[inline]
    pub fn thrust(&self, mass: f32) -> f32 {
        self.handling.power * boost(self.afterburners) / mass
    }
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

impl Surface {
    /// Whether a ship's move ends on it. The others throw a ship back.
    fn stops_ships(self) -> bool {
        match self {
            Self::Cannon(_) | Self::Treasure(_) | Self::Wormhole(_) => true,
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

    pub fn face(&mut self, heading: Heading) {
        self.heading = heading;
        self.fine_heading = heading.steps().into();
    }

    /// To be called whenever a turning key changes.
    pub fn steer_by_keys(&mut self, keys: Keys, handling: Handling) {
        let side = i8::from(keys.contains(Key::TurnLeft)) - i8::from(keys.contains(Key::TurnRight));
        self.turn_input = handling.turn_speed * f32::from(side);
    }

    /// The pointer has moved so many pixels to the right, which is not 0.
    pub fn steer_by_pointer(&mut self, pixels: i16, handling: Handling) {
        let steps = f32::from(pixels).abs() * handling.turn_speed / 64.0;
        let steps = if handling.turn_resistance > 0.0 {
            steps.clamp(4.0, 64.0)
        } else {
            steps.min(640.0)
        };
        self.turn_rate -= steps.copysign(pixels.into());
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
        self.spin_up(controls.handling, step.pace());
        let mut touches =
            Vec::from_iter(self.turn(shape, controls.handling, step.pace(), geometry));
        self.accelerate(self.thrust(controls), controls.phased, physics, geometry);
        if self.body.glide(self.reach, step, geometry) {
            return touches;
        }
        let outline = Outline::new(shape, self.heading);
        let mut passage = Passage::new(self.body.travel(step), trails);
        while let Some(touch) = self.advance(
            &mut passage,
            &outline,
            physics,
            step.pace(),
            geometry,
            trails,
        ) && !touches.push_mut(touch).surface.stops_ships()
        {}
        self.arrive(passage, trails);
        touches
    }

    /// The first half of turning: the keys change the turn rate.
    #[inline]
    pub fn spin_up(&mut self, handling: Handling, pace: Pace) {
        self.turn_rate += self.turn_input * pace.share();
        if handling.turn_resistance > 0.0 {
            self.turn_rate *= pace.kept_in_a_step(handling.turn_resistance);
        }
    }

    /// The heading steps that this step turns by, if nothing is in the way.
    #[inline]
    pub fn take_turn(&mut self, handling: Handling, pace: Pace) -> f32 {
        // With no inertia, all that has been asked for is turned at once.
        match handling.turn_resistance {
            0.0 => std::mem::take(&mut self.turn_rate),
            _ => self.turn_rate * pace.share(),
        }
    }

    /// The second half: the ship turns at that rate, until something is in the way.
    #[inline]
    pub fn turn(
        &mut self,
        shape: &Ship,
        handling: Handling,
        pace: Pace,
        geometry: &impl Geometry,
    ) -> Option<Touch> {
        self.fine_heading += self.take_turn(handling, pace);
        if !(0.0..Heading::STEPS as f32).contains(&self.fine_heading) {
            self.fine_heading = self.fine_heading.rem_euclid(Heading::STEPS as f32);
        }
        let wanted = Heading::new((self.fine_heading + 0.5) as i32);
        if wanted == self.heading || geometry.is_clear(self.body.position, IVec2::ZERO, self.reach)
        {
            self.heading = wanted;
            return None;
        }
        let turn = self.heading.turn_to(wanted);
        let touch = (0..turn.abs()).find_map(|_| self.turn_once(turn.signum(), shape, geometry))?;
        self.face(self.heading);
        Some(touch)
    }

    /// Turns to the next heading, or tells what is in the way. The world's edge pushes the ship inwards.
    fn turn_once(&mut self, side: i32, shape: &Ship, geometry: &impl Geometry) -> Option<Touch> {
        let [old, new] = [self.heading, self.heading + side].map(|it| Outline::new(shape, it));
        let (from, extent) = (self.body.position, geometry.extent());
        let mut to = from;
        if !extent.wraps() {
            let (low, high) = bounds(&new);
            to = from.max(-low).min(extent.size() * PIXEL - 1 - high);
        }
        let points = old.iter().zip(new.iter()).enumerate();
        let swept = points.map(|(index, (&old, &new))| (Part::point(index), from + old, to + new));
        let cut = sides(&new).map(|(a, b)| (Part::Side, to + a, to + b));
        let touch = swept.chain(cut).find_map(|(part, from, to)| {
            let surface = geometry.between(from, to)?.surface;
            let bounce = None;
            Some(Touch {
                surface,
                part,
                bounce,
            })
        });
        if touch.is_none() {
            self.body.position = clicks::confine(extent, to);
            self.heading = self.heading + side;
        }
        touch
    }

    /// The engine's acceleration.
    #[inline]
    pub fn thrust(&self, controls: &FlightControls) -> Vec2 {
        match controls.thrusting {
            true => self.heading.unit() * controls.thrust(self.body.mass),
            false => Vec2::ZERO,
        }
    }

    /// One step of `thrust`, gravity and friction.
    #[inline]
    pub fn accelerate(
        &mut self,
        thrust: Vec2,
        phased: bool,
        physics: &Physics,
        geometry: &impl Geometry,
    ) {
        let position = self.body.position;
        self.acceleration = match phased {
            true => thrust,
            false => thrust + geometry.gravity(position),
        };
        let is_rough = !phased && geometry.is_rough(position);
        self.body.velocity = physics.accelerated(self.body.velocity, self.acceleration, is_rough);
    }

    /// Moves on to the next surface and bounces off it, if it is a wall, an edge or a target.
    /// `None` at the end of the move.
    pub fn advance(
        &mut self,
        passage: &mut Passage,
        outline: &Outline,
        physics: &Physics,
        pace: Pace,
        geometry: &impl Geometry,
        trails: &mut Trails,
    ) -> Option<Touch> {
        loop {
            let contact = passage.advance(&mut self.body, outline, geometry, trails)?;
            let Contact { surface, part, .. } = contact;
            let (incoming, mut bounce) = (self.body.velocity, None);
            if surface == Surface::Edge {
                passage.meet_edge(&mut self.body, &contact, physics.edge_bounce);
            } else if !surface.stops_ships() {
                let weight = contact.weight(incoming, self.acceleration, pace);
                passage.mirror(&mut self.body, &contact);
                if !contact.opposes(incoming) {
                    continue;
                }
                passage.brake(&mut self.body, &contact, physics.ship_brake, weight);
                let normal = Heading::nearest(contact.normal.as_vec2());
                let tilt = self.heading.turn_to(normal);
                self.right_itself(tilt, (1.0 - physics.ship_brake) * weight);
                bounce = Some(Bounce {
                    incoming,
                    normal,
                    tilt,
                    weight,
                });
            }
            return Some(Touch {
                surface,
                part,
                bounce,
            });
        }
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
    pub fn nudge(&mut self, shift: IVec2, shape: &Ship, geometry: &impl Geometry) {
        let (position, outline) = (self.body.position, Outline::new(shape, self.heading));
        if geometry.first_contact(position, &outline, shift).is_none() {
            self.body.position = clicks::confine(geometry.extent(), position + shift);
        }
    }

    /// A wide ship that is put beside a wall turns just enough to be clear of it. Every ship fits in
    /// a block when it faces along an axis.
    pub fn turn_to_fit(&mut self, shape: &Ship, geometry: &impl Geometry) {
        let centre = self.body.position;
        let fits = |&heading: &Heading| {
            sides(&Outline::new(shape, heading)).all(|(a, b)| {
                geometry.between(centre, centre + a).is_none()
                    && geometry.between(centre + a, centre + b).is_none()
            })
        };
        let nearest = (0..=Heading::STEPS / 8)
            .flat_map(|steps| [self.heading + steps, self.heading - steps])
            .find(fits);
        if let Some(heading) = nearest.filter(|&heading| heading != self.heading) {
            self.face(heading);
        }
    }

    /// A solid thing that any side of the outline cuts.
    pub fn stuck_in(&self, shape: &Ship, geometry: &impl Geometry) -> Option<Surface> {
        let centre = self.body.position;
        sides(&Outline::new(shape, self.heading)).find_map(|(a, b)| {
            // The ends of a side may both lie on the seams between blocks.
            (geometry.embedded(centre + (a + b) / 2))
                .or_else(|| Some(geometry.between(centre + a, centre + b)?.surface))
                .filter(|&surface| surface != Surface::Edge)
        })
    }
}
