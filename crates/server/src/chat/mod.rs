//! What becomes of a line of chat.

mod ally;
mod commands;

use xpilot_formats::map::Team;
use xpilot_formats::options::Host;
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::{Diplomacy, World};
use xpilot_wire::talk::{self, Addressee, Line, MAX_LINE, Misaddressed};

pub(crate) use self::commands::Order;
use crate::news::{MAX_BODY, clipped};
use crate::roster::Roster;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    Everyone,
    Team(Team),
    Pilot(PilotId),
}

impl Audience {
    pub(crate) fn includes(self, pilot: PilotId, team: Option<Team>) -> bool {
        match self {
            Self::Everyone => true,
            Self::Team(addressed) => team == Some(addressed),
            Self::Pilot(addressed) => pilot == addressed,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Effect {
    /// The sender hears it too.
    Say(Audience, String),
    Negotiate(Diplomacy),
    Order(Order),
    /// For the host's file.
    Note(String),
}

/// A pilot who has said something, and the game around them.
pub(crate) struct Speaker<'a> {
    pub(crate) player: &'a Player,
    pub(crate) is_operator: bool,
    pub(crate) roster: &'a Roster,
    pub(crate) world: &'a World,
    pub(crate) host: &'a Host,
}

impl Speaker<'_> {
    /// A line as an original client sends it.
    pub(crate) fn types(&self, typed: &str) -> Vec<Effect> {
        match talk::read(typed, &self.pilots()) {
            Ok(Line::Chat(to, text)) => self.says(to, text),
            Ok(Line::Password("")) => self.command("password"),
            Ok(Line::Password(guess)) => Order::Password(guess.to_owned()).into(),
            // The start of a list of addresses or of a new password means something else.
            Ok(Line::Command(_)) if typed.chars().count() >= MAX_LINE => vec![self.reply(
                "That command fills the whole line, so its end may be missing. Nothing was done.",
            )],
            Ok(Line::Command(command)) => self.command(command),
            Err(why) => vec![self.failure(&format!("{why}; to tell everyone, begin with a colon"))],
        }
    }

    pub(crate) fn says(&self, to: Addressee, text: &str) -> Vec<Effect> {
        // Escapes make a text longer, and so may need a second message.
        let text = printable(text);
        let pieces = talk::pieces(&text, MAX_BODY).into_iter();
        let sent: Result<_, _> = pieces.map(|piece| self.send(to, piece)).collect();
        sent.unwrap_or_else(|why| vec![self.failure(why)])
    }

    fn send(&self, to: Addressee, text: &str) -> Result<Effect, &'static str> {
        let line = signed(text, &self.player.nick);
        Ok(match to {
            Addressee::Everyone => Effect::Say(Audience::Everyone, line),
            Addressee::Team(team) => Effect::Say(Audience::Team(team), format!("{line}:[{team}]")),
            Addressee::Pilot(id) => {
                let pilot = self.roster.pilots().find(|pilot| pilot.id == id);
                let nick = &pilot.ok_or("that player has left")?.nick;
                Effect::Say(Audience::Pilot(id), format!("{line}:[{nick}]"))
            }
            Addressee::Host if self.host.admin_message_file_name.is_empty() => {
                return Err("this server takes no messages for its host");
            }
            Addressee::Host => Effect::Note(text.to_owned()),
        })
    }

    fn failure(&self, why: &str) -> Effect {
        Effect::Say(Audience::Pilot(self.player.id), not_sent(&printable(why)))
    }

    fn pilots(&self) -> Vec<&Player> {
        self.roster.pilots().collect()
    }

    /// By nick, by id, or by the start of a nick. A nick may start with what is another pilot's id.
    fn pilot_called(&self, name: &str) -> Result<&Player, String> {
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

    fn reply(&self, text: &str) -> Effect {
        Effect::Say(Audience::Pilot(self.player.id), reply(text))
    }
}

pub(crate) fn reply(text: &str) -> String {
    signed(&printable(text), "*Server reply*")
}

pub(crate) fn signed(text: &str, nick: &str) -> String {
    format!("{} [{nick}]", clipped(text))
}

pub(crate) fn not_sent(why: &str) -> String {
    format!("Message not sent, {}!", clipped(why))
}
