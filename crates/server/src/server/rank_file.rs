//! The rankings, kept by a thread of their own.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use xpilot_ranks::FileError;

use super::worker::Worker;
use crate::{Core, RankJob, RankKeeper, RankOutcome};

/// The core gives at most 20 jobs in a second, so a disk may stall for minutes before any is lost.
const MAX_WAITING: usize = 4096;

/// Dropping it waits until all that it has been given is stored.
pub(super) struct RankFile {
    worker: Worker<RankJob>,
    outcomes: Receiver<RankOutcome>,
}

impl RankFile {
    pub(super) fn open(path: &Path, core: &mut Core) -> Result<Self, FileError> {
        let mut keeper = RankKeeper::open(path)?;
        core.keep_rankings(&keeper);
        let (report, outcomes) = mpsc::channel();
        let worker = Worker::spawn("ranks", MAX_WAITING, move |jobs: Receiver<RankJob>| {
            for first in &jobs {
                let waiting = Vec::from_iter(jobs.try_iter());
                // A server that is stopping no longer listens.
                let _ = report.send(keeper.run([first].into_iter().chain(waiting)));
            }
        })?;
        Ok(Self { worker, outcomes })
    }

    pub(super) fn follow(&self, core: &mut Core) {
        if let Some(Err(_)) = core.poll_rank_job().map(|job| self.worker.give(job)) {
            tracing::warn!("results are lost, since the file of rankings does not keep up");
        }
        (self.outcomes.try_iter()).for_each(|outcome| core.handle_rank_outcome(outcome));
    }
}
