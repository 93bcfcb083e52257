//! A recording never overwrites a file.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Creates the first of `game.xpr`, `game-2.xpr` and so on that does not exist, and gives its path.
///
/// # Errors
/// The file cannot be created, or `first` names something that is no file, such as a folder.
pub fn create_file(first: &Path) -> io::Result<(File, PathBuf)> {
    if first.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it exists, and is not a plain file"));
    }
    let (mut path, mut number) = (first.to_owned(), 1_u64);
    loop {
        match File::create_new(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((created?, path)),
        }
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path = first.with_file_name(name);
        path.add_extension(first.extension().unwrap_or_default());
    }
}
