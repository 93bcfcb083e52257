//! What a typed line of chat means.
//!
//! Our client reads a line with this before it sends it, and our server reads the lines of original
//! clients with it, so the two always agree.

use xpilot_formats::map::Team;
use xpilot_pilot::{PilotId, Player};

use crate::codec::SHORT;
use crate::names::fold;

/// The most characters that one TALK packet carries.
pub const MAX_LINE: usize = SHORT;
/// The address of whoever runs the server.
pub const HOST: &str = "god";
/// No nick is longer, so a later colon is part of a sentence.
const MAX_ADDRESS: usize = 15;
/// The original servers take a colon before one of these for a smiley's eyes.
const SMILEY: &str = "-_~)(/\\}{[]";
/// What a finger that misses the slash, or its Shift, types on common keyboards.
const NEAR_SLASH: &str = "\\7?.&|";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressee {
    Everyone,
    Team(Team),
    Pilot(PilotId),
    /// The file of messages for the server's host.
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line<'a> {
    Chat(Addressee, &'a str),
    /// Without its slash.
    Command(&'a str),
    /// What follows `/password`, however that was misspelt.
    Password(&'a str),
}

/// Why a line has no addressee.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misaddressed {
    #[error("{0} does not match any player")]
    Nobody(String),
    #[error("{0} matches more than one player")]
    Several(String),
    #[error("nobody is in team {0}")]
    EmptyTeam(Team),
    #[error("that looks like a password, and /password must begin the line")]
    StrayPassword,
}

/// # Errors
/// The line begins like an address, and so may be private, but names nobody among `pilots`.
/// Or it may have a password in it.
pub fn read<'a>(typed: &'a str, pilots: &[&Player]) -> Result<Line<'a>, Misaddressed> {
    let typed = typed.trim();
    if let Some(password) = password_in(typed) {
        return Ok(Line::Password(password));
    }
    if let Some(command) = typed.strip_prefix('/') {
        return Ok(Line::Command(command.trim_start()));
    }
    if is_stray_password(typed) {
        return Err(Misaddressed::StrayPassword);
    }
    let splits = (typed.match_indices(':').map(|(at, _)| at))
        .map(|at| (&typed[..at], &typed[at + 1..]))
        .take_while(|(head, _)| head.trim_end().chars().count() <= MAX_ADDRESS);
    let Some((head, text)) = splits.clone().next() else {
        return Ok(Line::Chat(Addressee::Everyone, typed));
    };
    let is_figure = head.ends_with(is_digit) && text.starts_with(is_digit);
    let team = head.trim_end().parse::<u8>().ok().and_then(Team::new);
    let team = team.filter(|_| head.trim_end().len() == 1 && !is_figure);
    // A nick may have a colon in it, and the longest one is meant.
    let named = splits.filter_map(|(head, text)| Some((called(head, pilots)?, text)));
    let to = if head.trim_end().eq_ignore_ascii_case(HOST) {
        Addressee::Host
    } else if let Some(team) = team.filter(|_| pilots.iter().any(|it| it.team.is_some())) {
        let is_manned = pilots.iter().any(|pilot| pilot.team == Some(team));
        (is_manned.then_some(Addressee::Team(team))).ok_or(Misaddressed::EmptyTeam(team))?
    } else if let Some((pilot, text)) = named.last() {
        return Ok(Line::Chat(Addressee::Pilot(pilot.id), text));
    } else if is_figure || !head.contains(char::is_alphabetic) || is_punctuation(head, text) {
        return Ok(Line::Chat(Addressee::Everyone, typed));
    } else {
        match find(head, pilots) {
            Err(Misaddressed::Nobody(_)) if !is_like_an_address(head, text, pilots) => {
                return Ok(Line::Chat(Addressee::Everyone, typed));
            }
            found => Addressee::Pilot(found?.id),
        }
    };
    Ok(Line::Chat(to, text))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// As in `nice :D`, `ok:-)`, `http://` and a line that ends with its colon.
fn is_punctuation(head: &str, text: &str) -> bool {
    let is_mouth = |c| SMILEY.contains(c) || "DPpOo*'|".contains(c);
    let is_smiley = text.chars().count() <= 2 && text.chars().all(is_mouth);
    head.ends_with(char::is_whitespace) || is_smiley || text.starts_with("//")
}

/// One word, or the first word of somebody's nick, may be a name that was mistyped.
fn is_like_an_address(head: &str, text: &str, pilots: &[&Player]) -> bool {
    let is_smiley = text.starts_with(|c| "-)".contains(c));
    match head.split_once(' ') {
        Some((first, _)) => pilots.iter().any(|it| begins(it, &format!("{first} "))),
        None => !is_smiley,
    }
}

/// The pilot with that nick, or else the only one whose nick starts so.
///
/// # Errors
/// There is none, or there are several.
pub fn find<'a>(name: &str, pilots: &[&'a Player]) -> Result<&'a Player, Misaddressed> {
    let mut near = pilots.iter().copied().filter(|it| begins(it, name));
    match (called(name, pilots), near.next(), near.next()) {
        (Some(pilot), ..) | (_, Some(pilot), None) => Ok(pilot),
        (_, Some(_), Some(_)) => Err(Misaddressed::Several(name.to_owned())),
        (_, None, _) => Err(Misaddressed::Nobody(name.to_owned())),
    }
}

