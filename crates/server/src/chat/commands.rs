//! Lines that start with `/`.

use xpilot_formats::{options, printable};

use super::{Effect, Speaker};

struct Command {
    name: &'static str,
    /// A word that starts with these letters means it.
    stem: &'static str,
    help: &'static str,
    run: fn(&Speaker<'_>, &str) -> Result<Vec<Effect>, String>,
}

const COMMANDS: [Command; 4] = [
    Command {
        name: "ally",
        stem: "al",
        help: super::ally::USAGE,
        run: |speaker, words| speaker.ally(words),
    },
    Command {
        name: "get",
        stem: "g",
        help: "/get OPTION gives the value of one of the server's options.",
        run: |speaker, name| Ok(vec![speaker.reply(&value_of(speaker, name)?)]),
    },
    Command {
        name: "help",
        stem: "h",
        help: "/help lists the commands, and /help COMMAND explains one.",
        run: |speaker, word| Ok(vec![speaker.reply(&help(word)?)]),
    },
    Command {
        name: "version",
        stem: "v",
        help: "/version gives the server's version.",
        run: |speaker, _| Ok(vec![speaker.reply(VERSION)]),
    },
];

const VERSION: &str = concat!(
    "This is xpilots ",
    env!("CARGO_PKG_VERSION"),
    ", XPilot in Rust."
);

impl Speaker<'_> {
    pub(super) fn command(&self, line: &str) -> Vec<Effect> {
        let (word, rest) = first_word(line);
        let outcome = command_called(word).and_then(|command| (command.run)(self, rest));
        outcome.unwrap_or_else(|why| vec![self.reply(&why)])
    }
}

pub(super) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    (word, rest.trim())
}

fn command_called(word: &str) -> Result<&'static Command, String> {
    let lower = word.to_ascii_lowercase();
    let found = COMMANDS
        .iter()
        .find(|command| lower.starts_with(command.stem));
    found.ok_or_else(|| format!("This server has no command /{word}; /help lists those it has."))
}

fn help(word: &str) -> Result<String, String> {
    if !word.is_empty() {
        return Ok(command_called(word.trim_start_matches('/'))?
            .help
            .to_owned());
    }
    let names = COMMANDS
        .map(|command| format!("/{}", command.name))
        .join(", ");
    Ok(format!("Commands: {names}. /help COMMAND explains one."))
}

/// Xpilot-AI reads this reply, and looks in it for the name as it was asked.
fn value_of(speaker: &Speaker<'_>, name: &str) -> Result<String, String> {
    let secret = || format!("This server does not give out {name}.");
    let Some(spec) = options::find(name) else {
        return Err(match options::nearest(name, &[]) {
            _ if name.is_empty() => help("get")?,
            _ if name.eq_ignore_ascii_case("mapData") => secret(),
            Some(meant) => format!("There is no option {name}; did you mean {meant}?"),
            None => format!("There is no option {name}."),
        });
    };
    let listed = options::listed(speaker.world.rules(), speaker.host);
    let (_, value) = listed
        .iter()
        .find(|(known, _)| *known == spec.name())
        .ok_or_else(secret)?;
    Ok(format!("The value of {name} is {}.", printable(value)))
}
