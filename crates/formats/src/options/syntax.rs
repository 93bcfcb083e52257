//! The lines of an option file: `name: value`, with `\override:`, `\multiline:` and macros.

use super::find;
use crate::findings::{Findings, counted, quoted};
use crate::secret::mentions_password;
use crate::{Diagnostic, Place, Source};

/// A value as it stands in its file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text {
    pub(crate) place: Place,
    /// False for a `\multiline:` value that lacks its closing line.
    pub(crate) is_closed: bool,
    /// What the text stands for, in a file that has escapes.
    pub(crate) unescaped: Option<String>,
}

impl Text {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            place,
            is_closed: true,
            unescaped: None,
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        (self.unescaped.as_deref()).unwrap_or_else(|| self.place.text())
    }
}

pub(super) enum Statement {
    Set {
        name: Place,
        value: Text,
        overrides: bool,
        /// Written with `define:`, so its name need not be an option's.
        is_macro: bool,
    },
    Expand(Place),
    /// A line that is no statement, and why.
    Garbled(Place, &'static str),
    Blank,
}

/// A name without its blanks.
pub(super) fn squeezed(name: &str) -> String {
    name.split_whitespace().collect()
}

/// Also strips what DOS editors end a file with, and byte order marks left by joining files.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{1a}' | '\u{feff}'))
}

/// Reads one statement after another.
pub(super) struct Parser<'a, L> {
    source: &'a Source,
    lines: L,
    end: usize,
}

pub(super) fn parser(text: &Place) -> Parser<'_, impl Iterator<Item = (usize, &str)> + Clone> {
    Parser {
        source: text.source(),
        lines: text.lines(),
        end: text.span().end,
    }
}

