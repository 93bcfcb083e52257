//! Slow work, off the window's thread.

use std::sync::{Arc, OnceLock};
use std::thread;

use eframe::egui::Context;
use xpilot_formats::Diagnostic;

/// Dropping it lets the work run out unheard.
pub(super) struct Task<T>(Arc<OnceLock<Result<T, Diagnostic>>>);

impl<T: Send + Sync + 'static> Task<T> {
    pub(super) fn start(
        context: &Context,
        work: impl FnOnce() -> Result<T, Diagnostic> + Send + 'static,
    ) -> Self {
        let outcome = Arc::new(OnceLock::new());
        let (slot, context) = (Arc::clone(&outcome), context.clone());
        let started = thread::Builder::new()
            .name("menu".to_owned())
            .spawn(move || {
                slot.get_or_init(work);
                context.request_repaint();
            });
        if let Err(cause) = started {
            outcome.get_or_init(|| Err(Diagnostic::error("no-thread", cause.to_string())));
        }
        Self(outcome)
    }

    /// `None` until it is done.
    pub(super) fn outcome(&self) -> Option<Result<&T, &Diagnostic>> {
        self.0.get().map(Result::as_ref)
    }
}
