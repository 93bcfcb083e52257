//! What the fuzz targets share.

pub mod link;

use xpilot_formats::Diagnostic;
use xpilot_formats::document::Document;

/// Does with each diagnostic what a report would.
pub fn locate(diagnostics: &[Diagnostic]) {
    for place in diagnostics.iter().filter_map(|it| it.place.as_ref()) {
        assert!(place.source().text().get(place.span()).is_some());
        assert!(place.line() > 0 && place.column() > 0);
    }
}

/// An untouched file is saved byte for byte, and an edited one opens again.
pub fn open_and_save<D: Document>(bytes: &[u8], edit: impl FnOnce(&mut D)) {
    let Ok(mut document) = D::read("file", bytes) else {
        return;
    };
    assert!(document.to_bytes().is_ok_and(|saved| saved == bytes));
    edit(&mut document);
    if let Ok(saved) = document.to_bytes() {
        assert!(D::read("file", &saved).is_ok());
    }
}
