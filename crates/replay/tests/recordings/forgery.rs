//! Files made by the layout in the manual alone. The fuzz target has this too, since it would never
//! get past the checksums by chance.

use std::io::Read;

use flate2::Compression;
use flate2::read::DeflateEncoder;

/// A recording of one block with these entries, whose checksums are right and whose digest is not.
pub(crate) fn pack(entries: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    let mut deflater = DeflateEncoder::new(entries, Compression::fast());
    deflater.read_to_end(&mut deflated).expect("from memory");

    let version = 1_u32.to_le_bytes();
    let header = [&b"\x89XPR\r\n\x1a\n"[..], &version, &version, &[0; 16]].concat();
    let (length, ticks_and_fps) = ((deflated.len() as u32).to_le_bytes(), [255, 14]);
    let label = [&length[..], &ticks_and_fps, &[0; 8]].concat();

    let (mut file, mut check) = (Vec::new(), crc32fast::Hasher::new());
    for part in [&header[..], &label, &deflated, &[0; 14], &[]] {
        check.update(part);
        file.extend(part);
        file.extend(check.clone().finalize().to_le_bytes());
    }
    file
}
