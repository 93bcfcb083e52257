//! What happens, in words. XPilot NG keeps its statistics by matching some of these texts, so their
//! form is fixed.
//!
//! Clients put a line among the chat if it ends in `]` or starts with ` <`, and otherwise among the
//! game's news.

mod alliances;
mod combat;
mod labels;
mod rounds;
#[cfg(test)]
mod tests;

use xpilot_formats::map::Mode;
use xpilot_formats::options::Rules;
use xpilot_formats::{Map, printable};
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::Event;

pub(crate) use self::labels::label;
pub(crate) use self::rounds::NEW_GAME;
use crate::chat::Audience;
use crate::roster::Roster;

/// More names than this would not leave room in a message for the rest of its sentence.
const MAX_NAMES: usize = 6;
/// Leaves room in a message for the tail that says whom it is from.
pub(crate) const MAX_BODY: usize = 210;

/// The start of `text`, short enough for a tail to follow it.
pub(crate) fn clipped(text: &str) -> &str {
    text.char_indices()
        .nth(MAX_BODY)
        .map_or(text, |(end, _)| &text[..end])
}

/// A private word from the server. The tail puts it among the chat.
pub(crate) fn notice(text: &str) -> String {
    format!("{} [*Server notice*]", clipped(text))
}

pub(crate) fn welcome(map: &Map) -> String {
    format!("Welcome to {}.", credit(map))
}

pub(crate) fn arrival(player: &Player, map: &Map) -> String {
    let team = player
        .team
        .map(|team| format!(", team {team}"))
        .unwrap_or_default();
    format!(
        "{} ({}{team}) has entered {}.",
        player.nick,
        player.user,
        credit(map)
    )
}

fn credit(map: &Map) -> String {
    let name = printable(map.name());
    match map.author().trim() {
        "" => format!("\"{name}\""),
        author => format!("\"{name}\", made by {}", printable(author)),
    }
}

/// A line that stays among the chat.
pub(crate) fn headline(text: &str) -> String {
    format!(" < {text} >")
}

/// `A`, `A and B`, `A, B and C`.
pub(crate) fn listing(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [most @ .., last] if most.len() <= MAX_NAMES => format!("{} and {last}", most.join(", ")),
        _ => format!(
            "{} and {} others",
            names[..MAX_NAMES].join(", "),
            names.len() - MAX_NAMES
        ),
    }
}

/// Puts events into words. The roster's standings must be those after the events.
pub(crate) struct Reporter<'a> {
    pub(crate) roster: &'a Roster,
    pub(crate) map: &'a Map,
    pub(crate) rules: &'a Rules,
}

impl Reporter<'_> {
    /// The lines that an event makes, and who hears each.
    pub(crate) fn lines(&self, event: &Event) -> Vec<(Audience, String)> {
        let public = |text| (Audience::Everyone, text);
        match *event {
            Event::Alliance(news) => self.alliance(news),
            Event::Denied { pilot, denial } => {
                vec![(Audience::Pilot(pilot), combat::excuse(denial))]
            }
            _ => (self.about_pilots(event).or_else(|| self.combat(event)))
                .into_iter()
                .chain(self.race(event))
                .chain(self.round(event))
                .map(public)
                .collect(),
        }
    }

    fn about_pilots(&self, event: &Event) -> Option<String> {
        Some(match *event {
            Event::ChangedHome { pilot, from: None } => {
                format!("{} has moved to another base.", self.nick(pilot))
            }
            Event::ChangedHome {
                pilot,
                from: Some(owner),
            } => format!(
                "{} has taken {}'s base.",
                self.nick(pilot),
                self.nick(owner)
            ),
            Event::PausedForIdling(pilot) => format!(
                "{} seems to be away, and has been paused.",
                self.nick(pilot)
            ),
            Event::PausedTooLong(pilot) => {
                format!("{} has been paused for too long.", self.nick(pilot))
            }
            Event::TargetDestroyed { index, by } => {
                let owner = self.map.targets().get(usize::from(index))?.team;
                match owner.filter(|_| self.map.mode() == Mode::Teams) {
                    Some(team) => format!("{} destroyed a target of team {team}.", self.nick(by)),
                    None => format!("{} destroyed a target.", self.nick(by)),
                }
            }
            _ => return None,
        })
    }

    fn nick(&self, pilot: PilotId) -> &str {
        self.roster.nick(pilot)
    }

    fn nicks(&self, pilots: &[PilotId]) -> String {
        listing(
            &pilots
                .iter()
                .map(|&pilot| self.nick(pilot))
                .collect::<Vec<_>>(),
        )
    }
}
