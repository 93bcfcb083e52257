//! Keeps passwords out of diagnostics.
//!
//! A slip can put a password anywhere in a line, so the readers do not decide what is safe to show.
//! They put all that they take from a file in backticks, and [`Diagnostic::at`] takes it out again
//! if the place [may hold a password](Place::may_hold_password).

use crate::{Diagnostic, Place, options};

/// How far from the start of a place its lines are searched. Less than this is ever shown.
const NEARBY_BYTES: usize = 200;

/// Quotations that are the reader's own words, beside the names of options.
const OWN_WORDS: [&str; 9] = [
    "#",
    ":",
    r"\override:",
    r"\multiline:",
    "define",
    "expand",
    "mapData",
    "help",
    "version",
];

/// Whether a text has the word "password", or a slip or a short form of it.
pub fn mentions_password(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .any(is_password_word)
}

/// Whether a text has that word before a `:` or a `=`, as a line or a flag that sets it does.
pub(crate) fn sets_password(text: &str) -> bool {
    let before_signs = text.rsplit([':', '=']).skip(1);
    before_signs
        .filter_map(|part| {
            part.trim_end()
                .rsplit(|c: char| !c.is_ascii_alphabetic())
                .next()
        })
        .any(is_password_word)
}

fn is_password_word(word: &str) -> bool {
    if !word.contains(['p', 'P', 'w', 'W']) {
        return false;
    }
    let word = word.to_ascii_lowercase();
    // The password itself may follow with no blank between.
    let is_slip = |length: usize| strsim::osa_distance(&word[..length], "password") <= 2;
    matches!(&*word, "pas" | "pass" | "pw" | "pwd")
        || word.contains("passw")
        || (6..=word.len().min(8)).any(is_slip)
}

impl Place {
    /// Whether its text must not be shown. That is so in all of a defaults file or a password
    /// file, and in any other text on a line that mentions a password, and on the line after it.
    pub fn may_hold_password(&self) -> bool {
        let (head, tail) = self.source().text().split_at(self.span().start);
        let head = &head[head.ceil_char_boundary(head.len().saturating_sub(NEARBY_BYTES))..];
        let tail = &tail[..tail.floor_char_boundary(NEARBY_BYTES)];
        let is_line_end = |c| c == '\n' || c == '\r';
        let line = head.trim_end_matches(|c| !is_line_end(c));
        let line_before = (line.trim_end()).trim_end_matches(|c| !is_line_end(c));
        let rest = tail.split(is_line_end).next().unwrap_or_default();
        self.source().is_private()
            || mentions_password(&[&head[line_before.len()..], rest].concat())
    }
}

impl Diagnostic {
    /// With `...` for all that its message has in backticks, but for the names of options.
    /// A help that has such a quotation is dropped.
    #[must_use]
    pub fn without_quotations(mut self) -> Self {
        self.message = without_quotations(&self.message);
        self.help = self.help.filter(|help| without_quotations(help) == *help);
        self
    }
}

fn without_quotations(text: &str) -> String {
    let is_own = |quotation: &str| {
        let name = quotation.trim_start_matches(['-', '+']);
        OWN_WORDS.contains(&name) || options::find(name).is_some()
    };
    let pieces = text.split('`').enumerate();
    let pieces = pieces.map(|(n, piece)| {
        if n % 2 == 0 || is_own(piece) {
            piece
        } else {
            "..."
        }
    });
    pieces.collect::<Vec<_>>().join("`")
}
