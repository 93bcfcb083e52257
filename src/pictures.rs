//! Writing a picture to the file that a user names.

use std::path::PathBuf;

use xpilot_formats::Diagnostic;
use xpilot_scene::Picture;

use crate::files::{self, Overwrite};

/// A file whose name tells its format. So it is never a map or a ship, and may be overwritten.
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

    pub(crate) fn write(&self, picture: &Picture) -> Result<(), Diagnostic> {
        let bytes = match self.is_png {
            true => picture.to_png().ok_or_else(|| {
                let message = format!("a PNG has up to {} pixels on a side", Picture::MAX_SIDE);
                Diagnostic::error("too-large", message).with_help("write SVG instead")
            })?,
            false => picture.to_svg().into_bytes(),
        };
        files::write(&self.path, &bytes, Overwrite::Yes)
    }
}
