//! How a ship turns, and what happens when a wall is in the way.

use glam::{IVec2, Vec2};
use xpilot_formats::Ship;
use xpilot_pilot::{Handling, Heading, Key, Keys, Pace};

use crate::clicks::{self, PIXEL};
use crate::contact::{Contact, Part};
use crate::craft::{Craft, FlightControls, Touch};
use crate::geometry::Geometry;
use crate::outline::{Outline, bounds, sides};
use crate::passage::Passage;
use crate::physics::{Movement, Physics};
use crate::trail::Trails;

impl Craft {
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

    /// Takes a step of the turn rate, and gives the heading steps that it would turn by in open space.
    pub fn free_turn(&mut self, handling: Handling, pace: Pace, movement: Movement) -> f32 {
        self.change_turn_rate(handling, pace, movement);
        self.take_turn(handling, pace, movement)
    }

    /// The first half of turning: the keys change the turn rate.
    #[inline]
    pub fn spin_up(&mut self, handling: Handling, physics: &Physics) {
        self.change_turn_rate(handling, physics.pace, physics.movement);
    }

    #[inline]
    fn change_turn_rate(&mut self, handling: Handling, pace: Pace, movement: Movement) {
        self.turn_rate += self.turn_input * pace.share();
        if handling.turn_resistance > 0.0 {
            self.turn_rate *= match movement {
                Movement::Classic => pace.kept_in_a_step(handling.turn_resistance),
                Movement::Ng => handling.turn_resistance,
            };
        }
    }

    #[inline]
    fn take_turn(&mut self, handling: Handling, pace: Pace, movement: Movement) -> f32 {
        // With no inertia, all that has been asked for is turned at once.
        match (handling.turn_resistance, movement) {
            (0.0, _) => std::mem::take(&mut self.turn_rate),
            (_, Movement::Classic) => self.turn_rate * pace.share(),
            (_, Movement::Ng) => self.turn_rate,
        }
    }

