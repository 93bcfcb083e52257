//! What both editors have: a document with its history and its file, and the care not to lose either.

mod bars;
mod chooser;
mod dialogs;

use std::path::{Path, PathBuf};

use xpilot_formats::document::Document;
use xpilot_formats::{Diagnostic, printable};
use xpilot_workshop::disk;
use xpilot_workshop::edit::History;

use crate::Request;
use chooser::Chooser;

/// How many robots a test flight has until the author chooses.
const ROBOTS: usize = 2;

pub(crate) struct Desk<D> {
    pub(crate) history: History<D>,
    pub(crate) robots: usize,
    /// The file name's usual ending, without its dot.
    ending: &'static str,
    saved: D,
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
    /// There is another document on the desk.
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
}

impl<D: Document> Desk<D> {
    pub(crate) fn new(document: D, ending: &'static str) -> Self {
        Self {
            history: History::new(document.clone()),
            robots: ROBOTS,
            ending,
            saved: document,
            file: None,
            dialog: None,
            is_covered: false,
            news: None,
            event: None,
        }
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
            || format!("untitled.{}", self.ending),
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
    /// of that name, or else the name is for the document that is on the desk.
    pub(crate) fn open_or_name(
        &mut self,
        path: &Path,
        example: Option<D>,
    ) -> Result<(), Diagnostic> {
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
            path.set_extension(self.ending);
        }
        path
    }

    fn open(&mut self, path: &Path) -> Result<(), Diagnostic> {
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
        (self.saved, self.file, self.event) = (document, None, Some(Event::Began));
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
            Then::Leave(request) => self.event = Some(Event::Leave(request)),
        }
    }

    fn chooser(&self, name: String) -> Chooser {
        Chooser::new(
            self.file.as_ref().map(|file| &*file.path),
            name,
            self.ending,
        )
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
            Some(_) => Some("was changed by another program"),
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
                self.tell(Ok(format!("Saved {}", printable(&path.to_string_lossy()))));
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
