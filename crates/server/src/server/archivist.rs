//! The file that `recordFile` names, written by a thread of its own so that no tick waits for a disk.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

use xpilot_replay::{Take, Writer};

use crate::{Core, StartError};

/// How many takes, of about a second each, may wait for a slow disk.
const MAX_WAITING: usize = 300;

/// Dropping it waits until the recording is complete.
pub(super) struct Archivist {
    pub(super) path: PathBuf,
    /// `None` once the recording has stopped.
    to_write: Option<SyncSender<Take>>,
    thread: Option<JoinHandle<()>>,
}

impl Archivist {
    /// `None` if there is no path. If the file exists, the next free name is taken.
    pub(super) fn hire(path: String) -> Result<Option<Self>, StartError> {
        if path.is_empty() {
            return Ok(None);
        }
        Self::start(Path::new(&path))
            .map(Some)
            .map_err(|cause| StartError::Recording { path, cause })
    }

    fn start(wanted: &Path) -> io::Result<Self> {
        let (file, path) = xpilot_replay::create_file(wanted)?;
        let (writer, name) = (Writer::new(file)?, path.display().to_string());
        if path == wanted {
            tracing::info!("recording to {name}");
        } else {
            tracing::warn!("{} exists, so recording to {name}", wanted.display());
        }
        let (to_write, takes) = mpsc::sync_channel(MAX_WAITING);
        let builder = thread::Builder::new().name("recording".to_owned());
        let thread = builder.spawn(move || {
            if let Err(error) = write(writer, takes) {
                tracing::error!(%error, file = name, "the recording has stopped; the game goes on");
            }
        })?;
        Ok(Self {
            path,
            to_write: Some(to_write),
            thread: Some(thread),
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
