//! The file that `recordFile` names, written by a thread of its own so that no tick waits for a disk.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

use xpilot_replay::{Take, Writer};

use crate::{Core, StartError};

/// How many takes, of about a second each, may wait for a slow disk.
const MAX_WAITING: usize = 300;

/// Dropping it waits until the recording is complete.
pub(super) struct Archivist {
    /// `None` once the recording has stopped.
    to_write: Option<SyncSender<Take>>,
    thread: Option<JoinHandle<()>>,
}

impl Archivist {
    /// `None` if there is no path.
    pub(super) fn hire(path: String) -> Result<Option<Self>, StartError> {
        if path.is_empty() {
            return Ok(None);
        }
        let writer = File::create_new(&path).and_then(Writer::new);
        let hired = writer.and_then(|writer| {
            let ((to_write, takes), path) = (mpsc::sync_channel(MAX_WAITING), path.clone());
            let builder = thread::Builder::new().name("recording".to_owned());
            let thread = builder.spawn(move || {
                if let Err(error) = write(writer, takes) {
                    tracing::error!(%error, file = path, "the recording has stopped; the game goes on");
                }
            })?;
            Ok(Some(Self {
                to_write: Some(to_write),
                thread: Some(thread),
            }))
        });
        hired.map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => StartError::RecordingExists(path),
            _ => StartError::Recording { path, cause },
        })
    }

    /// Nothing after a lost take could be played, so the first failure ends the recording.
    pub(super) fn collect(&mut self, core: &mut Core) {
        while let (Some(to_write), Some(take)) = (&self.to_write, core.poll_take()) {
            if let Err(refusal) = to_write.try_send(take) {
                if matches!(refusal, TrySendError::Full(_)) {
                    tracing::error!("the recording has stopped, since its disk is minutes behind");
                }
                self.to_write = None;
                core.handle_lost_recording();
            }
        }
    }
}

fn write(mut writer: Writer<File>, takes: Receiver<Take>) -> io::Result<()> {
    takes.iter().try_for_each(|take| writer.write(take))?;
    writer.finish()?.sync_data()
}

impl Drop for Archivist {
    fn drop(&mut self) {
        self.to_write = None;
        // A panic there has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
