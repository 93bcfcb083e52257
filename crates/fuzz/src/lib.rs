//! What the fuzz targets share.

pub mod link;

use xpilot_formats::Diagnostic;

/// Does with each diagnostic what a report would.
pub fn locate(diagnostics: &[Diagnostic]) {
    for place in diagnostics.iter().filter_map(|it| it.place.as_ref()) {
        assert!(place.source().text().get(place.span()).is_some());
        assert!(place.line() > 0 && place.column() > 0);
    }
}
