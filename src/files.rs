//! Reading the files that users name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xpilot_formats::{Diagnostic, MAX_FILE_BYTES, Source};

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
    #[cfg(unix)]
    fn an_endless_file_is_refused() {
        assert_eq!(read(Path::new("/dev/zero")).unwrap_err().code, "too-large");
    }
}
