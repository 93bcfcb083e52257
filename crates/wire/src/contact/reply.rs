//! What the contact port answers.

use std::fmt;

use bytes::{Buf, BufMut};

use super::{
    CONTACT, CREDENTIALS, ENTER_GAME, ENTER_QUEUE, GATE, GateReply, OPTION_LIST, REPORT_STATUS,
    Request, get_greeting, get_head, put_greeting, put_head,
};
use crate::codec::{Charset, Get, LONG, Put, Result, latin1};
use crate::{Extensions, MAX_DATAGRAM, Version};

const SUCCESS: u8 = 0;
/// What a datagram holds after the reply's head.
const BODY: usize = MAX_DATAGRAM - 6;
const GREETING_BYTES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub version: Version,
    pub answer: Answer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// With our server's greeting, if it was greeted.
    Contact(Option<Extensions>),
    Status(String),
    /// For a request that greets with [`Extensions::UTF8`]. The greeting after the text says so.
    Utf8Status(String),
    /// One datagram of `name:value` entries; see [`Answer::option_pages`].
    Options(Vec<String>),
    /// The place in the queue, from 1.
    Queued(u16),
    Admitted {
        port: u16,
    },
    /// To a request to enter a private game, under [`Extensions::GATE`].
    Gate(GateReply),
    Key(u32),
    /// The owner's order with this code was carried out.
    Done {
        code: u8,
    },
    /// Only our own client is sent a `detail`.
    Refused {
        code: u8,
        refusal: Refusal,
        detail: Option<String>,
    },
}

/// The status byte of a request that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal(u8);

impl Refusal {
    pub const NOT_OWNER: Self = Self(1);
    pub const GAME_FULL: Self = Self(2);
    pub const TEAM_FULL: Self = Self(3);
    pub const TEAM_NOT_SET: Self = Self(4);
    /// Also stands for too many players from one address.
    pub const LOCKED: Self = Self(5);
    pub const NO_SUCH_PLAYER: Self = Self(7);
    pub const NAME_IN_USE: Self = Self(8);
    pub const NO_CONNECTION: Self = Self(9);
    pub const INVALID: Self = Self(10);
    /// Also answers an unknown request.
    pub const VERSION: Self = Self(12);
    pub const NO_SUCH_OPTION: Self = Self(13);
    pub const FIXED_OPTION: Self = Self(14);
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::NOT_OWNER => "only the server's owner may do that",
            Self::GAME_FULL => "the game is full",
            Self::TEAM_FULL => "that team is full",
            Self::TEAM_NOT_SET => "this game needs you to choose a team",
            Self::LOCKED => "the game is locked, or has too many players from your address",
            Self::NO_SUCH_PLAYER => "there is no such player",
            Self::NAME_IN_USE => "that name is in use",
            Self::NO_CONNECTION => "the server has no connection to spare",
            Self::INVALID => "the server found the request invalid",
            Self::VERSION => "the server speaks another version of the protocol",
            Self::NO_SUCH_OPTION => "there is no such option",
            Self::FIXED_OPTION => "that option cannot change during a game",
            Self(status) => return write!(f, "the server gave status {status}"),
        })
    }
}

impl Answer {
    /// Refuses `request`, with the `detail` only if the client will understand it.
    pub fn refuse(request: &Request, refusal: Refusal, detail: Option<String>) -> Self {
        Self::Refused {
            code: request.code(),
            refusal,
            detail: detail.filter(|_| request.greeting.is_some()),
        }
    }

    /// The refusal and its detail, if this turns a player away.
    pub fn entry_refusal(&self) -> Option<(Refusal, Option<&str>)> {
        match self {
            Self::Refused {
                code: ENTER_GAME | ENTER_QUEUE,
                refusal,
                detail,
            } => Some((*refusal, detail.as_deref())),
            _ => None,
        }
    }

    /// Deals `name:value` entries into as few datagrams as hold them whole.
    pub fn option_pages(entries: impl IntoIterator<Item = String>) -> Vec<Self> {
        let (mut pages, mut page, mut used) = (Vec::new(), Vec::new(), 0);
        for entry in entries {
            let size = entry.chars().take(LONG).count() + 1;
            if used + size > BODY {
                pages.push(Self::Options(std::mem::take(&mut page)));
                used = 0;
            }
            used += size;
            page.push(entry);
        }
        pages.push(Self::Options(page));
        pages
    }

