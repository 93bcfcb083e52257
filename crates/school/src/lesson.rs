//! A lesson, with nothing left to resolve.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xpilot_formats::Map;
use xpilot_formats::options::{Rules, Setting};
use xpilot_goals::Goal;
use xpilot_pilot::{Item, Key};

use crate::Words;

/// [`Lesson::read`] makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lesson {
    /// What its records are kept under: a built-in lesson's name, or else a digest of its two files.
    pub id: String,
    pub title: String,
    /// It has a base, and the pilot starts on the first.
    pub map: Arc<Map>,
    pub rules: Rules,
    pub robots: usize,
    /// The most seconds that earn each medal. Any slower pass earns bronze.
    pub gold: f32,
    pub silver: f32,
    /// In order. There is at least one.
    pub exercises: Vec<Exercise>,
    /// Said to a pilot who has passed.
    pub farewell: Words,
}

/// One thing to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exercise {
    pub goal: Goal,
    pub words: Words,
    /// The place to mark, where the author has named one.
    pub mark: Option<Vec2>,
    /// Of the mark, in pixels.
    pub radius: f32,
    /// Seconds for which the goal must stay met.
    pub hold: f32,
    /// The goal counts only if this key has just been used.
    pub with: Option<Key>,
    pub supply: Option<Supply>,
    /// They take effect as the exercise begins.
    pub rules: Vec<Setting>,
}

/// A pack that lies ready whenever the pilot needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Supply {
    pub item: Item,
    pub count: u8,
    pub place: Vec2,
}

/// A better medal is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
}

impl Lesson {
    pub fn medal(&self, seconds: f32) -> Medal {
        if seconds <= self.gold {
            Medal::Gold
        } else if seconds <= self.silver {
            Medal::Silver
        } else {
            Medal::Bronze
        }
    }
}

impl fmt::Display for Medal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bronze => "bronze",
            Self::Silver => "silver",
            Self::Gold => "gold",
        })
    }
}
