//! What the pages of the menu share.

use std::sync::Arc;

use xpilot_formats::Diagnostic;
use xpilot_records::Records;

use crate::flight::FlightScreen;
use crate::{Services, Startup, Venue};

/// What the pages show and change.
pub(crate) struct MenuData<'a> {
    pub(crate) services: &'a Arc<dyn Services>,
    pub(crate) startup: &'a mut Startup,
    pub(crate) flight: &'a FlightScreen,
    pub(crate) records: &'a Records,
    /// Why they are not being saved.
    pub(crate) records_fault: Option<&'a Diagnostic>,
    pub(crate) is_paused: bool,
    /// Why there is no sound.
    pub(crate) sound_fault: Option<String>,
    /// A test flight has none.
    pub(crate) venue: Option<&'a Venue>,
}

/// An error as the window tells it.
pub(super) fn sentence(error: &Diagnostic) -> String {
    let place = error.place.as_ref().map(|place| format!("{place}: "));
    let help = error.help.as_ref().map(|help| format!(" ({help})"));
    format!(
        "{}{}{}",
        place.unwrap_or_default(),
        error.message,
        help.unwrap_or_default()
    )
}
