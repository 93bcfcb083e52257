//! Collects diagnostics without flooding the reader.

use crate::Diagnostic;

/// How many findings of one kind are given in full.
const SHOWN: usize = 5;

/// Diagnostics, of which only the first few of each code are given in full.
#[derive(Default)]
pub struct Findings {
    shown: Vec<Diagnostic>,
    counts: Vec<(&'static str, usize)>,
    /// For each kind, the first finding that was one too many.
    surplus: Vec<Diagnostic>,
}

impl Findings {
    pub fn push(&mut self, finding: Diagnostic) {
        self.push_with(finding.code, || finding);
    }

    pub fn extend(&mut self, findings: impl IntoIterator<Item = Diagnostic>) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }

    /// For a finding that takes work to write, and may come by the thousand.
    pub(crate) fn push_with(&mut self, code: &'static str, write: impl FnOnce() -> Diagnostic) {
        let before = self.count(code);
        self.counts.retain(|&(counted, _)| counted != code);
        self.counts.push((code, before + 1));
        match before {
            ..SHOWN => self.shown.push(write()),
            SHOWN => self.surplus.push(write()),
            _ => {}
        }
    }

    fn count(&self, code: &str) -> usize {
        let entry = self.counts.iter().find(|&&(counted, _)| counted == code);
        entry.map_or(0, |&(_, count)| count)
    }

    /// In the order of their places, with errors last, where a terminal leaves them in sight.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        for mut finding in std::mem::take(&mut self.surplus) {
            let more = self.count(finding.code) - SHOWN - 1;
            if more > 0 {
                finding.message += &format!(" (and {more} more like this)");
            }
            self.shown.push(finding);
        }
        self.shown.sort_by_cached_key(|finding| {
            let place = finding.place.as_ref();
            let place = place.map(|place| (place.source().name().to_owned(), place.span().start));
            (finding.is_error(), place)
        });
        self.shown
    }
}

/// Someone's text in backticks, cut short if it is long. It has no backtick left inside, so that
/// [`Diagnostic::without_quotations`] can tell where it ends.
pub fn quoted(text: &str) -> String {
    let end = text.char_indices().nth(40).map_or(text.len(), |(at, _)| at);
    let ellipsis = if end < text.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", text[..end].replace('`', "'"))
}

/// `a`, `a and b`, `a, b and c`; a long list ends in a count.
pub fn listing(items: &[String]) -> String {
    const LISTED: usize = 10;
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] if others.len() <= LISTED => {
            format!("{} and {last}", others.join(", "))
        }
        _ => {
            let more = items.len() - LISTED;
            format!("{} and {more} more", items[..LISTED].join(", "))
        }
    }
}

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_one_kind_is_summed_up_and_hides_no_other() {
        let mut findings = Findings::default();
        findings.push(Diagnostic::error("rare", "once"));
        for _ in 0..100 {
            findings.push(Diagnostic::warning("common", "again"));
        }
        let messages: Vec<_> = findings.finish().into_iter().map(|f| f.message).collect();
        assert_eq!(
            messages[4..],
            ["again", "again (and 94 more like this)", "once"]
        );
    }
}
