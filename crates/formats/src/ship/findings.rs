//! The diagnostics of one ship.

use std::ops::Range;

use glam::IVec2;

use super::Strictness;
use crate::{Diagnostic, Excerpt, Severity};

/// More remarks on syntax than this mean that the text is no ship, and would bury the verdict.
const MAX_SLIPS: usize = 50;

pub(super) struct Findings<'a> {
    excerpt: &'a Excerpt,
    strictness: Strictness,
    list: Vec<Diagnostic>,
    slips: usize,
}

impl<'a> Findings<'a> {
    pub(super) fn new(excerpt: &'a Excerpt, strictness: Strictness) -> Self {
        Self {
            excerpt,
            strictness,
            list: Vec::new(),
            slips: 0,
        }
    }

    pub(super) fn text(&self) -> &'a str {
        self.excerpt.text()
    }

    /// The start of what was written at `span`, for a message.
    pub(super) fn quote(&self, span: &Range<usize>) -> String {
        let text = &self.text()[span.clone()];
        let cut = text.floor_char_boundary(32);
        let more = if cut < text.len() { "..." } else { "" };
        format!("`{}{more}`", super::syntax::tidy(&text[..cut]))
    }

    pub(super) fn add(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        self.list.push(diagnostic.at(self.excerpt.place_of(span)));
    }

    /// Something in the text that is passed over.
    pub(super) fn slip(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        self.slips += 1;
        if self.slips <= MAX_SLIPS {
            self.add(span, diagnostic);
        } else if self.slips == MAX_SLIPS + 1 {
            let message = "more is skipped from here on, without further warnings";
            self.add(span, Diagnostic::warning("too-many-warnings", message));
        }
    }

    /// Something that original programs refuse, and that we refuse when strict.
    pub(super) fn incompatible(&mut self, span: Range<usize>, mut diagnostic: Diagnostic) {
        if self.strictness == Strictness::Strict {
            diagnostic.severity = Severity::Error;
        }
        self.add(span, diagnostic);
    }

    pub(super) fn has_error(&self) -> bool {
        self.list.iter().any(Diagnostic::is_error)
    }

    /// Errors first, so that whoever shows only one shows why the ship was refused.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|found| !found.is_error());
        self.list
    }
}

/// A point as a ship's author writes it.
pub(super) fn pair(point: IVec2) -> String {
    format!("{},{}", point.x, point.y)
}