/// The pilot with just that nick, in any case and with or without its accents.
pub fn called<'a>(name: &str, pilots: &[&'a Player]) -> Option<&'a Player> {
    let (name, folded) = (name.trim(), fold(name.trim()));
    // Some letters have no spelling in ASCII, and a nick made of them must not answer to nothing.
    let is_meant = |it: &&Player| match folded.is_empty() {
        true => it.nick == name,
        false => fold(&it.nick) == folded,
    };
    pilots.iter().copied().find(is_meant)
}

fn begins(pilot: &Player, start: &str) -> bool {
    let start = fold(start);
    !start.is_empty() && fold(&pilot.nick).starts_with(&start)
}

/// Whether a line has a password in it, and so must not be shown, kept or sent as it is.
/// `PASSWORD` in the page's `chat.js` has to agree.
pub fn holds_password(typed: &str) -> bool {
    let typed = typed.trim();
    password_in(typed).is_some()
        || is_stray_password(typed)
        || typed.strip_prefix('/').and_then(secret_in).is_some()
}

/// The value that a command, without its slash, makes the password, if it is spelt rightly.
pub fn new_password(command: &str) -> Option<&str> {
    let (word, rest) = command.trim().split_once(' ')?;
    let (word, (name, value)) = (word.to_ascii_lowercase(), option_and_value(rest));
    let is_set = "set".starts_with(&word) || word.starts_with("set");
    (is_set && name.eq_ignore_ascii_case("password")).then_some(value)
}

/// The words after `/set`. A colon or an equals sign may follow the name, as in a file or a flag.
pub fn option_and_value(words: &str) -> (&str, &str) {
    let words = words.trim();
    let (name, value) = words.split_once([' ', ':', '=']).unwrap_or((words, ""));
    (name, value.trim())
}

/// The value in a command, without its slash, that is `set password VALUE` or a slip for that.
pub fn secret_in(command: &str) -> Option<&str> {
    let (word, rest) = leading_word(command.trim_start_matches('/').trim_start());
    let (name, value) = leading_word(rest);
    (word.starts_with('s') && means_password(&name)).then_some(value)
}

fn password_in(typed: &str) -> Option<&str> {
    if typed.starts_with('/') {
        let (word, rest) = leading_word(typed.trim_start_matches('/').trim_start());
        return means_password(&word).then_some(rest);
    }
    let (word, rest) = leading_word(typed.strip_prefix(|c| NEAR_SLASH.contains(c))?);
    word.starts_with("passw").then_some(rest)
}

/// As in `password eel` and `m/password eel`. A colon in front shows that the line is meant as chat.
fn is_stray_password(typed: &str) -> bool {
    let lower = typed.to_ascii_lowercase();
    let is_slip = |(at, _)| {
        let (before, rest) = lower.split_at(at);
        let is_first = before.is_empty() || before.ends_with('/') && !before.contains(':');
        is_first && rest.contains([' ', ':', '='])
    };
    !typed.starts_with('/') && lower.match_indices("passw").any(is_slip)
}

/// A slip of the fingers must not send the password as some other command.
fn means_password(word: &str) -> bool {
    word.starts_with("pas") || word.starts_with("pw") || word.ends_with("word")
}

/// The letters at the start, in lower case, and what follows them and a colon or an equals sign.
fn leading_word(text: &str) -> (String, &str) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let word = text[..text.len() - rest.len()].to_ascii_lowercase();
    (word, rest.strip_prefix([':', '=']).unwrap_or(rest).trim())
}

/// Makes a line that an original server gives to `address`, or with none to everyone. It adds at
/// most two characters to the address and the text.
pub fn for_original_server(address: Option<&str>, text: &str) -> String {
    let is_smiley = |text: &str| text.chars().next().is_none_or(|c| SMILEY.contains(c));
    let is_addressed = |(head, rest): (&str, &str)| !head.is_empty() && !is_smiley(rest);
    match address {
        Some(address) if is_smiley(text) => format!("{address}: {text}"),
        Some(address) => format!("{address}:{text}"),
        None if text.starts_with('/') || text.split_once(':').is_some_and(is_addressed) => {
            format!(": {text}")
        }
        None => text.to_owned(),
    }
}

