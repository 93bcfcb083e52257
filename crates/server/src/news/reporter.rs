//! What is known when an event is put into words.

use xpilot_formats::Map;
use xpilot_formats::options::Rules;
use xpilot_pilot::PilotId;

use crate::message::listing;
use crate::roster::Roster;

/// The roster's standings must be those after the events.
pub(crate) struct Reporter<'a> {
    pub(crate) roster: &'a Roster,
    pub(crate) map: &'a Map,
    pub(crate) rules: &'a Rules,
}

impl Reporter<'_> {
    pub(super) fn nick(&self, pilot: PilotId) -> &str {
        self.roster.nick(pilot)
    }

    pub(super) fn nicks(&self, pilots: &[PilotId]) -> String {
        listing(&Vec::from_iter(pilots.iter().map(|&it| self.nick(it))))
    }
}
