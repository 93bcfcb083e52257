//! Files made by the layout in the manual alone. The fuzz target has this too, since it would never
//! get past the checksums by chance.

use std::io::Read;

use flate2::Compression;
use flate2::read::DeflateEncoder;

/// A recording of one block with these entries, whose checksums are right and whose digest is not.
pub(crate) fn pack(entries: &[u8]) -> Vec<u8> {
    let [format, rules] = [2, 1].map(u32::to_le_bytes);
    let header = [&b"\x89XPR\r\n\x1a\n"[..], &format, &rules, &[0; 16]].concat();
    let check = crc32fast::hash(&header);
    let file = [header, check.to_le_bytes().into()].concat();
    complete(file, u8::MAX, entries)
}

/// A complete recording, with one more block before its end.
pub(crate) fn append(file: &[u8], steps: u8, entries: &[u8]) -> Vec<u8> {
    const END_BYTES: usize = 25;
    complete(file[..file.len() - END_BYTES].to_vec(), steps, entries)
}

/// Adds a block and the end to a file that stops after a check.
fn complete(mut file: Vec<u8>, steps: u8, entries: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    let mut deflater = DeflateEncoder::new(entries, Compression::fast());
    deflater.read_to_end(&mut deflated).expect("from memory");
    let length = (deflated.len() as u32).to_le_bytes();
    let label = [&length[..], &[steps], &14_f32.to_le_bytes(), &[0; 8]].concat();

    let last = u32::from_le_bytes(*file.last_chunk().expect("a check"));
    let mut check = crc32fast::Hasher::new_with_initial(last);
    for part in [&label[..], &deflated, &[0; 17], &[]] {
        check.update(part);
        file.extend(part);
        file.extend(check.clone().finalize().to_le_bytes());
    }
    file
}
