//! The records as JSON. A release refuses what it does not know, so that it never saves less than it
//! found. Any new field therefore needs a new version.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xpilot_school::{Medal, Pass};

use crate::records::{LONGEST_NAME, MOST_GHOSTS, MOST_LESSONS, MOST_MAPS};
use crate::{MapRecord, Records};

const VERSION: u32 = 1;
const LONGEST_ID: usize = 32;

/// Why a text gives no records. Whoever keeps that text must leave it as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("they are in format {0}, which needs a later release of XPilot")]
    Newer(u32),
    #[error("they are damaged: {0}")]
    Damaged(String),
    #[error("they are larger than {} MiB", Records::MOST_BYTES >> 20)]
    TooLarge,
}

impl From<serde_json::Error> for ReadError {
    fn from(cause: serde_json::Error) -> Self {
        // It may quote the text.
        Self::Damaged(format!(
            "{:.200}",
            xpilot_formats::printable(&cause.to_string())
        ))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    records_version: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Stored {
    records_version: u32,
    lessons: Vec<StoredPass>,
    maps: Vec<MapRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPass {
    id: String,
    seconds: f32,
    medal: Medal,
}

impl Stored {
    fn fault(&self) -> Option<&'static str> {
        let laps = || self.maps.iter().filter_map(|it| it.lap.as_ref());
        let lessons = self.lessons.iter();
        let mut times = (lessons.clone().map(|it| it.seconds)).chain(laps().map(|it| it.seconds));
        if self.records_version != VERSION {
            Some("there is no such version")
        } else if self.lessons.len() > MOST_LESSONS
            || self.maps.len() > MOST_MAPS
            || laps().filter(|it| it.ghost.is_some()).count() > MOST_GHOSTS
        {
            Some("there are too many")
        } else if !are_ids(lessons.map(|it| &*it.id))
            || !are_ids(self.maps.iter().map(|it| &*it.id.0))
        {
            Some("an id is malformed, or is there twice")
        } else if (self.maps.iter()).any(|it| it.name.chars().count() > LONGEST_NAME) {
            Some("a map's name is too long")
        } else {
            (times.any(|it| !it.is_finite() || it < 0.0)).then_some("a time is out of range")
        }
    }
}

fn are_ids<'a>(mut ids: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = BTreeSet::new();
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    ids.all(|id| id.len() <= LONGEST_ID && id.bytes().all(is_plain) && seen.insert(id))
}

impl Records {
    /// [`write`](Self::write) never gives more.
    pub const MOST_BYTES: usize = 2 << 20;

    /// An empty text has no records.
    ///
    /// # Errors
    /// The text is not what [`write`](Self::write) gives, in this release or an earlier one.
    pub fn read(text: &str) -> Result<Self, ReadError> {
        if text.len() > Self::MOST_BYTES {
            return Err(ReadError::TooLarge);
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let Head { records_version } = serde_json::from_str(text)?;
        if records_version > VERSION {
            return Err(ReadError::Newer(records_version));
        }
        let stored: Stored = serde_json::from_str(text)?;
        if let Some(fault) = stored.fault() {
            return Err(ReadError::Damaged(fault.to_owned()));
        }
        let pass = |StoredPass { id, seconds, medal }| (id, Pass { seconds, medal });
        Ok(Self {
            lessons: stored.lessons.into_iter().map(pass).collect(),
            maps: stored.maps,
        })
    }

    pub fn write(&self) -> String {
        let pass = |(id, Pass { seconds, medal })| StoredPass { id, seconds, medal };
        let stored = Stored {
            records_version: VERSION,
            lessons: self.lessons.iter().cloned().map(pass).collect(),
            maps: self.maps.clone(),
        };
        serde_json::to_string_pretty(&stored).expect("it has only texts and numbers") + "\n"
    }
}
