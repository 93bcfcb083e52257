//! A first guess at the velocity of a shot, which one frame alone does not give.

use glam::Vec2;
use xpilot_formats::map::Extent;
use xpilot_pilot::View;
use xpilot_pilot::view::Blip;

use super::{Sort, Track};

/// Pixels a tick at which a shot leaves its gun, on most maps.
pub(super) const MUZZLE_SPEED: f32 = 21.0;
/// Pixels from a ship's centre to its farthest gun, and some for rounding.
const GUN_REACH: f32 = 24.0;
/// Pixels by which a shot may be beside the trail of the one before it.
const TRAIL_WIDTH: f32 = 10.0;

pub(super) struct Clues<'a> {
    pub(super) view: &'a View,
    pub(super) extent: Extent,
    /// All that is in this frame.
    pub(super) tracks: &'a [Track],
    pub(super) muzzle_speed: f32,
    /// The ticks for which a new shot may have flown unseen.
    pub(super) flown: f32,
}

impl Clues<'_> {
    /// The guess, and the velocity of the ship that fired if that is in sight.
    pub(super) fn guess(&self, shot: Vec2) -> (Vec2, Option<Vec2>) {
        if let Some((away, velocity)) = self.gunner(shot) {
            return (velocity + away * self.muzzle_speed, Some(velocity));
        }
        let Some(inwards) = self.way_in(shot) else {
            return (self.trail(shot, Vec2::ZERO).unwrap_or_default(), None);
        };
        // Each clue can mislead, so they are averaged. A trail is the best, and counts twice.
        let trail = self.trail(shot, inwards);
        let guesses = [
            trail,
            trail,
            self.sniper(shot, inwards),
            Some(inwards * self.muzzle_speed),
        ];
        let guesses = guesses.iter().flatten();
        (guesses.clone().sum::<Vec2>() / guesses.count() as f32, None)
    }

    /// Straight in from the view's edge, if it may have just come over that.
    fn way_in(&self, shot: Vec2) -> Option<Vec2> {
        let offset = self.extent.offset(self.view.centre, shot);
        let depth = self.view.size.as_vec2() / 2.0 - offset.abs();
        let axis = if depth.x < depth.y { Vec2::X } else { Vec2::Y };
        let reach = self.flown * (2.0 * self.muzzle_speed + self.view.velocity.length());
        (depth.min_element() < reach).then(|| -axis * offset.signum())
    }

    /// The way from the nearest ship that can have fired it, and that ship's velocity.
    fn gunner(&self, shot: Vec2) -> Option<(Vec2, Vec2)> {
        let ships = self.view.ships.iter();
        let near = ships.map(|ship| (self.extent.offset(ship.position, shot), ship.velocity));
        let (away, velocity) = least(near, |(away, _)| away.length())?;
        (away.length() < GUN_REACH + self.flown * self.muzzle_speed)
            .then(|| (away.normalize_or_zero(), velocity))
    }

    /// Shots come in bursts, so it may be following one that is known.
    fn trail(&self, shot: Vec2, inwards: Vec2) -> Option<Vec2> {
        let known = self
            .tracks
            .iter()
            .filter(|it| matches!(it.sort, Sort::Shot { .. }));
        let ahead = known.filter_map(|track| {
            let (velocity, lead) = (track.velocity()?, self.extent.offset(shot, track.position));
            let ticks = lead.dot(velocity) / velocity.length_squared();
            let beside = lead.distance(velocity * ticks);
            (velocity.dot(inwards) >= 0.0
                && (0.0..8.0).contains(&ticks)
                && beside < TRAIL_WIDTH + 3.0 * ticks)
                .then_some((beside + 3.0 * ticks, velocity))
        });
        least(ahead, |&(doubt, _)| doubt).map(|(_, velocity)| velocity)
    }

    /// From the nearest ship on the radar that is beyond that edge.
    fn sniper(&self, shot: Vec2, inwards: Vec2) -> Option<Vec2> {
        let ships = self.view.radar.iter().filter(|it| it.size >= Blip::SHIP);
        let ways = ships.map(|it| self.extent.offset(it.position, shot));
        let away = least(ways.filter(|away| away.dot(inwards) > 0.0), |away| {
            away.length()
        })?;
        Some(away.normalize_or_zero() * self.muzzle_speed)
    }
}

fn least<T>(things: impl Iterator<Item = T>, measure: impl Fn(&T) -> f32) -> Option<T> {
    things.min_by(|one, other| measure(one).total_cmp(&measure(other)))
}
