//! The file that keeps bans through a restart. A thread of its own writes it.
//!
//! ```text
//! version: 1
//! # A comment
//! 192.0.2.7 Bob
//! 203.0.113.0/24
//! ```

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use xpilot_formats::{MAX_FILE_BYTES, Source, printable};
use xpilot_pilot::PilotId;

use super::worker::Worker;
use crate::deny::{self, Ban, BanChange, Denied, MAX_BANS};
use crate::listeners::Listeners;

const VERSION: &str = "1";
const NEWER: &str = "names a version that this release cannot read";
const HEADING: &str = "\
# The bans of an XPilot server, which reads them when it starts.
# Each line is an address or a range, and then the pilot's nick if there was one.";

/// Dropping it waits for the changes that it has been given.
pub(super) struct BanFile {
    worker: Worker<BanChange>,
    /// The operator of each change that could not be written.
    failures: Receiver<PilotId>,
}

impl BanFile {
    /// Adds the bans in the file to `denied`. The file is made only when there is a ban to keep.
    pub(super) fn open(path: PathBuf, denied: &mut Denied) -> io::Result<Self> {
        denied.bans = parse_bans(&read(&path)?)?;
        denied.changes = Some(Default::default());
        let (report, failures) = mpsc::channel();
        let write = move |changes: Receiver<BanChange>| {
            for change in changes {
                if let Err(error) = apply(&path, &change) {
                    tracing::warn!(%error, "could not change the bans in {}", path.display());
                    // A server that is stopping no longer listens.
                    let _ = report.send(change.operator);
                }
            }
        };
        let worker = Worker::spawn("bans", 2 * MAX_BANS, write)?;
        Ok(Self { worker, failures })
    }

    pub(super) fn follow(&self, denied: &mut Denied, listeners: &mut Listeners) {
        let changes = denied.changes.iter_mut().flat_map(|it| it.drain(..));
        let refused = changes.filter_map(|it| self.worker.give(it).err());
        for operator in refused
            .map(|it| it.operator)
            .chain(self.failures.try_iter())
        {
            let text = "The file of bans could not be changed, so that holds only until the \
                server stops. The log says why.";
            listeners.reply(operator, text);
        }
    }
}

/// A file that does not exist is empty.
fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path) {
        Ok(file) => _ = (file.take(MAX_FILE_BYTES as u64 + 1)).read_to_end(&mut bytes)?,
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let source = Source::decode(path.to_string_lossy(), &bytes);
    let source = source.map_err(|error| io::Error::other(error.message))?;
    Ok(source.text().replace("\r\n", "\n").replace('\r', "\n"))
}

fn ban_on(line: &str) -> Option<Ban> {
    let line = line.trim();
    let (range, nick) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (range, nick) = (deny::range(range)?, printable(nick.trim()));
    Some(Ban { range, nick })
}

/// Reads the text of a file of bans.
///
/// # Errors
/// It names the first line that cannot be understood.
pub fn parse_bans(text: &str) -> io::Result<Vec<Ban>> {
    let fault = |number, why: &str| io::Error::other(format!("line {number} {why}"));
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    if let Some((number, line)) = lines.next() {
        match line.to_lowercase().strip_prefix("version:").map(str::trim) {
            Some(VERSION) => {}
            Some(_) => return Err(fault(number, NEWER)),
            None => return Err(fault(number, &format!("should be `version: {VERSION}`"))),
        }
    }
    let too_many = format!("passes the limit of {MAX_BANS} bans");
    let read = |(count, (number, line))| match count < MAX_BANS {
        true => ban_on(line)
            .ok_or_else(|| fault(number, "does not begin with an IP address or a range")),
        false => Err(fault(number, &too_many)),
    };
    lines.enumerate().map(read).collect()
}

/// The file is read again each time, so that the host's edits and other servers' bans stay in it.
fn apply(path: &Path, change: &BanChange) -> io::Result<()> {
    let text = read(path)?;
    parse_bans(&text)?;
    let is_other = |line: &&str| ban_on(line).is_none_or(|ban| ban.range != change.ban.range);
    let mut lines: Vec<_> = text.lines().filter(is_other).map(str::to_owned).collect();
    if (text.lines().map(str::trim)).all(|line| line.is_empty() || line.starts_with('#')) {
        lines.push(format!("{HEADING}\nversion: {VERSION}"));
    }
    lines.extend((!change.is_lifted).then(|| change.ban.to_string()));
    let text = lines.join("\n") + "\n";
    // A file that has grown past the limit would keep the server from starting.
    parse_bans(&text)?;

    // A link stays a link.
    let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    std::fs::create_dir_all(folder)?;
    // It is for this account alone, and takes the old file's place in one step.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release with bans wrote it. Never change that file.
    const STORED: &str = include_str!("../../tests/fixtures/bans-1");
    const BANS: [&str; 3] = [
        "192.0.2.7 Bob",
        "203.0.113.0/24",
        "2001:db8:1:2::/64 Björn #2",
    ];

    fn change(path: &Path, line: &str, is_lifted: bool) -> io::Result<()> {
        let change = BanChange {
            ban: ban_on(line).unwrap(),
            is_lifted,
            operator: PilotId(1),
        };
        apply(path, &change)
    }

    #[test]
    fn the_stored_file_of_version_1_opens_whole_however_it_was_saved_again() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let utf16 = format!("\u{feff}{STORED}");
        for bytes in [
            STORED.as_bytes().to_vec(),
            format!("\u{feff}\n{}", STORED.replace("version", "Version")).into_bytes(),
            STORED.replace('\n', " \r\n").into_bytes(),
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ] {
            std::fs::write(&file, bytes).unwrap();
            let bans = parse_bans(&read(file.path()).unwrap()).unwrap();
            assert_eq!(bans.iter().map(Ban::to_string).collect::<Vec<_>>(), BANS);
        }
    }

    #[test]
    fn a_change_leaves_the_other_lines_as_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/bans");
        (BANS.iter()).for_each(|ban| change(&path, ban, false).unwrap());
        assert_eq!(read(&path).unwrap(), STORED);
        let edited = format!("{STORED}# By hand\n10.0.0.0/255.0.0.0\n");
        std::fs::write(&path, &edited).unwrap();
        change(&path, "192.0.2.7", true).unwrap();
        assert_eq!(read(&path).unwrap(), edited.replace("192.0.2.7 Bob\n", ""));
    }

    #[test]
    fn a_file_that_is_not_understood_is_named_by_line_and_never_replaced() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (text, why) in [
            ("Dear diary", "line 1 should be `version: 1`"),
            ("\nversion: 2\n", "line 2 names a version"),
            (
                "version: 1\n192.0.2.7\n192.0.2 Bob",
                "line 3 does not begin with",
            ),
            (
                &format!("version: 1\n{}", "::2\n".repeat(1001)),
                "line 1002 passes",
            ),
        ] {
            std::fs::write(&file, text).unwrap();
            let error = change(file.path(), "192.0.2.9", false).unwrap_err();
            assert!(error.to_string().starts_with(why), "{error}");
            assert_eq!(read(file.path()).unwrap(), text);
        }
    }
}
