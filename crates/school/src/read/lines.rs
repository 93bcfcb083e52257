//! The lines of a lesson file, and the values on them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use xpilot_formats::{Diagnostic, Place, Source, meant, quoted};

use crate::Words;
use crate::words::{key_options, pieces};

/// In characters. More would not be one thing at a time, and would not fit on a phone.
const LONGEST_TEXT: usize = 200;

/// A piece of the file's text.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub(super) text: &'a str,
    source: &'a Source,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) name: Span<'a>,
    /// All the rest of the line.
    pub(super) value: Span<'a>,
}

/// Each line that is neither blank nor a comment.
pub(super) fn lines(source: &Source) -> impl Iterator<Item = Result<Line<'_>, Diagnostic>> {
    let spans = (source.lines()).map(move |(_, text)| Span { text, source }.trimmed());
    spans
        .filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
        .map(|line| match line.text.split_once(':') {
            Some((name, value)) => Ok(Line {
                name: line.part(name).trimmed(),
                value: line.part(value).trimmed(),
            }),
            None => Err(line
                .error("bad-line", "this line has no `:` after its name")
                .with_help("each line is `name: value`, or a comment that starts with `#`")),
        })
}

impl<'a> Span<'a> {
    /// `text` must lie within this span.
    fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// Also of what DOS editors end a file with, and of byte order marks left by joining files.
    fn trimmed(self) -> Self {
        let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{1a}' | '\u{feff}');
        self.part(self.text.trim_matches(is_blank))
    }

    pub(super) fn place(self) -> Place {
        let start = self.text.as_ptr().addr() - self.source.text().as_ptr().addr();
        self.source.place(start..start + self.text.len())
    }

    pub(super) fn error(self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.place())
    }

    pub(super) fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub(super) fn without_comment(self) -> Self {
        let before = self.text.split_once('#').map_or(self.text, |it| it.0);
        self.part(before).trimmed()
    }

    /// Up to a comment.
    pub(super) fn split(self) -> Vec<Self> {
        let words = self.without_comment().text.split_whitespace();
        words.map(|word| self.part(word)).collect()
    }

    /// The choice that it names, in any letter case. `what` says what kind of thing that is.
    pub(super) fn one_of<N: AsRef<str>, T>(
        self,
        what: &str,
        choices: impl IntoIterator<Item = (N, T)>,
    ) -> Result<T, Diagnostic> {
        let mut names = Vec::new();
        for (name, choice) in choices {
            if self.is(name.as_ref()) {
                return Ok(choice);
            }
            names.push(name);
        }
        let error = self.error(
            "unknown-word",
            format!("{} is no {what}", quoted(self.text)),
        );
        Err(match meant(self.text, names.iter().map(N::as_ref)) {
            Some(name) => error.with_help(format!("did you mean `{name}`?")),
            None => error,
        })
    }

    /// A decimal comma works too, as it does in a map.
    pub(super) fn number<T>(self, range: RangeInclusive<T>) -> Result<T, Diagnostic>
    where
        T: FromStr + PartialOrd + Display,
    {
        let span = self.without_comment();
        let number = span.text.replace(',', ".").parse().ok();
        number.filter(|it| range.contains(it)).ok_or_else(|| {
            let (text, least, most) = (quoted(span.text), range.start(), range.end());
            let kind = match "0.5".parse::<T>() {
                Ok(_) => "number",
                Err(_) => "whole number",
            };
            span.error(
                "bad-value",
                format!("{text} is not a {kind} from {least} to {most}"),
            )
        })
    }

    /// Text for the screen, in which a `#` is no comment.
    pub(super) fn sentence(self) -> Result<String, Diagnostic> {
        if !(1..=LONGEST_TEXT).contains(&self.text.chars().count()) {
            let message = format!("this text must have 1 to {LONGEST_TEXT} characters");
            return Err(self.error("bad-value", message));
        }
        Ok(xpilot_formats::printable(&self.text.replace('\t', " ")))
    }

    pub(super) fn words(self) -> Result<Words, Diagnostic> {
        // Control characters are refused, since their escapes have braces too.
        let sentence = self.sentence()?;
        if sentence != self.text.replace('\t', " ") {
            return Err(self.error("bad-value", "this text has a control character"));
        }
        for (text, gap) in pieces(self.text) {
            if let Some((_, brace)) = text.match_indices(['{', '}']).next() {
                return Err((self
                    .part(brace)
                    .error("stray-brace", "this brace has no partner"))
                .with_help("braces hold the name of a key, as in `{keyThrust}`"));
            }
            if let Some(gap) = gap {
                self.part(gap).one_of("key", key_options())?;
            }
        }
        Ok(Words::new(&sentence))
    }
}
