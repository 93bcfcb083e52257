//! Missiles and mines.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_motion::{Body, Surface};
use xpilot_pilot::{Heading, PilotId};

use super::owner::{ObjectId, Owner};
use crate::event::{Weapon, WeaponKind};
use crate::fuel::{self, Fuel};

/// Units of fuel or of a target's strength.
const MISSILE_DAMAGE: f32 = 120.0;
const MINE_DAMAGE: f32 = 250.0;

/// A sideways push at launch, taken back in equal parts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Kick {
    pub(crate) velocity: Vec2,
    pub(crate) ticks: u8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Warhead {
    pub(crate) id: ObjectId,
    pub(crate) body: Body,
    /// Steps left; it explodes at 0.
    pub(crate) life: i32,
    /// Steps left in which its owner cannot set it off.
    pub(crate) fuse: i32,
    pub(crate) owner: Owner,
    pub(crate) weapon: Weapon,
    pub(crate) heading: Heading,
    pub(crate) guidance: Guidance,
    /// How many items went into it.
    pub(crate) used: i32,
    pub(crate) kick: Kick,
    /// What ends it in this step, unless it meets a ship on the way there.
    #[serde(skip)]
    pub(crate) ends_on: Option<Surface>,
}

impl Warhead {
    /// In the whole world; no more are launched.
    pub(crate) const MOST: usize = 4096;

    pub(crate) fn is_mine(&self) -> bool {
        matches!(self.guidance, Guidance::Mine { .. })
    }

    /// Pixels from a ship within which it goes off.
    pub(crate) fn reach(&self) -> f32 {
        let whole = match self.weapon.kind {
            WeaponKind::Mine | WeaponKind::Bomb => 100,
            WeaponKind::Torpedo if self.weapon.modifiers.is_nuclear() => 150,
            WeaponKind::Torpedo => 45,
            WeaponKind::HeatSeeker | WeaponKind::SmartMissile => 4,
            WeaponKind::Shot | WeaponKind::Fragment | WeaponKind::Laser => 0,
        };
        (whole / self.weapon.modifiers.pieces()) as f32
    }

    /// Pixels. Only a ship sets it off from afar; anything else must touch it.
    pub(crate) fn radius(&self) -> f32 {
        if self.is_mine() { 8.0 } else { 15.0 }
    }

    /// What a shield or an asteroid takes from a missile.
    pub(crate) fn damage(&self) -> Fuel {
        let modifiers = self.weapon.modifiers;
        fuel::units(MISSILE_DAMAGE / (modifiers.pieces() * (i32::from(modifiers.power) + 1)) as f32)
    }

    pub(crate) fn damage_to_target(&self) -> Fuel {
        let share = |units: f32| fuel::units(units / self.weapon.modifiers.pieces() as f32);
        match (self.is_mine(), self.weapon.modifiers.is_nuclear()) {
            (true, _) => share(MINE_DAMAGE),
            (false, true) => Fuel::MAX,
            (false, false) => share(MISSILE_DAMAGE),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Guidance {
    /// Ticks of engine left.
    Torpedo { burn: i32 },
    /// Staleness grows while the target's engine is cold.
    Heat {
        target: Option<PilotId>,
        staleness: i32,
    },
    Smart {
        target: Option<PilotId>,
        confusion: Option<Confusion>,
    },
    /// It cannot be tripped while it is confused.
    Mine {
        falls: bool,
        confused: i32,
        laid_by: Option<PilotId>,
    },
}

/// What an ECM does to a smart missile: it tries random targets, then settles.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Confusion {
    pub(crate) changes_left: u8,
    pub(crate) fresh: bool,
    /// Whom it settles on, if the ECM has won it over.
    pub(crate) outcome: Option<PilotId>,
}

impl Guidance {
    /// Every pilot that it has in mind.
    pub(crate) fn pilots_mut(&mut self) -> impl Iterator<Item = &mut Option<PilotId>> {
        let (first, second) = match self {
            Self::Torpedo { .. } => (None, None),
            Self::Heat { target, .. }
            | Self::Mine {
                laid_by: target, ..
            } => (Some(target), None),
            Self::Smart { target, confusion } => (
                Some(target),
                confusion.as_mut().map(|confusion| &mut confusion.outcome),
            ),
        };
        first.into_iter().chain(second)
    }
}