    /// The second half: the ship turns at that rate, until something is in the way. Under NG's
    /// movement that pushes the ship off, and counts as a touch only if the ship was flying into it.
    #[inline]
    pub fn turn(
        &mut self,
        shape: &Ship,
        controls: &FlightControls,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<Touch> {
        self.fine_heading += self.take_turn(controls.handling, physics.pace, physics.movement);
        if !(0.0..Heading::STEPS as f32).contains(&self.fine_heading) {
            self.fine_heading = self.fine_heading.rem_euclid(Heading::STEPS as f32);
        }
        let wanted = Heading::new((self.fine_heading + 0.5) as i32);
        if wanted == self.heading
            || geometry.is_clear(self.body.position, IVec2::ZERO, self.reach())
        {
            self.heading = wanted;
            return None;
        }
        let turn = self.heading.turn_to(wanted);
        let (contact, arm) = self.turn_by(turn, shape, physics, geometry)?;
        self.face(self.heading);
        match physics.movement {
            Movement::Classic => Some(Touch::without_bounce(&contact)),
            Movement::Ng => {
                let sweep = arm.perp().normalize_or_zero() * turn.signum() as f32;
                self.push_off(&contact, sweep, shape, controls, physics, geometry)
            }
        }
    }

    /// How many of so many heading `steps` to the left the ship can turn, if not all.
    pub fn room_to_turn(
        mut self,
        steps: i32,
        shape: &Ship,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<u8> {
        let heading = self.heading;
        self.turn_by(steps, shape, physics, geometry)?;
        Some(heading.turn_to(self.heading).unsigned_abs() as u8)
    }

    /// Turns one heading at a time. If something is in the way, it gives the contact, and where that
    /// lies from the ship's centre.
    fn turn_by(
        &mut self,
        steps: i32,
        shape: &Ship,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<(Contact, Vec2)> {
        (0..steps.abs()).find_map(|_| self.turn_once(steps.signum(), shape, physics, geometry))
    }

    /// The world's edge is never in the way, but pushes the ship inwards.
    fn turn_once(
        &mut self,
        side: i32,
        shape: &Ship,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<(Contact, Vec2)> {
        let [old, new] = [0, side].map(|it| Outline::new(shape, self.heading + it, physics));
        let (from, extent) = (self.body.position, geometry.extent());
        let mut to = from;
        if extent.has_edges() {
            let (low, high) = bounds(&new);
            to = from.max(-low).min(extent.size() * PIXEL - 1 - high);
        }
        let mut points = old.iter().zip(new.iter()).enumerate();
        let swept = points.find_map(|(index, (&old, &new))| {
            let contact = geometry.between(from + old, to + new)?;
            let part = Part::point(index);
            Some((Contact { part, ..contact }, old.as_vec2()))
        });
        let blocked = swept.or_else(|| {
            sides(&old).zip(sides(&new)).find_map(|(old, (a, b))| {
                let contact = corner_through(to + a, to + b, geometry)?;
                // A ship that is passing an edge from behind may turn all the while.
                let was_cut = physics.movement == Movement::Ng
                    && geometry.between(from + old.0, from + old.1).is_some();
                (!was_cut).then(|| (contact, (a + contact.when.of(b - a)).as_vec2()))
            })
        });
        if blocked.is_none() {
            self.body.position = clicks::confine(extent, to);
            self.heading = self.heading + side;
        }
        blocked
    }

    /// `sweep` is the way in which the turn moves the part that touches.
    fn push_off(
        &mut self,
        contact: &Contact,
        sweep: Vec2,
        shape: &Ship,
        controls: &FlightControls,
        physics: &Physics,
        geometry: &impl Geometry,
    ) -> Option<Touch> {
        let trails = &mut Trails::default();
        let touch = (contact.opposes(self.body.velocity))
            .then(|| self.meet(&mut Passage::new(IVec2::ZERO, trails), contact, physics))
            .flatten();
        if touch.is_some_and(|touch| touch.bounce.is_none()) {
            return touch;
        }
        let out = contact.normal.as_vec2().normalize_or_zero();
        let slip = -sweep.reject_from_normalized(out) * physics.turn_push.grip;
        let speed = physics.thrust(controls, self.body.mass) * (1.0 + physics.constant_speed);

        let mut pushed = *self;
        pushed.body.velocity = (out + slip) * speed;
        pushed.body.limit_speed();
        let (outline, step) = (self.outline(shape, physics), physics.pace.step(0));
        let mut passage = Passage::new(pushed.body.travel(physics, step), trails);
        while (pushed.advance(&mut passage, &outline, physics, geometry, trails))
            .is_some_and(|touch| touch.bounce.is_some())
        {}
        self.body.position = pushed.body.position;
        self.body.velocity += pushed.body.velocity * physics.turn_push.persistence;
        touch
    }

    /// A wide ship that is put beside a wall turns just enough to be clear of it. Every ship fits in
    /// a block when it faces along an axis.
    pub fn turn_to_fit(&mut self, shape: &Ship, physics: &Physics, geometry: &impl Geometry) {
        let centre = self.body.position;
        let fits = |&heading: &Heading| {
            let outline = Outline::new(shape, heading, physics);
            geometry.cut_by(centre, &outline).is_none()
        };
        let nearest = (0..=Heading::STEPS / 8)
            .flat_map(|steps| [self.heading + steps, self.heading - steps])
            .find(fits);
        if let Some(heading) = nearest.filter(|&heading| heading != self.heading) {
            self.face(heading);
        }
    }
}

/// A wall's corner that has come through the side from `a` to `b`. The normal is the side's own, and
/// points the way that the corner does.
fn corner_through(a: IVec2, b: IVec2, geometry: &impl Geometry) -> Option<Contact> {
    let contact = geometry.between(a, b)?;
    let faces = [Some(contact), geometry.between(b, a)]
        .into_iter()
        .flatten();
    let tip: Vec2 = faces.map(|it| it.normal.as_vec2().normalize()).sum();
    let across = (b - a).perp();
    Some(Contact {
        normal: across * tip.dot(across.as_vec2()).signum() as i32,
        part: Part::Side,
        ..contact
    })
}
