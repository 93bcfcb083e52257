//! A pilot who has said something, and what the server is to do about it.

use ipnet::IpNet;
use xpilot_formats::map::Team;
use xpilot_formats::options::{Host, Spec};
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::{Diplomacy, World};
use xpilot_wire::talk::{self, Addressee, Misaddressed};

use crate::message::{Audience, MAX_BODY, not_sent, reply, signed};
use crate::roster::Roster;

#[derive(Debug)]
pub(crate) enum Response {
    /// The sender hears it too.
    Say(Audience, String),
    Negotiate(Diplomacy),
    Order(Order),
    /// For the host's file.
    Note(String),
}

/// A command that the server itself must carry out. The talker has the right to it.
#[derive(Debug)]
pub(crate) enum Order {
    Advance(String),
    /// `None` asks for the list.
    Ban(Option<BanTarget>),
    Kick(PilotId),
    /// `None` asks.
    Lock(Option<bool>),
    /// No name asks for the list.
    Map(String),
    Name(String),
    Password(String),
    Pause(PilotId),
    Queue,
    /// No name asks for the talker's record, and the best ones.
    Rank(String),
    Reset {
        all: bool,
    },
    Set(&'static Spec, String),
    Team(Team),
    Unban(String),
    Unrank(String),
}

impl From<Order> for Vec<Response> {
    fn from(order: Order) -> Self {
        vec![Response::Order(order)]
    }
}

/// Whom `/ban` names.
#[derive(Debug)]
pub(crate) enum BanTarget {
    Pilot(PilotId),
    Range(IpNet),
}

/// The pilot, and the game around them.
pub(crate) struct Talker<'a> {
    pub(crate) player: &'a Player,
    pub(crate) is_operator: bool,
    pub(crate) roster: &'a Roster,
    pub(crate) world: &'a World,
    pub(crate) host: &'a Host,
}

impl Talker<'_> {
    pub(crate) fn says(&self, to: Addressee, text: &str) -> Vec<Response> {
        // Escapes make a text longer, and so may need a second message.
        let text = printable(text);
        let pieces = talk::pieces(&text, MAX_BODY).into_iter();
        let sent: Result<_, _> = pieces.map(|piece| self.send(to, piece)).collect();
        sent.unwrap_or_else(|why| vec![self.failure(why)])
    }

    fn send(&self, to: Addressee, text: &str) -> Result<Response, &'static str> {
        let line = signed(text, &self.player.nick);
        Ok(match to {
            Addressee::Everyone => Response::Say(Audience::Everyone, line),
            Addressee::Team(team) => {
                Response::Say(Audience::Team(team), format!("{line}:[{team}]"))
            }
            Addressee::Pilot(id) => {
                let pilot = self.roster.pilots().find(|pilot| pilot.id == id);
                let nick = &pilot.ok_or("that player has left")?.nick;
                Response::Say(Audience::Pilot(id), format!("{line}:[{nick}]"))
            }
            Addressee::Host if self.host.admin_message_file_name.is_empty() => {
                return Err("this server takes no messages for its host");
            }
            Addressee::Host => Response::Note(text.to_owned()),
        })
    }

    pub(super) fn failure(&self, why: &str) -> Response {
        Response::Say(Audience::Pilot(self.player.id), not_sent(&printable(why)))
    }

    pub(super) fn pilots(&self) -> Vec<&Player> {
        self.roster.pilots().collect()
    }

    /// By nick, by id, or by the start of a nick. A nick may start with what is another pilot's id.
    pub(super) fn pilot_called(&self, name: &str) -> Result<&Player, String> {
        let pilots = self.pilots();
        let has_the_id = |pilot: &&Player| pilot.id.0.to_string() == name;
        let numbered = pilots.iter().copied().find(has_the_id);
        let numbered = numbered.filter(|_| talk::called(name, &pilots).is_none());
        let found = match (numbered, talk::find(name, &pilots)) {
            (None, found) => found,
            (Some(pilot), Err(Misaddressed::Nobody(_))) => Ok(pilot),
            (Some(pilot), Ok(named)) if named.id == pilot.id => Ok(pilot),
            (Some(_), _) => Err(Misaddressed::Several(name.to_owned())),
        };
        found.map_err(|why| format!("{why}."))
    }

    pub(super) fn reply(&self, text: &str) -> Response {
        Response::Say(Audience::Pilot(self.player.id), reply(text))
    }
}

pub(super) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    (word, rest.trim())
}
