//! What our client says in place of a TALK packet's bare text.

use bytes::{Buf, BufMut};
use xpilot_formats::map::Team;

use crate::badge::{SignedBadge, array};
use crate::codec::{Charset::Utf8, Get, Malformed, Put, Result};
use crate::secret::{Secret, Share};
use crate::talk::Addressee;

/// Each begins with a `u8` for its kind. Texts are UTF-8.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Speech {
    /// To everyone (0), a team (1, `u8 team`), a pilot (2, `id`) or the host (3); then `s text`.
    Chat(Addressee, String),
    /// 4, `s text`, without its slash.
    Command(String),
    /// For the password (5) or the owner's key (6); then 33 bytes. It is answered with the server's share.
    Claim(Secret, Share),
    /// 7, `u16 length, bytes`: a sealed command, which may be empty. It settles the last claim.
    Proof(Vec<u8>),
    /// 8, and the answer to a [`BadgeRequest`](crate::BadgeRequest).
    Badge(SignedBadge),
}

impl Speech {
    /// In characters. A message has room for this and the two names that the server adds.
    pub const MAX_CHAT: usize = 200;
    /// In characters. At four bytes each they still fit a datagram, beside the keys.
    pub const MAX_COMMAND: usize = 800;

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Chat(to, text) => {
                match *to {
                    Addressee::Everyone => out.put_u8(0),
                    Addressee::Team(team) => out.put_slice(&[1, team.number()]),
                    Addressee::Pilot(pilot) => {
                        out.put_u8(2);
                        out.put_pilot(pilot);
                    }
                    Addressee::Host => out.put_u8(3),
                }
                out.put_text(text, Self::MAX_CHAT, Utf8);
            }
            Self::Command(text) => {
                out.put_u8(4);
                out.put_text(text, Self::MAX_COMMAND, Utf8);
            }
            Self::Claim(secret, share) => {
                out.put_u8(if *secret == Secret::Password { 5 } else { 6 });
                out.put_slice(&share.0);
            }
            Self::Proof(sealed) => {
                out.put_u8(7);
                out.put_u16(sealed.len() as u16);
                out.put_slice(sealed);
            }
            Self::Badge(badge) => {
                out.put_u8(8);
                badge.write(out);
            }
        }
    }

    pub(crate) fn read(input: &mut &[u8]) -> Result<Self> {
        let to = match input.try_get_u8()? {
            0 => Addressee::Everyone,
            1 => Addressee::Team(Team::new(input.try_get_u8()?).ok_or(Malformed::Invalid("team"))?),
            2 => Addressee::Pilot(input.get_pilot()?),
            3 => Addressee::Host,
            4 => return Ok(Self::Command(whole_text(input, Self::MAX_COMMAND)?)),
            5 => return Ok(Self::Claim(Secret::Password, read_share(input)?)),
            6 => return Ok(Self::Claim(Secret::OwnerKey, read_share(input)?)),
            7 => {
                let length = input.try_get_u16()?;
                return Ok(Self::Proof(input.get_slice(length.into())?.to_vec()));
            }
            8 => return Ok(Self::Badge(SignedBadge::read(input)?)),
            _ => return Err(Malformed::Invalid("speech")),
        };
        Ok(Self::Chat(to, whole_text(input, Self::MAX_CHAT)?))
    }
}

/// A text that is too long is refused, since the start of a command may mean something else.
fn whole_text(input: &mut &[u8], limit: usize) -> Result<String> {
    let text = input.get_text(limit + 1, Utf8)?;
    let fits = text.chars().count() <= limit;
    (fits.then_some(text)).ok_or(Malformed::Invalid("text length"))
}

pub(crate) fn read_share(input: &mut &[u8]) -> Result<Share> {
    array(input).map(Share)
}
