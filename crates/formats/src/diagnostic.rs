//! What a reader has to say about its input.

use std::fmt;

use crate::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Note,
    /// The input is used, but perhaps not as its author meant.
    Warning,
    /// The input cannot be used.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One finding. It prints as `file:line:column: message`, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind of finding, such as `size-38`.
    pub code: &'static str,
    pub message: String,
    /// How to mend it, where the message does not make that plain.
    pub help: Option<String>,
    pub place: Option<Place>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: printable(&message.into()),
            help: None,
            place: None,
        }
    }

    pub fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// If the place [may hold a password](Place::may_hold_password), this takes all quotations out.
    #[must_use]
    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = place.into();
        self.keep_secrets()
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(printable(&help.into()));
        self.keep_secrets()
    }

    fn keep_secrets(self) -> Self {
        match self.place.as_ref().is_some_and(Place::may_hold_password) {
            true => self.without_quotations(),
            false => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Escapes control characters, so that a stranger's text cannot drive a terminal or forge a log line.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn text_cannot_reverse_or_break_its_line() {
        assert_eq!(printable("ø\u{202e}星\u{2028}"), r"ø\u{202e}星\u{2028}");
    }

    #[test]
    fn a_diagnostic_prints_its_place_and_no_control_characters() {
        let source = Source::new("cave.xp", "a: 1\nb: \u{1b}[2J");
        let found =
            Diagnostic::warning("bad-value", "cannot read \u{1b}[2J").at(source.place(8..12));
        assert_eq!(found.to_string(), r"cave.xp:2:4: cannot read \u{1b}[2J");
    }
}
