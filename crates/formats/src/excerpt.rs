//! Text taken out of a source.

use std::ops::Range;

use crate::{Place, Source};

/// A text that remembers where each part of it was written, though lines were joined and escapes
/// undone on the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    source: Source,
    text: String,
    /// Never empty; in the order of the text.
    runs: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Run {
    /// Where it starts in the excerpt.
    start: usize,
    /// What it was made from in the source.
    origin: Range<usize>,
}

impl Excerpt {
    /// A text that stands alone, such as a flag's value. Diagnostics give `name` as its file.
    pub fn new(name: &str, text: &str) -> Self {
        Source::new(name, text).place(0..text.len()).into()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the whole of it was written.
    pub fn place(&self) -> Place {
        self.place_of(0..self.text.len())
    }

    /// Where a range of bytes of [`text`](Self::text) was written.
    pub(crate) fn place_of(&self, span: Range<usize>) -> Place {
        let start = self.locate(span.start, |run| run.start <= span.start);
        let end = self.locate(span.end, |run| run.start < span.end);
        self.source.place(start..end)
    }

    fn locate(&self, offset: usize, is_reached: impl Fn(&Run) -> bool) -> usize {
        let run = &self.runs[self.runs.partition_point(is_reached).saturating_sub(1)];
        run.origin.start + (offset - run.start).min(run.origin.len())
    }

    /// Appends `text`, which stands for the bytes `origin` of the source.
    pub(crate) fn push(&mut self, text: &str, origin: Range<usize>) {
        let start = self.text.len();
        self.runs.push(Run { start, origin });
        self.text.push_str(text);
    }

    /// Appends a line break and the line that starts at `offset` of the source.
    pub(crate) fn push_line(&mut self, offset: usize, line: &str) {
        self.text.push('\n');
        self.push(line, offset..offset + line.len());
    }
}

impl From<Place> for Excerpt {
    fn from(place: Place) -> Self {
        Self {
            source: place.source().clone(),
            text: place.source().text()[place.span()].to_owned(),
            runs: vec![Run {
                start: 0,
                origin: place.span(),
            }],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_lead_back_to_the_source() {
        let source = Source::new("f", "key: one\r\n! skipped\r\ntwo");
        let mut excerpt = Excerpt::from(source.place(5..8));
        excerpt.push_line(21, "two");
        assert_eq!(excerpt.text(), "one\ntwo");
        assert_eq!(excerpt.place_of(0..3).span(), 5..8);
        assert_eq!(excerpt.place_of(4..7).to_string(), "f:3:1");
        assert_eq!(excerpt.place().span(), 5..24);
    }
}