    fn code_and_status(&self) -> [u8; 2] {
        match *self {
            Self::Contact(_) => [CONTACT, SUCCESS],
            Self::Status(_) | Self::Utf8Status(_) => [REPORT_STATUS, SUCCESS],
            Self::Options(_) => [OPTION_LIST, SUCCESS],
            Self::Queued(_) => [ENTER_QUEUE, SUCCESS],
            Self::Admitted { .. } => [ENTER_GAME, SUCCESS],
            Self::Gate(_) => [GATE, SUCCESS],
            Self::Key(_) => [CREDENTIALS, SUCCESS],
            Self::Done { code } => [code, SUCCESS],
            Self::Refused { code, refusal, .. } => [code, refusal.0],
        }
    }
}

impl Reply {
    /// The version in which a server that speaks up to `newest` answers `request`, and whether it
    /// can serve it. A newer client may make contact, and is then expected to step down.
    pub fn version_for(request: &Request, newest: Version) -> (Version, bool) {
        let common = Some(request.version.min(newest)).filter(|it| it.is_supported());
        let version = common.unwrap_or(Version::NEWEST);
        let steps_down = request.version > version && request.code() == CONTACT;
        (version, version == request.version || steps_down)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        put_head(out, self.version);
        out.put_slice(&self.answer.code_and_status());
        match &self.answer {
            Answer::Contact(greeting) => put_greeting(out, *greeting),
            Answer::Status(text) => out.put_text(text, BODY - 1, Charset::Latin1),
            Answer::Utf8Status(text) => {
                let room = BODY - 1 - GREETING_BYTES;
                out.put_text(&text[..text.floor_char_boundary(room)], room, Charset::Utf8);
                put_greeting(out, Some(Extensions::UTF8));
            }
            Answer::Options(entries) => {
                for entry in entries {
                    out.put_text(entry, LONG, Charset::Latin1);
                }
            }
            Answer::Queued(number) | Answer::Admitted { port: number } => out.put_u16(*number),
            Answer::Gate(reply) => reply.write(out),
            Answer::Key(key) => out.put_u32(*key),
            Answer::Refused {
                code: ENTER_GAME | ENTER_QUEUE,
                detail,
                ..
            } => {
                out.put_u16(0);
                if let Some(detail) = detail {
                    out.put_text(detail, LONG, Charset::Utf8);
                }
            }
            Answer::Done { .. } | Answer::Refused { .. } => {}
        }
    }

    pub fn read(mut datagram: &[u8]) -> Result<Self> {
        let input = &mut datagram;
        let version = get_head(input)?;
        let answer = match (input.try_get_u8()?, input.try_get_u8()?) {
            (CONTACT, SUCCESS) => Answer::Contact(get_greeting(input)),
            (REPORT_STATUS, SUCCESS) => {
                let mut again = *input;
                let text = input.get_text(BODY, Charset::Latin1)?;
                match get_greeting(input) {
                    Some(_) => Answer::Utf8Status(again.get_text(BODY, Charset::Utf8)?),
                    None => Answer::Status(text),
                }
            }
            (OPTION_LIST, SUCCESS) => Answer::Options(whole_entries(input)),
            (ENTER_QUEUE, SUCCESS) => Answer::Queued(input.try_get_u16()?),
            (ENTER_GAME, SUCCESS) => Answer::Admitted {
                port: input.try_get_u16()?,
            },
            (GATE, SUCCESS) => Answer::Gate(GateReply::read(input)?),
            (CREDENTIALS, SUCCESS) => Answer::Key(input.try_get_u32()?),
            (code, SUCCESS) => Answer::Done { code },
            (code, status) => Answer::Refused {
                code,
                refusal: Refusal(status),
                detail: input
                    .get(2..)
                    .and_then(|mut rest| rest.get_text(LONG, Charset::Utf8).ok()),
            },
        };
        Ok(Self { version, answer })
    }
}

/// The original cuts the entry that meets the end of a datagram, and never sends the rest.
fn whole_entries(body: &[u8]) -> Vec<String> {
    body.split_inclusive(|&byte| byte == 0)
        .filter_map(|entry| entry.strip_suffix(&[0]))
        .map(latin1)
        .collect()
}
