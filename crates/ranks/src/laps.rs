//! The fastest laps of a course.

use serde::{Deserialize, Serialize};
use xpilot_wire::Badge;

use crate::Day;

/// How many pilots' laps a course keeps.
const MAX_LAPS: usize = 100;

/// A pilot's fastest lap, as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lap {
    pub nick: String,
    /// Of the pilot's record.
    pub number: u32,
    pub millis: u32,
}

/// Of one course. The order and the types of its fields are the file's format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Laps {
    pub(crate) last_flown: Day,
    /// Milliseconds and a badge, the fastest first.
    fastest: Vec<(u32, [u8; 32])>,
}

impl Laps {
    pub(crate) fn new(today: Day) -> Self {
        Self {
            last_flown: today,
            fastest: Vec::new(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, Badge)> {
        (self.fastest.iter()).map(|&(millis, badge)| (millis, Badge(badge)))
    }

    pub(crate) fn of(&self, badge: Badge) -> Option<u32> {
        Some(self.iter().find(|it| it.1 == badge)?.0)
    }

    /// Gives whether it is faster than all before it.
    pub(crate) fn add(&mut self, badge: Badge, millis: u32) -> bool {
        if self.of(badge).is_some_and(|best| best <= millis) {
            return false;
        }
        self.remove(badge);
        let index = self.fastest.partition_point(|it| it.0 <= millis);
        self.fastest.insert(index, (millis, badge.0));
        self.fastest.truncate(MAX_LAPS);
        index == 0
    }

    /// Gives whether the pilot had a lap.
    pub(crate) fn remove(&mut self, badge: Badge) -> bool {
        let before = self.fastest.len();
        self.fastest.retain(|it| it.1 != badge.0);
        self.fastest.len() < before
    }
}
