//! Taking a sound file apart, by the layout in the manual alone. The server's tests have this too.

use std::io::Read;

use flate2::read::DeflateDecoder;

pub(crate) const HEADER: usize = 36;

/// Where each block begins.
pub(crate) fn blocks(file: &[u8]) -> Vec<usize> {
    let next = |&at: &usize| {
        let length = u32::from_le_bytes(*file[at..].first_chunk()?) as usize;
        (length > 0).then_some(at + 25 + length)
    };
    std::iter::successors(Some(HEADER), next).collect()
}

/// The entries of each block.
pub(crate) fn unpack(file: &[u8]) -> Vec<Vec<u8>> {
    let inflate = |ends: &[usize]| {
        let mut entries = Vec::new();
        let mut inflater = DeflateDecoder::new(&file[ends[0] + 21..ends[1] - 4]);
        inflater.read_to_end(&mut entries).unwrap();
        entries
    };
    blocks(file).windows(2).map(inflate).collect()
}
