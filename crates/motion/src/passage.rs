//! One step's move near walls, taken from contact to contact.

use glam::{IVec2, Vec2};

use crate::body::{Body, MAX_SPEED};
use crate::clicks::{self, PIXEL};
use crate::contact::Contact;
use crate::geometry::Geometry;
use crate::physics::{Movement, Physics};
use crate::rebound::Rebound;
use crate::trail::{Tracer, Trails};

/// A move ends early after this many contacts, so that nothing can rattle in a wedge for ever.
const MOST_CONTACTS: u8 = 24;
/// Pixels a tick. Gravity that points straight down still has a trace of a sideways part.
const ROUNDING_NOISE: f32 = 1e-6;

/// A move that is under way. The geometry may change between its contacts.
pub struct Passage {
    /// In clicks.
    rest: IVec2,
    contacts_left: u8,
    pub(crate) tracer: Tracer,
}

impl Passage {
    /// No other passage may use `trails` until this one has ended.
    pub fn new(travel: IVec2, trails: &Trails) -> Self {
        Self {
            rest: travel,
            contacts_left: MOST_CONTACTS,
            tracer: trails.begin(),
        }
    }

    /// Moves `body` up to its next contact, or else to the end.
    pub(crate) fn advance(
        &mut self,
        body: &mut Body,
        outline: &[IVec2],
        physics: &Physics,
        geometry: &impl Geometry,
        trails: &mut Trails,
    ) -> Option<Contact> {
        loop {
            let contact = self.take_leg(body, outline, physics.movement, geometry, trails)?;
            if physics.movement == Movement::Classic || contact.opposes(body.velocity) {
                return Some(contact);
            }
            // Only rounding has led the move into this surface, so it goes on from a click further out.
            let out = match contact.normal.x.abs() > contact.normal.y.abs() {
                true => contact.normal.signum() * IVec2::X,
                false => contact.normal.signum() * IVec2::Y,
            };
            match geometry.first_contact(body.position, outline, out) {
                None => body.position = clicks::confine(geometry.extent(), body.position + out),
                Some(other) if other.opposes(body.velocity) => return Some(other),
                // It is wedged, and stops dead.
                Some(_) => (body.velocity, self.rest) = (Vec2::ZERO, IVec2::ZERO),
            }
        }
    }

    fn take_leg(
        &mut self,
        body: &mut Body,
        outline: &[IVec2],
        movement: Movement,
        geometry: &impl Geometry,
        trails: &mut Trails,
    ) -> Option<Contact> {
        self.contacts_left = self.contacts_left.checked_sub(1)?;
        let pressed = (movement == Movement::Classic).then(|| pressed_on(body, outline, geometry));
        let contact = pressed
            .flatten()
            .or_else(|| geometry.first_contact(body.position, outline, self.rest));
        let (leg, share) = contact.map_or((self.rest, 1.0), |contact| {
            let is_free = |&leg: &IVec2| {
                geometry
                    .first_contact(body.position, outline, leg)
                    .is_none()
            };
            let on_course =
                (movement == Movement::Ng).then(|| self.last_clicks(&contact).find(is_free));
            let leg = (on_course.flatten())
                .or_else(|| self.approaches(&contact).into_iter().find(is_free))
                .unwrap_or(IVec2::ZERO);
            (leg, contact.when.as_f32())
        });
        (self.tracer).leg(body.position, body.position + leg, share, trails);
        body.position = clicks::confine(geometry.extent(), body.position + leg);
        self.rest -= leg;
        contact
    }

    /// The last clicks on the line of the move before `contact`, backwards. NG stops on one of them.
    fn last_clicks(&self, contact: &Contact) -> impl Iterator<Item = IVec2> {
        let (rest, length) = (
            self.rest.as_i64vec2(),
            i64::from(self.rest.abs().max_element()),
        );
        let reached = i64::from(contact.when.of(self.rest).abs().max_element());
        let nearest = move |clicks| (2 * clicks * rest + length * rest.signum()) / (2 * length);
        (0..=reached)
            .rev()
            .take(4)
            .map(move |clicks| nearest(clicks).as_ivec2())
    }

    /// The move up to `contact`, rounded to clicks in ways that lean ever more to the open side.
    fn approaches(&self, contact: &Contact) -> [IVec2; 5] {
        let (near, out) = (contact.when.of(self.rest), contact.normal.signum());
        [
            near,
            near + out * IVec2::X,
            near + out * IVec2::Y,
            near + out,
            near / 2,
        ]
    }

    /// The world's edge costs nothing: it turns things back, or lets them slide along it.
    pub(crate) fn meet_edge(&mut self, body: &mut Body, contact: &Contact, bounces: bool) {
        self.deflect(body, contact, 1 + u8::from(bounces));
    }

    /// NG's bounce, which treats the velocity and the rest of the move alike.
    pub(crate) fn rebound(&mut self, body: &mut Body, contact: &Contact, rebound: Rebound) {
        let normal = contact.normal.as_dvec2().normalize();
        body.velocity = (rebound.turn_back(body.velocity.as_dvec2(), normal)).as_vec2();
        self.rest = rebound.turn_back(self.rest.as_dvec2(), normal).as_ivec2();
    }

    /// Mirrors the rest of the move in the surface, and the velocity too if it points inwards.
    pub(crate) fn mirror(&mut self, body: &mut Body, contact: &Contact) {
        self.deflect(body, contact, 2);
    }

    fn deflect(&mut self, body: &mut Body, contact: &Contact, times: u8) {
        if contact.opposes(body.velocity) {
            let (v, n) = (body.velocity.as_dvec2(), contact.normal.as_dvec2());
            body.velocity = (v - n * (f64::from(times) * v.dot(n)) / n.length_squared()).as_vec2();
        }
        let (d, n) = (self.rest.as_i64vec2(), contact.normal.as_i64vec2());
        self.rest = (d - n * (i64::from(times) * d.dot(n).min(0)) / n.length_squared()).as_ivec2();
    }

    /// Multiplies the mirrored velocity and the rest of the move, which is rounded towards zero. Along
    /// the surface, the bounce counts only by its `weight`.
    pub(crate) fn brake(&mut self, body: &mut Body, contact: &Contact, factor: f32, weight: f32) {
        if weight < 1.0 {
            let outwards = body.velocity.project_onto(contact.normal.as_vec2());
            body.velocity -= outwards * (1.0 - weighted(factor, 1.0 - weight));
        }
        let factor = weighted(factor, weight);
        let longest = clicks::from_pixels(Vec2::splat(MAX_SPEED));
        self.rest = (self.rest.as_vec2() * factor)
            .as_ivec2()
            .clamp(-longest, longest);
        body.velocity *= factor;
        body.limit_speed();
    }
}

/// The factor of a bounce that counts as this share of a whole one.
pub(crate) fn weighted(factor: f32, weight: f32) -> f32 {
    if weight < 1.0 {
        libm::powf(factor, weight)
    } else {
        factor
    }
}

/// A surface that `body` lies on, and presses into too gently to move a click.
fn pressed_on(body: &Body, outline: &[IVec2], geometry: &impl Geometry) -> Option<Contact> {
    let creeping = |v: f32| (ROUNDING_NOISE..1.0 / PIXEL as f32).contains(&v.abs());
    let creep = (body.velocity)
        .map(|v| if creeping(v) { v.signum() } else { 0.0 })
        .as_ivec2();
    (creep != IVec2::ZERO)
        .then(|| geometry.first_contact(body.position, outline, creep))
        .flatten()
        .filter(|contact| contact.when.is_start() && contact.opposes(body.velocity))
}
