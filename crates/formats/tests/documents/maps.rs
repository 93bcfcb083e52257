use std::cell::RefCell;
use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use proptest::prelude::*;
use xpilot_formats::document::{Document, MapDocument, SymbolGrid};
use xpilot_formats::options::{self, Layers};
use xpilot_formats::{Source, map};

use crate::{edited, gunzip, gzip};

const NEST: &str =
    "# Bjørn's\ngravity : 0  # none\nfoo: bar\nmapData: \\multiline: End\n._.\nxxx\nEnd\n-- \nsig";

fn set(map: &mut MapDocument, name: &str, value: Option<&str>) {
    map.set_option(options::find(name).unwrap(), value);
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.chars().map(|c| c as u8).collect(),
        text.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[test]
fn a_character_that_the_encoding_lacks_is_known_before_saving() {
    let mut map = MapDocument::read("nest", &encodings(NEST)[0]).unwrap();
    assert_eq!(
        (map.encoding(), map.lacking_character()),
        ("windows-1252", None)
    );
    set(&mut map, "mapName", Some("ø星"));
    assert_eq!(map.lacking_character(), Some('星'));
    let before = map.clone();
    map.use_utf8();
    assert_ne!(map, before);
    assert_eq!((map.encoding(), map.lacking_character()), ("UTF-8", None));
    let expected = NEST.replace("mapData", "mapName: ø星\nmapData");
    assert_eq!(map.to_bytes().unwrap(), expected.as_bytes());
}

#[test]
fn a_damaged_file_that_is_not_changed_is_saved_byte_for_byte() {
    let file = b"mapName: Bj\xc3\xb8rn \xff\nmapData: _\n";
    assert_eq!(
        MapDocument::read("nest", file).unwrap().to_bytes().unwrap(),
        file
    );
}

#[test]
fn an_unreadable_value_is_mended_where_it_stands() {
    let text = "gravity: heavy\nmapData: _\n";
    let with = |value| edited(text, |map| set(map, "gravity", value));
    assert_eq!(with(Some("1")), "gravity: 1\nmapData: _\n");
    assert_eq!(with(None), "mapData: _\n");
}

#[test]
fn one_block_is_one_character_in_every_encoding_and_inside_gzip() {
    for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
        let text = NEST.replace('\n', line_end);
        for (file, expected) in encodings(&text)
            .iter()
            .zip(encodings(&text.replace("xxx", "xx#")))
        {
            let save = |file: &[u8]| {
                let mut map = MapDocument::read("nest", file).unwrap();
                let untouched = map.clone();
                map.symbols.set(ivec2(2, 0), '#');
                let changed = map.to_bytes().unwrap();
                map.symbols.set(ivec2(2, 0), 'x');
                assert_eq!((&map, map.to_bytes().unwrap()), (&untouched, file.into()));
                changed
            };
            assert_eq!(save(file), expected);
            let packed = save(&gzip(file));
            assert_eq!(
                (&packed[10..17], gunzip(&packed)),
                (&b"cave.xp"[..], expected)
            );
        }
    }
}

#[test]
fn ragged_rows_are_touched_no_further_than_the_change() {
    let text = "mapWidth: 4\nmapHeight: 5\nmapData: \\multiline: E\n_\nxxxxbeyond\nE\n";
    let saved = edited(text, |map: &mut MapDocument| {
        for cell in [ivec2(2, 4), ivec2(0, 3), ivec2(0, 1)] {
            map.symbols.set(cell, '#');
        }
    });
    assert_eq!(
        saved,
        text.replace("_\nxxxxbeyond\n", "_ #\n#xxxbeyond\n    \n#   \n")
    );
}

#[test]
fn an_option_changes_where_it_stands_and_a_new_one_goes_before_the_grid() {
    for (name, value, from, to) in [
        ("gravity", Some("-1"), ": 0 ", ": -1 "),
        ("gravity", Some("0"), "", ""),
        ("gravity", None, "gravity : 0  ", ""),
        ("lives", Some("3"), "mapData", "worldLives: 3\nmapData"),
        (
            "mapName",
            Some("No #1"),
            "mapData",
            "mapName: \\multiline: EndOfText\nNo #1\nEndOfText\nmapData",
        ),
    ] {
        assert_eq!(
            edited(NEST, |map| set(map, name, value)),
            NEST.replace(from, to)
        );
    }
    let text = "lives: 1\nworldLives: \\override: 2\nlives: 3\nmapData: _\n";
    assert_eq!(
        edited(text, |map| set(map, "lives", Some("9"))),
        text.replace('2', "9")
    );
    assert_eq!(edited(text, |map| set(map, "lives", None)), "mapData: _\n");
}

#[test]
fn what_cannot_be_written_is_refused() {
    let mut map = MapDocument::read("nest", &encodings(NEST)[0]).unwrap();
    set(&mut map, "mapName", Some("星"));
    assert!(map.to_bytes().unwrap_err().message.contains('星'));

    let mut map = MapDocument::read("nest", NEST.as_bytes()).unwrap();
    map.symbols = SymbolGrid::from_lines(ivec2(3, 2), ["._.", "End"].into_iter());
    assert_eq!(map.to_bytes().unwrap_err().code, "unwritable-value");
    assert_eq!(
        MapDocument::read("letter", b"Dear Sir").unwrap_err().code,
        "no-grid"
    );
}

