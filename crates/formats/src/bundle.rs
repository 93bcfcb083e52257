//! An `.xpd`, which bundles a polygon map with its textures.
//!
//! Once it is gunzipped, it has a line `XPD count`, and then for each file a line `name size` and
//! that many bytes. The first file is the map.

use crate::findings::quoted;

/// A map has at most 255 textures.
const MAX_FILES: usize = 1000;
const MAX_LINE: usize = 300;

pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// The first file and the others. Bytes that are no bundle are one file.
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
    let mut take_file = |number: usize| {
        let (name, size) = take_line(&mut rest).ok_or_else(|| {
            format!("the .xpd is damaged: file {number} of {count} has no name and size")
        })?;
        match rest.split_off(..size) {
            Some(bytes) => Ok((name, bytes)),
            None => Err(format!("the .xpd is cut short in {}", quoted(name))),
        }
    };
    let (_, map) = take_file(1)?;
    let others = (2..=count).map(|number| {
        take_file(number).map(|(name, bytes)| File {
            name: name.to_owned(),
            bytes: bytes.to_vec(),
        })
    });
    Ok((map, others.collect::<Result<_, _>>()?))
}

/// A word and a number.
fn take_line<'a>(rest: &mut &'a [u8]) -> Option<(&'a str, usize)> {
    let end = rest.iter().take(MAX_LINE).position(|&byte| byte == b'\n')?;
    let line = str::from_utf8(rest.split_off(..=end)?).ok()?;
    let (word, number) = line.trim().rsplit_once(' ')?;
    Some((word, number.parse().ok()?))
}
