//! A thread that writes a file, so that no step waits for a disk.

use std::io;
use std::sync::mpsc::TrySendError::{Disconnected, Full};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

/// Dropping it waits until the thread has finished what it has been given.
pub(super) struct Worker<T>(Option<(SyncSender<T>, JoinHandle<()>)>);

impl<T: Send + 'static> Worker<T> {
    /// No more than `room` jobs may wait for it.
    pub(super) fn spawn(
        name: &str,
        room: usize,
        work: impl FnOnce(Receiver<T>) + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, jobs) = mpsc::sync_channel(room);
        let builder = thread::Builder::new().name(name.to_owned());
        Ok(Self(Some((sender, builder.spawn(|| work(jobs))?))))
    }

    /// Gives the job back if too many are waiting, or the thread has ended.
    pub(super) fn give(&self, job: T) -> Result<(), T> {
        let Some((sender, _)) = &self.0 else {
            return Err(job);
        };
        (sender.try_send(job)).map_err(|(Full(job) | Disconnected(job))| job)
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            // A panic there has been printed.
            let _ = thread.join();
        }
    }
}
