//! A server's log, which the game never waits for.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use tracing::Level;
use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};

/// How many entries may wait for a full pipe or a paused terminal. Any more are lost.
const MAX_WAITING: usize = 4096;
/// How long a server that has stopped waits for its log to be read.
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it writes the entries that are still waiting.
#[must_use = "the log ends when this is dropped"]
pub struct Log(Option<WorkerGuard>);

impl Log {
    /// To standard error, at the level that `RUST_LOG` names.
    pub fn start(as_json: bool) -> Self {
        let (writer, log) = Self::to(io::stderr());
        let level = std::env::var("RUST_LOG").ok();
        let level = level.and_then(|name| name.parse().ok());
        let format = tracing_subscriber::fmt()
            .with_writer(writer)
            .with_target(false)
            .with_max_level(level.unwrap_or(Level::INFO));
        if as_json {
            format.json().flatten_event(true).init();
        } else if io::stderr().is_terminal() {
            format.init();
        } else {
            format.with_ansi(false).init();
        }
        log
    }

    fn to(output: impl Write + Send + 'static) -> (NonBlocking, Self) {
        let lost = Arc::<OnceLock<ErrorCounter>>::default();
        let output = Output {
            output,
            lost: Arc::clone(&lost),
            told: 0,
        };
        let builder = NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING);
        let (writer, guard) = builder.thread_name("log").finish(output);
        lost.get_or_init(|| writer.error_counter());
        (writer, Self(Some(guard)))
    }
}

impl Drop for Log {
    /// A guard that finds the log stuck says so on standard output, which may be stuck too.
    fn drop(&mut self) {
        let (done, finished) = mpsc::channel::<()>();
        let guard = self.0.take();
        let _ = thread::Builder::new().spawn(move || drop((guard, done)));
        let _ = finished.recv_timeout(PATIENCE);
    }
}

/// Tells how many entries were lost, once the output has caught up.
struct Output<W> {
    output: W,
    lost: Arc<OnceLock<ErrorCounter>>,
    told: usize,
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.output.write(entry)
    }

    fn flush(&mut self) -> io::Result<()> {
        let total = self.lost.get().map_or(0, ErrorCounter::dropped_lines);
        if let lost @ 1.. = total - std::mem::replace(&mut self.told, total) {
            tracing::warn!(lost, "the log was not read in time");
        }
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_pipe_loses_whole_entries_and_holds_nobody_up() {
        let (pipe, end) = io::pipe().unwrap();
        let (mut writer, log) = Log::to(end);
        let entry = |number| format!("{number:999}\n");
        for number in 0..2 * MAX_WAITING {
            writer.write_all(entry(number).as_bytes()).unwrap();
        }
        let lost = writer.error_counter().dropped_lines();
        drop((writer, log));

        let text = io::read_to_string(pipe).unwrap();
        let first: String = (0..MAX_WAITING).map(entry).collect();
        assert!(lost > 0 && text.starts_with(&first));
        assert_eq!(text.len(), (2 * MAX_WAITING - lost) * entry(0).len());
    }
}
