//! Real authors' files.

use std::fs;
use std::path::{Path, PathBuf};

use xpilot_formats::document::{Document, MapDocument, ShipsDocument};
use xpilot_formats::options;
use xpilot_formats::ship::Part;

use crate::{gunzip, gzip};

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn corpus(folder: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    let root = Path::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/corpus"
    ));
    files(&root.join(folder))
        .into_iter()
        .map(|path| (path.display().to_string(), fs::read(path).unwrap()))
}

#[test]
#[ignore = "needs ../shared"]
fn every_map_is_saved_byte_for_byte_and_one_block_is_one_byte() {
    let mut count = 0;
    for (name, bytes) in corpus("maps") {
        let mut map = MapDocument::read(&name, &bytes).unwrap();
        assert!(map.to_bytes().unwrap() == bytes, "{name}");

        // A block that the file spells out, unlike the padding of a short row.
        let size = map.symbols.size();
        let cells =
            (size.element_product() / 2..size.element_product()).chain(0..size.element_product());
        let mut cells = cells.map(|n| glam::ivec2(n % size.x, n / size.x));
        let cell = cells
            .find(|&cell| {
                map.symbols
                    .get(cell)
                    .is_some_and(|it| it.is_ascii_graphic() && it != 'z')
            })
            .unwrap();
        map.symbols.set(cell, 'z');
        let saved = map.to_bytes().unwrap();
        let changed = saved.iter().zip(&bytes).filter(|(new, old)| new != old);
        assert_eq!(
            (saved.len(), changed.map(|(new, _)| *new).collect()),
            (bytes.len(), vec![b'z']),
            "{name}"
        );

        if count % 10 == 0 {
            let mut packed = MapDocument::read(&name, &gzip(&bytes)).unwrap();
            assert!(packed.to_bytes().unwrap() == gzip(&bytes), "{name}");
            packed.symbols.set(cell, 'z');
            assert!(gunzip(&packed.to_bytes().unwrap()) == saved, "{name}");
        }

        // Saving reads the file back, and refuses if a change is lost.
        map.set_option(options::find("mapName").unwrap(), Some("No #2"));
        map.set_option(options::find("gravity").unwrap(), None);
        map.to_bytes()
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        count += 1;
    }
    assert_eq!(count, 230);
}

#[test]
#[ignore = "needs ../shared"]
fn every_collection_is_saved_byte_for_byte_and_every_ship_in_it_can_be_changed() {
    let mut count = 0;
    for (name, bytes) in corpus("ships").chain(corpus("rc")) {
        let mut ships = ShipsDocument::read(&name, &bytes).unwrap();
        assert!(ships.to_bytes().unwrap() == bytes, "{name}");
        let length = ships.designs().len();
        for index in 0..length {
            let mut design = ships.get(index).unwrap().clone();
            design.points_mut(Part::Outline).reverse();
            *design.points_mut(Part::RightRearGun) = vec![glam::IVec2::ONE];
            design.name += "2";
            ships.set(index, design);
            count += 1;
        }
        let saved = ships
            .to_bytes()
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let again = ShipsDocument::read(&name, &saved).unwrap();
        for (again, meant) in again.designs().zip(ships.designs()) {
            assert_eq!(again.to_string(), meant.to_string(), "{name}");
        }
    }
    assert!(count >= 511, "{count}");
}
