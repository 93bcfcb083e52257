//! A browser's records. Its page stores their text, and shows it here to have it read or added to.
//! The gateway keeps none of it.

use serde::{Deserialize, Serialize};
use xpilot_cockpit::{Lesson, Medal, Records, next_lesson, syllabus};
use xpilot_formats::printable;
use xpilot_records::MapId;

/// The body of `POST /records`.
#[derive(Deserialize)]
pub(crate) struct Question {
    stored: String,
    /// What a session has told the page to add.
    #[serde(default)]
    earned: String,
    /// The race that is being flown.
    course: Option<MapId>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Answer {
    /// The page must leave its text as it is.
    Unreadable { why: String },
    Read {
        /// The new text to store, if there is one.
        keep: Option<String>,
        /// The part that a cockpit needs on that map.
        excerpt: String,
        is_newcomer: bool,
        next_lesson: &'static str,
        lessons: Vec<LessonRow>,
        maps: Vec<MapRow>,
    },
}

#[derive(Serialize)]
pub(crate) struct LessonRow {
    id: &'static str,
    title: &'static str,
    /// The best medal and time.
    pass: Option<(Medal, f32)>,
}

#[derive(Serialize)]
pub(crate) struct MapRow {
    name: String,
    lap: Option<f32>,
    played: u32,
    won: u32,
    kills: u32,
    deaths: u32,
}

impl Question {
    pub(crate) fn answer(&self) -> Answer {
        let mut records = match Records::read(&self.stored) {
            Ok(records) => records,
            Err(why) => {
                return Answer::Unreadable {
                    why: why.to_string(),
                };
            }
        };
        let earned = Records::read(&self.earned).ok().filter(|it| !it.is_empty());
        let keep = earned.map(|earned| {
            records.add(&earned);
            records.write()
        });
        let lesson = |lesson: &'static Lesson| LessonRow {
            id: &lesson.id,
            title: &lesson.title,
            pass: records.lesson(&lesson.id).map(|it| (it.medal, it.seconds)),
        };
        let maps = records.maps().iter().map(|map| MapRow {
            name: printable(&map.name),
            lap: map.lap.as_ref().map(|it| it.seconds),
            played: map.totals.played,
            won: map.totals.won,
            kills: map.totals.kills,
            deaths: map.totals.deaths,
        });
        Answer::Read {
            keep,
            is_newcomer: records.is_newcomer(),
            next_lesson: &next_lesson(&records).id,
            lessons: syllabus().iter().map(|it| lesson(it)).collect(),
            maps: maps.collect(),
            excerpt: self.excerpt(records),
        }
    }

    fn excerpt(&self, mut records: Records) -> String {
        records.retain_maps(|it| Some(&it.id) == self.course.as_ref());
        records.write()
    }
}
