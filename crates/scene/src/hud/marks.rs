//! What the guide puts among the world's things: a lesson's marker, a ghost, and signposts.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};

use super::HudLayer;
use super::notices::SHADE;
use crate::art::Art;
use crate::art::symbols::{HALF, SIDE};
use crate::pen::STEP;
use crate::{Colour, Marker, MarkerShape, Text};

const GHOST: Colour = Colour::hex(0x8ff0e0);
/// How far the ground is below the middle of a ship that has landed, in pixels.
const LEGS: f32 = 12.0;

impl HudLayer<'_> {
    /// Where a place on the map is.
    fn locate(&self, place: Vec2) -> Vec2 {
        self.view.centre() + self.way_to(place) * self.magnification
    }

    /// The velocity of something that has this one on the map.
    fn passing(&self, velocity: Vec2) -> Vec2 {
        (velocity - self.situation.view.velocity) * self.magnification
    }

    pub(super) fn marker(&mut self) {
        let Some(marker) = self.situation.guide.lesson.and_then(|it| it.marker) else {
            return;
        };
        let (at, drift) = (self.locate(marker.place), self.passing(Vec2::ZERO));
        let waiting = Colour::AMBER.faded(0.5 + self.situation.throb() / 2.0);
        let strokes = strokes(marker);
        let lit = (marker.held * strokes.len() as f32).ceil() as usize;
        for (index, stroke) in strokes.into_iter().enumerate() {
            let [from, to] = stroke.map(|point| at + point * self.magnification);
            let colour = if index < lit { Colour::GREEN } else { waiting };
            (self.pen.put(Art::Ray, from, colour))
                .turned((to - from).to_angle())
                .scaled(from.distance(to))
                .moving(drift);
        }
    }

    pub(super) fn ghost(&mut self) {
        let situation = self.situation;
        let (Some(ghost), Some(me)) = (situation.guide.ghost, situation.player(situation.me))
        else {
            return;
        };
        let (at, velocity) = (self.locate(ghost.position), self.passing(ghost.velocity));
        if !self.view.grown(Vec2::splat(SIDE)).contains(at) {
            return;
        }
        let hull = self.pen.catalogue.hull(me.ship.outline());
        (self.pen.place(hull.plain, at, GHOST.faded(0.55)))
            .scaled(self.magnification)
            .moving(velocity)
            .turned(ghost.heading * STEP)
            .spinning(ghost.turn * STEP);
        let name = Text::new("Ghost", at - Vec2::Y * 28.0, 12.0, GHOST.faded(0.7)).centred();
        if self.is_clear(name.bounds()) {
            self.pen.write(name.moving(velocity));
        }
    }

    /// Each stands above its place, or below it if another is there.
    pub(super) fn signposts(&mut self) {
        let drift = self.passing(Vec2::ZERO);
        for &(place, name) in self.situation.guide.signposts {
            let at = self.locate(place);
            let sides = [1.0, -1.0].into_iter().map(|side| {
                let away = Vec2::Y * side * (HALF * self.magnification + 14.0);
                Text::new(name, at + away, 13.0, Colour::GREEN).centred()
            });
            let mut free = sides.filter(|it| self.is_untaken(it.bounds().grown(SHADE)));
            if let Some(text) = free.next() {
                let shade = text.bounds().grown(SHADE);
                (self
                    .pen
                    .put(Art::Speck, shade.centre(), Colour::BLACK.faded(0.7)))
                .stretched(shade.size())
                .moving(drift);
                self.pen.write(text.moving(drift));
                self.taken.push(shade);
            }
        }
    }
}

/// About its place, in the order in which they are lit.
fn strokes(marker: Marker) -> Vec<[Vec2; 2]> {
    let radius = marker.radius;
    let dashes = |count: u8, point: &dyn Fn(f32) -> Vec2| {
        let dash = |n| [0.15, 0.85].map(|part| point((f32::from(n) + part) / f32::from(count)));
        Vec::from_iter((0..count).map(dash))
    };
    let round = |share: f32| Vec2::from_angle(FRAC_PI_2 - TAU * share);
    match marker.shape {
        MarkerShape::Ring => dashes(28, &|share| round(share) * radius),
        MarkerShape::Pad => {
            let post = |x: f32| [vec2(x, -LEGS), vec2(x, 2.0 * LEGS)];
            let floor = dashes(8, &|share| vec2((2.0 * share - 1.0) * radius, -LEGS));
            [vec![post(-radius)], floor, vec![post(radius)]].concat()
        }
        // It is open in the middle, to show what is to be shot.
        MarkerShape::Cross => {
            let arms = [0.0, 0.25, 0.5, 0.75].map(|share| [20.0, 44.0].map(|it| round(share) * it));
            arms.to_vec()
        }
    }
}
