//! Keeping unsaved work in a recovery file, and taking up work that was left in one.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use xpilot_formats::{Diagnostic, counted, printable};
use xpilot_workshop::recovery::{Recovery, TargetFile, Work};

use super::{CHANGED, Dialog, Editable, File, Workspace};

/// Work that an earlier editor left behind. No other editor can take it while this exists.
pub(super) struct RecoveryOffer<D> {
    recovery: Recovery,
    target: Option<TargetFile>,
    document: D,
}

impl<D> RecoveryOffer<D> {
    pub(super) fn text(&self) -> String {
        let name = self
            .target
            .as_ref()
            .map_or("a file with no name yet".into(), |target| {
                printable(&target.path.to_string_lossy())
            });
        let age = self.recovery.written().and_then(|time| time.elapsed().ok());
        let age = match age.unwrap_or_default().as_secs() as usize / 60 {
            0 => "less than a minute".into(),
            minutes @ ..120 => counted(minutes, "minute"),
            minutes @ ..2880 => counted(minutes / 60, "hour"),
            minutes => counted(minutes / 1440, "day"),
        };
        format!("The editor ended with unsaved changes to {name}. The last was made {age} ago.")
    }

    pub(super) fn discard(self) {
        self.recovery.delete();
    }
}

/// Writes the recovery file on another thread, since a large map takes longer than a frame.
pub(super) struct RecoveryWriter<D> {
    /// The unsaved work as it was last sent. `None` is no work, and deletes the file.
    sent: Option<D>,
    sender: Sender<Option<(D, Option<TargetFile>)>>,
    failures: Receiver<Diagnostic>,
    thread: JoinHandle<()>,
}

impl<D: Editable> RecoveryWriter<D> {
    /// It goes on with the recovery file that holds a document already, or else makes one when needed.
    fn start(config: PathBuf, recovered: Option<(Recovery, D)>) -> Self {
        let (mut recovery, sent) = recovered.unzip();
        let (sender, versions) = channel::<Option<(D, _)>>();
        let (complain, failures) = channel();
        let thread = thread::spawn(move || {
            while let Ok(version) = versions.recv() {
                // Of the versions that came during a write, only the newest matters.
                let Some((document, target)) = versions.try_iter().last().unwrap_or(version) else {
                    recovery.take().into_iter().for_each(Recovery::delete);
                    continue;
                };
                // Work that cannot be saved as it is must be kept all the same.
                let bytes = document
                    .to_bytes()
                    .unwrap_or_else(|_| document.plain_text().into());
                let file = recovery
                    .take()
                    .map_or_else(|| Recovery::new(&config, D::ENDING), Ok);
                let written =
                    file.and_then(|it| recovery.insert(it).write(&Work { target, bytes }));
                if let Err(error) = written {
                    // The editor may be gone by now.
                    let _ = complain.send(error);
                }
            }
        });
        Self {
            sent,
            sender,
            failures,
            thread,
        }
    }

    /// Waits until all that was sent is written.
    fn finish(self) {
        drop(self.sender);
        // A panic there has been printed, and must not take the editor along.
        let _ = self.thread.join();
    }
}

impl<D: Editable> Workspace<D> {
    pub(super) fn start_recovery(&mut self, config: &Path) {
        self.writer = Some(RecoveryWriter::start(config.into(), None));
        let mut offers = Vec::new();
        for recovery in Recovery::left_behind(config, D::ENDING) {
            let read = |work: Work| Ok((D::read("the recovery file", &work.bytes)?, work.target));
            match recovery.read().and_then(read) {
                Ok((document, target)) => offers.push(RecoveryOffer {
                    recovery,
                    target,
                    document,
                }),
                Err(error) => self.tell(Err(error)),
            }
        }
        // Work on the file that is open comes first.
        let open = self.target().map(|target| target.path);
        offers.sort_by_key(|offer| offer.target.as_ref().map(|it| &it.path) != open.as_ref());
        self.offer(offers);
    }

    pub(super) fn offer(&mut self, offers: Vec<RecoveryOffer<D>>) {
        self.dialog = (!offers.is_empty()).then_some(Dialog::Recover(offers));
    }

    /// The work becomes one edit of its file, so Undo shows the file as it is saved.
    pub(super) fn recover(
        &mut self,
        RecoveryOffer {
            recovery,
            target,
            document,
        }: RecoveryOffer<D>,
    ) {
        self.begin(D::empty());
        if let Some(target) = target {
            let is_open = self.open(&target.path).is_ok();
            let bytes = self.file.take().and_then(|file| file.bytes);
            let is_changed = is_open && !target.held(bytes.as_deref().unwrap_or_default());
            let (path, caution) = (target.path, is_changed.then_some(CHANGED));
            self.file = Some(File {
                path,
                bytes,
                caution,
            });
        }
        *self.history.edit() = document.clone();
        self.history.commit();
        let resume = |config| RecoveryWriter::start(config, Some((recovery, document)));
        self.writer = self.config.clone().map(resume);
        self.tell(Ok("Your work is back. It is not saved yet.".into()));
    }

    fn target(&self) -> Option<TargetFile> {
        let file = self.file.as_ref()?;
        // A file that needs the author's yes must look changed after the next recovery too.
        let bytes = file.bytes.as_deref().filter(|_| file.caution.is_none());
        Some(TargetFile::new(&file.path, bytes.unwrap_or_default()))
    }

    /// Brings the recovery file up to date, and tells of any failure so far.
    pub(super) fn update_recovery(&mut self) {
        let Some(mut writer) = self.writer.take() else {
            return;
        };
        let unsaved = self.has_unsaved_work().then(|| self.document());
        if unsaved != writer.sent.as_ref() {
            writer.sent = unsaved.cloned();
            // Only a panic ends the thread, and then there is nobody to send to.
            let _ = writer
                .sender
                .send(unsaved.map(|it| (it.clone(), self.target())));
        }
        if let Some(error) = writer.failures.try_iter().last() {
            self.refuse(format!(
                "There is no recovery file, so save often: {}",
                error.message
            ));
        }
        self.writer = Some(writer);
    }
}

/// A signal ends the program with no dialog, so the last edit must be written here.
impl<D: Editable> Drop for Workspace<D> {
    fn drop(&mut self) {
        self.update_recovery();
        self.writer
            .take()
            .into_iter()
            .for_each(RecoveryWriter::finish);
    }
}
