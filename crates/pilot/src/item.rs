//! What a ship can carry.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// The discriminant is the item's number on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Item {
    Fuel,
    WideAngle,
    RearShot,
    Afterburner,
    Cloak,
    Sensor,
    Transporter,
    Tank,
    Mine,
    Missile,
    Ecm,
    Laser,
    EmergencyThrust,
    TractorBeam,
    Autopilot,
    EmergencyShield,
    Deflector,
    Hyperjump,
    Phasing,
    Mirror,
    Armor,
}

impl Item {
    pub const ALL: [Self; 21] = [
        Self::Fuel,
        Self::WideAngle,
        Self::RearShot,
        Self::Afterburner,
        Self::Cloak,
        Self::Sensor,
        Self::Transporter,
        Self::Tank,
        Self::Mine,
        Self::Missile,
        Self::Ecm,
        Self::Laser,
        Self::EmergencyThrust,
        Self::TractorBeam,
        Self::Autopilot,
        Self::EmergencyShield,
        Self::Deflector,
        Self::Hyperjump,
        Self::Phasing,
        Self::Mirror,
        Self::Armor,
    ];

    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number)).copied()
    }
}

/// How many of each item a ship holds. Fuel is measured apart, so its count stays 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inventory([u8; Item::ALL.len()]);

impl Inventory {
    /// Of all kinds together.
    #[inline]
    pub fn total(self) -> u16 {
        self.0.into_iter().map(u16::from).sum()
    }

    /// The items of which there is at least one, in wire order.
    #[inline]
    pub fn held(self) -> impl Iterator<Item = (Item, u8)> {
        Item::ALL
            .into_iter()
            .zip(self.0)
            .filter(|&(_, count)| count > 0)
    }
}

impl Index<Item> for Inventory {
    type Output = u8;

    #[inline]
    fn index(&self, item: Item) -> &u8 {
        &self.0[item as usize]
    }
}

impl IndexMut<Item> for Inventory {
    #[inline]
    fn index_mut(&mut self, item: Item) -> &mut u8 {
        &mut self.0[item as usize]
    }
}
