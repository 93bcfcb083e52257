//! Finding, reading and writing an author's files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use xpilot_formats::{Diagnostic, MAX_FILE_BYTES};

/// The code of [`create`]'s error for a file that is there already.
pub const EXISTS: &str = "file-exists";

/// Tried in this order after a map's name.
const MAP_ENDINGS: [&str; 9] = [
    "", ".gz", ".xp", ".xp.gz", ".map", ".map.gz", ".xp2", ".xp2.gz", ".xpd",
];

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The file that a map's name stands for, with or without the usual endings.
///
/// # Errors
/// There is none. These are the paths that were tried.
pub fn find_map(name: &Path) -> Result<PathBuf, Vec<PathBuf>> {
    let endings = match () {
        () if name.as_os_str().is_empty() => &[],
        () if is_named_gzip(name) => &MAP_ENDINGS[..1],
        () => &MAP_ENDINGS[..],
    };
    let with = |ending| {
        let mut path = name.as_os_str().to_owned();
        path.push(ending);
        PathBuf::from(path)
    };
    let paths: Vec<_> = endings.iter().map(with).collect();
    let found = paths.iter().find(|path| may_be_file(path)).cloned();
    found.ok_or(paths)
}

/// A file that is there but out of reach must be reported, and not passed over for another.
fn may_be_file(path: &Path) -> bool {
    match path.metadata() {
        Ok(found) => !found.is_dir(),
        Err(cause) => !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}

/// Original servers know gzip by the name alone.
pub fn is_named_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "gz")
}

/// Stops one byte beyond [`MAX_FILE_BYTES`], which is enough for a decoder to refuse the file.
///
/// # Errors
/// It is no ordinary file, or the system refuses.
pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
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
    write_and_rename(path, bytes, true).map_err(|cause| unwritable(path, &cause))
}

/// As [`replace`], for a file that must be new.
///
/// # Errors
/// [`EXISTS`], or as for [`replace`].
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_and_rename(path, bytes, false).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => {
            Diagnostic::error(EXISTS, format!("{} exists already", path.display()))
        }
        _ => unwritable(path, &cause),
    })
}

/// Makes a folder of ours, with those above it, unless it is there.
///
/// # Errors
/// The system refuses.
pub fn make_folder(folder: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(folder).map_err(|cause| unwritable(folder, &cause))
}

/// The error for a file that could not be written.
pub fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    let why = match cause.kind() {
        ErrorKind::NotFound => "there is no such folder".to_owned(),
        ErrorKind::Other => cause.to_string(),
        // Without the temporary file's name, which the author has never heard of.
        kind => kind.to_string(),
    };
    Diagnostic::error(
        "unwritable",
        format!("cannot save {}: {why}", path.display()),
    )
}

fn write_and_rename(path: &Path, bytes: &[u8], may_replace: bool) -> io::Result<()> {
    let path = behind_links(std::path::absolute(path)?)?;
    let old = match fs::metadata(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if let Some(old) = &old {
        ordinary(old)?;
        if !may_replace {
            return Err(ErrorKind::AlreadyExists.into());
        }
        if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        // A rename asks only the folder, and so would replace a file that is someone else's.
        File::options().write(true).open(&path)?;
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
    match may_replace {
        true => new.persist(&path)?,
        false => new.persist_noclobber(&path)?,
    };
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
        create(&link, b"one").unwrap();
        assert_eq!(create(&link, b"").unwrap_err().code, EXISTS);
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
            (folder.path(), "is a folder"),
            (&folder.path().join("absent/file"), "no such folder"),
        ] {
            let message = replace(path, b"new").unwrap_err().message;
            assert!(message.contains(why) && message.contains(path.to_str().unwrap()));
        }
        assert_eq!(read(&locked).unwrap(), b"old");
    }
}
