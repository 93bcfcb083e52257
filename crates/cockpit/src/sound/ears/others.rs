//! What any ship, weapon or fixture in sight sounds like.

use std::mem::discriminant;

use glam::Vec2;
use xpilot_motion::clicks;
use xpilot_pilot::View;
use xpilot_pilot::view::{Object, ObjectKind, Shot, ShotKind};

use super::{Change, Sound};

/// In pixels: how far from its gun a shot can be when it is first seen, and from a ship that stops it.
const MUZZLE: f32 = 60.0;
const SHIELD: f32 = 22.0;
/// How far from its expected place a thing is still itself.
const SLACK: f32 = 5.0;
/// An explosion adds at least so many sparks within so many pixels.
const BURST: (usize, f32) = (8, 90.0);

fn is_missile(object: &&Object) -> bool {
    matches!(object.kind, ObjectKind::Missile { .. })
}

impl Change<'_> {
    pub(super) fn weapons(&mut self) {
        let (before, now) = (self.before, self.now);
        let ships = || now.ships.iter().map(|ship| ship.position);

        let cannons = now.cannons.iter().filter(|cannon| cannon.standing);
        let cannons = cannons.filter_map(|it| self.map.cannons().get(usize::from(it.index)));
        let has_sounded = |pilot| pilot == self.me && self.sounded.contains(&Sound::Shot);
        let gunners = now.ships.iter().filter(|ship| !has_sounded(ship.pilot));
        let guns = (gunners.map(|ship| ship.position))
            .chain(cannons.map(|post| clicks::to_pixels(post.position)));
        let firing: Vec<_> = guns.filter(|&gun| self.has_fired(gun)).collect();
        self.hear_at(Sound::Shot, firing);

        let hit: Vec<_> = ships()
            .filter(|&ship| self.has_stopped_a_shot(ship))
            .collect();
        self.hear_at(Sound::Hit, hit);

        let missiles = |view: &View| view.objects.iter().filter(is_missile).count();
        if missiles(now) > missiles(before) {
            let places = now.objects.iter().filter(is_missile).map(|it| it.position);
            let mut launched =
                places.filter(|&at| ships().any(|ship| self.distance(ship, at) < MUZZLE));
            let place = launched.next();
            self.hear_at(Sound::Missile, place);
        }

        let is_ecm = |object: &&Object| matches!(object.kind, ObjectKind::Ecm { .. });
        if !before.objects.iter().any(|object| is_ecm(&object)) {
            self.hear_at(
                Sound::Ecm,
                now.objects.iter().find(is_ecm).map(|it| it.position),
            );
        }
        let mut objects = now.objects.iter();
        let laser = objects.find(|it| matches!(it.kind, ObjectKind::Laser { .. }));
        self.hear_at(Sound::Laser, laser.map(|it| it.position));
    }

    fn is_same(&self, was: &Shot, is: &Shot) -> bool {
        self.distance(self.later(was.position, is.velocity), is.position) < SLACK * self.ticks
    }

    fn has_fired(&self, gun: Vec2) -> bool {
        let mut near =
            (self.now.shots.iter()).filter(|it| self.distance(gun, it.position) < MUZZLE);
        near.any(|is| !self.before.shots.iter().any(|was| self.is_same(was, is)))
    }

    fn has_stopped_a_shot(&self, ship: Vec2) -> bool {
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
        near.any(|was| !self.now.shots.iter().any(|is| self.is_same(was, is)))
    }

    /// What vanishes in a burst of sparks has exploded. Otherwise it has left, cloaked or expired.
    pub(super) fn explosions(&mut self) {
        let (before, now) = (self.before, self.now);
        let gone =
            (before.ships.iter()).filter(|was| !now.ships.iter().any(|is| is.pilot == was.pilot));
        let places = gone.map(|ship| self.later(ship.position, ship.velocity));
        let ships: Vec<_> = places.filter(|&place| self.has_burst(place)).collect();
        self.hear_at(Sound::Explosion, ships);

        let mut blasts = self.wrecked_fixtures();
        for was in &before.objects {
            let place = self.later(was.position, was.velocity);
            let is_same = |is: &Object| {
                discriminant(&is.kind) == discriminant(&was.kind)
                    && self.distance(place, is.position) < 2.0 * SHIELD
            };
            let can_explode = matches!(
                was.kind,
                ObjectKind::Mine { .. } | ObjectKind::Missile { .. } | ObjectKind::Asteroid { .. }
            );
            if can_explode && !now.objects.iter().any(is_same) && self.has_burst(place) {
                blasts.push(place);
            }
        }
        self.hear_at(Sound::Blast, blasts);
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
            .map(clicks::to_pixels)
            .collect()
    }
}
