//! The file that `recordFile` names, written by a thread of its own.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use xpilot_replay::{Take, Writer};

use super::worker::Worker;
use crate::config::StartError;
use crate::core::Core;

/// How many takes, of about a second each, may wait for a slow disk.
const MAX_WAITING: usize = 300;

/// Dropping it waits until the recording is complete.
pub(super) struct RecordFile {
    pub(super) path: PathBuf,
    worker: Worker<Take>,
}

impl RecordFile {
    /// `None` if there is no path. If the file exists, the next free name is taken.
    pub(super) fn open(path: String) -> Result<Option<Self>, StartError> {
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
        let worker = Worker::spawn("recording", MAX_WAITING, move |takes| {
            if let Err(error) = write(writer, takes) {
                tracing::error!(%error, file = name, "the recording has stopped; the game goes on");
            }
        })?;
        Ok(Self { path, worker })
    }

    /// Nothing after a lost take could be played, so the first failure ends the recording.
    pub(super) fn follow(&self, core: &mut Core) {
        while let Some(take) = core.poll_take() {
            if self.worker.give(take).is_err() {
                tracing::error!(
                    "the recording has stopped, since its file has failed or is minutes behind"
                );
                core.handle_lost_recording();
            }
        }
    }
}

fn write(mut writer: Writer<File>, takes: Receiver<Take>) -> io::Result<()> {
    takes.iter().try_for_each(|take| writer.write(take))?;
    writer.finish()?.sync_data()
}
