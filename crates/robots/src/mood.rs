//! The luck and lapses that keep a robot beatable, and unlike the next one.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

use crate::character::Talent;

/// Ticks between changes of mind in a fight.
const MOOD_PERIOD: u32 = 8;
/// Ticks that a spell of mercy, or of none, lasts.
const MERCY_PERIOD: u32 = 64;

/// The time since a ship appeared.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Age {
    pub(crate) ticks: u32,
    /// How many of the last were flown without a thought.
    pub(crate) idle: u8,
}

impl Age {
    pub(crate) fn since_last_look(self) -> u32 {
        1 + u32::from(self.idle)
    }

    /// Whether it is time for what is done at first, and then every `period` ticks.
    pub(crate) fn is_due(self, period: u32) -> bool {
        self.ticks % period <= self.idle.into()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    /// From 0 up to 1.
    pub(crate) fn fraction(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// From -1 up to 1.
    pub(crate) fn swing(&mut self) -> f32 {
        2.0 * self.fraction() - 1.0
    }

    pub(crate) fn chance(&mut self, share: f32) -> bool {
        self.fraction() < share
    }

    pub(crate) fn any_of<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get((self.fraction() * choices.len() as f32) as usize)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mood {
    /// Radians that its aim is off by.
    pub(crate) wobble: f32,
    /// Which way it circles a foe, from -1 to 1.
    pub(crate) circling: f32,
    /// It notices what is about to hit.
    pub(crate) alert: bool,
    /// It spends shots on a shield.
    pub(crate) spiteful: bool,
    /// It thinks of its items.
    pub(crate) cunning: bool,
    /// It neither hunts nor shoots at ships.
    pub(crate) merciful: bool,
}

impl Mood {
    pub(crate) fn drift(&mut self, age: Age, talent: &Talent, dice: &mut Dice) {
        if age.is_due(MOOD_PERIOD) {
            self.wobble = talent.wobble * dice.swing();
            self.circling = (0.8 * self.circling + 0.5 * dice.swing()).clamp(-1.0, 1.0);
            self.alert = dice.chance(talent.alertness);
            self.spiteful = dice.chance(0.3);
            self.cunning = dice.chance(talent.cunning);
        }
        if age.is_due(MERCY_PERIOD) {
            self.merciful = dice.chance(talent.mercy);
        }
    }
}
