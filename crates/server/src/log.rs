//! A log that the game never waits for.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

/// How many entries may wait for a full pipe or a paused terminal.
const MAX_WAITING: usize = 4096;

/// Takes each write as one entry, and passes it on from a thread of its own. Entries that find too
/// many waiting are lost, and a warning later says how many.
#[derive(Debug)]
pub struct Log {
    entries: SyncSender<Vec<u8>>,
    tally: Arc<Tally>,
}

#[derive(Debug, Default)]
struct Tally {
    waiting: AtomicUsize,
    lost: AtomicUsize,
}

impl Log {
    pub fn to(mut reader: impl Write + Send + 'static) -> io::Result<Self> {
        let (entries, queue) = mpsc::sync_channel::<Vec<u8>>(MAX_WAITING);
        let log = Self {
            entries,
            tally: Arc::default(),
        };
        let tally = Arc::clone(&log.tally);
        let write = move || {
            for entry in queue {
                // There is nowhere to report that the log is closed.
                let _ = reader.write_all(&entry);
                if tally.waiting.load(SeqCst) == 1
                    && let lost @ 1.. = tally.lost.swap(0, SeqCst)
                {
                    tracing::warn!(lost, "the log was not read in time");
                }
                tally.waiting.fetch_sub(1, SeqCst);
            }
        };
        thread::Builder::new().name("log".to_owned()).spawn(write)?;
        Ok(log)
    }

    /// Waits until every entry has been passed on, but no longer than `patience`.
    pub fn drain(&self, patience: Duration) {
        let began = Instant::now();
        while self.tally.waiting.load(SeqCst) > 0 && began.elapsed() < patience {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Write for &Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.tally.waiting.fetch_add(1, SeqCst);
        if self.entries.try_send(entry.to_vec()).is_err() {
            self.tally.lost.fetch_add(1, SeqCst);
            self.tally.waiting.fetch_sub(1, SeqCst);
        }
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_pipe_loses_whole_entries_and_holds_nobody_up() {
        let (pipe, end) = io::pipe().unwrap();
        let log = Log::to(end).unwrap();
        let entry = |number| format!("{number:999}\n");
        for number in 0..2 * MAX_WAITING {
            (&log).write_all(entry(number).as_bytes()).unwrap();
        }
        log.drain(Duration::from_millis(1));
        let lost = log.tally.lost.load(SeqCst);
        drop(log);

        let text = io::read_to_string(pipe).unwrap();
        let first: String = (0..MAX_WAITING).map(entry).collect();
        assert!(lost > 0 && text.starts_with(&first));
        assert_eq!(text.len(), (2 * MAX_WAITING - lost) * entry(0).len());
    }
}
