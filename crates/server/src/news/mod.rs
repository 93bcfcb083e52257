//! What happens, in words. XPilot NG keeps its statistics by matching some of these texts, so their
//! form is fixed.

mod alliances;
mod combat;
mod labels;
mod reporter;
mod rounds;
#[cfg(test)]
mod tests;

use xpilot_formats::map::Mode;
use xpilot_formats::{Map, printable};
use xpilot_pilot::Player;
use xpilot_sim::Event;

pub(crate) use self::combat::blame;
pub(crate) use self::labels::label;
pub(crate) use self::reporter::Reporter;
pub(crate) use self::rounds::NEW_GAME;
use crate::message::{Audience, headline};

pub(crate) fn welcome(map: &Map) -> String {
    format!("Welcome to {}.", credit(map))
}

/// Under `tagGame`.
pub(crate) fn who_is_it(nick: &str) -> String {
    headline(&format!("{nick} is 'it' now."))
}

pub(crate) fn arrival(player: &Player, map: &Map) -> String {
    let Player { nick, user, .. } = player;
    let team = (player.team).map_or(String::new(), |team| format!(", team {team}"));
    format!("{nick} ({user}{team}) has entered {}.", credit(map))
}

fn credit(map: &Map) -> String {
    let name = printable(map.name());
    match map.author().trim() {
        "" => format!("\"{name}\""),
        author => format!("\"{name}\", made by {}", printable(author)),
    }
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
            Event::ChangedHome { pilot, from } => match from.map(|owner| self.nick(owner)) {
                Some(owner) => format!("{} has taken {owner}'s base.", self.nick(pilot)),
                None => format!("{} has moved to another base.", self.nick(pilot)),
            },
            Event::Tagged { pilot, .. } => who_is_it(self.nick(pilot)),
            Event::Survived { pilot, ticks } => {
                format!(
                    "{} lasted {} with no shield.",
                    self.nick(pilot),
                    self.time(ticks)
                )
            }
            Event::PausedForIdling(id) => {
                format!("{} seems to be away, and has been paused.", self.nick(id))
            }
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
}
