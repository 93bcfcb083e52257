//! The diagnostics of one ship.

use std::ops::Range;

use glam::IVec2;

use super::Strictness;
use crate::findings::{self, quoted};
use crate::{Diagnostic, Excerpt, Place, Severity};

pub(super) struct Findings<'a> {
    excerpt: &'a Excerpt,
    strictness: Strictness,
    list: Vec<Diagnostic>,
    slips: findings::Findings,
}

impl<'a> Findings<'a> {
    pub(super) fn new(excerpt: &'a Excerpt, strictness: Strictness) -> Self {
        let mut slips = findings::Findings::default();
        slips.extend(excerpt.place().damage());
        Self {
            excerpt,
            strictness,
            list: Vec::new(),
            slips,
        }
    }

    pub(super) fn text(&self) -> &'a str {
        self.excerpt.text()
    }

    /// The start of what was written at `span`, for a message.
    pub(super) fn quote(&self, span: &Range<usize>) -> String {
        quoted(&super::syntax::tidy(&self.text()[span.clone()]))
    }

    pub(super) fn place(&self, span: Range<usize>) -> Place {
        self.excerpt.place_of(span)
    }

    pub(super) fn add(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        self.list.push(diagnostic.at(self.place(span)));
    }

    /// Something in the text that is passed over. Only the first few of a kind are kept.
    pub(super) fn slip(&mut self, span: Range<usize>, diagnostic: Diagnostic) {
        self.slips.push(diagnostic.at(self.place(span)));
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
    pub(super) fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.slips.finish();
        all.extend(self.list);
        all.sort_by_key(|found| !found.is_error());
        all
    }
}

/// A point as a ship's author writes it.
pub(super) fn pair(point: IVec2) -> String {
    format!("{},{}", point.x, point.y)
}
