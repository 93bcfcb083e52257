//! The records, and how new ones join them.

use serde::{Deserialize, Serialize};
use xpilot_formats::printable;
use xpilot_school::Pass;

use crate::{Ghost, MapId};

/// Beyond these, what was flown longest ago gives way. They keep the text within a browser's storage.
pub(crate) const MOST_LESSONS: usize = 1000;
pub(crate) const MOST_MAPS: usize = 1000;
pub(crate) const MOST_GHOSTS: usize = 100;
/// In characters.
pub(crate) const LONGEST_NAME: usize = 40;
/// A pilot with so many kills needs no offer of lessons.
const VETERAN_KILLS: u64 = 10;

/// All that one pilot has achieved, or just the part that is new.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Records {
    /// By the lesson's id. In both lists the latest comes first.
    pub(crate) lessons: Vec<(String, Pass)>,
    pub(crate) maps: Vec<MapRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MapRecord {
    pub id: MapId,
    /// As it was when last flown.
    pub name: String,
    pub totals: Totals,
    /// The best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lap: Option<Lap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lap {
    pub seconds: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ghost: Option<Ghost>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Totals {
    /// Rounds and races, and games that had neither.
    pub played: u32,
    pub won: u32,
    pub kills: u32,
    pub deaths: u32,
    pub shots: u32,
    pub hits: u32,
}

impl Totals {
    /// From 0 to 1. `None` for a pilot who has not fired.
    pub fn accuracy(self) -> Option<f32> {
        (self.shots > 0).then(|| (self.hits as f32 / self.shots as f32).min(1.0))
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        self.combine(other, u32::saturating_add)
    }

    /// No count falls below 0.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        self.combine(other, u32::saturating_sub)
    }

    fn combine(self, other: Self, how: fn(u32, u32) -> u32) -> Self {
        Self {
            played: how(self.played, other.played),
            won: how(self.won, other.won),
            kills: how(self.kills, other.kills),
            deaths: how(self.deaths, other.deaths),
            shots: how(self.shots, other.shots),
            hits: how(self.hits, other.hits),
        }
    }
}

impl MapRecord {
    /// With nothing achieved yet.
    pub fn new(id: MapId, name: &str) -> Self {
        Self {
            id,
            name: printable(name.trim()).chars().take(LONGEST_NAME).collect(),
            totals: Totals::default(),
            lap: None,
        }
    }
}

impl Records {
    pub fn is_empty(&self) -> bool {
        self.lessons.is_empty() && self.maps.is_empty()
    }

    /// Whether the pilot has yet to pass a lesson, or to show that they need none.
    pub fn is_newcomer(&self) -> bool {
        let kills = self.maps.iter().map(|it| u64::from(it.totals.kills));
        self.lessons.is_empty() && kills.sum::<u64>() < VETERAN_KILLS
    }

    /// The best time and the best medal.
    pub fn lesson(&self, id: &str) -> Option<Pass> {
        self.lessons.iter().find(|it| it.0 == id).map(|it| it.1)
    }

    /// The one that was flown last comes first.
    pub fn maps(&self) -> &[MapRecord] {
        &self.maps
    }

    pub fn map(&self, id: &MapId) -> Option<&MapRecord> {
        self.maps.iter().find(|it| it.id == *id)
    }

    pub fn retain_maps(&mut self, keep: impl FnMut(&MapRecord) -> bool) {
        self.maps.retain(keep);
    }

    /// The better of two passes or laps stays, and totals add up. So add each piece of news only once.
    pub fn add(&mut self, news: &Self) {
        for (id, pass) in news.lessons.iter().rev() {
            self.add_pass(id, *pass);
        }
        for map in news.maps.iter().rev() {
            self.add_map(map.clone());
        }
    }

    /// `id` is a [`Lesson`](xpilot_school::Lesson)'s.
    pub fn add_pass(&mut self, id: &str, mut pass: Pass) {
        if let Some((_, old)) = self.lessons.extract_if(.., |it| it.0 == id).next() {
            pass.seconds = pass.seconds.min(old.seconds);
            pass.medal = pass.medal.max(old.medal);
        }
        self.lessons.insert(0, (id.to_owned(), pass));
        self.lessons.truncate(MOST_LESSONS);
    }

    pub fn add_map(&mut self, mut map: MapRecord) {
        if let Some(old) = self.maps.extract_if(.., |it| it.id == map.id).next() {
            map.totals = map.totals.plus(old.totals);
            let laps = map.lap.into_iter().chain(old.lap);
            map.lap = laps.min_by(|one, other| one.seconds.total_cmp(&other.seconds));
        }
        if self.maps.len() == MOST_MAPS {
            // Every wild map is a new one, and those must not push out a best lap.
            let without_lap = self.maps.iter().rposition(|it| it.lap.is_none());
            self.maps.remove(without_lap.unwrap_or(MOST_MAPS - 1));
        }
        self.maps.insert(0, map);
        let ghosts = (self.maps.iter_mut()).filter_map(|it| Some(&mut it.lap.as_mut()?.ghost));
        for ghost in ghosts.filter(|it| it.is_some()).skip(MOST_GHOSTS) {
            *ghost = None;
        }
    }
}
