//! When the settings are stored.

use std::time::{Duration, Instant};

use xpilot_formats::Diagnostic;
use xpilot_settings::Settings;

use crate::Services;

/// So that dragging a slider does not write a file for every step.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct SettingsSaver {
    saved: Settings,
    /// These could not be stored, so the next try waits for another change.
    refused: Option<Settings>,
    unsaved_since: Option<Instant>,
}

impl SettingsSaver {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            saved: settings.clone(),
            refused: None,
            unsaved_since: None,
        }
    }

    pub(super) fn save(
        &mut self,
        settings: &Settings,
        services: &dyn Services,
        at_once: bool,
    ) -> Result<(), Diagnostic> {
        if *settings == self.saved || Some(settings) == self.refused.as_ref() {
            return Ok(());
        }
        if !at_once
            && self
                .unsaved_since
                .get_or_insert_with(Instant::now)
                .elapsed()
                < PATIENCE
        {
            return Ok(());
        }
        self.unsaved_since = None;
        self.refused = Some(settings.clone());
        services.keep_settings(&self.saved, settings)?;
        (self.saved, self.refused) = (settings.clone(), None);
        Ok(())
    }
}
