//! Bullets.

use glam::{IVec2, Vec2};
use xpilot_formats::map::Team;
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

use super::Nature;
use crate::World;
use crate::body::Body;
use crate::fuel::{self, Fuel};

/// In the whole world; no more are fired.
pub(crate) const MAX_SHOTS: usize = 16_384;

/// Units of fuel or of a target's strength, for a shot at the speed it leaves the gun with.
const DAMAGE: f32 = 25.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub(crate) body: Body,
    /// Ticks left; 0 once something has swallowed it.
    pub(crate) life: i32,
    /// Ticks left in which it cannot hit its owner.
    pub(crate) fuse: i32,
    pub(crate) owner: Option<PilotId>,
    pub(crate) team: Option<Team>,
    /// The block that ends it this tick, unless it meets a ship on the way there.
    ends_on: Option<IVec2>,
}

impl Shot {
    pub(crate) fn new(
        body: Body,
        life: i32,
        fuse: i32,
        owner: PilotId,
        team: Option<Team>,
    ) -> Self {
        Self {
            body,
            life,
            fuse,
            owner: Some(owner),
            team,
            ends_on: None,
        }
    }

    /// What it takes from something that moves at `velocity`.
    pub(crate) fn damage(&self, velocity: Vec2, rules: &Rules) -> Fuel {
        let usual = rules.shot_mass.abs() * (rules.shot_speed * rules.shot_speed);
        if !rules.shot_hit_fuel_drain_uses_kinetic_energy || usual == 0.0 {
            return fuel::units(DAMAGE);
        }
        let energy = self.body.mass.abs() * self.body.velocity.distance_squared(velocity);
        fuel::units(DAMAGE * (energy / usual))
    }
}

impl World {
    pub(crate) fn move_shots(&mut self) {
        let rules = &self.arena.rules;
        for shot in &mut self.shots {
            if rules.shots_gravity {
                shot.body.velocity += self.arena.gravity_on(&shot.body);
            }
            let nature = Nature {
                bounces: rules.shots_wall_bounce,
                ends_on_cannons: true,
                ends_on_targets: true,
                team: shot.team,
                home: None,
            };
            let life = shot.life;
            shot.ends_on = nature
                .fly(
                    &mut shot.body,
                    Some(&mut shot.life),
                    &self.arena,
                    self.tick,
                    &mut self.trails,
                )
                .ended_on;
            // A bounce ages it, so one that comes straight back is live.
            shot.fuse = (shot.fuse - (life - shot.life).max(0)).max(0);
            // Its way up to the wall still counts for hits.
            shot.life = shot.life.max(1);
        }
    }

    /// Lands the shots that reached a block, and removes the spent ones.
    pub(crate) fn age_shots(&mut self) {
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain_mut(|shot| {
            if let Some(cell) = shot.ends_on.filter(|_| shot.life > 0) {
                self.destroy_cannon(cell, shot.owner);
                self.damage_target(cell, shot.damage(Vec2::ZERO, &self.arena.rules), shot.owner);
                shot.life = 0;
            }
            shot.life -= 1;
            shot.fuse = (shot.fuse - 1).max(0);
            if shot.life <= 0
                && let Some(owner) = shot.owner.and_then(|id| self.pilots.find(id))
            {
                self.pilots[owner].shots_in_flight -= 1;
            }
            shot.life > 0
        });
        self.shots = shots;
    }
}