impl<'a, L: Iterator<Item = (usize, &'a str)> + Clone> Parser<'a, L> {
    pub(super) fn next(&mut self, findings: &mut Findings) -> Option<Statement> {
        let line = self
            .lines
            .find(|(_, line)| !trim(line).starts_with('#'))
            .map(|(_, line)| trim(line))?;
        Some(match self.statement(line, findings) {
            Ok(statement) => statement,
            Err(why) => Statement::Garbled(self.source.place_of(line), why),
        })
    }

    fn statement(
        &mut self,
        line: &'a str,
        findings: &mut Findings,
    ) -> Result<Statement, &'static str> {
        if line.is_empty() {
            return Ok(Statement::Blank);
        }
        if !line.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Err("it does not start with a name");
        }
        let (name, rest) = line
            .split_once(':')
            .filter(|(name, _)| !name.contains('#'))
            .ok_or("it has no `:` after the name")?;
        let (name, rest) = (name.trim_end(), rest.trim_start());
        let is_macro = name.eq_ignore_ascii_case("define");
        // A password is never cut. A macro's line loses its comment when the macro is expanded.
        let is_whole = is_secret(name) || (is_macro && mentions_password(rest));
        let value = if is_whole {
            rest
        } else {
            without_comment(rest)
        };
        let (name, value) = match &*name.to_ascii_lowercase() {
            "expand" | "define" if value.is_empty() => return Err("it names no macro"),
            "expand" => return Ok(Statement::Expand(self.source.place_of(value))),
            "define" => value.split_at(value.find(char::is_whitespace).unwrap_or(value.len())),
            _ => (name, value),
        };
        let (overrides, value) = prefixed(value.trim_start(), r"\override:")?;
        let (is_multiline, value) = prefixed(value, r"\multiline:")?;
        let value = if is_multiline {
            self.lines_until(without_comment(value), findings)
        } else {
            self.check_value(name, value, findings);
            Text::new(self.source.place_of(value))
        };
        Ok(Statement::Set {
            name: self.source.place_of(name),
            value,
            overrides,
            is_macro,
        })
    }

    /// Warns of a misspelt prefix, and of text that a `#` seems to cut by accident.
    fn check_value(&self, name: &str, value: &str, findings: &mut Findings) {
        let place = self.source.place_of(value);
        let prefix = value.strip_prefix('\\').and_then(|v| v.split_once(':'));
        if prefix.is_some_and(|(word, _)| word.chars().all(char::is_alphabetic)) {
            let message = format!("{} is taken as it stands", quoted(value));
            let help = r"the prefixes are `\override:` and `\multiline:`, in that order";
            let warning = Diagnostic::warning("bad-prefix", message).with_help(help);
            findings.push(warning.at(place.clone()));
        }
        let mut words = value.split_whitespace().skip(1);
        if is_secret(name) && words.any(|word| word.starts_with('#')) {
            let message =
                "the password is all the rest of this line, with the `#` and what follows it";
            let help = "if that is meant as a comment, move it to a line of its own";
            let warning = Diagnostic::warning("password-with-comment", message).with_help(help);
            findings.push(warning.at(place.clone()));
        }
        let after = &self.source.text()[place.span().end..self.end];
        let is_numbering = (after.strip_prefix(" #"))
            .is_some_and(|comment| comment.starts_with(|c: char| c.is_ascii_digit()));
        if (after.starts_with('#') || is_numbering)
            && let Some(spec) = find(&squeezed(name)).filter(|s| s.kind() == super::Kind::Text)
        {
            let message = format!("`#` starts a comment, which cuts {} short", spec.name());
            let help = r"a `\multiline:` value can hold a `#`";
            let warning = Diagnostic::warning("cut-value", message).with_help(help);
            findings.push(warning.at(place));
        }
    }

    fn lines_until(&mut self, delimiter: &str, findings: &mut Findings) -> Text {
        let mut body = self.lines.clone().peekable();
        let start = body.peek().map_or(self.end, |&(start, _)| start);
        let closing = self.lines.find(|(_, line)| trim(line) == delimiter);
        if closing.is_none() {
            findings.push(self.never_closed(delimiter, body));
        }
        let span = start..closing.map_or(self.end, |(end, _)| end);
        Text {
            unescaped: None,
            place: self.source.place(span),
            is_closed: closing.is_some(),
        }
    }

    fn never_closed(
        &self,
        delimiter: &str,
        body: impl Iterator<Item = (usize, &'a str)> + Clone,
    ) -> Diagnostic {
        let mut lines = body.map(|(_, line)| trim(line));
        let lost: Vec<_> = (lines.clone())
            .filter_map(|line| find(&squeezed(line.split_once(':')?.0)))
            .collect();
        let mut message = format!(
            "no line {} closes this value, so it runs to the end of the file",
            quoted(delimiter)
        );
        if let Some(first) = lost.first() {
            let options = counted(lost.len(), "option");
            message += &format!(" and swallows {options}, from {} on", first.name());
        }
        let (place, help) = match lines.find(|line| resembles(line, delimiter)) {
            Some(line) => (line, format!("{} may be meant to close it", quoted(line))),
            None => (delimiter, "add that line after the last row".into()),
        };
        Diagnostic::warning("unclosed-value", message)
            .with_help(help)
            .at(self.source.place_of(place))
    }
}

fn is_secret(name: &str) -> bool {
    find(&squeezed(name)).is_some_and(super::Spec::is_secret)
}

/// A `#` starts a comment, unless it is the value's first character.
fn without_comment(value: &str) -> &str {
    let comment = value.match_indices('#').find(|&(at, _)| at > 0);
    value[..comment.map_or(value.len(), |(at, _)| at)].trim_end()
}

/// Whether the value has the prefix, in any case, and what follows it.
fn prefixed<'a>(value: &'a str, prefix: &str) -> Result<(bool, &'a str), &'static str> {
    let parts = value.split_at_checked(prefix.len());
    let parts = parts.filter(|(start, _)| start.eq_ignore_ascii_case(prefix));
    match parts.map(|(_, rest)| rest.trim_start()) {
        None => Ok((false, value)),
        Some("") => Err("nothing follows its prefix"),
        Some(rest) => Ok((true, rest)),
    }
}

fn resembles(line: &str, delimiter: &str) -> bool {
    let line = without_comment(line);
    let slips = (delimiter.len() / 4).min(3);
    delimiter.len() <= 40
        && line.len().abs_diff(delimiter.len()) <= slips
        && strsim::osa_distance(&line.to_lowercase(), &delimiter.to_lowercase()) <= slips
}
