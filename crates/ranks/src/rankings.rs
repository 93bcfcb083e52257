//! All records, what changes them, and what can be asked of them.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use skillratings::Outcomes;
use xpilot_wire::{Badge, ServerId};

use crate::file::{Contents, RankFile};
use crate::laps::Laps;
use crate::record::Record;
use crate::{Day, FileError, Lap, MapId, Row};

/// Keys cost nothing to make, so this is what bounds the file.
pub const MAX_PILOTS: usize = 200_000;
/// One more takes the place of the course that was flown longest ago.
const MAX_COURSES: usize = 1000;
const ROWS_ON_A_BOARD: usize = 50;
const LAPS_ON_A_BOARD: usize = 10;

#[derive(Clone, Debug)]
pub struct Pilot {
    pub badge: Badge,
    pub nick: String,
}

/// A pilot gets a record with their first one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Deed {
    Kill(Pilot),
    Death(Pilot),
    /// Of a round, a race or a game.
    Win(Pilot),
    /// The only one that moves ratings.
    Duel {
        winner: Pilot,
        loser: Pilot,
    },
}

/// The top of the rankings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// How many have a record.
    pub pilots: usize,
    /// The best first.
    pub best: Vec<Row>,
    /// Of one course, the fastest first.
    pub laps: Vec<Lap>,
}

/// Changes reach the file only with [`save`](Self::save).
#[derive(Debug)]
pub struct Rankings {
    file: RankFile,
    contents: Contents,
    unsaved_pilots: BTreeSet<Badge>,
    unsaved_courses: BTreeSet<MapId>,
    last_number: u32,
    max_pilots: usize,
}

