//! Proving the password of a private game, as part of the request to enter.
//!
//! | The request has | The answer is |
//! |---|---|
//! | Nothing, or something out of date | A cookie, which only the real sender gets |
//! | A claim, with the cookie | The server's share of [the exchange](crate::secret) |
//! | The proof | A pass |
//! | The pass | That of any other server |
//!
//! Each step names the client's share, so that a late copy is not taken for part of a later attempt.

use bytes::{Buf, BufMut};

use crate::codec::{Get, Malformed, Result};
use crate::secret::{Secret, Share};
use crate::speech::read_share;

/// What a request to enter shows. Each begins with a `u8` for its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Knock {
    /// For the password to join (0) or the owner's key (1); then `u64 cookie` and the share.
    Claim {
        secret: Secret,
        cookie: u64,
        share: Share,
    },
    /// 2, the claim's share, `u8 length, bytes`: an empty text, sealed.
    Proof(Share, Vec<u8>),
    /// 3, `u64`.
    Pass(u64),
}

/// Each begins with a `u8` for its kind, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateReply {
    Cookie(u64),
    Share {
        clients: Share,
        servers: Share,
    },
    Pass(u64),
    /// With the claim's share.
    Wrong(Share),
    TooManyTries,
}

impl Knock {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Claim {
                secret,
                cookie,
                share,
            } => {
                out.put_u8((*secret == Secret::OwnerKey).into());
                out.put_u64(*cookie);
                out.put_slice(&share.0);
            }
            Self::Proof(share, sealed) => {
                out.put_u8(2);
                out.put_slice(&share.0);
                out.put_u8(sealed.len() as u8);
                out.put_slice(sealed);
            }
            Self::Pass(pass) => {
                out.put_u8(3);
                out.put_u64(*pass);
            }
        }
    }

    pub(super) fn read(input: &mut &[u8]) -> Result<Self> {
        Ok(match input.try_get_u8()? {
            kind @ (0 | 1) => Self::Claim {
                secret: [Secret::Password, Secret::OwnerKey][usize::from(kind)],
                cookie: input.try_get_u64()?,
                share: read_share(input)?,
            },
            2 => {
                let (share, length) = (read_share(input)?, input.try_get_u8()?);
                Self::Proof(share, input.get_slice(length.into())?.to_vec())
            }
            3 => Self::Pass(input.try_get_u64()?),
            _ => return Err(Malformed::Invalid("knock")),
        })
    }
}

impl GateReply {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let (kind, body) = match self {
            Self::Cookie(cookie) => (0, cookie.to_be_bytes().to_vec()),
            Self::Share { clients, servers } => (1, [clients.0, servers.0].concat()),
            Self::Pass(pass) => (2, pass.to_be_bytes().to_vec()),
            Self::Wrong(share) => (3, share.0.to_vec()),
            Self::TooManyTries => (4, Vec::new()),
        };
        out.put_u8(kind);
        out.put_slice(&body);
    }

    pub(super) fn read(input: &mut &[u8]) -> Result<Self> {
        Ok(match input.try_get_u8()? {
            0 => Self::Cookie(input.try_get_u64()?),
            1 => Self::Share {
                clients: read_share(input)?,
                servers: read_share(input)?,
            },
            2 => Self::Pass(input.try_get_u64()?),
            3 => Self::Wrong(read_share(input)?),
            4 => Self::TooManyTries,
            _ => return Err(Malformed::Invalid("answer of the gate")),
        })
    }
}
