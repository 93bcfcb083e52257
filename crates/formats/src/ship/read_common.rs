//! From text to a draft: what both formats have.

use std::ops::Range;

use super::draft::Draft;
use super::findings::Findings;
use super::part::Keyword;
use super::syntax::{Group, tidy};
use crate::{Diagnostic, spelling};

pub(super) fn warn_if_unclosed(group: &Group, findings: &mut Findings) {
    if !group.is_closed() {
        let warning = Diagnostic::warning("unclosed", "this `(` has no `)`");
        findings.slip(group.span.start..group.span.start + 1, warning);
    }
}

/// Reads a group that holds no geometry: a name, an author, a comment or an unknown keyword.
pub(super) fn describe(draft: &mut Draft, group: &Group, findings: &mut Findings) {
    let body = group.body().text();
    let (slot, what) = match (group.keyword, group.word) {
        (Some(Keyword::Name), _) => (&mut draft.name, "a name"),
        (Some(Keyword::Author), _) => (&mut draft.author, "an author"),
        (_, Some(word)) => return warn_of_unknown(word, group, findings),
        (_, None) => return warn_if_not_a_comment(group, findings),
    };
    if slot.is_some() {
        let message = format!("the ship already has {what}, so this one is skipped");
        findings.slip(group.span.clone(), Diagnostic::warning("repeated", message));
    } else {
        *slot = Some(tidy(body)).filter(|text| !text.is_empty());
    }
}

fn warn_of_unknown(word: &str, group: &Group, findings: &mut Findings) {
    let message = format!(
        "{} has an unknown keyword, and is skipped",
        findings.quote(&group.span)
    );
    let mut warning = Diagnostic::warning("unknown-keyword", message);
    let spellings = Keyword::spellings().map(|(spelling, _)| spelling);
    if let Some(nearest) = spelling::meant(word, spellings) {
        warning = warning.with_help(format!("did you mean `{nearest}:`?"));
    }
    findings.slip(group.span.clone(), warning);
}

/// A comment with coordinates in it is more likely a keyword that lost its colon.
fn warn_if_not_a_comment(group: &Group, findings: &mut Findings) {
    let body = group.body().text();
    if body.contains(',') && body.contains(|c: char| c.is_ascii_digit()) {
        let message = format!(
            "{} has no keyword and colon, so it is taken for a comment",
            findings.quote(&group.span)
        );
        findings.slip(group.span.clone(), Diagnostic::warning("no-colon", message));
    }
}

pub(super) fn warn_of_junk(numbers: &Range<usize>, junk: Range<usize>, findings: &mut Findings) {
    let message = format!(
        "{} after {} is skipped",
        findings.quote(&junk),
        findings.quote(numbers)
    );
    let warning = Diagnostic::warning("stray-text", message)
        .with_help("points are whole numbers, with white space between one point and the next");
    findings.slip(junk, warning);
}
