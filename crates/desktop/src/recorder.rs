//! What `keyToggleRecord` starts: a recording of what the pilot sees, written by a thread of its own.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use xpilot_client::Game;
use xpilot_formats::printable;
use xpilot_replay::ViewWriter;

/// Within the folder of the settings.
pub(crate) const FOLDER: &str = "recordings";
/// How many frames may wait for a slow disk. Any more are left out of the recording.
const MAX_WAITING: usize = 4096;
/// The thread looks at the clock and at its flag at least this often.
const POLL_TIME: Duration = Duration::from_millis(50);
/// With that wait and the writing, no tick is a second old before it is in the file.
const CUT_TIME: Duration = Duration::from_millis(850);

/// It lasts from one game to the next. Dropping it waits until the file is complete.
pub(crate) struct ViewRecorder {
    path: PathBuf,
    /// For each connection to copy its games to.
    pub(crate) games: SyncSender<Arc<Game>>,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl ViewRecorder {
    /// `folder` is that of the settings. The recording begins with `game`.
    pub(crate) fn start(folder: Option<PathBuf>, game: &Arc<Game>) -> Result<Self, String> {
        let folder = folder.ok_or("Cannot record, since there is no home folder.")?;
        let folder = folder.join(FOLDER);
        Self::start_in(&folder, game)
            .map_err(|cause| format!("Cannot record in {}: {cause}.", shown(&folder)))
    }

    fn start_in(folder: &Path, game: &Arc<Game>) -> io::Result<Self> {
        let now = xpilot_cockpit::local_time();
        let name = format!("{}_{:02}h{:02}.xpr", now.date(), now.hour(), now.minute());
        fs::create_dir_all(folder)?;
        let (file, path) = xpilot_replay::create_file(&folder.join(name))?;
        let mut writer = ViewWriter::new(file)?;
        writer.write(game)?;

        let ((games, waiting), is_stopped) = (mpsc::sync_channel(MAX_WAITING), Arc::default());
        let (builder, flag) = (thread::Builder::new(), Arc::clone(&is_stopped));
        let thread =
            (builder.name("recording".to_owned())).spawn(move || write(writer, &waiting, &flag))?;
        Ok(Self {
            path,
            games,
            is_stopped,
            thread: Some(thread),
        })
    }

    pub(crate) fn beginning(&self) -> String {
        format!("Recording to {}", shown(&self.path))
    }

    /// Whether the file cannot be written any more.
    pub(crate) fn has_failed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    /// Completes the file. Gives the words for the pilot, which the terminal gets too.
    pub(crate) fn finish(&mut self) -> String {
        self.is_stopped.store(true, Ordering::Release);
        let (path, outcome) = (shown(&self.path), self.thread.take().map(JoinHandle::join));
        let words = match outcome {
            Some(Ok(Ok(()))) => format!("The recording is in {path}. Watch it with xp-replay."),
            Some(Ok(Err(cause))) => format!("The recording in {path} has ended early: {cause}."),
            _ => format!("The recording in {path} has ended early."),
        };
        // The terminal may be gone.
        let _ = io::Write::write_all(&mut io::stderr(), format!("{words}\n").as_bytes());
        words
    }
}

impl Drop for ViewRecorder {
    fn drop(&mut self) {
        if self.thread.is_some() {
            self.finish();
        }
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

fn write(
    mut writer: ViewWriter<File>,
    games: &Receiver<Arc<Game>>,
    is_stopped: &AtomicBool,
) -> io::Result<()> {
    let mut last_cut = Instant::now();
    while !is_stopped.load(Ordering::Acquire) {
        if let Ok(game) = games.recv_timeout(POLL_TIME) {
            writer.write(&game)?;
        }
        if last_cut.elapsed() >= CUT_TIME {
            last_cut = Instant::now();
            writer.cut()?;
        }
    }
    let mut rest = games.try_iter().take(MAX_WAITING);
    rest.try_for_each(|game| writer.write(&game))?;
    writer.finish().map(drop)
}
