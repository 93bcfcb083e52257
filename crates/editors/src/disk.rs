//! Reading and replacing an author's files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use xpilot_formats::{Diagnostic, MAX_FILE_BYTES};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// One byte beyond the limit is enough for a decoder to refuse the file.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        // Opening a pipe would wait for its other end.
        ordinary(&fs::metadata(path)?)?;
        let mut bytes = Vec::new();
        let mut file = File::open(path)?.take(MAX_FILE_BYTES as u64 + 1);
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    read().map_err(|cause| {
        let message = format!("cannot read {}: {cause}", path.display());
        Diagnostic::error("unreadable-file", message)
    })
}

/// Writes a temporary file and renames it, so that the file has either all of its old content or
/// all of the new. It keeps its permissions, and a symbolic link still leads to it.
///
/// # Errors
/// The file is read-only or no ordinary file, or the system refuses. It is then as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_and_rename(path, bytes).map_err(|cause| {
        let message = format!("cannot save {}: {cause}", path.display());
        Diagnostic::error("unwritable-file", message)
    })
}

fn write_and_rename(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = behind_links(std::path::absolute(path)?)?;
    let old = match fs::metadata(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if let Some(old) = &old {
        ordinary(old)?;
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
    }
    // Made as any new file is, so that the umask decides who may read it.
    let create = |path: &Path| File::create_new(path);
    let folder = path.parent().unwrap_or(&path);
    let mut new = (tempfile::Builder::new().prefix(".xpilot-")).make_in(folder, create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but anyone may keep a group that they are in.
            let _ = fchown(new.as_file(), None, Some(old.gid()));
            let _ = fchown(new.as_file(), Some(old.uid()), None);
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

fn ordinary(file: &fs::Metadata) -> io::Result<()> {
    match (file.is_file(), file.is_dir()) {
        (true, _) => Ok(()),
        (_, true) => Err(io::Error::other("it is a folder")),
        _ => Err(io::Error::other("it is no ordinary file")),
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that is yet to be made.
fn behind_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn links_and_permissions_survive_and_nothing_is_left_behind() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, plain] = ["file", "link", "plain"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        replace(&link, b"one").unwrap();
        fs::write(&plain, "").unwrap();
        assert_eq!(mode(&file), mode(&plain));

        fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        replace(&link, b"two").unwrap();
        assert!(link.is_symlink());
        assert_eq!((read(&file).unwrap(), mode(&file)), (b"two".into(), 0o640));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    fn what_must_not_be_replaced_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let [locked, ring] = ["locked", "ring"].map(|name| folder.path().join(name));
        fs::write(&locked, "old").unwrap();
        fs::set_permissions(&locked, PermissionsExt::from_mode(0o444)).unwrap();
        symlink("ring", &ring).unwrap();
        for (path, why) in [
            (&*locked, "read-only"),
            (&ring, "loop"),
            (folder.path(), "folder"),
        ] {
            let message = replace(path, b"new").unwrap_err().message;
            assert!(message.contains(why) && message.contains(path.to_str().unwrap()));
        }
        assert_eq!(read(&locked).unwrap(), b"old");
    }
}
