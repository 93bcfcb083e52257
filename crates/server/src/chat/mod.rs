//! What becomes of a line of chat.

mod ally;
mod commands;
mod talker;

use xpilot_pilot::PilotId;
use xpilot_wire::talk::{self, Line, MAX_LINE};

pub(crate) use self::talker::{BanTarget, Order, Response, Talker};

/// What a pilot has said to `god:`.
pub(crate) struct Note {
    pub(crate) pilot: PilotId,
    /// As the pilot sees it once it is filed.
    pub(crate) echo: String,
    /// One printable line with the sender's names and address.
    pub(crate) entry: String,
}

impl Talker<'_> {
    /// A line as an original client sends it.
    pub(crate) fn types(&self, typed: &str) -> Vec<Response> {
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
}
