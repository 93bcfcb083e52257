//! The pilot's records. They are saved by a thread, since a best lap comes in the middle of a race.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use xpilot_formats::Diagnostic;
use xpilot_records::Records;

use crate::Services;

/// Dropping it waits until all is saved.
pub(super) struct RecordKeeper {
    pub(super) records: Records,
    /// Why they are not being saved.
    pub(super) fault: Option<Diagnostic>,
    news: Option<Sender<Records>>,
    /// There is one for each piece of news, and so many are yet to come.
    outcomes: Receiver<Result<Records, Diagnostic>>,
    awaited: usize,
    thread: Option<JoinHandle<()>>,
}

impl RecordKeeper {
    pub(super) fn new(services: &Arc<dyn Services>) -> Self {
        let ((news, inbox), (outbox, outcomes)) = (mpsc::channel(), mpsc::channel());
        let (stored, services) = (services.records(), Arc::clone(services));
        let save = move || {
            let mut unsaved = Records::default();
            for earned in inbox {
                unsaved.add(&earned);
                let outcome = services.keep_records(&unsaved);
                match &outcome {
                    Ok(_) => unsaved = Records::default(),
                    Err(error) => tracing::warn!("{}", error.message),
                }
                let _ = outbox.send(outcome);
            }
            // The fault may have been mended since, and it has been reported.
            if !unsaved.is_empty() {
                let _ = services.keep_records(&unsaved);
            }
        };
        Self {
            fault: stored.as_ref().err().cloned(),
            records: stored.unwrap_or_default(),
            news: Some(news),
            outcomes,
            awaited: 0,
            thread: Some(thread::spawn(save)),
        }
    }

    pub(super) fn add(&mut self, earned: Records) {
        self.records.add(&earned);
        let is_sent = self.news.as_ref().is_some_and(|it| it.send(earned).is_ok());
        self.awaited += usize::from(is_sent);
    }

    /// Takes in what other windows have saved. Gives a fault when it first comes up.
    pub(super) fn follow(&mut self) -> Option<&Diagnostic> {
        let outcome = self.outcomes.try_recv().ok()?;
        self.awaited -= 1;
        let was_sound =
            std::mem::replace(&mut self.fault, outcome.as_ref().err().cloned()).is_none();
        if let (Ok(stored), 0) = (outcome, self.awaited) {
            self.records = stored;
        }
        self.fault.as_ref().filter(|_| was_sound)
    }
}

impl Drop for RecordKeeper {
    fn drop(&mut self) {
        self.news = None;
        // A panic there has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
