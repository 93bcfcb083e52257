//! Lines that start with `/`.

use xpilot_formats::map::Team;
use xpilot_formats::options::{self, Spec};
use xpilot_formats::printable;
use xpilot_pilot::Status;
use xpilot_wire::talk;

use super::talker::{BanTarget, Order, Response, Talker, first_word};
use crate::deny;

type Responses = Result<Vec<Response>, String>;

struct ChatCommand {
    name: &'static str,
    /// The name can be cut to these letters.
    stem: &'static str,
    for_operators: bool,
    help: &'static str,
    run: fn(&Talker<'_>, &str) -> Responses,
}

const COMMANDS: [ChatCommand; 19] = [
    ChatCommand {
        name: "advance",
        stem: "ad",
        for_operators: true,
        help: "/advance NICK moves a pilot to the front of the queue.",
        run: |_, nick| Ok(Order::Advance(needed(nick, "advance")?.to_owned()).into()),
    },
    ChatCommand {
        name: "ally",
        stem: "al",
        for_operators: false,
        help: super::ally::USAGE,
        run: |talker, words| talker.ally(words),
    },
    ChatCommand {
        name: "ban",
        stem: "ban",
        for_operators: true,
        help: "/ban NICK, /ban ADDRESS or /ban ADDRESS/24 keeps an address or a range out. /ban lists the bans.",
        run: ban,
    },
    ChatCommand {
        name: "get",
        stem: "g",
        for_operators: false,
        help: "/get OPTION gives the value of one of the server's options.",
        run: |talker, name| Ok(vec![talker.reply(&value_of(talker, name)?)]),
    },
    ChatCommand {
        name: "help",
        stem: "h",
        for_operators: false,
        help: "/help lists the commands, and /help COMMAND explains one.",
        run: |talker, word| Ok(vec![talker.reply(&help(word)?)]),
    },
    ChatCommand {
        name: "kick",
        stem: "k",
        for_operators: true,
        help: "/kick NICK removes a pilot or a robot.",
        run: |talker, nick| Ok(Order::Kick(talker.pilot_called(needed(nick, "kick")?)?.id).into()),
    },
    ChatCommand {
        name: "lock",
        stem: "l",
        for_operators: false,
        help: "/lock tells whether newcomers are kept out. An operator says /lock 1 or /lock 0.",
        run: lock,
    },
    ChatCommand {
        name: "map",
        stem: "map",
        for_operators: true,
        help: "/map lists the maps, and /map NAME moves everyone to one.",
        run: |_, name| Ok(Order::Map(name.to_owned()).into()),
    },
    ChatCommand {
        name: "name",
        stem: "n",
        for_operators: false,
        help: "/name NAME gives you another name from your next life on. You keep your score.",
        run: |_, nick| Ok(Order::Name(needed(nick, "name")?.to_owned()).into()),
    },
    ChatCommand {
        name: "password",
        stem: "pas",
        for_operators: false,
        help: "/password TEXT makes you an operator, if it is the server's password.",
        // A line that has a password is told apart before it gets here.
        run: |_, _| Err(help("password")?),
    },
    ChatCommand {
        name: "pause",
        stem: "pau",
        for_operators: true,
        help: "/pause NICK takes a pilot's ship away and pauses them.",
        run: pause,
    },
    ChatCommand {
        name: "queue",
        stem: "q",
        for_operators: false,
        help: "/queue lists those who wait for a base.",
        run: |_, _| Ok(Order::Queue.into()),
    },
    ChatCommand {
        name: "rank",
        stem: "ra",
        for_operators: false,
        help: "/rank gives your record and the best ones, and /rank NICK another pilot's.",
        run: |_, name| Ok(Order::Rank(name.to_owned()).into()),
    },
    ChatCommand {
        name: "reset",
        stem: "r",
        for_operators: true,
        help: "/reset starts a new round, and /reset all a new game with every score at 0.",
        run: |_, word| match word.to_ascii_lowercase().as_str() {
            "" => Ok(Order::Reset { all: false }.into()),
            "all" => Ok(Order::Reset { all: true }.into()),
            _ => Err(help("reset")?),
        },
    },
    ChatCommand {
        name: "set",
        stem: "s",
        for_operators: true,
        help: "/set OPTION VALUE changes one of the server's options. \"\" is an empty value.",
        run: |_, words| {
            let (name, value) = talk::option_and_value(words);
            let value = Some(needed(value, "set")?).filter(|&value| value != "\"\"");
            Ok(Order::Set(option_called(name)?, value.unwrap_or_default().to_owned()).into())
        },
    },
    ChatCommand {
        name: "team",
        stem: "t",
        for_operators: false,
        help: "/team N moves you to a team, from 0 to 9, that has a base for you.",
        run: |_, number| match number.parse::<u8>().ok().and_then(Team::new) {
            Some(team) => Ok(Order::Team(team).into()),
            None => Err(help("team")?),
        },
    },
    ChatCommand {
        name: "unban",
        stem: "unb",
        for_operators: true,
        help: "/unban NICK or /unban ADDRESS lifts a ban.",
        run: |_, name| Ok(Order::Unban(needed(name, "unban")?.to_owned()).into()),
    },
    ChatCommand {
        name: "unrank",
        stem: "unrank",
        for_operators: true,
        help: "/unrank NICK or /unrank #NUMBER removes a record from the rankings for good.",
        run: |_, name| Ok(Order::Unrank(needed(name, "unrank")?.to_owned()).into()),
    },
    ChatCommand {
        name: "version",
        stem: "v",
        for_operators: false,
        help: "/version gives the server's version.",
        run: |talker, _| Ok(vec![talker.reply(VERSION)]),
    },
];

const VERSION: &str = concat!(
    "This is xpilots ",
    env!("CARGO_PKG_VERSION"),
    ", XPilot in Rust."
);

impl Talker<'_> {
    /// `line` has no slash.
    pub(crate) fn command(&self, line: &str) -> Vec<Response> {
        let (word, rest) = first_word(line);
        let outcome = command_called(word).and_then(|command| {
            if command.for_operators {
                self.check_rank()?;
            }
            (command.run)(self, rest)
        });
        outcome.unwrap_or_else(|why| vec![self.reply(&why)])
    }

