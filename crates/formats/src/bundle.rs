//! An `.xpd`, which bundles a polygon map with its textures.
//!
//! Once it is gunzipped, it has a line `XPD count`, and then for each file a line `name size` and
//! that many bytes. The map should be the first file, but real bundles have it elsewhere too, and
//! have a folder in front of each name.

use crate::findings::quoted;

/// A map has at most 255 textures.
const MAX_FILES: usize = 1000;
const MAX_LINE: usize = 300;

pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// The map and the other files. Bytes that are no bundle are one file.
pub(crate) fn open(bytes: &[u8]) -> Result<(&[u8], Vec<File>), String> {
    let mut rest = bytes;
    let Some(("XPD", count)) = take_line(&mut rest) else {
        return Ok((bytes, Vec::new()));
    };
    if !(1..=MAX_FILES).contains(&count) {
        return Err(format!(
            "an .xpd holds from 1 to {MAX_FILES} files, not {count}"
        ));
    }
    let mut files = Vec::new();
    for number in 1..=count {
        let (path, size) = take_line(&mut rest).ok_or_else(|| {
            format!("the .xpd is damaged: file {number} of {count} has no name and size")
        })?;
        let bytes = rest.split_off(..size);
        let bytes = bytes.ok_or_else(|| format!("the .xpd is cut short in {}", quoted(path)))?;
        files.push((path.rsplit('/').next().unwrap_or(path), bytes));
    }
    let is_map = |(name, _): &(&str, _)| name.to_ascii_lowercase().ends_with(".xp2");
    let (_, map) = files.remove(files.iter().position(is_map).unwrap_or(0));
    let others = files.into_iter().map(|(name, bytes)| File {
        name: name.to_owned(),
        bytes: bytes.to_vec(),
    });
    Ok((map, others.collect()))
}

/// A word and a number.
fn take_line<'a>(rest: &mut &'a [u8]) -> Option<(&'a str, usize)> {
    let end = rest.iter().take(MAX_LINE).position(|&byte| byte == b'\n')?;
    let line = str::from_utf8(rest.split_off(..=end)?).ok()?;
    let (word, number) = line.trim().rsplit_once(' ')?;
    Some((word, number.parse().ok()?))
}
