//! Reading an author's lesson, with the map beside it.

use std::path::Path;

use xpilot_formats::Diagnostic;
use xpilot_school::Lesson;

use crate::files;

/// Whether the file's name says that it is one.
pub(crate) fn is_lesson(path: &Path) -> bool {
    (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("lesson"))
}

/// Gives the lesson, unless one of the diagnostics is an error.
pub(crate) fn read(path: &Path) -> (Option<Lesson>, Vec<Diagnostic>) {
    let beside = |name: &str| {
        let bytes =
            files::read_beside(path, name).ok_or("there is no such file beside the lesson")?;
        let name = path.with_file_name(name);
        xpilot_formats::Source::decode(name.to_string_lossy(), &bytes)
            .map_err(|error| error.message)
    };
    match files::read(path) {
        Ok(source) => Lesson::read(&source, beside),
        Err(error) => (None, vec![error]),
    }
}
