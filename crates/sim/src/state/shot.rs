//! Bullets: from guns, from cannons, and out of cluster weapons.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::options::Rules;
use xpilot_motion::{Body, Surface};
use xpilot_pilot::Modifiers;

use super::owner::{ObjectId, Owner};
use crate::event::{Weapon, WeaponKind};
use crate::fuel::{self, Fuel};

/// Units of fuel or of a target's strength, for a shot at the speed it leaves the gun with.
const DAMAGE: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ShotKind {
    Gun,
    /// It bursts at its end, unless it is flak and has hit a ship.
    Cannon {
        bursts: bool,
    },
    /// Of a cluster weapon with these modifiers.
    Fragment(Modifiers),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(crate) id: ObjectId,
    pub(crate) body: Body,
    pub(crate) kind: ShotKind,
    /// Steps left; 0 once something has swallowed it.
    pub(crate) life: i32,
    /// Steps left in which it cannot hit its owner.
    pub(crate) fuse: i32,
    pub(crate) owner: Owner,
    /// What ends it in this step, unless it meets a ship on the way there.
    #[serde(skip)]
    pub(crate) ends_on: Option<Surface>,
}

impl Shot {
    /// In the whole world; no more are fired.
    pub(crate) const MOST: usize = 16_384;

    /// Pixels added to a ship's radius.
    pub(crate) fn reach(&self) -> f32 {
        match self.kind {
            ShotKind::Fragment(_) => 6.0,
            ShotKind::Gun | ShotKind::Cannon { .. } => 0.0,
        }
    }

    pub(crate) fn weapon(&self) -> Weapon {
        let (kind, modifiers) = match self.kind {
            ShotKind::Fragment(modifiers) => (WeaponKind::Fragment, modifiers),
            ShotKind::Gun | ShotKind::Cannon { .. } => (WeaponKind::Shot, Modifiers::default()),
        };
        Weapon { kind, modifiers }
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
