//! The command line of `xpilot`.

use std::iter::Peekable;
use std::path::PathBuf;

use xpilot_formats::options::{self, Flag, Kind, Layers};
use xpilot_formats::{Diagnostic, Excerpt};
use xpilot_settings::{self as settings, Flags, Takes};

use super::{address, usage};
use crate::{flags, report};

#[derive(Debug)]
pub(super) enum Request {
    Play(GameChoice, Flags),
    /// With the options that say where the page is served.
    Browse(GameChoice, Layers, Flags),
    Headless(Headless, String, Option<u16>, Flags),
    /// Print this and exit with 0.
    Print(String),
}

/// What is done at a host and port with no window.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Headless {
    List,
    Bot { skill: u8 },
}

/// The flags that say what to do. All but the last are for a host.
const VERBS: [&str; 6] = ["join", "watch", "list", "bot", "browser", "school"];
/// The server's options that `-browser` needs even for someone else's game.
const PAGE_OPTIONS: [&str; 3] = ["webPort", "webHost", "trustedProxy"];

#[derive(Debug)]
pub(super) enum GameChoice {
    /// One that this program serves itself.
    Own(Layers),
    /// Someone else's, with the port if that came with the host.
    At(String, Option<u16>),
    /// The same, for a spectator.
    Watched(String, Option<u16>),
    /// The lesson in this file, or else the first of the flight school that is not passed.
    School(Option<PathBuf>),
}

/// # Errors
/// Wrong usage. The values of the pilot's own settings are checked later.
pub(super) fn parse(words: impl IntoIterator<Item = String>) -> Result<Request, Diagnostic> {
    flags::parse_keeping_secrets(words, parse_words)
}

fn parse_words(words: Vec<String>) -> Result<Request, Diagnostic> {
    let mut words = words.into_iter().peekable();
    let mut line = Line::default();
    let mut layers = Layers::stock();
    while let Some(word) = words.next() {
        let Some(flag) = Flag::parse(&word) else {
            line.take_host(word)?;
            continue;
        };
        if let Some(answer) = flags::answer(flag, usage) {
            return Ok(Request::Print(answer));
        }
        line.take_flag(flag, &mut words, &mut layers)?;
    }
    line.finish(layers)
}

/// The host, its port if that came with it, and the settings. Xpilot-AI's scripts give the original
/// client's flags, where `-join` with no host searches nearby.
pub(super) fn parse_for_guest(
    words: Vec<String>,
) -> Result<(String, Option<u16>, Flags), Diagnostic> {
    let mut words = words.into_iter().peekable();
    let (mut line, mut layers) = (Line::default(), Layers::stock());
    while let Some(word) = words.next() {
        match Flag::parse(&word) {
            Some(flag) => line.take_flag(flag, &mut words, &mut layers)?,
            None => line.take_host(word)?,
        }
    }
    line.host.get_or_insert_with(|| "127.0.0.1".to_owned());
    match line.finish(layers)? {
        Request::Play(GameChoice::At(host, port), flags) => Ok((host, port, flags)),
        _ => Err(Diagnostic::error(
            "two-tasks",
            "a program of your own takes none of `-watch`, `-list`, `-bot` and `-browser`",
        )),
    }
}

#[derive(Default)]
struct Line {
    host: Option<String>,
    verb: Option<&'static str>,
    lesson: Option<PathBuf>,
    settings: Flags,
    /// As they were typed.
    game_options: Vec<String>,
}

impl Line {
    fn take_host(&mut self, word: String) -> Result<(), Diagnostic> {
        if let Some(first) = &self.host {
            let message = format!("`{first}` and `{word}` are not flags, and only one is the host");
            let help = "a value with spaces needs quotes";
            return Err(Diagnostic::error("stray-word", message).with_help(help));
        }
        self.host = Some(word);
        Ok(())
    }

    /// `-join` goes with anything, as old scripts have it.
    fn take_verb(&mut self, verb: &'static str) -> Result<(), Diagnostic> {
        match self.verb {
            None | Some("join") => self.verb = Some(verb),
            Some(first) if verb == first || verb == "join" => {}
            Some(first) => {
                let message = format!("`-{first}` and `-{verb}` do not go together");
                return Err(Diagnostic::error("two-tasks", message));
            }
        }
        Ok(())
    }

