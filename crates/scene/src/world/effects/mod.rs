//! Stars, fire, light and the shake. All lie under the ships and shots, and follow from the views
//! alone, so none shows what the pilot could not see.

mod fire;
mod rim;
mod stars;

use glam::Vec2;
use xpilot_formats::Map;
use xpilot_pilot::View;

pub(crate) use rim::{Light, Rim};

use super::WorldLayer;
use crate::art::scatter;
use crate::{Comparison, Situation};
use fire::Explosion;

/// In ticks. Across a longer gap, a difference between two views could have any cause.
const LONGEST_GAP: u32 = 4;
const SHAKE_TICKS: f32 = 5.0;
/// In pixels: the shake from a shot, and from an explosion right beside the ship.
const HIT_SHAKE: f32 = 4.0;
const BLAST_SHAKE: f32 = 8.0;
/// An explosion further away than this is not felt.
const FELT_WITHIN: f32 = 160.0;

/// What the effects remember from one frame to the next.
#[derive(Default)]
pub(crate) struct Effects {
    /// The first view of the latest tick. Not every step brings sparks, so all are compared with it.
    before: Option<View>,
    /// Of the last view.
    steps: u64,
    centre: Vec2,
    /// The view's centre as it would be if the map did not wrap.
    travelled: Vec2,
    explosions: Vec<Explosion>,
    /// When the shake began, and how wide.
    shake: (f64, f32),
}

/// In ticks.
fn time(view: &View) -> f64 {
    view.steps() as f64 * f64::from(view.step.pace().share())
}

impl Effects {
    pub(crate) fn watch(&mut self, map: &Map, situation: &Situation) {
        let view = situation.view;
        self.travelled += map.extent().offset(self.centre, view.centre);
        self.centre = view.centre;
        let last_steps = std::mem::replace(&mut self.steps, view.steps());
        let before = (self.before.take()).filter(|it| it.tick.abs_diff(view.tick) <= LONGEST_GAP);
        match &before {
            Some(before) if self.steps > last_steps.max(before.steps()) && view.blinded == 0 => {
                self.notice(Comparison::new(before, view, map), map, situation);
            }
            Some(_) => {}
            None => (self.explosions, self.shake) = Default::default(),
        }
        self.explosions.retain(|it| it.is_burning(time(view)));
        let before = before.filter(|it| it.tick == view.tick);
        self.before = before.or_else(|| Some(view.clone()));
    }

    fn notice(&mut self, comparison: Comparison, map: &Map, situation: &Situation) {
        let (view, now) = (situation.view, time(situation.view));
        let distance = |from, to| map.extent().offset(from, to).length();
        let own = view.ships.iter().find(|it| it.pilot == situation.me);
        let is_hit = own.is_some_and(|it| comparison.has_stopped_a_shot(it.position));
        let mut shake = if is_hit { HIT_SHAKE } else { 0.0 };

        let ships = comparison.exploded_ships().into_iter().map(|at| (at, 1.0));
        for (at, size) in ships.chain(comparison.blasts().into_iter().map(|at| (at, 0.65))) {
            let is_known = |it: &Explosion| now - it.time < 2.0 && distance(it.at, at) < 30.0;
            // A view tells of targets all over the map.
            let is_near = distance(view.centre, at) <= view.size.as_vec2().length() / 2.0;
            if (is_near || view.size.x == 0) && !self.explosions.iter().any(is_known) {
                let time = now;
                self.explosions.push(Explosion { at, size, time });
                shake = shake.max(BLAST_SHAKE * (1.0 - distance(view.centre, at) / FELT_WITHIN));
            }
        }
        let too_many = self.explosions.len().saturating_sub(Explosion::MOST);
        self.explosions.drain(..too_many);
        // Under steady fire, one shake ends before the next begins.
        if shake > 0.0 && (now - self.shake.0 >= SHAKE_TICKS.into() || shake > self.shake.1) {
            self.shake = (now, shake);
        }
    }

    /// How far the world is off its place, and how far it moves in a tick.
    pub(crate) fn shake(&self, situation: &Situation) -> (Vec2, Vec2) {
        let (began, width) = self.shake;
        let age = (time(situation.view) - began) as f32;
        let is_calm = situation.looks.plain || situation.looks.reduced_motion;
        if is_calm || !(0.0..SHAKE_TICKS).contains(&age) {
            return (Vec2::ZERO, Vec2::ZERO);
        }
        // In each tick it swings to nearly the opposite side.
        let swing = |tick: f32| {
            let angle = 6.0 * scatter(began as u32) + 2.6 * tick;
            Vec2::from_angle(angle) * width * (1.0 - tick / SHAKE_TICKS).powi(2)
        };
        let (from, to) = (swing(age.floor()), swing(age.floor() + 1.0));
        (from.lerp(to, age.fract()), to - from)
    }

    /// Draws what lies under the map, and gives the lights that fall on its walls.
    pub(super) fn draw(&self, world: &mut WorldLayer) -> Vec<Light> {
        let mut lights = Vec::new();
        if !world.situation.looks.plain {
            world.stars(self.travelled);
            for explosion in &self.explosions {
                world.explosion(explosion, time(world.situation.view), &mut lights);
            }
            world.flames(&mut lights);
        }
        lights
    }
}
