//! The server's command line, and the texts that describe it.

use std::ffi::OsString;

use xpilot_formats::options::{self, Flag, Kind, Layers, Setter, Spec};
use xpilot_formats::{Diagnostic, mentions_password, quoted};

use crate::maps;
use crate::usage::{Usage, wrapped};

/// The flags that [`answer`] knows.
pub(crate) const QUESTIONS: [&str; 3] = ["help", "version", "dump"];

/// What a server's command line asks for.
#[derive(Debug)]
pub enum Request {
    /// Serve with these layers, which [`maps::load`] takes.
    Serve(Layers),
    /// Print this and exit with 0.
    Print(String),
}

/// The program's arguments, without its own name.
///
/// # Errors
/// One is not Unicode.
pub fn words(arguments: impl Iterator<Item = OsString>) -> Result<Vec<String>, Diagnostic> {
    let word = |(index, word): (usize, OsString)| {
        word.into_string().map_err(|_| {
            // It may be the password, so it is counted and not quoted.
            let message = format!("argument number {} is not valid UTF-8", index + 1);
            Diagnostic::error("bad-argument", message)
        })
    };
    arguments.skip(1).enumerate().map(word).collect()
}

/// Reads a command line with `parse`. If any word mentions a password, a slip may have put the
/// password in any other, so an error quotes none of them.
pub(crate) fn parse_keeping_secrets<T>(
    words: impl IntoIterator<Item = String>,
    parse: impl FnOnce(Vec<String>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let words = Vec::from_iter(words);
    let has_password = words.iter().any(|word| mentions_password(word));
    parse(words).map_err(|error| {
        if !has_password {
            return error;
        }
        let error = error.without_quotations();
        let why = "no word is quoted, since it may be the password; one with blanks needs quotes";
        let help = error.help.clone().unwrap_or_else(|| why.to_owned());
        error.with_help(help)
    })
}

/// Reads the command line of `xpilots`.
///
/// # Errors
/// Wrong usage: an unknown flag, a word that is no flag, or a missing or unreadable value.
pub fn parse(words: impl IntoIterator<Item = String>) -> Result<Request, Diagnostic> {
    parse_keeping_secrets(words, parse_words)
}

fn parse_words(words: Vec<String>) -> Result<Request, Diagnostic> {
    let mut layers = Layers::stock();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let flag = Flag::parse(&word).ok_or_else(|| stray(&word))?;
        if let Some(text) = answer(flag, usage) {
            return Ok(Request::Print(text));
        }
        if !flag.is_server_option() {
            return Err(flag.unknown(&QUESTIONS));
        }
        layers.take_flag(flag, &mut words)?;
    }
    Ok(Request::Serve(layers))
}

/// What to print for `-help`, `-version` or `-dump`. The help is `usage`, then every option.
pub(crate) fn answer(flag: Flag, usage: fn() -> Usage) -> Option<String> {
    if flag.is("help") || flag.is("h") {
        Some(format!("{}\n{}", usage(), describe_all(help_entry, "")))
    } else if flag.is("version") || flag.is("v") {
        Some(format!("{} {}", usage().program, env!("CARGO_PKG_VERSION")))
    } else {
        flag.is("dump").then(dump)
    }
}

fn stray(word: &str) -> Diagnostic {
    let is_switch_value = ["yes", "no", "on", "off", "true", "false", "0", "1"]
        .iter()
        .any(|value| value.eq_ignore_ascii_case(word));
    let help = if is_switch_value {
        "a switch takes no value: `-name` turns it on and `+name` off".into()
    } else {
        let flag = quoted(&format!("-map {word}"));
        format!("to play a map, write {flag}; a value with spaces needs quotes")
    };
    Diagnostic::error("stray-word", format!("{} is not a flag", quoted(word))).with_help(help)
}

