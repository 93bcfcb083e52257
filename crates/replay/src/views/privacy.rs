//! Which messages go into a pilot's recording. It is made to be passed on, so it holds only what
//! everyone in the game heard, and no login name.

use xpilot_pilot::{Message, Player};
use xpilot_wire::talk::holds_password;

/// How news begins that may hold an address, words for one reader, or the login of an original
/// server's owner, who signs changes of options and the notice of a shutdown.
const PRIVATE_NEWS: [&str; 3] = [" < Option ", "Message not sent", "|*******|"];

/// The protocol marks a message's audience by its form alone, so chat of an unknown form is left out.
pub(super) fn public(message: &Message, players: &[Player]) -> Option<Message> {
    let text = message.text.as_str();
    let text = match text.strip_suffix(']') {
        // A line for a team or one pilot ends in `[Ann]:[Bob]`, and a server's reply in `*]`.
        Some(chat) => {
            let said = |by: &Player| chat.strip_suffix(&by.nick)?.strip_suffix(" [");
            let said = players.iter().find_map(said)?;
            // An original server passes on a mistyped command, password and all.
            let is_command = said.trim_start().starts_with('/') || holds_password(said);
            (!is_command).then(|| text.to_owned())?
        }
        None if PRIVATE_NEWS.iter().any(|start| text.starts_with(start)) => return None,
        None => without_login(text).unwrap_or_else(|| text.to_owned()),
    };
    Some(Message { text, ..*message })
}

/// An arrival reads `Nick (login, team 2) has entered ...`.
fn without_login(text: &str) -> Option<String> {
    let (who, place) = text.rsplit_once(") has entered ")?;
    let (nick, _) = who.split_once(" (")?;
    Some(format!("{nick} has entered {place}"))
}
