//! What any ship, weapon or fixture in sight sounds like.

use glam::Vec2;
use xpilot_motion::clicks;
use xpilot_pilot::View;
use xpilot_pilot::view::{Object, ObjectKind};
use xpilot_scene::Comparison;

use super::{Change, Sound};

/// In pixels: how far from its gun a shot can be when it is first seen.
const MUZZLE: f32 = 60.0;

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
            .filter(|&ship| self.comparison().has_stopped_a_shot(ship))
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

    fn comparison(&self) -> Comparison<'_> {
        Comparison::new(self.before, self.now, self.map)
    }

    fn has_fired(&self, gun: Vec2) -> bool {
        let mut near =
            (self.now.shots.iter()).filter(|it| self.distance(gun, it.position) < MUZZLE);
        near.any(|is| {
            !self
                .before
                .shots
                .iter()
                .any(|was| self.comparison().is_same_shot(was, is))
        })
    }

    pub(super) fn explosions(&mut self) {
        self.hear_at(Sound::Explosion, self.comparison().exploded_ships());
        self.hear_at(Sound::Blast, self.comparison().blasts());
    }
}
