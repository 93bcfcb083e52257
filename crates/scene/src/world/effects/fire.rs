//! Flames and explosions.

use glam::Vec2;
use xpilot_pilot::view::{Ship, Spark};

use super::Light;
use crate::Colour;
use crate::art::{Art, scatter};
use crate::world::WorldLayer;

/// In pixels: how far the light of an explosion reaches, and that of a flame.
const BLAST_LIGHT: f32 = 260.0;
const FLAME_LIGHT: f32 = 110.0;
/// A spark this near to an engine has just left it.
const NOZZLE: f32 = 9.0;

pub(super) struct Explosion {
    pub(super) at: Vec2,
    /// A ship's is 1.
    pub(super) size: f32,
    /// In ticks.
    pub(super) time: f64,
}

impl Explosion {
    /// Any more at once would cost time, and hide each other.
    pub(super) const MOST: usize = 3;
    const TICKS: f32 = 12.0;

    /// The share of its life that has passed.
    fn age(&self, now: f64) -> f32 {
        (now - self.time) as f32 / Self::TICKS
    }

    /// A forecast that is put right may go back by a little.
    pub(super) fn is_burning(&self, now: f64) -> bool {
        (-0.1..1.0).contains(&self.age(now))
    }
}

impl WorldLayer<'_> {
    pub(super) fn explosion(&mut self, explosion: &Explosion, now: f64, lights: &mut Vec<Light>) {
        let (age, size) = (explosion.age(now).max(0.0), explosion.size);
        let (left, reach) = (1.0 - age, BLAST_LIGHT * size);
        let is_calm = self.situation.looks.reduced_motion;
        for at in (self.visible).copies_within(explosion.at, Vec2::splat(reach)) {
            let growth = if is_calm {
                1.0
            } else {
                1.2 - 0.4 * left.powi(3)
            };
            self.pen
                .put(Art::Fireball, at, Colour::ember(left))
                .turned(6.0 * scatter(explosion.time as u32))
                .scaled(size * growth);
            if !is_calm && age < 0.5 {
                let wave = 1.0 - 2.0 * age;
                self.pen
                    .put(Art::ShockWave, at, Colour::WHITE.faded(wave))
                    .scaled(size * (1.3 - wave * wave));
            }
            let strength = (1.4 * left).min(1.0);
            lights.push(Light {
                at,
                reach,
                strength,
            });
        }
    }

    pub(super) fn flames(&mut self, lights: &mut Vec<Light>) {
        let situation = self.situation;
        for ship in &situation.view.ships {
            let Some(player) = situation.player(ship.pilot) else {
                continue;
            };
            let (angle, spin) = self.bearing(ship);
            let [engine, next] = [angle, angle + spin]
                .map(|it| Vec2::from_angle(it).rotate(player.ship.engine().as_vec2()));
            if !self.is_thrusting(ship, engine) {
                continue;
            }
            let flicker = match situation.looks.reduced_motion {
                true => 1.0,
                false => 0.85 + 0.3 * scatter(situation.view.tick ^ u32::from(ship.pilot.0) << 16),
            };
            let is_own = ship.pilot == situation.me;
            for at in self.visible.copies(ship.position + engine) {
                self.pen
                    .put(Art::Flame { is_own }, at, Colour::WHITE)
                    .moving(ship.velocity + next - engine)
                    .turned(angle)
                    .spinning(spin)
                    .scaled(flicker);
                lights.push(Light {
                    at: at - Vec2::from_angle(angle) * 4.0,
                    reach: FLAME_LIGHT,
                    strength: 0.9,
                });
            }
        }
    }

    /// Of others' engines a view tells only by their sparks.
    fn is_thrusting(&self, ship: &Ship, engine: Vec2) -> bool {
        let view = self.situation.view;
        if ship.devices.cloak || ship.devices.phasing {
            return false;
        }
        if ship.pilot == self.situation.me && view.hud.flying {
            return view.hud.thrusting;
        }
        let is_exhaust = |spark: &&Spark| {
            let away = (self.map.extent()).offset(ship.position + engine, spark.position);
            let onwards = (spark.velocity - ship.velocity).dot(ship.heading.unit());
            away.length() < NOZZLE && (onwards < 0.0 || !view.has_velocities)
        };
        view.sparks.iter().filter(is_exhaust).nth(1).is_some()
    }
}
