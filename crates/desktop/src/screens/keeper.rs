//! When the settings are stored.

use std::time::{Duration, Instant};

use xpilot_formats::Diagnostic;
use xpilot_settings::Settings;

use crate::Studio;

/// So that dragging a slider does not write a file for every step.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Keeper {
    kept: Settings,
    /// These could not be stored, so the next try waits for another change.
    refused: Option<Settings>,
    unkept_since: Option<Instant>,
}

impl Keeper {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            kept: settings.clone(),
            refused: None,
            unkept_since: None,
        }
    }

    pub(super) fn keep(
        &mut self,
        settings: &Settings,
        studio: &dyn Studio,
        at_once: bool,
    ) -> Result<(), Diagnostic> {
        if *settings == self.kept || Some(settings) == self.refused.as_ref() {
            return Ok(());
        }
        if !at_once && self.unkept_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            return Ok(());
        }
        self.unkept_since = None;
        self.refused = Some(settings.clone());
        studio.keep_settings(&self.kept, settings)?;
        (self.kept, self.refused) = (settings.clone(), None);
        Ok(())
    }
}
