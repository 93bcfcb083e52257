//! Files are edited, and all else in them stays as it was.
#![cfg(test)]

mod corpus;
mod maps;
mod ships;

use std::io::{Read, Write};

use flate2::{Compression, GzBuilder, read::GzDecoder};
use xpilot_formats::document::Document;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzBuilder::new()
        .filename("cave.xp")
        .write(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

/// The text of a file after a change.
fn edited<D: Document>(text: &str, change: impl FnOnce(&mut D)) -> String {
    let mut document = D::read("test", text.as_bytes()).unwrap();
    change(&mut document);
    String::from_utf8(document.to_bytes().unwrap()).unwrap()
}
