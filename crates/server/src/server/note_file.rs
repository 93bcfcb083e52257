//! Pilots' messages for the host, written to a file by a thread of their own.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::SystemTime;

use xpilot_formats::options::Host;

use super::worker::Worker;
use crate::chat::Note;
use crate::listeners::Listeners;
use crate::message::{Audience, not_sent};

/// How many notes may wait for a slow disk.
const MAX_WAITING: usize = 64;

pub(super) struct NoteFile {
    worker: Worker<Note>,
    /// Notes that have been dealt with, and whether each is in the file.
    done: Receiver<(Note, bool)>,
}

impl NoteFile {
    /// `None` if the host names no file.
    pub(super) fn open(host: &Host) -> io::Result<Option<Self>> {
        if host.admin_message_file_name.is_empty() {
            return Ok(None);
        }
        let path = PathBuf::from(&host.admin_message_file_name);
        let limit = u64::try_from(host.admin_message_file_size_limit).unwrap_or(0);
        open(&path)?;
        let (report, done) = mpsc::channel();
        let worker = Worker::spawn("notes", MAX_WAITING, move |notes: Receiver<Note>| {
            for note in notes {
                let outcome = append(&path, limit, &note);
                if let Err(error) = &outcome {
                    tracing::warn!(%error, note = note.entry, "could not add to {}", path.display());
                }
                // A server that is stopping no longer listens.
                let _ = report.send((note, outcome.is_ok()));
            }
        })?;
        Ok(Some(Self { worker, done }))
    }

    /// Each sender is told whether the note is in the file.
    pub(super) fn follow(&self, notes: &mut Vec<Note>, listeners: &mut Listeners) {
        let refused = notes.drain(..).filter_map(|it| self.worker.give(it).err());
        for (note, is_filed) in refused.map(|it| (it, false)).chain(self.done.try_iter()) {
            let failure = || not_sent("the host's file cannot take more");
            let text = if is_filed { note.echo } else { failure() };
            listeners.say(Audience::Pilot(note.pilot), text);
        }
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
