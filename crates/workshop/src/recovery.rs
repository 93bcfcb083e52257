//! Recovery files, which hold an editor's unsaved work in case the editor ends without saving it.
//!
//! A recovery file has lines of heading, an empty line, and then the work as an ordinary file.
//! Its editor holds a lock on an empty file beside it. The system releases a lock however a program
//! ends, so a recovery file that can be locked is one that its editor has left behind.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use xpilot_formats::Diagnostic;

use crate::disk;

const FOLDER: &str = "recovery";
const HEADING: &str = "XPilot recovery file, version 1";

/// What a recovery file holds.
#[derive(Debug, PartialEq)]
pub struct Work {
    /// Work that has no name yet has none.
    pub target: Option<TargetFile>,
    pub bytes: Vec<u8>,
}

impl Work {
    /// `None` if the file is damaged or from a later version.
    pub fn parse(file: &[u8]) -> Option<Self> {
        let end = file.windows(2).position(|pair| pair == b"\n\n")?;
        let mut lines = str::from_utf8(&file[..end]).ok()?.lines();
        lines.next().filter(|&first| first == HEADING)?;
        let field = |name| lines.clone().find_map(|line| line.strip_prefix(name));
        let checksum = field("checksum: ").and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let target = field("file: ").map(PathBuf::from).zip(checksum);
        Some(Self {
            target: target.map(|(path, checksum)| TargetFile { path, checksum }),
            bytes: file[end + 2..].to_vec(),
        })
    }
}

/// The file that some work is to be saved in.
#[derive(Debug, PartialEq)]
pub struct TargetFile {
    pub path: PathBuf,
    /// Of what the file held when the editor last read or wrote it.
    checksum: u32,
}

impl TargetFile {
    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        Self {
            path: std::path::absolute(path).unwrap_or_else(|_| path.into()),
            checksum: crc32fast::hash(bytes),
        }
    }

    /// Whether these are the bytes that the work began from.
    pub fn held(&self, bytes: &[u8]) -> bool {
        crc32fast::hash(bytes) == self.checksum
    }
}

/// A recovery file that no other editor can take while this exists. Dropping this keeps the file.
pub struct Recovery {
    path: PathBuf,
    _lock: File,
}

impl Recovery {
    /// A new one in the `config` folder, for the kind of file that has this `ending`.
    ///
    /// # Errors
    /// The folder cannot be written.
    pub fn new(config: &Path, ending: &str) -> Result<Self, Diagnostic> {
        let folder = config.join(FOLDER);
        disk::make_folder(&folder)?;
        let name = getrandom::u64().expect("the system has random numbers");
        let path = folder.join(format!("{name:016x}.{ending}"));
        Self::claim(path).map_err(|cause| disk::unwritable(&folder, &cause))
    }

    /// Those of that kind that no running editor has, the newest first.
    pub fn left_behind(config: &Path, ending: &str) -> Vec<Self> {
        let entries = fs::read_dir(config.join(FOLDER)).into_iter().flatten();
        let mut found: Vec<_> = (entries.flatten().map(|entry| entry.path()))
            .filter(|path| path.extension().is_some_and(|it| it == ending))
            .filter_map(|path| Self::claim(path).ok())
            // Its editor may have saved the work just now.
            .filter(|recovery| recovery.path.exists())
            .collect();
        found.sort_by_cached_key(|recovery| Reverse(recovery.written()));
        found
    }

    fn claim(path: PathBuf) -> std::io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        match lock.try_lock() {
            Err(taken @ TryLockError::WouldBlock) => Err(taken.into()),
            // On a disk that has no locks, a recovery file is still better than none.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, _lock: lock }),
        }
    }

    /// When the work last changed.
    pub fn written(&self) -> Option<SystemTime> {
        self.path.metadata().and_then(|it| it.modified()).ok()
    }

    /// # Errors
    /// It cannot be read, or is damaged or from a later version.
    pub fn read(&self) -> Result<Work, Diagnostic> {
        Work::parse(&disk::read(&self.path)?).ok_or_else(|| {
            let message = format!(
                "{} is damaged or from a later version, so it is left as it is",
                self.path.display()
            );
            Diagnostic::warning("bad-recovery-file", message)
        })
    }

    /// # Errors
    /// It cannot be written, and is then as it was.
    pub fn write(&self, work: &Work) -> Result<(), Diagnostic> {
        // Work whose path is not one line of text comes back without a name.
        let target = work.target.as_ref().and_then(|target| {
            let path = target
                .path
                .to_str()
                .filter(|it| !it.contains(['\n', '\r']))?;
            Some(format!("file: {path}\nchecksum: {:08x}\n", target.checksum))
        });
        let heading = format!("{HEADING}\n{}\n", target.unwrap_or_default());
        disk::replace(&self.path, &[heading.as_bytes(), &work.bytes].concat())
    }

    /// For work that is saved, or that its author has given up.
    pub fn delete(self) {
        // If the file stays, the worst that follows is a needless offer.
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if !self.path.exists() {
            let _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_version_1_is_read_and_a_later_one_is_not() {
        let work = Work::parse(include_bytes!("../fixtures/recovery-1.xp")).unwrap();
        assert_eq!(work.bytes, b"mapName: Bj\xf8rn's den\n\nmapData: x_x\n");
        let target = work.target.unwrap();
        assert_eq!(target.path, Path::new("/home/pilot/den.xp"));
        assert!(target.held(b"mapData: ._.\n") && !target.held(b""));
        assert_eq!(
            Work::parse(b"XPilot recovery file, version 2\n\nmapData: _\n"),
            None
        );
    }

    #[test]
    fn only_work_of_the_kind_that_nobody_has_is_offered_and_to_one_editor() {
        let config = tempfile::tempdir().unwrap();
        let left = |ending| Recovery::left_behind(config.path(), ending);
        let work = Work {
            target: Some(TargetFile::new(Path::new("den.xp"), b"old")),
            bytes: b"\n\nnew".into(),
        };
        let running = Recovery::new(config.path(), "xp").unwrap();
        running.write(&work).unwrap();
        assert!(left("xp").is_empty());
        drop(running);
        assert!(left("shp").is_empty());
        let taken = left("xp").remove(0);
        assert!(left("xp").is_empty());
        assert_eq!(taken.read().unwrap(), work);
        taken.delete();
        assert_eq!(config.path().join(FOLDER).read_dir().unwrap().count(), 0);
    }
}
