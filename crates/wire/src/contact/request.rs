//! What a client asks of the contact port.

use bytes::{Buf, BufMut};
use xpilot_formats::map::Team;

use super::{
    CONTACT, CREDENTIALS, ENTER_GAME, ENTER_QUEUE, Knock, OPTION_LIST, REPORT_STATUS, get_greeting,
    get_head, put_greeting, put_head,
};
use crate::codec::{Charset::Latin1, Charset::Utf8, Get, LONG, Put, Result, SHORT};
use crate::dialect::since;
use crate::{Extensions, Token, Version};

const ANY_TEAM: i32 = 0xFFFF;
const HAS_TOKEN: u8 = 1;
const IS_RESUMING: u8 = 2;
const TO_WATCH: u8 = 4;
const TO_LEAVE_THE_QUEUE: u8 = 8;
const HAS_KNOCK: u8 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub version: Version,
    pub user: String,
    /// The client's own port, to which 3.x servers reply.
    pub port: u16,
    pub query: Query,
    /// What our client offers with `Contact`, and with `Enter` once the server has greeted back.
    pub greeting: Option<Extensions>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Contact,
    Status,
    Options,
    Enter(Application),
    /// Asks for the key that an owner's orders need.
    Credentials,
    /// Old versions carry no key, and read it as 0.
    Owner {
        key: u32,
        order: Order,
    },
    /// A code that this version does not have.
    Unknown(u8),
}

/// Who wants to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Application {
    pub nick: String,
    pub display: String,
    pub host: String,
    pub team: Option<Team>,
    /// Under [`Extensions::PILOT`].
    pub introduction: Option<Introduction>,
}

/// What our client adds after its greeting: `s nick` in UTF-8, `u8 flags`, and with the first flag
/// a token of 16 bytes. With the fifth, a knock comes last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Introduction {
    pub nick: String,
    pub token: Option<Token>,
    /// The client has lost touch, and wants to be let in only if its place is still there.
    pub is_resuming: bool,
    pub purpose: Purpose,
    /// Once a private game has asked for its password.
    pub knock: Option<Knock>,
}

/// What a request to enter is for. All but the first need [`Extensions::PRESENCE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Play,
    Watch,
    /// It gets no answer.
    LeaveTheQueue,
}

/// What a server's owner can tell it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    ToggleLock,
    Message(String),
    /// No seconds cancel a shutdown.
    Shutdown {
        seconds: i32,
        reason: String,
    },
    Kick(String),
    MaxRobots(i32),
    /// `name:value`.
    SetOption(String),
}

impl Request {
    /// The byte that names the request, which a refusal repeats.
    pub fn code(&self) -> u8 {
        match &self.query {
            Query::Contact => CONTACT,
            Query::Status => REPORT_STATUS,
            Query::Options => OPTION_LIST,
            Query::Enter(_) if self.takes_a_queue() => ENTER_QUEUE,
            Query::Enter(_) => ENTER_GAME,
            Query::Credentials => CREDENTIALS,
            Query::Owner { order, .. } => first_order(self.version) + order.number(),
            Query::Unknown(code) => *code,
        }
    }

    /// Whether the client understands [`Answer::Queued`](super::Answer::Queued).
    pub fn takes_a_queue(&self) -> bool {
        self.version >= since::QUEUE
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        put_head(out, self.version);
        out.put_text(&self.user, SHORT, Latin1);
        out.put_u16(self.port);
        out.put_u8(self.code());
        match &self.query {
            Query::Enter(application) => application.write(out),
            Query::Credentials => out.put_u32(0),
            Query::Owner { key, order } => {
                if self.version >= since::OWNER_KEY {
                    out.put_u32(*key);
                }
                order.write(out);
            }
            Query::Contact | Query::Status | Query::Options | Query::Unknown(_) => {}
        }
        put_greeting(out, self.greeting);
        if let Query::Enter(application) = &self.query
            && let Some(introduction) = &application.introduction
            && has_introduction(self.greeting)
        {
            introduction.write(out);
        }
    }

    pub fn read(mut datagram: &[u8]) -> Result<Self> {
        let input = &mut datagram;
        let version = get_head(input)?;
        let mut request = Self {
            version,
            user: input.get_text(SHORT, Latin1)?,
            port: input.try_get_u16()?,
            query: Query::read(input, version)?,
            greeting: get_greeting(input),
        };
        if let Query::Enter(application) = &mut request.query
            && has_introduction(request.greeting)
            && !input.is_empty()
        {
            application.introduction = Some(Introduction::read(input)?);
        }
        Ok(request)
    }
}

