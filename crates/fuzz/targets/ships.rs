//! Ships and their collections: a ship that flies must come back the same from what we write.
#![no_main]

use xpilot_formats::document::ShipsDocument;
use xpilot_formats::ship::{Collection, Part, Strictness};
use xpilot_formats::{Ship, Source};
use xpilot_fuzz::{locate, open_and_save};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("ships.shp", bytes) else {
        return;
    };
    if let Some(ship) = Ship::parse_unchecked(source.text()) {
        ship.for_original_server().to_old();
    }
    open_and_save(bytes, |ships: &mut ShipsDocument| {
        if let Some(mut design) = ships.get(0).cloned() {
            design.points_mut(Part::MissileRack).push((1, 0).into());
            ships.set(0, design);
        }
    });
    let collection = Collection::read(&source);
    let entries = collection.iter().flat_map(Collection::entries);
    let verdicts = entries.map(|entry| entry.parse(Strictness::Lenient));
    for verdict in verdicts.chain([Ship::parse(source.text())]) {
        match verdict {
            Ok((ship, warnings)) => {
                locate(&warnings);
                let (again, _) = Ship::parse(&ship.to_long()).expect("what we write is a ship");
                assert_eq!(again.to_wire(), ship.to_wire());
            }
            Err(errors) => locate(&errors),
        }
    }
});
