//! How well a robot flies, and what it likes to do.

use serde::{Deserialize, Serialize};

use crate::plan::{LONGEST_PLAN, SHORT_PLAN};

/// Values out of range count as the nearest in range, except that a skill of 0 is the default one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Character {
    /// From 1, a gentle novice, through 5 to 9, an ace.
    pub skill: u8,
    /// From 1 to 99: how hard it presses a fight. The first number of `para:` in a robots file.
    pub attack: u8,
    /// From 1 to 99: how much care it takes. The second number of `para:`.
    pub defence: u8,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            skill: 4,
            attack: 50,
            defence: 50,
        }
    }
}

/// A [`Character`] in the units of flight: pixels, ticks, heading steps and shares of 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "Character", into = "Character")]
pub(crate) struct Talent {
    character: Character,
    pub(crate) power: f32,
    pub(crate) turn_rate: i32,
    pub(crate) cruise: f32,
    pub(crate) race_pace: f32,
    /// How long a foe is in range before it answers.
    pub(crate) reaction: u32,
    /// Off an open course it looks in every tick, where others skip one if they have room. It also
    /// closes in as a fight drags on.
    pub(crate) is_keen: bool,
    /// The most ticks that it flies on one look.
    pub(crate) plan: usize,
    /// The most radians that its aim is off by.
    pub(crate) wobble: f32,
    /// The share of a foe's motion that it allows for.
    pub(crate) lead: f32,
    /// The share of the time in which it notices what is about to hit.
    pub(crate) alertness: f32,
    /// The share of the time in which it leaves others in peace.
    pub(crate) mercy: f32,
    /// The share of the time in which it thinks of its items.
    pub(crate) cunning: f32,
    /// The distance that it likes to fight at.
    pub(crate) stand_off: f32,
    /// The share of lives in which it would rather attack than defend.
    pub(crate) boldness: f32,
    /// The share of a new ship's fuel below which it looks for more.
    pub(crate) reserve: f32,
}

impl From<Talent> for Character {
    fn from(talent: Talent) -> Self {
        talent.character
    }
}

impl From<Character> for Talent {
    fn from(character: Character) -> Self {
        let level = match character.skill {
            0 => Character::default().skill,
            level => level.min(9),
        };
        let skill = f32::from(level - 1) / 8.0;
        let [attack, defence] =
            [character.attack, character.defence].map(|n| f32::from(n.clamp(1, 99)) / 100.0);
        let between = |novice: f32, ace: f32| novice + (ace - novice) * skill;
        let is_keen = level >= 7;
        Self {
            character,
            power: between(45.0, 55.0),
            turn_rate: (8.0 + 32.0 * skill * skill) as i32,
            cruise: between(7.0, 19.0) * (0.85 + 0.3 * attack),
            race_pace: 11.0 + 44.0 * skill * skill,
            reaction: between(14.0, 0.0) as u32,
            is_keen,
            plan: if is_keen { SHORT_PLAN } else { LONGEST_PLAN },
            wobble: between(0.3, 0.02),
            lead: between(0.3, 1.0),
            alertness: between(0.1, 1.0),
            mercy: between(0.5, 0.0) * (1.0 - skill),
            cunning: between(0.1, 1.0),
            stand_off: between(330.0, 250.0) - 100.0 * attack,
            boldness: attack / (attack + defence),
            reserve: 0.2 + 0.25 * defence,
        }
    }
}
