//! The fields that packets are made of. Integers are big-endian.

use bytes::{Buf, BufMut, TryGetError};
use xpilot_pilot::{Heading, PilotId};

/// Why received bytes could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Malformed {
    #[error("a packet is cut short")]
    Truncated,
    #[error("undefined packet {0}")]
    UnknownPacket(u8),
    /// Names the field or the packet.
    #[error("bad {0}")]
    Invalid(&'static str),
    /// Says why it could not be played or drawn.
    #[error("bad map: {0}")]
    Map(&'static str),
}

impl From<TryGetError> for Malformed {
    fn from(_: TryGetError) -> Self {
        Self::Truncated
    }
}

pub(crate) type Result<T> = std::result::Result<T, Malformed>;

/// The most characters in the protocol's two kinds of string, which end with NUL.
pub(crate) const SHORT: usize = 79;
pub(crate) const LONG: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charset {
    Latin1,
    Utf8,
}

pub(crate) trait Put: BufMut {
    /// Keeps the first `limit` characters; one that cannot travel becomes `?`.
    fn put_text(&mut self, text: &str, limit: usize, charset: Charset) {
        for c in text.chars().take(limit) {
            let c = if c == '\0' { '?' } else { c };
            match charset {
                Charset::Latin1 => self.put_u8(u8::try_from(c).unwrap_or(b'?')),
                Charset::Utf8 => self.put_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        self.put_u8(0);
    }

    /// Nobody is -1.
    fn put_pilot(&mut self, pilot: impl Into<Option<PilotId>>) {
        self.put_u16(pilot.into().map_or(u16::MAX, |id| id.0));
    }

    /// An amount in a signed 16-bit field, which must not read as negative.
    fn put_amount(&mut self, amount: u16) {
        self.put_i16(amount.try_into().unwrap_or(i16::MAX));
    }
}

impl<B: BufMut> Put for B {}

pub(crate) trait Get<'a>: Buf {
    fn get_slice(&mut self, length: usize) -> Result<&'a [u8]>;

    fn get_text(&mut self, limit: usize, charset: Charset) -> Result<String>;

    fn get_pilot(&mut self) -> Result<PilotId> {
        Ok(PilotId(self.try_get_u16()?))
    }

    fn get_pilot_or_nobody(&mut self) -> Result<Option<PilotId>> {
        Ok(u16::try_from(self.try_get_i16()?).ok().map(PilotId))
    }

    fn get_amount(&mut self) -> Result<u16> {
        Ok(self.try_get_i16()?.try_into().unwrap_or(0))
    }

    fn get_heading(&mut self) -> Result<Heading> {
        Ok(Heading::new(self.try_get_u8()?.into()))
    }

    fn get_flag(&mut self) -> Result<bool> {
        Ok(self.try_get_u8()? != 0)
    }
}

impl<'a> Get<'a> for &'a [u8] {
    fn get_slice(&mut self, length: usize) -> Result<&'a [u8]> {
        self.split_off(..length).ok_or(Malformed::Truncated)
    }

    fn get_text(&mut self, limit: usize, charset: Charset) -> Result<String> {
        let room = match charset {
            Charset::Latin1 => limit,
            Charset::Utf8 => 4 * limit,
        };
        let length = match self.iter().take(room + 1).position(|&byte| byte == 0) {
            Some(length) => length,
            None if self.len() <= room => return Err(Malformed::Truncated),
            None => return Err(Malformed::Invalid("text length")),
        };
        let bytes = &self.get_slice(length + 1)?[..length];
        Ok(match charset {
            Charset::Latin1 => latin1(bytes),
            Charset::Utf8 => String::from_utf8_lossy(bytes).chars().take(limit).collect(),
        })
    }
}

pub(crate) fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn carried(text: &str, limit: usize, charset: Charset) -> String {
        let mut bytes = Vec::new();
        bytes.put_text(text, limit, charset);
        bytes.as_slice().get_text(limit, charset).unwrap()
    }

    #[test]
    fn text_is_cut_by_characters_and_never_holds_a_nul() {
        assert_eq!(carried("Bjørn\0 星空", 8, Charset::Latin1), "Bjørn? ?");
        assert_eq!(carried("Bjørn\0 星空", 8, Charset::Utf8), "Bjørn? 星");
    }

    #[test]
    fn text_that_may_yet_end_is_told_from_text_that_is_too_long() {
        let read = |mut bytes: &[u8]| bytes.get_text(3, Charset::Latin1);
        assert_eq!(read(b"abc"), Err(Malformed::Truncated));
        assert_eq!(read(b"abcd\0"), Err(Malformed::Invalid("text length")));
    }
}
