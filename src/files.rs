//! Reading and writing the files that users name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use xpilot_formats::{Diagnostic, MAX_FILE_BYTES, Source, gzip};
use xpilot_workshop::disk;

use crate::report;

/// Whether a file that exists may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    No,
    Yes,
}

// The flags that say where a tool writes. A doc comment here would become the tool's help.
#[derive(Args)]
pub(crate) struct Output {
    /// The file to write, in place of standard output.
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    #[arg(default_value = "-", hide_default_value = true)]
    pub(crate) path: PathBuf,
    /// Overwrite FILE if it exists.
    #[arg(short, long)]
    force: bool,
}

impl Output {
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let overwrite = if self.force {
            Overwrite::Yes
        } else {
            Overwrite::No
        };
        write(&self.path, bytes, overwrite)
    }
}

/// Reads a file in any encoding that [`Source::decode`] knows. `-` is standard input.
///
/// # Errors
/// The file cannot be read, is damaged or is too large. The message names the path.
pub(crate) fn read(path: &Path) -> Result<Source, Diagnostic> {
    let (name, bytes) = if path == Path::new("-") {
        ("<stdin>".into(), read_limited(io::stdin().lock()))
    } else {
        let bytes = File::open(path).and_then(read_limited);
        (path.to_string_lossy(), bytes)
    };
    let bytes = bytes.map_err(|cause| {
        Diagnostic::error("unreadable-file", format!("cannot read {name}: {cause}"))
    })?;
    Source::decode(name, &bytes)
}

/// One byte beyond the limit is enough for the decoder to refuse an endless file.
fn read_limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes a file whole or not at all, and gzipped if its name says so. `-` is standard output.
///
/// # Errors
/// [`disk::EXISTS`], or the file cannot be written. The message names the path.
pub(crate) fn write(path: &Path, bytes: &[u8], overwrite: Overwrite) -> Result<(), Diagnostic> {
    if path == Path::new("-") {
        return report::print(bytes);
    }
    let packed = disk::is_named_gzip(path).then(|| gzip(bytes));
    let bytes = packed.as_deref().unwrap_or(bytes);
    // A pipe or a device takes what it is given, and has nothing to lose.
    if path
        .metadata()
        .is_ok_and(|it| !it.is_file() && !it.is_dir())
    {
        return fs::write(path, bytes).map_err(|cause| disk::unwritable(path, &cause));
    }
    match overwrite {
        Overwrite::Yes => disk::replace(path, bytes),
        Overwrite::No => disk::create(path, bytes).map_err(|error| match error.code {
            disk::EXISTS => error.with_help("choose another name, or overwrite it with -f"),
            _ => error,
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_the_path() {
        let folder = tempfile::tempdir().unwrap();
        for path in [folder.path(), &folder.path().join("absent.shp")] {
            let error = read(path).unwrap_err();
            assert_eq!(error.code, "unreadable-file");
            assert!(error.message.contains(path.to_str().unwrap()), "{error}");
        }
    }

    #[test]
    fn a_file_is_replaced_only_if_asked_and_nothing_is_left_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cave.xp");
        write(&path, b"first", Overwrite::No).unwrap();
        assert_eq!(
            write(&path, b"", Overwrite::No).unwrap_err().code,
            disk::EXISTS
        );
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write(&path, b"second", Overwrite::Yes).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_name_that_ends_in_gz_is_gzipped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cave.xp.gz");
        write(&path, b"rows", Overwrite::No).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));
        assert_eq!(read(&path).unwrap().text(), "rows");
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_a_file_yet_to_be_made_stays_a_link_and_a_device_a_device() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write(&link, b"new", Overwrite::Yes).unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        write(Path::new("/dev/null"), b"new", Overwrite::No).unwrap();
    }

    #[test]
    #[cfg(unix)]
    fn an_endless_file_is_refused() {
        assert_eq!(read(Path::new("/dev/zero")).unwrap_err().code, "too-large");
    }
}
