//! What becomes of a line of chat.

mod ally;
mod commands;

use xpilot_formats::map::Team;
use xpilot_formats::options::Host;
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::{Diplomacy, World};
use xpilot_wire::talk;

pub(crate) use self::commands::Order;
use crate::news::clipped;
use crate::roster::Roster;

/// The address of whoever runs the server.
const GOD: &str = "god";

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
    pub(crate) fn says(&self, line: &str) -> Vec<Effect> {
        let line = printable(line);
        if let Some(command) = line.strip_prefix('/') {
            return self.command(command);
        }
        let sent = match talk::addressed(&line) {
            None => Ok(Effect::Say(
                Audience::Everyone,
                signed(&line, &self.player.nick),
            )),
            Some((address, text)) => self.send(address, text),
        };
        let failure = |why: String| Effect::Say(Audience::Pilot(self.player.id), not_sent(&why));
        vec![sent.unwrap_or_else(failure)]
    }

    fn send(&self, address: &str, text: &str) -> Result<Effect, String> {
        let (name, audience) = if address.eq_ignore_ascii_case(GOD) {
            return match self.host.admin_message_file_name.as_str() {
                "" => Err("this server takes no messages for its host".to_owned()),
                _ => Ok(Effect::Note(text.to_owned())),
            };
        } else if address.bytes().all(|byte| byte.is_ascii_digit()) {
            let team = address.parse::<u8>().ok().and_then(Team::new);
            let manned =
                team.filter(|&team| self.roster.pilots().any(|player| player.team == Some(team)));
            let team = manned.ok_or_else(|| format!("nobody in team {address}"))?;
            (team.to_string(), Audience::Team(team))
        } else {
            let player = self.find(address)?;
            (player.nick.clone(), Audience::Pilot(player.id))
        };
        Ok(Effect::Say(
            audience,
            format!("{}:[{name}]", signed(text, &self.player.nick)),
        ))
    }

    /// By id, or as in chat.
    fn pilot_called(&self, name: &str) -> Result<&Player, String> {
        let id = name.parse().ok().map(PilotId);
        match self.roster.pilots().find(|player| Some(player.id) == id) {
            Some(player) => Ok(player),
            None => self.find(name).map_err(|why| format!("{why}.")),
        }
    }

    /// The pilot with that nick, or else the only one whose nick or user name starts so.
    fn find(&self, name: &str) -> Result<&Player, String> {
        let starts_so = |whole: &str| {
            whole
                .get(..name.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(name))
        };
        let exact = self
            .roster
            .pilots()
            .find(|player| player.nick.eq_ignore_ascii_case(name));
        let mut near = self
            .roster
            .pilots()
            .filter(|player| starts_so(&player.nick) || starts_so(&player.user));
        match (exact, near.next(), near.next()) {
            (Some(player), ..) | (_, Some(player), None) => Ok(player),
            (_, Some(_), Some(_)) => Err(format!("{name} matches more than one player")),
            (_, None, _) => Err(format!("{name} does not match any player")),
        }
    }

    fn reply(&self, text: &str) -> Effect {
        Effect::Say(Audience::Pilot(self.player.id), reply(text))
    }
}

pub(crate) fn reply(text: &str) -> String {
    signed(text, "*Server reply*")
}

pub(crate) fn signed(text: &str, nick: &str) -> String {
    format!("{} [{nick}]", clipped(text))
}

pub(crate) fn not_sent(why: &str) -> String {
    format!("Message not sent, {}!", clipped(why))
}
