//! Diagnostics for people and for programs, and output that survives a closed pipe.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;
use xpilot_formats::{Diagnostic, Place, Severity, printable};

/// The most bytes of a line that are shown, and how many of them may come before the mark.
const SHOWN: usize = 100;
const LEAD: usize = 40;

/// The most bytes of a message that are shown, since it may quote its input.
const MESSAGE: usize = 1000;

/// A diagnostic as `--json` prints it. What it lacks is `null`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Json {
    severity: String,
    code: &'static str,
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

impl From<&Diagnostic> for Json {
    fn from(diagnostic: &Diagnostic) -> Self {
        let place = diagnostic.place.as_ref();
        Self {
            severity: diagnostic.severity.to_string(),
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            file: place.map(|place| place.source().name().to_owned()),
            line: place.map(Place::line),
            column: place.map(Place::column),
        }
    }
}

/// Several lines without colour: code and message, the place marked in its line, and the help.
#[cfg(test)]
pub(crate) fn render(diagnostic: &Diagnostic) -> String {
    render_with(Renderer::plain(), diagnostic)
}

/// Prints to standard error, in colour if that is a terminal and `NO_COLOR` is not set.
pub fn eprint(diagnostics: &[Diagnostic]) {
    let mut stderr = io::stderr().lock();
    let renderer = if has_colour(&stderr) {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    for diagnostic in diagnostics {
        // A failure here has nowhere to be reported.
        if writeln!(stderr, "{}\n", render_with(renderer.clone(), diagnostic)).is_err() {
            return;
        }
    }
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub(crate) fn stdout_has_colour() -> bool {
    has_colour(&io::stdout())
}

/// Ends a tool that tells whether its input was sound, or else what stopped it.
pub(crate) fn exit(outcome: Result<bool, Diagnostic>) -> ExitCode {
    match outcome.map_err(|error| eprint(&[error])) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

/// Prints a line to standard output. A reader that has left, as `head` does, is no error.
///
/// # Errors
/// Any other failure to write, such as a full disk.
pub fn println(line: impl Display) -> Result<(), Diagnostic> {
    print(format!("{line}\n").as_bytes())
}

pub(crate) fn print(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(cause)),
        _ => Ok(()),
    }
}

/// Prints a value as one line of JSON, in the manner of [`println`](fn@println).
///
/// # Errors
/// As for [`println`](fn@println).
pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Diagnostic> {
    println(json_line(value)?)
}

/// JSON must escape only the controls of ASCII, but a terminal obeys others too.
fn json_line(value: &impl Serialize) -> Result<String, Diagnostic> {
    let mut line = String::new();
    for c in serde_json::to_string(value).map_err(unwritable)?.chars() {
        let mut bytes = [0; 4];
        let text = &*c.encode_utf8(&mut bytes);
        if matches!(c, ' '..='~') || printable(text) == text {
            line.push(c);
        } else {
            line += &format!("\\u{:04x}", u32::from(c));
        }
    }
    Ok(line)
}

#[cfg(not(feature = "window"))]
pub(crate) fn no_window() -> Diagnostic {
    Diagnostic::error("no-window", "this program was built without the window")
        .with_help("build it with the default features to edit")
}

fn unwritable(cause: impl Display) -> Diagnostic {
    Diagnostic::error("unwritable", format!("cannot write the output: {cause}"))
}

fn render_with(renderer: Renderer, diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Note => Level::NOTE,
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let title = level.primary_title(shortened(&diagnostic.message));
    let mut group = Group::with_title(title.id(diagnostic.code));
    let (hidden, shown) = match &diagnostic.place {
        Some(place) if place.may_hold_password() => (Some(place), None),
        place => (None, place.as_ref()),
    };
    if let Some(place) = hidden {
        let origin = Origin::path(place.source().name()).line(place.line());
        let why = "the line is not shown, since it may hold a password";
        group = group.element(origin.char_column(place.column()));
        group = group.element(Level::NOTE.message(why));
    }
    if let Some(place) = shown {
        let (line, mark) = marked_line(place);
        let snippet = Snippet::source(line)
            .path(place.source().name())
            .line_start(place.line());
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(mark)));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(shortened(help)));
    }
    // The line is cut to size already, and the renderer must not cut it again.
    let text = renderer.term_width(10 * SHOWN).render(&[group]);
    shown
        .and_then(|place| with_column(&text, place.column()))
        .unwrap_or(text)
}

/// The renderer ends its second line with a column in the cut line, and takes no other.
fn with_column(rendered: &str, column: usize) -> Option<String> {
    let (title, rest) = rendered.split_once('\n')?;
    let (origin, snippet) = rest.split_once('\n')?;
    let (file_and_line, _) = origin.rsplit_once(':')?;
    Some(format!("{title}\n{file_and_line}:{column}\n{snippet}"))
}