pub fn usage() -> Usage {
    #[rustfmt::skip]
    let flags = [
        ("-name VALUE", "Set an option. So do --name VALUE and --name=VALUE."),
        ("-name, +name", "Turn a switch on, or off."),
        ("-expand A,B", "Apply macros that the defaults file or the map defines."),
        ("-mapData ROWS", "Give the grid itself, without a map file."),
        ("-dump", "Print the defaults as a defaults file."),
        ("-help, -version", "Print the help, or the version."),
    ];
    let precedence = "Names may be in any case. A flag wins over the map, and the map over the \
                      defaults, which are shown in brackets.";
    Usage {
        program: "xpilots",
        about: "Runs an XPilot server.",
        forms: &[("[-map MAP] [-port PORT] [OPTION]...", "")],
        preface: "",
        flags: flags.map(|(flag, help)| (flag, help.into())).into(),
        notes: vec![precedence.into(), note_on_maps()],
    }
}

pub(crate) fn note_on_maps() -> String {
    let maps = maps::built_in().collect::<Vec<_>>().join(", ");
    format!(
        "Built-in maps: {maps}. `wild` is a new one each time. \
         On block maps, they and all solo games run four steps a tick, so that keys act sooner; \
         -stepsPerTick N chooses for any map."
    )
}

/// An option's stock value, and its value on polygon maps if that is another.
fn stock_values(spec: &Spec) -> (String, Option<String>) {
    let stock = Layers::stock();
    let [on_blocks, on_polygons] = [stock.rules(), stock.polygon_rules()].map(|rules| {
        (spec.acts_under(&rules)).then(|| spec.get(&rules, &stock.host()).to_string())
    });
    let first = on_blocks.or(on_polygons.clone()).unwrap_or_default();
    let other = on_polygons.filter(|it| *it != first);
    (first, other)
}

/// An entry for each option, under the headings of the table.
fn describe_all(entry: fn(&Spec) -> String, heading_mark: &str) -> String {
    let mut lines = Vec::new();
    for topic in options::all().chunk_by(|a, b| a.topic() == b.topic()) {
        lines.push(format!("\n{heading_mark}{}", topic[0].topic()));
        lines.extend(topic.iter().map(entry));
    }
    lines.join("\n")
}

/// An option's flags with their value, and its help with its default.
pub fn described(spec: &Spec) -> (String, String) {
    let (sign, value) = match spec.kind() {
        Kind::Bool => ("-/+", String::new()),
        kind => ("-", format!(" {}", kind.to_string().to_uppercase())),
    };
    let names = std::iter::once(spec.name()).chain(spec.aliases().iter().copied());
    let names: Vec<_> = names.map(|name| format!("{sign}{name}")).collect();
    let mut help = spec.help().to_owned();
    match stock_values(spec) {
        (default, Some(other)) => help += &format!(" [{default}; polygon maps: {other}]"),
        (default, None) if !default.is_empty() => help += &format!(" [{default}]"),
        _ => {}
    }
    (names.join(", ") + &value, help)
}

fn help_entry(spec: &Spec) -> String {
    let (flags, help) = described(spec);
    format!("  {flags}\n{}", wrapped(&help, "      "))
}

fn dump() -> String {
    let entry = |spec: &Spec| {
        // A line holds on both kinds of map, so one whose defaults differ is only a comment.
        let (default, other) = stock_values(spec);
        let is_set = spec.may_be_set_by(Setter::Defaults) && !default.is_empty() && other.is_none();
        let setting = format!(
            "{}{}: {default}",
            if is_set { "" } else { "#" },
            spec.name()
        );
        let other = other.map(|it| format!(" On polygon maps the default is {it}."));
        let help = spec.help().to_owned() + &other.unwrap_or_default();
        format!("\n{}\n{}", wrapped(&help, "# "), setting.trim_end())
    };
    let options = describe_all(entry, "\n### ");
    format!("# The stock defaults. Use a copy with `xpilots -defaults FILE`.{options}")
}

#[cfg(test)]
mod tests {
    use xpilot_formats::{Source, map};

    use super::*;
    use crate::usage::COLUMNS;

    fn request(line: &str) -> Result<Request, Diagnostic> {
        parse(line.split(' ').map(String::from))
    }

