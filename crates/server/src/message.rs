//! Who hears a line, and the forms that lines take.
//!
//! Clients put a line among the chat if it ends in `]` or starts with ` <`, and otherwise among the
//! game's news.

use xpilot_formats::map::Team;
use xpilot_formats::printable;
use xpilot_pilot::PilotId;

/// More names than this would not leave room in a message for the rest of its sentence.
const MAX_NAMES: usize = 6;
/// Leaves room in a message for the tail that says whom it is from.
pub(crate) const MAX_BODY: usize = 210;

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

/// The start of `text`, short enough for a tail to follow it.
pub(crate) fn clipped(text: &str) -> &str {
    let end = text.char_indices().nth(MAX_BODY);
    end.map_or(text, |(end, _)| &text[..end])
}

pub(crate) fn signed(text: &str, nick: &str) -> String {
    format!("{} [{nick}]", clipped(text))
}

pub(crate) fn reply(text: &str) -> String {
    signed(&printable(text), "*Server reply*")
}

pub(crate) fn not_sent(why: &str) -> String {
    format!("Message not sent, {}!", clipped(why))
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
