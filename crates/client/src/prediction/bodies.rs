//! The things that are flown on from a frame.

use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_formats::map::Extent;
use xpilot_motion::{Body, Craft, FlightControls, Geometry, Reaction, Surface, Trails, clicks};
use xpilot_pilot::{Handling, PilotId, Step, view};
use xpilot_wire::ExactShip;

use super::Prediction;
use super::model::{FlightModel, Solidity};

/// Another's ship is taken to weigh this much, as a usual one with its fuel does.
pub(super) const USUAL_MASS: f32 = 25.0;

/// A ship in sight.
pub(super) struct Flyer<'a> {
    /// Its place in the view's list.
    pub(super) index: usize,
    pub(super) craft: Craft,
    pub(super) controls: FlightControls,
    pub(super) shape: &'a Ship,
    pub(super) shield: bool,
    pub(super) solidity: Solidity,
    /// What it feels beyond the gravity of the blocks that are shown.
    pub(super) hidden_gravity: Vec2,
    /// It is held in place, as before a round.
    pub(super) is_held: bool,
    /// Where the last step began.
    pub(super) from: IVec2,
}

/// A shot or a ball.
pub(super) struct PointMass {
    pub(super) body: Body,
    /// Where the last step began.
    pub(super) from: IVec2,
    pub(super) has_ended: bool,
}

/// How a shot or a ball flies.
#[derive(Clone, Copy)]
pub(super) struct Nature {
    pub(super) falls: bool,
    pub(super) bounces: bool,
    /// In pixels, against a polygon map's walls.
    pub(super) radius: f32,
}

impl Prediction {
    /// Exact for the pilot's own ship, and for another a guess from how its speed has changed.
    pub(super) fn controls_of(&self, ship: &view::Ship, me: PilotId) -> FlightControls {
        let thrust = self.thrusts.iter().find(|it| it.0 == ship.pilot);
        match self.own_ship.filter(|_| ship.pilot == me) {
            Some(ship) => own_controls(&ship),
            None => FlightControls {
                handling: Handling {
                    power: thrust.map_or(0.0, |it| it.1 * USUAL_MASS),
                    ..Handling::default()
                },
                thrusting: thrust.is_some(),
                afterburners: 0,
                phased: ship.devices.phasing,
            },
        }
    }
}

impl PointMass {
    pub(super) fn new(body: Body) -> Self {
        Self {
            body,
            from: body.position,
            has_ended: false,
        }
    }

    pub(super) fn fly(
        &mut self,
        Nature {
            falls,
            bounces,
            radius,
        }: Nature,
        model: &FlightModel,
        step: Step,
        walls: &impl Geometry,
        trails: &mut Trails,
    ) {
        self.from = self.body.position;
        if falls {
            self.body.fall(&model.physics, walls);
        }
        let react = |surface, _| match surface {
            Surface::Wall if bounces => Reaction::Bounce,
            _ => Reaction::End,
        };
        let outcome =
            (self.body).fly_round(radius, None, &model.physics, step, walls, trails, react);
        self.has_ended = outcome.ended_on.is_some();
    }
}

pub(super) fn body(extent: Extent, position: Vec2, velocity: Vec2, mass: f32) -> Body {
    let position = clicks::confine(extent, clicks::from_pixels(position));
    Body::new(position, velocity, mass)
}

pub(super) fn own_craft(ship: &ExactShip, shape: &Ship, extent: Extent) -> Craft {
    let position = clicks::confine(extent, ship.position);
    let mut craft = Craft::new(shape, position, ship.heading, ship.mass);
    craft.body.velocity = ship.velocity;
    craft.body.limit_speed();
    (craft.fine_heading, craft.turn_rate) = (ship.fine_heading, ship.turn_rate);
    craft.turn_input = ship.turn_input;
    craft
}

pub(super) fn own_controls(ship: &ExactShip) -> FlightControls {
    FlightControls {
        handling: ship.handling,
        thrusting: ship.thrusting,
        afterburners: ship.afterburners,
        phased: ship.phased,
    }
}