    fn printed(line: &str) -> String {
        match request(line) {
            Ok(Request::Print(text)) => text,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn every_form_of_flag_sets_its_option() {
        let line = "-gravity -1 --FPS 20 --shipMass=7 +lives 3 -TEAMS +noQuit --edgeWrap \
                    --edgeBounce=no -port 1 -port 2 -password -help --mapName=a=b -seed 9";
        let Ok(Request::Serve(layers)) = request(line) else {
            panic!("not served")
        };
        let (rules, host) = (layers.rules(), layers.host());
        assert_eq!((rules.gravity, rules.ship_mass), (-1.0, 7.0));
        assert_eq!((rules.frames_per_second, rules.world_lives), (20, 3));
        assert!(rules.team_play && rules.edge_wrap && !rules.edge_bounce && !host.no_quit);
        assert_eq!((host.contact_port, host.seed), (2, Some(9)));
        assert_eq!((&*host.password, &*rules.map_name), ("-help", "a=b"));
        assert!(rules.allow_modifiers, "the stock layer is in force");
    }

    #[test]
    fn wrong_usage_is_explained() {
        for (line, explanation) in [
            ("-gravty 1", "did you mean `-gravity`?"),
            ("--verison", "did you mean `--version`?"),
            ("-port", "`-port` needs a value"),
            ("-port 70000", "from 0 to 65535"),
            ("-gravity -teams", "takes a number, not `-teams`"),
            ("-FPS 2O", "takes a whole number"),
            ("--teams=maybe", "takes yes or no"),
            ("-teams yes", "a switch takes no value"),
            ("cave.xp", "`-map cave.xp`"),
            ("--", "is not a flag"),
        ] {
            let said = crate::report::render(&request(line).unwrap_err());
            assert!(said.contains(explanation), "{said}");
        }
    }

    #[test]
    fn no_slip_on_the_command_line_prints_the_password() {
        for words in [
            &["-pasword", "xyzzy"][..],
            &["-password xyzzy"],
            &["-password:xyzzy"],
            &["-passwordxyzzy"],
            &["password=xyzzy"],
            &["-password", "my", "xyzzy"],
            &["-password", "my", "a`xyzzy"],
            &["-password", "my", "-xyzzy"],
            &["-mapName", "-password", "xyzzy"],
            &["-mapName", "--password=xyzzy"],
            &["-port", "--password=xyzzy"],
        ] {
            let error = parse(words.iter().map(|&word| word.into())).unwrap_err();
            let said = crate::report::render(&error);
            assert!(!said.contains("xyzzy"), "{said}");
        }
        let error = request("-pasword xyzzy").unwrap_err();
        assert!(error.message.ends_with("did you mean `-password`?"));
        assert!(!printed("-password xyzzy -dump").contains("xyzzy"));
        assert!(!format!("{:?}", request("-password xyzzy")).contains("xyzzy"));
    }

    #[test]
    fn help_names_every_option_and_fits_a_terminal() {
        let help = printed("--help");
        for spec in options::all() {
            assert!(help.contains(spec.name()), "{spec:?}");
        }
        assert!(help.lines().all(|line| line.len() <= COLUMNS));
        assert!(printed("-v").starts_with("xpilots 0."));
    }

    #[test]
    fn the_dump_is_a_defaults_file_that_changes_nothing() {
        let dump = Source::new("dump", printed("-dump"));
        let (mut alone, mut layers) = (Layers::default(), Layers::stock());
        alone.set_defaults(dump.clone());
        assert_eq!(alone.rules().gravity, Layers::stock().rules().gravity);
        layers.set_defaults(dump);
        for text in [
            "mapData: x_x",
            r#"<XPilotMap><Base team="1" x="0" y="0"/></XPilotMap>"#,
        ] {
            let nest = Source::new("nest", text);
            let [dumped, stock] = [&layers, &Layers::stock()].map(|it| map::load(&nest, it));
            assert_eq!(dumped.diagnostics, []);
            assert_eq!((dumped.rules, dumped.host), (stock.rules, stock.host));
        }
    }
}
