//! Pilots' messages for the host, written to a file by a thread of their own.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use xpilot_formats::options::Host;
use xpilot_pilot::PilotId;

/// How many notes may wait for a slow disk.
const MAX_WAITING: usize = 64;

/// What a pilot has said to `god:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(crate) pilot: PilotId,
    /// As the pilot sees it once it is filed.
    pub(crate) echo: String,
    pub(crate) entry: String,
}

impl Note {
    /// One printable line with the sender's names and address.
    pub fn entry(&self) -> &str {
        &self.entry
    }
}

/// Dropping it waits for the notes that it has been given.
pub(crate) struct Scribe {
    to_write: Option<SyncSender<Note>>,
    done: Receiver<(Note, bool)>,
    thread: Option<JoinHandle<()>>,
}

impl Scribe {
    /// `None` if the host names no file.
    pub(crate) fn hire(host: &Host) -> io::Result<Option<Self>> {
        if host.admin_message_file_name.is_empty() {
            return Ok(None);
        }
        let path = PathBuf::from(&host.admin_message_file_name);
        let limit = u64::try_from(host.admin_message_file_size_limit).unwrap_or(0);
        open(&path)?;
        let (to_write, notes) = mpsc::sync_channel::<Note>(MAX_WAITING);
        let (report, done) = mpsc::channel();
        let thread = thread::Builder::new().name("notes".to_owned()).spawn(move || {
            for note in notes {
                let outcome = append(&path, limit, &note);
                if let Err(error) = &outcome {
                    tracing::warn!(%error, note = note.entry, "could not add to {}", path.display());
                }
                // A server that is stopping no longer listens.
                let _ = report.send((note, outcome.is_ok()));
            }
        })?;
        Ok(Some(Self {
            to_write: Some(to_write),
            done,
            thread: Some(thread),
        }))
    }

    /// Gives the note back if too many are waiting.
    pub(crate) fn take(&self, note: Note) -> Option<Note> {
        let (TrySendError::Full(note) | TrySendError::Disconnected(note)) =
            self.to_write.as_ref()?.try_send(note).err()?;
        Some(note)
    }

    /// Notes that have been dealt with, and whether each is in the file.
    pub(crate) fn finished(&self) -> impl Iterator<Item = (Note, bool)> {
        self.done.try_iter()
    }
}

impl Drop for Scribe {
    fn drop(&mut self) {
        self.to_write = None;
        // A panic there has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn open(path: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).create(true).open(path)
}

/// The file is opened each time, so that the host can empty or move it.
fn append(path: &Path, limit: u64, note: &Note) -> io::Result<()> {
    let line = format!(
        "{} {}\n",
        humantime::format_rfc3339_seconds(SystemTime::now()),
        note.entry
    );
    let mut file = open(path)?;
    if file.metadata()?.len() + line.len() as u64 > limit {
        return Err(io::Error::other("it would pass adminMessageFileSizeLimit"));
    }
    file.write_all(line.as_bytes())
}
