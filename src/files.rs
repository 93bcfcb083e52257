//! Reading and writing the files that users name.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use xpilot_formats::{Diagnostic, MAX_FILE_BYTES, Source, gzip, printable};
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

/// The bytes of a file in the same folder as `map`. A link is not followed, since it may lead out of
/// that folder.
pub(crate) fn read_beside(map: &Path, name: &str) -> Option<Vec<u8>> {
    let path = map.with_file_name(name);
    let is_file = path.symlink_metadata().is_ok_and(|it| it.is_file());
    is_file.then(|| File::open(path).and_then(read_limited).ok())?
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
        return report::print(&fit_for(&io::stdout(), bytes)?);
    }
    let packed = disk::is_named_gzip(path).then(|| gzip(bytes));
    let bytes = packed.as_deref().unwrap_or(bytes);
    // A pipe or a device takes what it is given, and has nothing to lose.
    if path
        .metadata()
        .is_ok_and(|it| !it.is_file() && !it.is_dir())
    {
        let unwritable = |cause| disk::unwritable(path, &cause);
        let mut device = File::create(path).map_err(unwritable)?;
        let bytes = fit_for(&device, bytes)?;
        return device.write_all(&bytes).map_err(unwritable);
    }
    match overwrite {
        Overwrite::Yes => disk::replace(path, bytes),
        Overwrite::No => disk::create(path, bytes).map_err(|error| match error.code {
            disk::EXISTS => error.with_help("choose another name, or overwrite it with -f"),
            _ => error,
        }),
    }
}

/// A terminal would obey the escapes in a stranger's text, so it is shown them spelt out. Anything
/// else gets the bytes as they are.
fn fit_for<'a>(output: &impl IsTerminal, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>, Diagnostic> {
    if !output.is_terminal() {
        return Ok(bytes.into());
    }
    let text = Source::decode("the output", bytes)?;
    let lines = text.lines().map(|(_, line)| printable(line) + "\n");
    Ok(lines.collect::<String>().into_bytes().into())
}

#[cfg(test)]
mod tests {
    use std::fs;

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
    #[cfg(target_os = "linux")]
    fn a_terminal_is_shown_escapes_spelt_out_and_a_file_gets_them_as_they_are() {
        let bytes = b"(name: Bj\xf8rn\x1b]0;title\x07)\n";
        let terminal = File::create("/dev/ptmx").unwrap();
        assert_eq!(
            &*fit_for(&terminal, bytes).unwrap(),
            "(name: Bjørn\\u{1b}]0;title\\u{7})\n".as_bytes()
        );
        let file = tempfile::tempfile().unwrap();
        assert_eq!(&*fit_for(&file, bytes).unwrap(), bytes);
    }

    #[test]
    #[cfg(unix)]
    fn an_endless_file_is_refused() {
        assert_eq!(read(Path::new("/dev/zero")).unwrap_err().code, "too-large");
    }
}