#[test]
fn a_map_of_1_x_is_converted_only_once_it_is_changed() {
    let old = "3x1\n4\nNest\nAnon\nx*F\n";
    assert_eq!(
        edited(old, |map: &mut MapDocument| assert!(map.is_old())),
        old
    );
    let new = edited(old, |map: &mut MapDocument| {
        map.symbols.set(IVec2::ZERO, 'q')
    });
    assert!(
        new.contains("mapName: Nest\n") && new.contains("\nq_#\n"),
        "{new}"
    );
}

const STARTS: [&str; 6] = [
    NEST,
    "mapName:\rmapData: x_x # one row\r",
    "mapName: \\multiline: T\r\nOld\r\nT\r\nmapData: \\multiline: Never\r\n_x\r\nx",
    "mapWidth: 4\nmapHeight: 4\nextraBorder: no\nmapData: \\multiline: End\n_\tø\n\nxxxxxxx\nEnd",
    "define: M \\multiline: D\nmapName: Macro\nlives: 2\nD\nexpand: M\nmapData: \\multiline: End\n_\nEnd\n",
    "mapWidth: 2\nmapHeight: 2\nmapData: \\multiline: Never",
];

/// What untidy maps are made of.
const SCRAPS: [&str; 16] = [
    "mapData: \\multiline: End\n_x\nxø#\nEnd\n",
    "mapData: \\multiline: End\n",
    "mapData: _ # row\n",
    "End\n",
    "_x\n",
    "mapName: Old",
    "mapName:\n",
    "mapName: \\multiline: End\n",
    "mapWidth: 2\n",
    "mapHeight: \\override: 3\n",
    "gravity: 1\n",
    "define: M \\multiline: End\n",
    "expand: M\n",
    " # note\n",
    "\r\n",
    "\0",
];

#[test]
fn a_change_to_an_untidy_map_spares_its_other_options() {
    let gravity = options::find("gravity").unwrap();
    let outcomes = RefCell::new(BTreeMap::new());
    let count = |outcome| *outcomes.borrow_mut().entry(outcome).or_insert(0) += 1;
    let scraps = prop::collection::vec(prop::sample::select(&SCRAPS[..]), 1..8);
    proptest!(|(
        files in prop::collection::vec(scraps, 8),
        size in prop::option::of((1..5, 1..5)),
        name in prop::option::of("[a-z#]{1,3}"),
    )| {
        for text in files.iter().map(|scraps| scraps.concat()) {
            let mut map = match MapDocument::read("test", text.as_bytes()) {
                Ok(map) => map,
                Err(error) => {
                    count(error.code);
                    continue;
                }
            };
            if let Some(size) = size {
                map.symbols = SymbolGrid::new(size.into(), '.');
            }
            map.symbols.set(IVec2::ZERO, 'q');
            set(&mut map, "mapName", name.as_deref());
            match map.to_bytes() {
                Ok(bytes) => {
                    let again = MapDocument::read("test", &bytes)?;
                    prop_assert_eq!(again.option(gravity), map.option(gravity), "{:?}", text);
                    count("saved");
                }
                Err(_) => count("not saved"),
            }
        }
    });
    // Many of the files are no map, but each one that opens must be saved.
    let outcomes = outcomes.take();
    let kinds = Vec::from_iter(outcomes.keys().copied());
    assert_eq!(kinds, ["bad-size", "no-grid", "saved"], "{outcomes:?}");
    assert!(outcomes["saved"] >= 650, "{outcomes:?}");
}

proptest! {
    #[test]
    fn what_is_written_loads_as_what_was_drawn(
        start in 0..STARTS.len(),
        size in prop::option::of((1..7, 1..7)),
        strokes in prop::collection::vec((0..5, 0..5, prop::sample::select(&[' ', '.', 'x', '#', 'q', 'r', '_'][..])), 0..9),
        name in prop::option::of("[a-zø#\\\\:]([a-z #:]{0,6}[a-z])?"),
        lives in prop::option::of(0..9i32),
    ) {
        let mut map = MapDocument::read("test", STARTS[start].as_bytes())?;
        if let Some(size) = size {
            map.symbols = SymbolGrid::from_fn(size.into(), |cell| map.symbols.get(cell).unwrap_or(' '));
        }
        for (x, y, symbol) in strokes {
            map.symbols.set(ivec2(x, y), symbol);
        }
        set(&mut map, "mapName", name.as_deref());
        set(&mut map, "lives", lives.map(|n| n.to_string()).as_deref());

        let loaded = map::load(&Source::decode("test", &map.to_bytes()?)?, &Layers::default());
        let world = loaded.map.unwrap();
        prop_assert_eq!(world.name(), name.as_deref().unwrap_or("unknown"));
        prop_assert_eq!(loaded.rules.world_lives, lives.unwrap_or(0));
        prop_assert_eq!(world.blocks().unwrap().size(), map.symbols.size());
        for (cell, block) in world.blocks().unwrap().cells() {
            let drawn = map::Block::from_symbol(map.symbols.get(cell).unwrap());
            prop_assert_eq!(block.symbol(), drawn.unwrap_or_default().symbol());
        }
    }
}
