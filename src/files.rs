//! Reading and writing the files that users name.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use xpilot_formats::{Diagnostic, MAX_FILE_BYTES, Source};

use crate::report;

/// The code of the error for a file that is not overwritten.
pub const EXISTS: &str = "file-exists";

/// Whether a file that exists may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    No,
    Yes,
}

impl From<bool> for Overwrite {
    fn from(force: bool) -> Self {
        if force { Self::Yes } else { Self::No }
    }
}

/// Reads a file in any encoding that [`Source::decode`] knows. `-` is standard input.
///
/// # Errors
/// The file cannot be read, is damaged or is too large. The message names the path.
pub fn read(path: &Path) -> Result<Source, Diagnostic> {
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

/// Writes a file whole or not at all, by way of a temporary one beside it. `-` is standard output.
///
/// # Errors
/// [`EXISTS`], or the file cannot be written. The message names the path.
pub fn write(path: &Path, bytes: &[u8], overwrite: Overwrite) -> Result<(), Diagnostic> {
    if path == Path::new("-") {
        return report::print(bytes);
    }
    let name = path.display();
    replace(path, bytes, overwrite).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Diagnostic::error(EXISTS, format!("{name} exists already"))
            .with_help("choose another name, or overwrite it with -f"),
        // Without the temporary file's name, which the user has never heard of.
        kind => Diagnostic::error("unwritable", format!("cannot write {name}: {kind}")),
    })
}

fn replace(path: &Path, bytes: &[u8], overwrite: Overwrite) -> io::Result<()> {
    let old = path.metadata().ok();
    // A rename would put a plain file in place of a pipe or a device.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // A link stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Opened as any new file is, so that its permissions are the usual ones.
    let mut new = tempfile::Builder::new()
        .prefix(".xpilot")
        .make_in(path.parent().unwrap_or(&path), |path| {
            File::create_new(path)
        })?;
    if let Some(old) = old.filter(|_| overwrite == Overwrite::Yes) {
        if old.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    match overwrite {
        Overwrite::Yes => new.persist(path)?,
        Overwrite::No => new.persist_noclobber(path)?,
    };
    Ok(())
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
        assert_eq!(write(&path, b"", Overwrite::No).unwrap_err().code, EXISTS);
        assert_eq!(fs::read(&path).unwrap(), b"first");
        write(&path, b"second", Overwrite::Yes).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_and_the_permissions_outlive_a_rewrite() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        write(&link, b"new", Overwrite::Yes).unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    #[cfg(unix)]
    fn an_endless_file_is_refused() {
        assert_eq!(read(Path::new("/dev/zero")).unwrap_err().code, "too-large");
    }
}