fn has_introduction(greeting: Option<Extensions>) -> bool {
    greeting.is_some_and(|it| it.contains(Extensions::PILOT))
}

impl Introduction {
    fn write(&self, out: &mut Vec<u8>) {
        out.put_text(&self.nick, SHORT, Utf8);
        let has_token = HAS_TOKEN * u8::from(self.token.is_some());
        let purpose = match self.purpose {
            Purpose::Play => 0,
            Purpose::Watch => TO_WATCH,
            Purpose::LeaveTheQueue => TO_LEAVE_THE_QUEUE,
        };
        let has_knock = HAS_KNOCK * u8::from(self.knock.is_some());
        out.put_u8(has_token | has_knock | (IS_RESUMING * u8::from(self.is_resuming)) | purpose);
        if let Some(Token(token)) = self.token {
            out.put_u128(token);
        }
        self.knock.iter().for_each(|knock| knock.write(out));
    }

    fn read(input: &mut &[u8]) -> Result<Self> {
        let (nick, flags) = (input.get_text(SHORT, Utf8)?, input.try_get_u8()?);
        let token = (flags & HAS_TOKEN != 0).then(|| input.try_get_u128());
        let knock = (flags & HAS_KNOCK != 0).then(|| Knock::read(input));
        Ok(Self {
            nick,
            token: token.transpose()?.map(Token),
            knock: knock.transpose()?,
            is_resuming: flags & IS_RESUMING != 0,
            purpose: match flags & (TO_WATCH | TO_LEAVE_THE_QUEUE) {
                0 => Purpose::Play,
                TO_WATCH => Purpose::Watch,
                _ => Purpose::LeaveTheQueue,
            },
        })
    }
}

/// The code of the first of the six orders.
fn first_order(version: Version) -> u8 {
    if version >= since::OWNER_KEY {
        0x62
    } else {
        0x22
    }
}

impl Query {
    fn read(input: &mut &[u8], version: Version) -> Result<Self> {
        let keyed = version >= since::OWNER_KEY;
        let orders = first_order(version)..first_order(version) + Order::COUNT;
        Ok(match input.try_get_u8()? {
            CONTACT => Self::Contact,
            REPORT_STATUS => Self::Status,
            OPTION_LIST => Self::Options,
            ENTER_GAME | ENTER_QUEUE => Self::Enter(Application::read(input)?),
            CREDENTIALS if keyed => input.try_get_u32().map(|_| Self::Credentials)?,
            code if orders.contains(&code) => Self::Owner {
                key: if keyed { input.try_get_u32()? } else { 0 },
                order: Order::read(code - orders.start, input)?,
            },
            code => Self::Unknown(code),
        })
    }
}

impl Application {
    /// `s nick, s display, s host, i32 team`
    fn write(&self, out: &mut Vec<u8>) {
        for text in [&self.nick, &self.display, &self.host] {
            out.put_text(text, SHORT, Latin1);
        }
        out.put_i32(self.team.map_or(ANY_TEAM, |team| team.number().into()));
    }

    fn read(input: &mut &[u8]) -> Result<Self> {
        Ok(Self {
            nick: input.get_text(SHORT, Latin1)?,
            display: input.get_text(SHORT, Latin1)?,
            host: input.get_text(SHORT, Latin1)?,
            team: Team::new(input.try_get_i32()?),
            introduction: None,
        })
    }
}

impl Order {
    const COUNT: u8 = 6;

    fn number(&self) -> u8 {
        match self {
            Self::ToggleLock => 0,
            Self::Message(_) => 1,
            Self::Shutdown { .. } => 2,
            Self::Kick(_) => 3,
            Self::MaxRobots(_) => 4,
            Self::SetOption(_) => 5,
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::ToggleLock => {}
            Self::Message(text) | Self::Kick(text) => out.put_text(text, SHORT, Latin1),
            Self::Shutdown { seconds, reason } => {
                out.put_i32(*seconds);
                out.put_text(reason, SHORT, Latin1);
            }
            Self::MaxRobots(count) => out.put_i32(*count),
            Self::SetOption(text) => out.put_text(text, LONG, Latin1),
        }
    }

    fn read(number: u8, input: &mut &[u8]) -> Result<Self> {
        Ok(match number {
            0 => Self::ToggleLock,
            1 => Self::Message(input.get_text(SHORT, Latin1)?),
            2 => Self::Shutdown {
                seconds: input.try_get_i32()?,
                reason: input.get_text(SHORT, Latin1)?,
            },
            3 => Self::Kick(input.get_text(SHORT, Latin1)?),
            4 => Self::MaxRobots(input.try_get_i32()?),
            _ => Self::SetOption(input.get_text(LONG, Latin1)?),
        })
    }
}
