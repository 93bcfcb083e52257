//! What a pilot presses.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize};

macro_rules! keys {
    ($first:ident, $($key:ident,)*) => {
        /// An action that the game hears. The discriminant is its number on the wire, and keys that
        /// change together act in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $first = 1,
            $($key,)*
        }

        impl Key {
            pub const ALL: &[Self] = &[Self::$first, $(Self::$key,)*];
        }
    };
}

keys! {
    LockNext, LockPrev, LockClose, ChangeHome, Shield, FireShot,
    FireMissile, FireTorpedo, ToggleNuclear, FireHeat, DropMine, DetachMine,
    TurnLeft, TurnRight, SelfDestruct, LoseItem, Pause, TankDetach,
    TankNext, TankPrev, ToggleVelocity, ToggleCluster, SwapSettings, Refuel,
    Connector, IncreasePower, DecreasePower, IncreaseTurnSpeed, DecreaseTurnSpeed, Thrust,
    Cloak, Ecm, DropBall, Transporter, Talk, FireLaser,
    LockNextClose, ToggleCompass, ToggleMini, ToggleSpread, TogglePower, ToggleAutopilot,
    ToggleLaser, EmergencyThrust, TractorBeam, PressorBeam, ClearModifiers, LoadModifiers1,
    LoadModifiers2, LoadModifiers3, LoadModifiers4, SelectItem, Phasing, Repair,
    ToggleImplosion, Reprogram, LoadLock1, LoadLock2, LoadLock3, LoadLock4,
    EmergencyShield, Hyperjump, DetonateMines, Deflector,
}

/// A set of held keys.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Keys(#[serde(deserialize_with = "known")] u128);

fn known<'de, D: Deserializer<'de>>(from: D) -> Result<u128, D::Error> {
    Ok(Keys::from_bits(u128::deserialize(from)?).0)
}

impl Keys {
    pub const NONE: Self = Self(0);
    const KNOWN: u128 = ((1 << Key::ALL.len()) - 1) << 1;

    /// Bit n stands for key number n; bits that are no key are dropped.
    pub fn from_bits(bits: u128) -> Self {
        Self(bits & Self::KNOWN)
    }

    pub fn bits(self) -> u128 {
        self.0
    }

    #[inline]
    pub fn contains(self, key: Key) -> bool {
        self.0 >> key as u8 & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, key: Key, held: bool) {
        self.0 = self.0 & !(1 << key as u8) | u128::from(held) << key as u8;
    }

    /// The keys that are held in just one of the two sets.
    #[must_use]
    pub fn changes(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    /// Of these keys, which were pressed since the last step, those that act only while they are down
    /// and are no longer `held`. Such a tap falls between two steps, so it holds its key for one.
    #[must_use]
    pub fn taps(self, held: Self) -> Self {
        let lasting = Self::from_iter([Key::TurnLeft, Key::TurnRight, Key::Thrust, Key::FireLaser]);
        Self(self.0 & !held.0 & lasting.0)
    }

    /// In ascending number.
    pub fn iter(self) -> impl Iterator<Item = Key> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let key = Key::ALL.get(rest.trailing_zeros() as usize - 1)?;
            rest &= rest - 1;
            Some(*key)
        })
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        Self(keys.into_iter().fold(0, |bits, key| bits | 1 << key as u8))
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// What a pilot's hands do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Every key that is now held.
    pub keys: Keys,
    /// How far the pointer has moved since the last input, in pixels to the right.
    pub pointer: i16,
}

impl From<Keys> for Input {
    fn from(keys: Keys) -> Self {
        Self { keys, pointer: 0 }
    }
}

/// How a ship answers its keys.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handling {
    pub power: f32,
    pub turn_speed: f32,
    /// The share of the turn rate that is *kept* from tick to tick. At 0 a ship turns without
    /// inertia, at `turn_speed` heading steps a tick.
    pub turn_resistance: f32,
}

impl Handling {
    /// What the swap key exchanges the default for.
    pub const SPARE: Self = Self {
        power: 35.0,
        turn_speed: 25.0,
        turn_resistance: 0.12,
    };

    pub fn get(self, control: Control) -> f32 {
        match control {
            Control::Power => self.power,
            Control::TurnSpeed => self.turn_speed,
            Control::TurnResistance => self.turn_resistance,
        }
    }

    /// Holds the value to the control's range. NaN changes nothing.
    pub fn set(&mut self, control: Control, value: f32) {
        let setting = match control {
            Control::Power => &mut self.power,
            Control::TurnSpeed => &mut self.turn_speed,
            Control::TurnResistance => &mut self.turn_resistance,
        };
        if !value.is_nan() {
            *setting = value.clamp(*control.range().start(), *control.range().end());
        }
    }
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            power: 45.0,
            turn_speed: 35.0,
            turn_resistance: 0.12,
        }
    }
}

/// One of the settings in a [`Handling`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Power,
    TurnSpeed,
    TurnResistance,
}

impl Control {
    pub const ALL: [Self; 3] = [Self::Power, Self::TurnSpeed, Self::TurnResistance];

    pub fn range(self) -> RangeInclusive<f32> {
        match self {
            Self::Power => 5.0..=55.0,
            Self::TurnSpeed => 4.0..=64.0,
            Self::TurnResistance => 0.0..=1.0,
        }
    }
}

/// A pilot has two [`Handling`]s, and a key that swaps them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlingSet {
    Active,
    Spare,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_their_wire_numbers() {
        let keys = Keys::from_bits(1 | 1 << 5 | 1 << 30 | 1 << 64 | 1 << 65);
        assert_eq!(
            keys.iter().collect::<Vec<_>>(),
            [Key::Shield, Key::Thrust, Key::Deflector]
        );
    }
}
