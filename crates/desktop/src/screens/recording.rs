//! The key that records.

use super::Screens;
use crate::recorder::ViewRecorder;

impl Screens {
    pub(super) fn toggle_recording(&mut self) {
        let Some(flight) = self.screen.flight_mut() else {
            return;
        };
        let words = match (self.recorder.take(), flight.game()) {
            (Some(mut recorder), _) => recorder.finish(),
            (None, Some(game)) => match ViewRecorder::start(self.services.folder(), game) {
                Ok(recorder) => self.recorder.insert(recorder).beginning(),
                Err(why) => why,
            },
            (None, None) => return,
        };
        flight.cockpit.tell(&words);
        flight.record_with(self.recorder.as_ref());
    }

    /// Takes the recording along to each new flight, and tells the pilot if it has failed.
    pub(super) fn follow_recording(&mut self) {
        if self.recorder.as_ref().is_some_and(ViewRecorder::has_failed) {
            self.toggle_recording();
        } else if let Some(flight) = self.screen.flight_mut() {
            flight.record_with(self.recorder.as_ref());
        }
    }
}
