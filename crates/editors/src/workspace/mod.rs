//! What both editors have: a document with its history and its file, and the care not to lose either.

mod bars;
mod chooser;
mod dialogs;
mod recovery;

use std::path::{Path, PathBuf};

use xpilot_formats::document::Document;
use xpilot_formats::{Diagnostic, printable};
use xpilot_workshop::disk;
use xpilot_workshop::edit::History;
use xpilot_workshop::own_files::OwnFiles;

use crate::{Browse, Request};
use chooser::Chooser;
use recovery::{RecoveryOffer, RecoveryWriter};

/// How many robots a test flight has until the author chooses.
const ROBOTS: usize = 2;

const CHANGED: &str = "was changed by another program";

/// A kind of document that has an editor.
pub(crate) trait Editable: Document + Send + 'static {
    /// The file name's usual ending, without its dot.
    const ENDING: &'static str;

    fn empty() -> Self;

    /// Refuses a name that is meant for another kind of file, so that none is opened or replaced.
    fn check_name(_path: &Path) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn own_files(config: &Path) -> OwnFiles;

    /// The author's work as text, even if the file cannot be written as it is meant.
    fn plain_text(&self) -> String;
}

pub(crate) struct Workspace<D: Editable> {
    pub(crate) history: History<D>,
    pub(crate) robots: usize,
    /// The pilot's config folder. Without it there is no recovery file, and so no writer.
    config: Option<PathBuf>,
    writer: Option<RecoveryWriter<D>>,
    browse: Browse,
    saved: D,
    /// The latest version whose characters its encoding has.
    encodable: D,
    file: Option<File>,
    dialog: Option<Dialog<D>>,
    /// Whether a dialog or a menu was open as this frame began.
    is_covered: bool,
    news: Option<Result<String, Diagnostic>>,
    event: Option<Event>,
}

struct File {
    path: PathBuf,
    /// As we last read or wrote them. `None` if it was not there.
    bytes: Option<Vec<u8>>,
    /// Why it is not to be replaced unasked.
    caution: Option<&'static str>,
}

/// What the editor has to act on.
pub(crate) enum Event {
    /// There is another document in the workspace.
    Began,
    TestFlight,
    Leave(Request),
}

/// What follows once the work is safe.
enum Then<D> {
    Stay,
    ChooseFile,
    Begin(D),
    Leave(Request),
}

