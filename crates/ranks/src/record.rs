//! What is kept of one pilot, and how a duel changes it.

use std::cmp::Ordering;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko::{GlickoConfig, GlickoRating, glicko};

/// A rating is provisional until it rests on this many duels.
const SETTLING_DUELS: u32 = 10;
/// The doubt that each duel adds. With it, a kill between two regulars of one strength moves about 8 points.
const GLICKO: GlickoConfig = GlickoConfig { c: 8.0 };
/// The doubt that a day's absence adds. It is whole again after about a year and a half.
const DOUBT_OF_A_DAY: f64 = 15.0;
/// For how many days of absence a regular's record is safe when the rankings are full.
const SAFE_DAYS: u32 = 365;

/// Counted from 1970. No finer time is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Day(pub u32);

impl Day {
    pub fn today() -> Self {
        let age = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self((age.as_secs() / (24 * 60 * 60)) as u32)
    }
}

/// The order and the types of its fields are the file's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) number: u32,
    pub(crate) nick: String,
    rating: f64,
    deviation: f64,
    duels: u32,
    pub(crate) kills: u32,
    pub(crate) deaths: u32,
    pub(crate) wins: u32,
    pub(crate) laps: u32,
    last_seen: Day,
}

/// A record as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// From 1.
    pub place: usize,
    /// It tells records with one nick apart.
    pub number: u32,
    /// The one that its pilot last flew under.
    pub nick: String,
    pub rating: i32,
    /// The rating rests on few duels, and comes after all that rest on more.
    pub is_provisional: bool,
    pub duels: u32,
    pub kills: u32,
    pub deaths: u32,
    /// Of rounds, races and games.
    pub wins: u32,
}

impl Record {
    pub(crate) fn new(number: u32, today: Day) -> Self {
        let GlickoRating { rating, deviation } = GlickoRating::new();
        Self {
            number,
            nick: String::new(),
            rating,
            deviation,
            duels: 0,
            kills: 0,
            deaths: 0,
            wins: 0,
            laps: 0,
            last_seen: today,
        }
    }

    pub(crate) fn see(&mut self, nick: &str, today: Day) {
        nick.clone_into(&mut self.nick);
        let doubt = DOUBT_OF_A_DAY * f64::from(self.days_away(today)).sqrt();
        self.deviation = (self.deviation.hypot(doubt)).min(GlickoRating::new().deviation);
        self.last_seen = today;
    }

    fn days_away(&self, today: Day) -> u32 {
        today.0.saturating_sub(self.last_seen.0)
    }

    fn is_provisional(&self) -> bool {
        self.duels < SETTLING_DUELS
    }

    /// `other` is as it was before the duel. A settled rating does not move against a provisional
    /// one, so that new keys are no easy prey, and no hidden aces.
    pub(crate) fn duel(&mut self, other: &Self, outcome: Outcomes) {
        if self.is_provisional() || !other.is_provisional() {
            let [own, others] = [&*self, other].map(|it| (it.rating, it.deviation).into());
            let (new, _) = glicko(&own, &others, &outcome, &GLICKO);
            (self.rating, self.deviation) = (new.rating, new.deviation);
            self.duels = self.duels.saturating_add(1);
        }
    }

    /// The better is the lesser. No two are equal.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let class = |it: &Self| (it.is_provisional(), it.duels == 0);
        (class(self).cmp(&class(other)))
            .then(other.rating.total_cmp(&self.rating))
            .then((other.kills, self.number).cmp(&(self.kills, other.number)))
    }

    /// When the rankings are full, the record with the least of this gives way. One with none never does.
    pub(crate) fn worth(&self, today: Day) -> Option<impl Ord + use<>> {
        let is_regular = !self.is_provisional() || self.kills >= SETTLING_DUELS || self.laps > 0;
        let is_safe = is_regular && self.days_away(today) <= SAFE_DAYS;
        (!is_safe).then_some((is_regular, self.last_seen, self.kills, self.number))
    }

    pub(crate) fn row(&self, place: usize) -> Row {
        Row {
            place,
            number: self.number,
            nick: self.nick.clone(),
            rating: self.rating.round() as i32,
            is_provisional: self.is_provisional(),
            duels: self.duels,
            kills: self.kills,
            deaths: self.deaths,
            wins: self.wins,
        }
    }
}
