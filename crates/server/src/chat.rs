//! Who hears a line of chat.

use xpilot_formats::map::Team;
use xpilot_formats::printable;
use xpilot_pilot::{PilotId, Player};
use xpilot_wire::talk;

use crate::news::clipped;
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

/// The message that `line` makes, and who hears it besides its sender.
pub(crate) fn route(line: &str, sender: &Player, roster: &Roster) -> (String, Audience) {
    let (line, nick, only_the_sender) = (printable(line), &sender.nick, Audience::Pilot(sender.id));
    if line.starts_with('/') {
        return (
            "This server has no chat commands. [*Server reply*]".to_owned(),
            only_the_sender,
        );
    }
    let Some((address, text)) = talk::addressed(&line) else {
        return (format!("{} [{nick}]", clipped(&line)), Audience::Everyone);
    };
    match look_up(address, roster) {
        Ok((name, audience)) => (format!("{} [{nick}]:[{name}]", clipped(text)), audience),
        Err(why) => (format!("Message not sent, {why}!"), only_the_sender),
    }
}

fn look_up(address: &str, roster: &Roster) -> Result<(String, Audience), String> {
    if address.bytes().all(|byte| byte.is_ascii_digit()) {
        let team = address.parse::<u8>().ok().and_then(Team::new);
        let manned = team.filter(|&team| roster.players().any(|player| player.team == Some(team)));
        let team = manned.ok_or_else(|| format!("nobody in team {address}"))?;
        return Ok((team.to_string(), Audience::Team(team)));
    }
    let starts_so = |name: &str| {
        name.get(..address.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(address))
    };
    let exact = roster
        .players()
        .find(|player| player.nick.eq_ignore_ascii_case(address));
    let mut near = roster
        .players()
        .filter(|player| starts_so(&player.nick) || starts_so(&player.user));
    match (exact, near.next(), near.next()) {
        (Some(player), ..) | (_, Some(player), None) => {
            Ok((player.nick.clone(), Audience::Pilot(player.id)))
        }
        (_, Some(_), Some(_)) => Err(format!("{address} matches more than one player")),
        (_, None, _) => Err(format!("{address} does not match any player")),
    }
}