enum Dialog<D> {
    Unsaved(Then<D>),
    Open(Chooser),
    SaveAs(Chooser, Then<D>),
    /// With what there is to say against it.
    Replace(PathBuf, &'static str, Then<D>),
    NotSaved(Diagnostic, Then<D>),
    /// It asks about the first, and is never empty.
    Recover(Vec<RecoveryOffer<D>>),
    /// The document after an edit, what that edit throws away, and the answer that allows it.
    Loss(D, String, &'static str),
    /// The last edit brought in a character that the file's encoding lacks.
    Lacking(char),
}

impl<D: Editable> Workspace<D> {
    pub(crate) fn new(document: D) -> Self {
        Self {
            history: History::new(document.clone()),
            robots: ROBOTS,
            config: None,
            writer: None,
            browse: Browse::CurrentFolder,
            encodable: document.clone(),
            saved: document,
            file: None,
            dialog: None,
            is_covered: false,
            news: None,
            event: None,
        }
    }

    pub(crate) fn keep_work_in(&mut self, config: &Path, browse: Browse) {
        (self.config, self.browse) = (Some(config.into()), browse);
        self.start_recovery(config);
    }

    /// The document as its file has it.
    pub(crate) fn saved(&self) -> &D {
        &self.saved
    }

    /// For an edit that throws something away. It is made if the author answers with the `verb`.
    pub(crate) fn ask_before(&mut self, edited: D, loss: String, verb: &'static str) {
        self.dialog = Some(Dialog::Loss(edited, loss, verb));
    }

    pub(crate) fn document(&self) -> &D {
        self.history.now()
    }

    pub(crate) fn has_unsaved_work(&self) -> bool {
        *self.document() != self.saved
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.has_unsaved_work() { "*" } else { "" };
        format!("{mark}{}", self.file_name())
    }

    fn file_name(&self) -> String {
        let name = self.file.as_ref().and_then(|file| file.path.file_name());
        name.map_or_else(
            || format!("untitled.{}", D::ENDING),
            |name| printable(&name.to_string_lossy()),
        )
    }

    /// Whether the pointer and the keys are for a dialog or a menu.
    pub(crate) fn is_covered(&self) -> bool {
        self.is_covered || self.dialog.is_some()
    }

    pub(crate) fn tell(&mut self, news: Result<String, Diagnostic>) {
        self.news = Some(news);
    }

    pub(crate) fn refuse(&mut self, why: impl ToString) {
        self.tell(Err(Diagnostic::warning("not-done", why.to_string())));
    }

    pub(crate) fn take_event(&mut self) -> Option<Event> {
        self.event.take()
    }

    pub(crate) fn ask_to_quit(&mut self) {
        self.once_safe(Then::Leave(Request::Quit));
    }

    /// Saving over the file will need the author's yes. `why` follows its name in a sentence.
    pub(crate) fn protect_file(&mut self, why: &'static str) {
        self.tell(Ok(format!("{} {why}.", self.file_name())));
        if let Some(file) = &mut self.file {
            file.caution = Some(why);
        }
    }

    /// Opens the file, with or without its usual ending. If there is none, it takes the `example`
    /// of that name, or else the name is for the document that is in the workspace.
    pub(crate) fn open_or_name(
        &mut self,
        path: &Path,
        example: Option<D>,
    ) -> Result<(), Diagnostic> {
        D::check_name(path)?;
        let usual = self.with_ending(path.into());
        if !matches!(usual.try_exists(), Ok(false)) {
            return self.open(&usual);
        }
        if let Some(example) = example {
            self.begin(example);
        } else {
            self.file = Some(File {
                path: usual,
                bytes: None,
                caution: None,
            });
            self.tell(Ok(format!("{} is a new file.", self.file_name())));
        }
        Ok(())
    }

    fn with_ending(&self, mut path: PathBuf) -> PathBuf {
        if path.extension().is_none() && !path.exists() {
            path.set_extension(D::ENDING);
        }
        path
    }

    fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
        D::check_name(path)?;
        let bytes = disk::read(path)?;
        self.begin(D::read(&path.to_string_lossy(), &bytes)?);
        self.file = Some(File {
            path: path.into(),
            caution: None,
            bytes: Some(bytes),
        });
        Ok(())
    }

    fn begin(&mut self, document: D) {
        self.history = History::new(document.clone());
        self.encodable = document.clone();
        (self.saved, self.file, self.event) = (document, None, Some(Event::Began));
    }

    fn check_encoding(&mut self) {
        if self.dialog.is_none() && *self.document() != self.encodable {
            match self.document().lacking_character() {
                Some(lacking) => self.dialog = Some(Dialog::Lacking(lacking)),
                None => self.encodable = self.document().clone(),
            }
        }
    }

    fn once_safe(&mut self, then: Then<D>) {
        if self.has_unsaved_work() {
            self.dialog = Some(Dialog::Unsaved(then));
        } else {
            self.proceed(then);
        }
    }

    fn proceed(&mut self, then: Then<D>) {
        match then {
            Then::Stay => {}
            Then::ChooseFile => self.dialog = Some(Dialog::Open(self.chooser(String::new()))),
            Then::Begin(document) => self.begin(document),
            Then::Leave(request) => {
                // The work is saved or given up, so nothing is left to recover.
                self.saved = self.document().clone();
                self.event = Some(Event::Leave(request));
            }
        }
    }

    fn chooser(&self, name: String) -> Chooser {
        let own_folder = || {
            let own = self
                .own_files()
                .filter(|_| self.browse == Browse::OwnFolder)?;
            disk::make_folder(own.folder()).ok()?;
            Some(own.folder().join("file"))
        };
        let beside = self.file.as_ref().map(|file| file.path.clone());
        Chooser::new(beside.or_else(own_folder).as_deref(), name, D::ENDING)
    }

    fn own_files(&self) -> Option<OwnFiles> {
        self.config.as_deref().map(D::own_files)
    }

    fn save(&mut self, then: Then<D>) {
        match &self.file {
            Some(file) => self.save_to(file.path.clone(), then),
            None => self.save_as(then),
        }
    }

    fn save_as(&mut self, then: Then<D>) {
        self.dialog = Some(Dialog::SaveAs(self.chooser(self.file_name()), then));
    }

    /// What the file held when we last read or wrote it, if it is the document's own.
    fn known_bytes(&self, path: &Path) -> Option<&[u8]> {
        let whole = |path| std::path::absolute(path).ok();
        let own = self
            .file
            .as_ref()
            .filter(|file| whole(&*file.path) == whole(path));
        own?.bytes.as_deref()
    }

    fn save_to(&mut self, path: PathBuf, then: Then<D>) {
        let objection = match self.known_bytes(&path) {
            _ if !path.exists() => None,
            None => Some("exists already"),
            Some(known) if disk::read(&path).is_ok_and(|bytes| bytes == known) => {
                self.file.as_ref().and_then(|file| file.caution)
            }
            Some(_) => Some(CHANGED),
        };
        match objection {
            None => self.write(path, then),
            Some(why) => self.dialog = Some(Dialog::Replace(path, why, then)),
        }
    }

    fn write(&mut self, path: PathBuf, then: Then<D>) {
        self.history.commit();
        let mut document = self.document().clone();
        // A file that was there keeps its own way.
        let old = self.known_bytes(&path);
        let by_name = || disk::is_named_gzip(&path);
        document.set_gzip(old.map_or_else(by_name, |old| old.starts_with(&[0x1f, 0x8b])));
        match document
            .to_bytes()
            .and_then(|bytes| disk::replace(&path, &bytes).map(|()| bytes))
        {
            Ok(bytes) => {
                let news = format!("Saved {}", printable(&path.to_string_lossy()));
                match self.own_files().map_or(Ok(()), |own| own.remember(&path)) {
                    Ok(()) => self.tell(Ok(news)),
                    Err(error) => self.refuse(format!(
                        "{news}, but the menu will not show it: {}",
                        error.message
                    )),
                }
                self.saved = self.document().clone();
                self.file = Some(File {
                    path,
                    caution: None,
                    bytes: Some(bytes),
                });
                self.proceed(then);
            }
            Err(error) => self.dialog = Some(Dialog::NotSaved(error, then)),
        }
    }
}
