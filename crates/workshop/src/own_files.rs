//! The maps and the ships that a pilot has made, which the menu shows.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use xpilot_formats::Diagnostic;

use crate::disk;

/// Only lines that are whole paths count, so a later version may add lines of other kinds.
const LIST_HEADING: &str = "# XPilot's list of files for the menu, version 1. Delete a line to take its file off the menu.\n";
/// In characters, for the name of a file that is added.
const LONGEST_NAME: usize = 40;

/// A folder in the config folder, and a list beside it of the files that were saved elsewhere.
#[derive(Clone, Debug)]
pub struct OwnFiles {
    folder: PathBuf,
    ending: &'static str,
}

impl OwnFiles {
    pub fn maps(config: &Path) -> Self {
        let (folder, ending) = (config.join("maps"), "xp");
        Self { folder, ending }
    }

    pub fn ships(config: &Path) -> Self {
        let (folder, ending) = (config.join("ships"), "shp");
        Self { folder, ending }
    }

    /// It may not exist yet.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The files that exist now, in the order of their names.
    pub fn paths(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let shown = entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
        let list = self.list();
        let listed = list
            .lines()
            .map(PathBuf::from)
            .filter(|it| it.is_absolute());
        let all = shown.map(|entry| entry.path()).chain(listed);
        let mut paths: Vec<_> = all.filter(|path| path.is_file()).collect();
        paths.sort_by_cached_key(|it| {
            (it.file_stem().map(|it| it.to_ascii_lowercase()), it.clone())
        });
        paths.dedup();
        paths
    }

    /// Counts a file among these from now on, wherever it is.
    ///
    /// # Errors
    /// The list cannot be written, or the path cannot be a line of it.
    pub fn remember(&self, path: &Path) -> Result<(), Diagnostic> {
        let list = self.list_path();
        let real = fs::canonicalize(path).map_err(|cause| disk::unwritable(&list, &cause))?;
        let is_it = |known: &PathBuf| fs::canonicalize(known).is_ok_and(|known| known == real);
        if self.paths().iter().any(is_it) {
            return Ok(());
        }
        let Some(line) = real.to_str().filter(|line| !line.contains(['\n', '\r'])) else {
            return Err(Diagnostic::error(
                "unwritable",
                "its path is not one line of text",
            ));
        };
        let start = match self.list() {
            old if old.is_empty() => LIST_HEADING,
            old if old.ends_with('\n') => "",
            _ => "\n",
        };
        disk::make_folder(&self.folder)?;
        // One write at the end cannot undo what another editor adds at the same time.
        (File::options().create(true).append(true).open(&list))
            .and_then(|mut file| file.write_all(format!("{start}{line}\n").as_bytes()))
            .map_err(|cause| disk::unwritable(&list, &cause))
    }

    /// Writes a new file in the folder, named after the `title`. It never replaces one.
    ///
    /// # Errors
    /// It cannot be written.
    pub fn add(&self, title: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        disk::make_folder(&self.folder)?;
        let plain = |c: char| if c.is_alphanumeric() { c } else { '-' };
        let name: String = title.chars().take(LONGEST_NAME).map(plain).collect();
        let name = Some(name.trim_matches('-')).filter(|name| !name.is_empty());
        let mut number = 0;
        loop {
            number += 1;
            let file = format!("{}-{number}.{}", name.unwrap_or("unnamed"), self.ending);
            let path = self.folder.join(file);
            if path.symlink_metadata().is_err() {
                match disk::create(&path, bytes) {
                    Err(error) if error.code == disk::EXISTS => {}
                    outcome => return outcome,
                }
            }
        }
    }

    fn list_path(&self) -> PathBuf {
        self.folder.with_extension("list")
    }

    fn list(&self) -> String {
        String::from_utf8_lossy(&disk::read(&self.list_path()).unwrap_or_default()).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_added_under_safe_new_names_and_others_are_listed_once() {
        let home = tempfile::tempdir().unwrap();
        let ships = OwnFiles::ships(&home.path().join("config"));
        for title in ["../Dart", "Dart", "?"] {
            ships.add(title, title.as_bytes()).unwrap();
        }
        let [fleet, gone] = ["fleet.shp", "gone.shp"].map(|name| home.path().join(name));
        for path in [&fleet, &gone, &fleet, &ships.folder().join("unnamed-1.shp")] {
            fs::write(path, "").unwrap();
            ships.remember(path).unwrap();
        }
        fs::remove_file(gone).unwrap();
        let paths = ships.paths();
        let names = Vec::from_iter(paths.iter().filter_map(|path| path.file_name()));
        assert_eq!(
            names,
            ["Dart-1.shp", "Dart-2.shp", "fleet.shp", "unnamed-1.shp"]
        );
        assert_eq!(fs::read(&paths[0]).unwrap(), b"../Dart");
        assert_eq!(ships.list().lines().count(), 3);
    }

    #[test]
    fn a_list_of_version_1_is_read() {
        let home = tempfile::tempdir().unwrap();
        let den = home.path().join("my den.xp");
        fs::write(&den, "").unwrap();
        let list = include_str!("../fixtures/maps-1.list");
        let list = list.replace("/home/pilot/my den.xp", den.to_str().unwrap());
        fs::write(home.path().join("maps.list"), list).unwrap();
        assert_eq!(OwnFiles::maps(home.path()).paths(), [den]);
    }
}