    fn take_flag(
        &mut self,
        flag: Flag,
        words: &mut Peekable<impl Iterator<Item = String>>,
        layers: &mut Layers,
    ) -> Result<(), Diagnostic> {
        let game_option = options::find(flag.name());
        if let Some(verb) = VERBS.into_iter().find(|verb| flag.is(verb)) {
            if flag.switch()? {
                self.take_verb(verb)?;
            }
        } else if flag.is("lesson") {
            self.lesson = Some(flag.value(words)?.into());
            self.take_verb("school")?;
        } else if let Some((name, takes)) = settings::flags().find(|(name, _)| flag.is(name)) {
            let value = Excerpt::new(&format!("-{name}"), &value(flag, takes, words)?);
            self.settings.insert(name, value);
        } else if flag.is("robotSkill") {
            // A rule is held to its range with a warning as the map loads, and a bot loads none.
            let skill = flag.value(words)?;
            game_option.map(|spec| spec.parse(&skill)).transpose()?;
            layers.set(flag.name(), &skill)?;
            self.game_options.push(flag.name().to_owned());
        } else if flag.is_server_option() {
            if game_option.is_some_and(|spec| spec.kind() == Kind::Bool) {
                layers.set(flag.name(), &switch(flag, words)?)?;
            } else {
                layers.take_flag(flag, words)?;
            }
            self.game_options.push(flag.name().to_owned());
        } else if let Some(takes) = settings::retired_flag(flag.name()) {
            value(flag, takes, words)?;
            let message = format!(
                "`-{}` is the original client's, and has no effect here",
                flag.name()
            );
            report::eprint(&[Diagnostic::note("no-effect", message)]);
        } else {
            let known = settings::flags()
                .map(|(name, _)| name)
                .chain(flags::QUESTIONS)
                .chain(VERBS)
                .chain(["lesson"]);
            return Err(flag.unknown(&known.collect::<Vec<_>>()));
        }
        Ok(())
    }

    fn finish(mut self, mut layers: Layers) -> Result<Request, Diagnostic> {
        if self.verb == Some("school") {
            let option = self.game_options.first().map(|name| format!("-{name}"));
            if let Some(word) = self.host.or(option) {
                let message = format!("a lesson has its own game, so `{word}` does not go with it");
                return Err(Diagnostic::error("two-tasks", message)
                    .with_help("`-lesson FILE` flies a lesson of your own"));
            }
            return Ok(Request::Play(
                GameChoice::School(self.lesson),
                self.settings,
            ));
        }
        let headless = match self.verb {
            Some("list") => Some(Headless::List),
            Some("bot") => {
                self.game_options
                    .retain(|name| !name.eq_ignore_ascii_case("robotSkill"));
                let skill = layers.rules().robot_skill as u8;
                Some(Headless::Bot { skill })
            }
            _ => None,
        };
        let page = self
            .verb
            .take_if(|verb| *verb == "browser")
            .map(|_| layers.clone());
        if page.is_some() {
            let is_the_page_s =
                |name: &String| PAGE_OPTIONS.iter().any(|it| it.eq_ignore_ascii_case(name));
            self.game_options.retain(|name| !is_the_page_s(name));
        }
        let game = match (self.host, self.game_options.first()) {
            (Some(host), Some(option)) => {
                let message = format!(
                    "`-{option}` sets up a game of your own, but `{host}` names a server to join"
                );
                let help = "a server chooses its own map and rules: leave out one or the other";
                return Err(Diagnostic::error("option-with-host", message).with_help(help));
            }
            (Some(word), None) => {
                let (host, port) = address::split(&word)?;
                if port.is_some() && self.settings.contains_key("port") {
                    let message = format!("`{word}` and `-port` give two ports");
                    return Err(Diagnostic::error("bad-host", message));
                }
                if let Some(headless) = headless {
                    return Ok(Request::Headless(
                        headless,
                        host.to_owned(),
                        port,
                        self.settings,
                    ));
                }
                match self.verb {
                    Some("watch") => GameChoice::Watched(host.to_owned(), port),
                    _ => GameChoice::At(host.to_owned(), port),
                }
            }
            (None, _) => {
                if let Some(verb) = self.verb {
                    let help = format!(
                        "write `xpilot -{verb} HOST`, or plain `xpilot` to play against robots"
                    );
                    return Err(
                        Diagnostic::error("no-host", format!("`-{verb}` needs a host"))
                            .with_help(help),
                    );
                }
                // The menu starts each game before the last has let go of its files.
                if page.is_none() && layers.has_flag("rankingsFileName") {
                    let error =
                        Diagnostic::error("no-rankings", "the window's own games keep no rankings");
                    return Err(error.with_help("start the server with `xpilots -rankings FILE`"));
                }
                for name in ["port", "joinPassword"] {
                    if let Some(value) = self.settings.remove(name) {
                        layers.set(name, value.text())?;
                    }
                }
                GameChoice::Own(layers)
            }
        };
        Ok(match page {
            Some(options) => Request::Browse(game, options, self.settings),
            None => Request::Play(game, self.settings),
        })
    }
}

fn value(
    flag: Flag,
    takes: Takes,
    words: &mut Peekable<impl Iterator<Item = String>>,
) -> Result<String, Diagnostic> {
    match takes {
        Takes::Switch => switch(flag, words),
        Takes::Value => flag.value(words),
    }
}

/// Takes both the old client's `-name no` and the server's `+name`.
fn switch(
    flag: Flag,
    words: &mut Peekable<impl Iterator<Item = String>>,
) -> Result<String, Diagnostic> {
    let on = flag.switch()?;
    let word = words.next_if(|word| on && settings::switch(word).is_some());
    Ok(word.unwrap_or_else(|| on.to_string()))
}