impl Rankings {
    /// The file is made if there is none, and no other program can open it until this is dropped.
    ///
    /// # Errors
    /// It is damaged, is from a later release, is in use, or cannot be read and written.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (file, contents) = RankFile::open(path)?;
        let numbers = contents.pilots.values().map(|it| it.number);
        Ok(Self {
            last_number: numbers.max().unwrap_or(0),
            file,
            contents,
            unsaved_pilots: BTreeSet::new(),
            unsaved_courses: BTreeSet::new(),
            max_pilots: MAX_PILOTS,
        })
    }

    /// Pilots' badges are made for it.
    pub fn server(&self) -> ServerId {
        self.contents.server
    }

    /// # Errors
    /// The file cannot be written. The changes are then kept for the next call.
    pub fn save(&mut self) -> Result<(), FileError> {
        let (pilots, courses) = (&mut self.unsaved_pilots, &mut self.unsaved_courses);
        if !pilots.is_empty() || !courses.is_empty() {
            self.file.save(&self.contents, &*pilots, &*courses)?;
            pilots.clear();
            courses.clear();
        }
        Ok(())
    }

    pub fn note(&mut self, deed: &Deed, today: Day) {
        match deed {
            Deed::Kill(pilot) => _ = self.count(pilot, |it| &mut it.kills, today),
            Deed::Death(pilot) => _ = self.count(pilot, |it| &mut it.deaths, today),
            Deed::Win(pilot) => _ = self.count(pilot, |it| &mut it.wins, today),
            Deed::Duel { winner, loser } => {
                let before = [winner, loser].map(|it| self.record_of(it, today).cloned());
                let [Some(winners), Some(losers)] = before else {
                    return;
                };
                for (pilot, other, outcome) in [
                    (winner, losers, Outcomes::WIN),
                    (loser, winners, Outcomes::LOSS),
                ] {
                    if let Some(record) = self.contents.pilots.get_mut(&pilot.badge) {
                        record.duel(&other, outcome);
                    }
                }
            }
        }
    }

    /// Gives whether it is the fastest lap of the course so far.
    pub fn note_lap(&mut self, pilot: &Pilot, course: &MapId, millis: u32, today: Day) -> bool {
        if self.count(pilot, |it| &mut it.laps, today).is_none() {
            return false;
        }
        let courses = &mut self.contents.courses;
        if courses.len() >= MAX_COURSES
            && !courses.contains_key(course)
            && let Some((oldest, _)) = courses.iter().min_by_key(|(_, it)| it.last_flown)
        {
            let oldest = oldest.clone();
            courses.remove(&oldest);
            self.unsaved_courses.insert(oldest);
        }
        self.unsaved_courses.insert(course.clone());
        let laps = courses.entry(course.clone()).or_insert(Laps::new(today));
        laps.last_flown = today;
        laps.add(pilot.badge, millis)
    }

    fn count(
        &mut self,
        pilot: &Pilot,
        total: fn(&mut Record) -> &mut u32,
        today: Day,
    ) -> Option<()> {
        let total = total(self.record_of(pilot, today)?);
        *total = total.saturating_add(1);
        Some(())
    }

    /// To be changed. `None` if the pilot is new, and nobody need give way.
    fn record_of(&mut self, pilot: &Pilot, today: Day) -> Option<&mut Record> {
        let pilots = &self.contents.pilots;
        if pilots.len() >= self.max_pilots && !pilots.contains_key(&pilot.badge) {
            let spare = pilots.iter();
            let spare = spare.filter_map(|(&badge, it)| Some((it.worth(today)?, badge)));
            self.remove(spare.min()?.1);
        }
        self.unsaved_pilots.insert(pilot.badge);
        let record = self.contents.pilots.entry(pilot.badge).or_insert_with(|| {
            self.last_number = self.last_number.wrapping_add(1);
            Record::new(self.last_number, today)
        });
        record.see(&pilot.nick, today);
        Some(record)
    }

    /// With all their laps.
    pub fn remove(&mut self, badge: Badge) {
        self.contents.pilots.remove(&badge);
        self.unsaved_pilots.insert(badge);
        for (course, laps) in &mut self.contents.courses {
            if laps.remove(badge) {
                self.unsaved_courses.insert(course.clone());
            }
        }
    }

    /// The record that `#NUMBER` names, or else all with that nick in any letter case, the best first.
    pub fn find(&self, name: &str) -> Vec<Badge> {
        let number = name.strip_prefix('#').and_then(|it| it.parse::<u32>().ok());
        let nick = || name.chars().flat_map(char::to_lowercase);
        let is_meant = |record: &Record| match number {
            Some(number) => record.number == number,
            None => (record.nick.chars().flat_map(char::to_lowercase)).eq(nick()),
        };
        let mut found = Vec::from_iter(self.contents.pilots.iter().filter(|it| is_meant(it.1)));
        found.sort_unstable_by(|a, b| a.1.compare(b.1));
        found.into_iter().map(|(&badge, _)| badge).collect()
    }

    pub fn row(&self, badge: Badge) -> Option<Row> {
        let record = self.contents.pilots.get(&badge)?;
        let all = self.contents.pilots.values();
        Some(record.row(1 + all.filter(|it| it.compare(record).is_lt()).count()))
    }

    /// In milliseconds, if it is among those that the course keeps.
    pub fn best_lap(&self, badge: Badge, course: &MapId) -> Option<u32> {
        self.contents.courses.get(course)?.of(badge)
    }

    pub fn board(&self, course: Option<&MapId>) -> Board {
        let pilots = &self.contents.pilots;
        let mut best = Vec::from_iter(pilots.values());
        if best.len() > ROWS_ON_A_BOARD {
            best.select_nth_unstable_by(ROWS_ON_A_BOARD, |a, b| a.compare(b));
            best.truncate(ROWS_ON_A_BOARD);
        }
        best.sort_unstable_by(|a, b| a.compare(b));
        let laps = course.and_then(|it| self.contents.courses.get(it));
        let laps = (laps.into_iter().flat_map(Laps::iter)).filter_map(|(millis, badge)| {
            let record = pilots.get(&badge)?;
            Some(Lap {
                nick: record.nick.clone(),
                number: record.number,
                millis,
            })
        });
        Board {
            pilots: pilots.len(),
            best: (1..).zip(best).map(|(place, it)| it.row(place)).collect(),
            laps: laps.take(LAPS_ON_A_BOARD).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_new_keys_displaces_only_its_own_kind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ranks");
        let mut rankings = Rankings::open(&path).unwrap();
        rankings.max_pilots = 3;
        let pilot = |number: u8| Pilot {
            badge: Badge([number; 32]),
            nick: number.to_string(),
        };
        let nicks =
            |it: &Rankings| Vec::from_iter(it.board(None).best.into_iter().map(|it| it.nick));
        let make_regular = |rankings: &mut Rankings, number, day| {
            (0..10).for_each(|_| rankings.note(&Deed::Kill(pilot(number)), Day(day)));
        };
        make_regular(&mut rankings, 1, 0);
        (2..200).for_each(|it| rankings.note(&Deed::Death(pilot(it)), Day(300)));
        assert_eq!(nicks(&rankings), ["1", "198", "199"]);

        (198..=200).for_each(|it| make_regular(&mut rankings, it, 365));
        assert_eq!(nicks(&rankings), ["1", "198", "199"]);
        make_regular(&mut rankings, 200, 366);
        rankings.save().unwrap();
        drop(rankings);
        assert_eq!(
            nicks(&Rankings::open(&path).unwrap()),
            ["198", "199", "200"]
        );
    }
}
