//! SVG drawings, and their way back from the map that they give.
#![no_main]

use xpilot_formats::{Source, options::Layers};
use xpilot_fuzz::locate;
use xpilot_workshop::polygons::Draft;
use xpilot_workshop::svg;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("map.svg", bytes) else {
        return;
    };
    let (draft, diagnostics) = Draft::read(&source, &Layers::stock());
    locate(&diagnostics);
    assert!(draft.is_some() || diagnostics.iter().any(|found| found.is_error()));
    if let Some(draft) = draft {
        let drawing = Source::new("again.svg", svg::write(&draft));
        locate(&svg::load(&drawing, &Layers::stock(), &|_| None).diagnostics);
    }
});
