//! Maps, of today and of XPilot 1.x.
#![no_main]

use xpilot_formats::document::MapDocument;
use xpilot_formats::map::{self, OldMap};
use xpilot_formats::{Source, options::Layers};
use xpilot_fuzz::{locate, open_and_save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("map.xp", bytes) else {
        return;
    };
    let loaded = map::load(&source, &Layers::stock());
    locate(&loaded.diagnostics);
    open_and_save(bytes, |map: &mut MapDocument| {
        map.symbols.set(map.symbols.size() / 2, '#');
    });
    assert!(loaded.map.is_some() || loaded.has_errors());
    if let Some(Err(error)) = OldMap::parse(&source).map(|old| old.convert()) {
        locate(&[error]);
    }
});
