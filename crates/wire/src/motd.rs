//! The message of the day, which travels in pieces on the reliable stream.

use crate::codec::{Charset, Put, latin1};
use crate::{ClientPacket, Dialect, StreamPacket, Version};

/// The most that clients take.
pub const MAX_BYTES: usize = 30_720;
const PIECE: usize = 512;

/// Asks for all of it, unless the server is so old that asking may crash it.
pub fn request(dialect: Dialect) -> Option<ClientPacket> {
    (dialect.version() != Version::OLDEST).then_some(ClientPacket::Motd {
        offset: 0,
        length: MAX_BYTES as u32,
    })
}

/// The start of `text` as packets, of which the last is empty.
pub fn pieces(text: &str, dialect: Dialect) -> Vec<StreamPacket> {
    let mut all = Vec::new();
    all.put_text(
        &text[..text.floor_char_boundary(MAX_BYTES)],
        MAX_BYTES,
        dialect.charset(),
    );
    all.pop();
    let piece = |offset: usize, bytes: &[u8]| StreamPacket::Motd {
        offset: offset as u32,
        total: all.len() as u32,
        bytes: bytes.to_vec(),
    };
    let full = all
        .chunks(PIECE)
        .enumerate()
        .map(|(n, bytes)| piece(n * PIECE, bytes));
    full.chain([piece(all.len(), &[])]).collect()
}

/// The text of the pieces' bytes, joined.
pub fn text(bytes: &[u8], dialect: Dialect) -> String {
    match dialect.charset() {
        Charset::Latin1 => latin1(bytes),
        Charset::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
    }
}
