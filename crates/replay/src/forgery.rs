//! For fuzzing, which would never get past the checksums by chance. No part of the interface.

use std::io;

use crate::container::{Label, Sink, Source};

/// The inflated entries of each block of a sound recording, up to its end.
pub fn unpack(file: &[u8]) -> Vec<Vec<u8>> {
    let Ok((_, mut source)) = Source::open(file) else {
        return Vec::new();
    };
    std::iter::from_fn(|| {
        source
            .block()
            .ok()
            .filter(|it| !it.is_end())?
            .inflate()
            .ok()
    })
    .collect()
}

/// A recording of one block with these entries, whose checksums are right and whose digest is not.
pub fn pack(entries: &[u8]) -> io::Result<Vec<u8>> {
    let label = Label {
        ticks: u8::MAX,
        fps: 14,
        digest: 0,
    };
    let mut sink = Sink::new(Vec::new())?;
    sink.block(label, entries)?;
    sink.finish()
}
