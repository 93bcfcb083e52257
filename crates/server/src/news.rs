//! What happens, in words. XPilot NG counts kills by matching these texts, so their form is fixed.

use xpilot_formats::map::Mode;
use xpilot_formats::{Map, printable};
use xpilot_pilot::{PilotId, Player};
use xpilot_sim::{Cause, Crash, Event, Obstacle, Reason};

use crate::roster::Roster;

/// Leaves room in a message for the tail that says whom it is from.
const MAX_BODY: usize = 210;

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

/// The line that everyone is told about an event, if it has one.
pub(crate) fn of(event: &Event, roster: &Roster, map: &Map) -> Option<String> {
    Some(match *event {
        Event::Killed { victim, ref cause } => death(victim, cause, roster)?,
        Event::ChangedHome { pilot, from: None } => {
            format!("{} has moved to another base.", roster.nick(pilot))
        }
        Event::ChangedHome {
            pilot,
            from: Some(owner),
        } => {
            format!(
                "{} has taken {}'s base.",
                roster.nick(pilot),
                roster.nick(owner)
            )
        }
        Event::TargetDestroyed { index, by } => {
            let owner = map.targets().get(usize::from(index))?.team;
            match owner.filter(|_| map.mode() == Mode::Teams) {
                Some(team) => format!("{} destroyed a target of team {team}.", roster.nick(by)),
                None => format!("{} destroyed a target.", roster.nick(by)),
            }
        }
        _ => return None,
    })
}

fn death(victim: PilotId, cause: &Cause, roster: &Roster) -> Option<String> {
    let nick = roster.nick(victim);
    let blame = |what: &str, link: &str, by: Option<PilotId>| match by {
        None => format!("{nick} {what}."),
        Some(by) if by == victim => format!("{nick} {what} {link} {nick}. How strange!"),
        Some(by) => format!("{nick} {what} {link} {}.", roster.nick(by)),
    };
    Some(match *cause {
        Cause::Shot { by } => blame("was killed by a shot", "from", by),
        Cause::Explosion { by } => blame("succumbed to an explosion", "from", by),
        Cause::Ball { by } => blame("was killed by a ball", "owned by", by),
        Cause::RunOver { by } => format!("{} ran over {nick}.", roster.nick(by)),
        // Both ships report it.
        Cause::Collision { with } if with < victim => return None,
        Cause::Collision { with } => format!("{nick} and {} crashed.", roster.nick(with)),
        Cause::Crash {
            obstacle,
            how,
            head_first,
            ref pushers,
        } => {
            let verb = match how {
                Crash::Trashed => "was trashed",
                Crash::Smacked => "smacked",
                Crash::Embedded => "crashed",
                _ => "smashed",
            };
            let manner = if head_first { " head first" } else { "" };
            let pushers: Vec<_> = pushers.iter().map(|&pusher| roster.nick(pusher)).collect();
            let thing = name_of(obstacle).to_lowercase();
            format!(
                "{nick} {verb}{manner} against a {thing}{}.",
                help_from(&pushers)
            )
        }
        Cause::SelfDestruct => format!("{nick} has committed suicide."),
        _ => format!("{nick} was destroyed."),
    })
}

fn help_from(pushers: &[&str]) -> String {
    match pushers {
        [] => String::new(),
        [only] => format!(" with help from {only}"),
        [most @ .., last] => format!(" with help from {} and {last}", most.join(", ")),
    }
}

fn name_of(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Target => "Target",
        Obstacle::Treasure => "Treasure",
        Obstacle::Cannon => "Cannon",
        _ => "Wall",
    }
}

/// What floats beside the points that a pilot has won or lost.
pub(crate) fn label(reason: Reason, roster: &Roster) -> String {
    match reason {
        Reason::Pilot(other) => roster.nick(other),
        Reason::Crash(obstacle) => return format!("[{}]", name_of(obstacle)),
        Reason::Shove => "[Shove]",
        Reason::Explosion => "[Explosion]",
        Reason::Ball => "Ball",
        Reason::StrayShot => "[Stray shot]",
        Reason::SelfDestruct => "Self-Destruct",
        Reason::CannonDestroyed => "Cannon",
        Reason::TargetDestroyed => "Target: ",
        _ => "",
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deaths_have_the_forms_that_other_clients_match() {
        let mut roster = Roster::default();
        let [a, b, c, d] = ["A", "B", "C", "D"].map(|nick| roster.enrol_nick(nick));
        let crash = |obstacle, how, head_first, pushers| Cause::Crash {
            obstacle,
            how,
            head_first,
            pushers,
        };
        for (cause, text) in [
            (
                Cause::Shot { by: Some(b) },
                "A was killed by a shot from B.",
            ),
            (
                Cause::Shot { by: Some(a) },
                "A was killed by a shot from A. How strange!",
            ),
            (
                Cause::Ball { by: Some(b) },
                "A was killed by a ball owned by B.",
            ),
            (
                Cause::Explosion { by: None },
                "A succumbed to an explosion.",
            ),
            (Cause::RunOver { by: b }, "B ran over A."),
            (Cause::Collision { with: b }, "A and B crashed."),
            (Cause::SelfDestruct, "A has committed suicide."),
            (
                crash(Obstacle::Cannon, Crash::Smashed, true, vec![]),
                "A smashed head first against a cannon.",
            ),
            (
                crash(Obstacle::Wall, Crash::Trashed, false, vec![b, c, d]),
                "A was trashed against a wall with help from B, C and D.",
            ),
        ] {
            assert_eq!(death(a, &cause, &roster).unwrap(), text);
        }
        assert_eq!(death(b, &Cause::Collision { with: a }, &roster), None);
    }
}
