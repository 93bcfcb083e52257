//! Writing a picture to the file that a user names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use xpilot_formats::{Diagnostic, Source};
use xpilot_scene::Picture;
use xpilot_workshop::svg;

use crate::files::{self, Overwrite};

/// How much of a file is read to tell whether it is a picture.
const HEAD_BYTES: u64 = 64 * 1024;

/// A file whose name tells its format.
#[derive(Clone)]
pub(crate) struct Destination {
    path: PathBuf,
    is_png: bool,
}

impl Destination {
    /// For an argument's `value_parser`.
    pub(crate) fn parse(path: PathBuf) -> Result<Self, &'static str> {
        let ends_in = |ending| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(ending))
        };
        let is_png = ends_in("png");
        if is_png || ends_in("svg") || path.as_os_str() == "-" {
            Ok(Self { path, is_png })
        } else {
            Err("the name must end in .svg or .png; - is SVG on standard output")
        }
    }

    /// Like [`parse`](Self::parse), for what cannot be SVG.
    pub(crate) fn parse_png(path: PathBuf) -> Result<Self, &'static str> {
        let png = Self::parse(path).ok().filter(|it| it.is_png);
        png.ok_or("the name must end in .png")
    }

    pub(crate) fn write(&self, picture: &Picture) -> Result<(), Diagnostic> {
        self.write_with(|| match self.is_png {
            true => picture.to_png().ok_or_else(|| {
                let message = format!("a PNG has up to {} pixels on a side", Picture::MAX_SIDE);
                Diagnostic::error("too-large", message).with_help("write SVG instead")
            }),
            false => Ok(picture.to_svg().into_bytes()),
        })
    }

    /// It replaces an earlier picture, and no other file.
    pub(crate) fn write_with(
        &self,
        draw: impl FnOnce() -> Result<Vec<u8>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let what = match () {
            () if self.path.as_os_str() == "-" || !self.path.is_file() => None,
            () if !may_replace(&self.path) => Some("not a PNG or SVG picture"),
            () => is_drawing_of_a_map(&self.path).then_some("a drawing that may be a map"),
        };
        if let Some(what) = what {
            let message = format!(
                "{} exists and is {what}, so it is left as it is",
                self.path.display()
            );
            return Err(
                Diagnostic::error("not-a-picture", message).with_help("choose another name")
            );
        }
        files::write(&self.path, &draw()?, Overwrite::Yes)
    }
}

/// A name proves nothing: it may be a slip, or a link to a map. An empty file has nothing to lose.
fn may_replace(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.is_ok()
        && (head.is_empty()
            || head.starts_with(b"\x89PNG\r\n\x1a\n")
            || svg::is_drawing(&Source::new("", String::from_utf8_lossy(&head))))
}

/// Such a file is somebody's work, and no picture that can be made again.
fn is_drawing_of_a_map(path: &Path) -> bool {
    files::read(path).is_ok_and(|file| svg::is_drawing(&file) && svg::may_be_a_map(&file))
}