    fn check_rank(&self) -> Result<(), String> {
        match (self.is_operator, self.host.password.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => Err("Only an operator may do that.".to_owned()),
            (false, false) => Err("Only an operator may do that; see /help password.".to_owned()),
        }
    }
}

/// Without any words, the command's help is the error.
fn needed<'a>(words: &'a str, command: &str) -> Result<&'a str, String> {
    match words {
        "" => Err(help(command)?),
        _ => Ok(words),
    }
}

fn command_called(word: &str) -> Result<&'static ChatCommand, String> {
    let lower = word.to_ascii_lowercase();
    // The stem alone is not enough: `/rules` must not reset the game.
    let found = COMMANDS.iter().find(|ChatCommand { name, stem, .. }| {
        lower.starts_with(name) || lower.starts_with(stem) && name.starts_with(&lower)
    });
    found.ok_or_else(|| format!("This server has no command /{word}; /help lists those it has."))
}

fn help(word: &str) -> Result<String, String> {
    if !word.is_empty() {
        let command = command_called(word.trim_start_matches('/'))?;
        return Ok(command.help.to_owned());
    }
    let [common, special] = [false, true].map(|for_operators| {
        let some = (COMMANDS.iter()).filter(|it| it.for_operators == for_operators);
        let names: Vec<_> = some.map(|command| format!("/{}", command.name)).collect();
        names.join(" ")
    });
    Ok(format!(
        "Commands: {common}. For operators: {special}. /help COMMAND explains one."
    ))
}

fn ban(talker: &Talker<'_>, name: &str) -> Responses {
    let is_address_like = name.contains(['.', ':']) && !name.starts_with(char::is_alphabetic);
    // A pilot may have another's address for a nick, and is then the one who is banned.
    let target = match (talk::called(name, &talker.pilots()), deny::range(name)) {
        _ if name.is_empty() => return Ok(Order::Ban(None).into()),
        (Some(pilot), _) => BanTarget::Pilot(pilot.id),
        (None, Some(range)) => BanTarget::Range(range),
        _ if is_address_like => {
            return Err(format!(
                "{name} is not an IP address or a range such as 203.0.113.0/24."
            ));
        }
        _ => BanTarget::Pilot(talker.pilot_called(name)?.id),
    };
    Ok(Order::Ban(Some(target)).into())
}

fn lock(talker: &Talker<'_>, word: &str) -> Responses {
    let wanted = match word.to_ascii_lowercase().as_str() {
        "" => return Ok(Order::Lock(None).into()),
        "1" | "on" | "yes" => true,
        "0" | "off" | "no" => false,
        _ => return Err(help("lock")?),
    };
    talker.check_rank()?;
    Ok(Order::Lock(Some(wanted)).into())
}

fn pause(talker: &Talker<'_>, nick: &str) -> Responses {
    let victim = talker.pilot_called(needed(nick, "pause")?)?;
    if !talker.roster.people().any(|person| person.id == victim.id) {
        Err("A robot cannot be paused.".to_owned())
    } else if victim.standing.status == Status::Paused {
        Err(format!("{} is paused already.", victim.nick))
    } else {
        Ok(Order::Pause(victim.id).into())
    }
}

fn option_called(name: &str) -> Result<&'static Spec, String> {
    options::find(name).ok_or_else(|| match options::nearest(name, &[]) {
        Some(meant) => format!("There is no option {name}; did you mean {meant}?"),
        None => format!("There is no option {name}."),
    })
}

/// Xpilot-AI reads this reply, and looks in it for the name as it was asked.
fn value_of(talker: &Talker<'_>, name: &str) -> Result<String, String> {
    let secret = || format!("This server does not give out {name}.");
    if name.eq_ignore_ascii_case("mapData") {
        return Err(secret());
    }
    let spec = option_called(needed(name, "get")?)?;
    let listed = options::listed(talker.world.rules(), talker.host);
    let found = listed.iter().find(|(known, _)| *known == spec.name());
    let (_, value) = found.ok_or_else(secret)?;
    Ok(format!("The value of {name} is {}.", printable(value)))
}
