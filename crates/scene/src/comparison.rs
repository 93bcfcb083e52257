//! What has happened between two views. Sounds and effects both come from here, so neither tells
//! more than the pilot could see.

use std::mem::discriminant;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_pilot::View;
use xpilot_pilot::view::{Object, ObjectKind, Ship, Shot, ShotKind};

use crate::places::in_pixels;

/// In pixels: how far from a ship a shot can be when it is stopped.
const SHIELD: f32 = 22.0;
/// How far from its expected place a thing is still itself.
const SLACK: f32 = 5.0;
/// An explosion adds at least so many sparks within so many pixels.
const BURST: (usize, f32) = (8, 90.0);

/// Two views of one map, a few ticks apart at most.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    before: &'a View,
    now: &'a View,
    map: &'a Map,
    ticks: f32,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a View, now: &'a View, map: &'a Map) -> Self {
        Self {
            before,
            now,
            map,
            ticks: now.steps().wrapping_sub(before.steps()) as f32 * now.step.pace().share(),
        }
    }

    pub fn is_same_shot(&self, was: &Shot, is: &Shot) -> bool {
        self.distance(self.later(was.position, is.velocity), is.position) < SLACK * self.ticks
    }

    /// Whether a shot that can hurt has ended on the ship at this place.
    pub fn has_stopped_a_shot(&self, ship: Vec2) -> bool {
        let reaches = |shot: &&Shot| {
            let (way, to_ship) = (
                shot.velocity * self.ticks,
                self.map.extent().offset(shot.position, ship),
            );
            let along = to_ship.dot(way) / way.length_squared().max(1.0);
            shot.kind != ShotKind::Harmless
                && along > 0.0
                && to_ship.distance(way * along.min(1.0)) < SHIELD
        };
        let mut near = self.before.shots.iter().filter(reaches);
        near.any(|was| !self.now.shots.iter().any(|is| self.is_same_shot(was, is)))
    }

    /// Where ships were last seen that have vanished in a burst of sparks. Any other has left or
    /// cloaked.
    pub fn exploded_ships(&self) -> Vec<Vec2> {
        let (before, now) = (&self.before.ships, &self.now.ships);
        (before.iter())
            .filter(|was| !now.iter().any(|is| is.pilot == was.pilot))
            .filter(|was| self.has_burst(self.later(was.position, was.velocity)))
            .filter(|was| !self.now.has_velocities || self.has_debris(was))
            .map(|was| was.position)
            .collect()
    }

    /// The same for mines, missiles, asteroids, cannons and targets.
    pub fn blasts(&self) -> Vec<Vec2> {
        let mut blasts = self.wrecked_fixtures();
        for was in &self.before.objects {
            let place = self.later(was.position, was.velocity);
            let is_same = |is: &Object| {
                discriminant(&is.kind) == discriminant(&was.kind)
                    && self.distance(place, is.position) < 2.0 * SHIELD
            };
            let can_explode = matches!(
                was.kind,
                ObjectKind::Mine { .. } | ObjectKind::Missile { .. } | ObjectKind::Asteroid { .. }
            );
            if can_explode && !self.now.objects.iter().any(is_same) && self.has_burst(place) {
                blasts.push(was.position);
            }
        }
        blasts
    }

    /// An engine that starts also adds sparks, but throws them only astern.
    fn has_debris(&self, ship: &Ship) -> bool {
        let place = self.later(ship.position, ship.velocity);
        let ahead = self.now.sparks.iter().filter(|it| {
            self.distance(place, it.position) < BURST.1
                && (it.velocity - ship.velocity).dot(ship.heading.unit()) > 0.0
        });
        ahead.count() >= BURST.0 / 2
    }

    fn has_burst(&self, place: Vec2) -> bool {
        let sparks = |view: &View| {
            let sparks = view.sparks.iter();
            sparks
                .filter(|it| self.distance(place, it.position) < BURST.1)
                .count()
        };
        sparks(self.now) >= sparks(self.before) + BURST.0
    }

    fn wrecked_fixtures(&self) -> Vec<Vec2> {
        let (before, now) = (self.before, self.now);
        let cannons = (now.cannons.iter().filter(|is| !is.standing))
            .filter(|is| (before.cannons.iter()).any(|was| was.index == is.index && was.standing))
            .filter_map(|is| Some(self.map.cannons().get(usize::from(is.index))?.position));
        let targets = (now.targets.iter().filter(|is| !is.standing))
            .filter(|is| (before.targets.iter()).any(|was| was.index == is.index && was.standing))
            .filter_map(|is| Some(self.map.targets().get(usize::from(is.index))?.position));
        // Of XPilot NG's cannons and targets, only a change of style tells.
        let shown = (self.map.polygons())
            .filter(|_| self.map.cannons().is_empty() && self.map.targets().is_empty());
        let restyled = (now
            .restyled
            .iter()
            .filter(|is| !before.restyled.contains(is)))
        .filter_map(|is| Some(shown?.polygons.get(usize::from(is.polygon))?.vertices[0].position));
        cannons
            .chain(targets)
            .chain(restyled)
            .map(in_pixels)
            .collect()
    }

    fn distance(&self, from: Vec2, to: Vec2) -> f32 {
        self.map.extent().offset(from, to).length()
    }

    /// Where something that was seen before should be now.
    fn later(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        position + velocity * self.ticks
    }
}
