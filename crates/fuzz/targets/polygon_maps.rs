//! Polygon maps, their bundles and their textures, and that what is written reads back the same.
#![no_main]

use xpilot_formats::map::{self, write_xp2};
use xpilot_formats::{Source, options::Layers};
use xpilot_fuzz::locate;

const TEXTURED: &str = r#"<XPilotMap><Bmpstyle filename="a.ppm"/></XPilotMap>"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let layers = Layers::stock();
    if bytes.starts_with(b"P") {
        let source = Source::new("map.xp2", TEXTURED);
        let loaded = map::load_with_files(&source, &layers, &|_| Some(bytes.to_vec()));
        return assert!(loaded.map.is_some());
    }
    let Ok(source) = Source::decode("map.xp2", bytes) else {
        return;
    };
    let loaded = map::load(&source, &layers);
    locate(&loaded.diagnostics);
    assert!(loaded.map.is_some() || loaded.has_errors());
    let polygons = loaded.map.as_ref().and_then(|map| map.polygons());
    let Some(polygons) = polygons.filter(|_| !loaded.has_errors()) else {
        return;
    };
    let options = (loaded.map_options.iter()).map(|(name, value)| (*name, value.as_str()));
    let written = write_xp2(polygons, options);
    let again = map::load(&Source::new("again.xp2", written), &layers);
    assert!(!again.has_errors(), "{:?}", again.diagnostics);
    let again = again.map.as_ref().and_then(|map| map.polygons());
    let again = again.expect("it has no error");
    // The writer brings the polygons of one thing together.
    let [before, after] = [polygons, again].map(|all| {
        let mut grouped = Vec::from_iter(&all.polygons);
        grouped.sort_by_key(|it| it.role.owner());
        (grouped, &all.things)
    });
    assert!(before == after);
});
