//! Requests to the contact port, and their replies.
//!
//! ```text
//! request:  u16 version, u16 0xF4ED, s user, u16 port, u8 code, body, [greeting]
//! reply:    u16 version, u16 0xF4ED, u8 code, u8 status, body
//! greeting: "XPrs", u32 extensions
//! ```
//!
//! The originals ignore what follows a CONTACT request, so that is where our client greets.

mod gate;
mod listing;
mod reply;
mod request;

use bytes::{Buf, BufMut};

pub use gate::{GateReply, Knock};
pub use listing::{LIST_PORT, ListedGame, Listing, METASERVER_PORT, write_unlisting};
pub use reply::{Answer, Refusal, Reply};
pub use request::{Application, Introduction, Order, Purpose, Query, Request};

use crate::codec::{Malformed, Result};
use crate::{Extensions, Version, code};

/// Where servers listen unless told otherwise.
pub const DEFAULT_PORT: u16 = 15345;

/// The state of our server, in its status text and on a metaserver, while it takes a password to join.
pub const PRIVATE: &str = "needs a password";

const MAGIC_WORD: u16 = 0xF4ED;
const GREETING_TAG: &[u8] = b"XPrs";

const ENTER_GAME: u8 = 0x00;
const ENTER_QUEUE: u8 = 0x01;
const REPORT_STATUS: u8 = 0x21;
const OPTION_LIST: u8 = 0x28;
const CONTACT: u8 = 0x31;
const CREDENTIALS: u8 = 0x69;
/// Ours, and only in replies.
const GATE: u8 = 0x70;

/// Tells a contact request from the game packets of a peer that sends both from one socket.
pub fn is_request(datagram: &[u8]) -> bool {
    // The counters in acknowledgements can spell the magic word too, but no such packet's type
    // is the first byte of a version.
    datagram.get(2..4) == Some(&MAGIC_WORD.to_be_bytes())
        && datagram[0] > code::ACK_TARGET
        && datagram[0] != code::ACK_POLYSTYLE
}

fn put_head(out: &mut Vec<u8>, version: Version) {
    out.put_u16(version.0);
    out.put_u16(MAGIC_WORD);
}

fn get_head(input: &mut &[u8]) -> Result<Version> {
    let version = Version(input.try_get_u16()?);
    match input.try_get_u16()? {
        MAGIC_WORD => Ok(version),
        _ => Err(Malformed::Invalid("magic word")),
    }
}

fn put_greeting(out: &mut Vec<u8>, greeting: Option<Extensions>) {
    if let Some(extensions) = greeting {
        out.put_slice(GREETING_TAG);
        out.put_u32(extensions.bits());
    }
}

fn get_greeting(input: &mut &[u8]) -> Option<Extensions> {
    *input = input.strip_prefix(GREETING_TAG)?;
    let bits = input.try_get_u32().ok()?;
    Some(Extensions::from_bits_truncate(bits))
}