/// Divides text into pieces of at most `room` characters, between words where it can.
pub fn pieces(mut text: &str, room: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.trim().is_empty() {
        let end = match text.char_indices().nth(room.max(1)) {
            Some((limit, _)) => {
                let space = text[..limit].rfind(' ').filter(|&at| at > 0);
                space.unwrap_or(limit)
            }
            None => text.len(),
        };
        pieces.push(&text[..end]);
        text = text[end..].trim_start();
    }
    pieces
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    const NICKS: [&str; 7] = ["Björn", "Bob", "Bobby", "007", "Red Baron", "A:B", "Okra"];

    fn reading(typed: &str) -> Result<Line<'_>, Misaddressed> {
        let seat = |(id, nick): (u16, &str)| {
            Player::new(PilotId(id), nick, Team::new(1 + id % 2), Arc::default())
        };
        let pilots: Vec<_> = (0..).zip(NICKS).map(seat).collect();
        read(typed, &pilots.iter().collect::<Vec<_>>())
    }

    #[test]
    fn a_colon_in_a_sentence_addresses_nobody() {
        for public in [
            "hello",
            ":x",
            "note:",
            "see you at 5:30",
            "5:30 suits me",
            "2:0 for you",
            "nice shot :D",
            "ok:)",
            "ok:D",
            "got you :-)",
            "http://a.example",
            "one thing: go left",
            "this line has its colon a long way from the start: here",
        ] {
            assert_eq!(reading(public), Ok(Line::Chat(Addressee::Everyone, public)));
        }
    }

    #[test]
    fn a_name_before_a_colon_makes_a_line_private_whatever_follows() {
        for (typed, nick, text) in [
            ("Bjorn:(secret)", "Björn", "(secret)"),
            ("BJÖ:-secret", "Björn", "-secret"),
            ("  bob : psst", "Bob", " psst"),
            ("Bob:)", "Bob", ")"),
            ("007:5 left", "007", "5 left"),
            ("red b: at 5:30", "Red Baron", " at 5:30"),
            ("a:b:c", "A:B", "c"),
        ] {
            let id = NICKS.iter().position(|it| *it == nick).unwrap();
            let to = Addressee::Pilot(PilotId(id as u16));
            assert_eq!(reading(typed), Ok(Line::Chat(to, text)), "{typed}");
        }
        let team = Addressee::Team(Team::new(2).unwrap());
        assert_eq!(reading("2:(go)"), Ok(Line::Chat(team, "(go)")));
    }

    #[test]
    fn a_mistyped_name_does_not_make_a_line_public() {
        for (typed, why) in [
            ("Bbo: secret", "Bbo does not match any player"),
            ("Bbo:(secret)", "Bbo does not match any player"),
            ("Red Barn: secret", "Red Barn does not match any player"),
            ("Bo: secret", "Bo matches more than one player"),
            ("7: secret", "nobody is in team 7"),
        ] {
            assert_eq!(reading(typed).unwrap_err().to_string(), why);
        }
    }

    #[test]
    fn a_password_is_known_however_the_command_is_mistyped() {
        for typed in [
            "/password a b",
            " \t/Password  a b ",
            "/pas a b",
            "/pasword a b",
            "/pssword a b",
            "/ password a b",
            "//password a b",
            "/password:a b",
            "\\password a b",
            "7password a b",
        ] {
            assert_eq!(reading(typed), Ok(Line::Password("a b")), "{typed}");
        }
        for typed in ["password a", "Password: a", "m/password a", "oops /passw a"] {
            assert_eq!(reading(typed), Err(Misaddressed::StrayPassword));
            assert!(holds_password(typed), "{typed}");
        }
        for typed in ["/set password x", " /s pasword: x", "/SET PASSWORD=x"] {
            assert!(holds_password(typed), "{typed}");
        }
        for typed in [
            "/pause Bob",
            "/set gravity 1",
            "password?",
            ": password please",
            "Bob: /password x",
            "/help pas",
        ] {
            assert!(!holds_password(typed), "{typed}");
        }
    }

    #[test]
    fn an_original_server_is_given_a_line_that_it_cannot_misread() {
        for (address, text, line) in [
            (None, "see you at 5:30", ": see you at 5:30"),
            (None, "/pause", ": /pause"),
            (None, "got you :-)", "got you :-)"),
            (Some("Bob"), "(secret)", "Bob: (secret)"),
            (Some("2"), " go", "2: go"),
        ] {
            assert_eq!(for_original_server(address, text), line);
        }
    }

    #[test]
    fn pieces_hold_every_word() {
        assert_eq!(pieces(" en går förbi", 8), [" en går", "förbi"]);
        assert_eq!(pieces("ååååå", 2), ["åå", "åå", "å"]);
        assert!(pieces("  ", 8).is_empty());
    }
}
