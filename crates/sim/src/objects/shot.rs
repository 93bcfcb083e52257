//! Bullets: from guns, from cannons, and out of cluster weapons.

use glam::Vec2;
use xpilot_formats::options::Rules;
use xpilot_motion::Surface;
use xpilot_pilot::{Modifiers, Pace};

use super::Nature;
use crate::fuel::{self, Fuel};
use crate::owner::Owner;
use crate::{Weapon, WeaponKind, World};
use xpilot_motion::Body;

/// In the whole world; no more are fired.
pub(crate) const MAX_SHOTS: usize = 16_384;

/// Units of fuel or of a target's strength, for a shot at the speed it leaves the gun with.
const DAMAGE: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShotKind {
    Gun,
    /// It bursts at its end, unless it is flak and has hit a ship.
    Cannon {
        bursts: bool,
    },
    /// Of a cluster weapon with these modifiers.
    Fragment(Modifiers),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub(crate) body: Body,
    pub(crate) kind: ShotKind,
    /// Steps left; 0 once something has swallowed it.
    pub(crate) life: i32,
    /// Steps left in which it cannot hit its owner.
    pub(crate) fuse: i32,
    pub(crate) owner: Owner,
    /// What ends it in this step, unless it meets a ship on the way there.
    ends_on: Option<Surface>,
}

impl Shot {
    /// `life` and `fuse` are in ticks.
    pub(crate) fn new(
        kind: ShotKind,
        body: Body,
        life: i32,
        fuse: i32,
        owner: Owner,
        pace: Pace,
    ) -> Self {
        Self {
            body,
            kind,
            life: pace.steps_in(life),
            fuse: pace.steps_in(fuse),
            owner,
            ends_on: None,
        }
    }

    /// Pixels added to a ship's radius.
    pub(crate) fn reach(&self) -> f32 {
        if matches!(self.kind, ShotKind::Fragment(_)) {
            6.0
        } else {
            0.0
        }
    }

    pub(crate) fn weapon(&self) -> Weapon {
        match self.kind {
            ShotKind::Fragment(modifiers) => Weapon {
                kind: WeaponKind::Fragment,
                modifiers,
            },
            ShotKind::Gun | ShotKind::Cannon { .. } => Weapon {
                kind: WeaponKind::Shot,
                modifiers: Modifiers::default(),
            },
        }
    }

    /// What it takes from something that moves at `velocity`.
    pub(crate) fn damage(&self, velocity: Vec2, rules: &Rules) -> Fuel {
        let strength = if self.weapon().modifiers.is_nuclear() {
            DAMAGE * rules.nuke_cluster_damage
        } else {
            DAMAGE
        };
        let usual = rules.shot_mass.abs() * (rules.shot_speed * rules.shot_speed);
        if !rules.shot_hit_fuel_drain_uses_kinetic_energy || usual == 0.0 {
            return fuel::units(strength);
        }
        let energy = self.body.mass.abs() * self.body.velocity.distance_squared(velocity);
        fuel::units(strength * (energy / usual))
    }
}

impl World {
    pub(crate) fn move_shots(&mut self) {
        let rules = &self.arena.rules;
        for shot in &mut self.shots {
            if rules.shots_gravity {
                self.arena.pull(&mut shot.body);
            }
            let (nature, life) = (
                Nature::weapon(rules.shots_wall_bounce, shot.owner),
                shot.life,
            );
            shot.ends_on = nature
                .fly(
                    &mut shot.body,
                    Some(&mut shot.life),
                    &self.arena,
                    (self.tick, self.step),
                    &mut self.trails,
                )
                .ended_on;
            // A bounce ages it, so one that comes straight back is live.
            shot.fuse = (shot.fuse - (life - shot.life).max(0)).max(0);
            // Its way up to the wall still counts for hits.
            shot.life = shot.life.max(1);
        }
    }

    /// One that has met nothing on its way strikes what it reached.
    pub(crate) fn land_shot(&mut self, index: usize) {
        let shot = &mut self.shots[index];
        if let Some(surface) = shot.ends_on.filter(|_| shot.life > 0) {
            shot.life = 0;
            let (damage, owner) = (shot.damage(Vec2::ZERO, &self.arena.rules), shot.owner);
            self.strike(surface, damage, owner);
        }
    }

    pub(crate) fn age_shots(&mut self) {
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain_mut(|shot| {
            shot.life -= 1;
            shot.fuse = (shot.fuse - 1).max(0);
            if shot.life <= 0 {
                self.retire(shot);
            }
            shot.life > 0
        });
        // Flak has put its fragments in the empty list.
        shots.extend(
            self.shots
                .drain(..)
                .take(MAX_SHOTS.saturating_sub(shots.len())),
        );
        self.shots = shots;
    }

    fn retire(&mut self, shot: &Shot) {
        match shot.kind {
            ShotKind::Gun => {
                if let Some(seat) = shot.owner.pilot.and_then(|id| self.pilots.find(id)) {
                    self.pilots[seat].shots_in_flight -= 1;
                }
            }
            ShotKind::Cannon { bursts: true } => {
                let modifiers = Modifiers {
                    cluster: self.arena.rules.cannon_flak,
                    ..Modifiers::default()
                };
                self.blast(
                    &shot.body,
                    Weapon {
                        kind: WeaponKind::Shot,
                        modifiers,
                    },
                    1,
                    shot.owner,
                );
            }
            ShotKind::Cannon { .. } | ShotKind::Fragment(_) => {}
        }
    }
}