fn shortened(text: &str) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(MESSAGE));
    format!("{shown}{}", ellipsis(!rest.is_empty()))
}

fn ellipsis(is_cut: bool) -> &'static str {
    if is_cut { "..." } else { "" }
}

/// The stretch of its first line around a place, made printable, and the place within that.
///
/// The renderer gets no more than this because it knows only LF as a line's end, and its work
/// grows with the text.
fn marked_line(place: &Place) -> (String, Range<usize>) {
    const BREAKS: [char; 2] = ['\n', '\r'];
    let (head, tail) = place.source().text().split_at(place.span().start);
    let last_line = |bytes: usize| {
        let near = &head[head.ceil_char_boundary(head.len().saturating_sub(bytes))..];
        near.rsplit(BREAKS).next().unwrap_or_default()
    };
    let first_line = |bytes: usize| {
        let near = &tail[..tail.floor_char_boundary(bytes)];
        near.split(BREAKS).next().unwrap_or_default()
    };
    let before = last_line(LEAD.max(SHOWN - first_line(SHOWN).len()));
    let rest = first_line(SHOWN - before.len());
    let (marked, after) = rest.split_at(place.span().len().min(rest.len()));
    let goes_on = |next: Option<char>| ellipsis(next.is_some_and(|c| !BREAKS.contains(&c)));
    let clean = |text: &str| printable(&text.replace('\t', " "));

    let mut line = goes_on(head[..head.len() - before.len()].chars().next_back()).to_owned();
    line += &clean(before);
    let start = line.len();
    line += &clean(marked);
    let mark = start..line.len();
    line += &clean(after);
    line += goes_on(tail[rest.len()..].chars().next());
    (line, mark)
}

#[cfg(test)]
mod tests {
    use xpilot_formats::Source;

    use super::*;

    fn found_in(text: &str, word: &str) -> Diagnostic {
        let start = text.find(word).unwrap();
        Diagnostic::warning("bad-value", "not a number")
            .with_help("use digits")
            .at(Source::new("cave.xp", text).place(start..start + word.len()))
    }

    #[test]
    fn the_place_is_marked_whatever_ends_the_lines() {
        let expected = "\
warning[bad-value]: not a number
 --> cave.xp:2:4
  |
2 | b: ten
  |    ^^^
  |
  = help: use digits";
        for end in ["\n", "\r\n", "\r"] {
            let text = ["a: 1", "b: ten", "c: 3"].join(end);
            assert_eq!(render(&found_in(&text, "ten")), expected);
        }
    }

    #[test]
    fn a_long_line_is_cut_and_keeps_its_column() {
        let side = "ø".repeat(1 << 20);
        let shown = render(&found_in(&format!("{side}ten{side}"), "ten"));
        assert!(shown.contains("cave.xp:1:1048577"), "{shown}");
        assert!(shown.contains("øtenø") && shown.len() < 400, "{shown}");
    }

    #[test]
    fn any_place_renders_without_control_characters() {
        let text = "\u{1b}[2J\t\0ø\r\r\n\u{9b}漢\n\n";
        let source = Source::new("f", text);
        for start in 0..=text.len() {
            for end in start..=text.len() {
                let shown = render(&Diagnostic::error("c", "m").at(source.place(start..end)));
                assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
            }
        }
    }

    #[test]
    fn json_escapes_all_that_a_terminal_obeys_and_loses_nothing() {
        let name = "ø\u{1b}\u{7f}\u{9b}\u{202e}";
        let line = json_line(&name).unwrap();
        assert_eq!(line, r#""ø\u001b\u007f\u009b\u202e""#);
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), name);
    }

    #[test]
    fn a_line_that_may_hold_a_password_is_named_but_not_shown() {
        let expected = "\
warning[bad-value]: not a number
--> cave.xp:1:10
 = note: the line is not shown, since it may hold a password
 = help: use digits";
        assert_eq!(render(&found_in("pasword: xyzzy", "xyzzy")), expected);
    }

    #[test]
    fn json_has_the_place_or_nulls() {
        let json = |found| serde_json::to_value(Json::from(&found)).unwrap();
        assert_eq!(
            json(found_in("a: ten", "ten")),
            serde_json::json!({
                "severity": "warning", "code": "bad-value", "message": "not a number",
                "help": "use digits", "file": "cave.xp", "line": 1, "column": 4,
            })
        );
        assert!(json(Diagnostic::error("c", "m"))["line"].is_null());
    }
}
