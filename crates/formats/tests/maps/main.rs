//! Maps and options, through the crate's public face.
#![cfg(test)]

mod cases;
mod effect;
mod intent;
mod old;
mod options;
mod properties;
mod reference;
mod secrets;
mod world;

use xpilot_formats::map::{self, Loaded};
use xpilot_formats::options::Layers;
use xpilot_formats::{Map, Source};

fn load_with(text: &str, layers: &Layers) -> Loaded {
    map::load(&Source::new("test.xp", text), layers)
}

fn load(text: &str) -> Loaded {
    load_with(text, &Layers::default())
}

/// Options, a line that opens the grid, and rows.
fn map_text(options: &str, rows: &[&str]) -> String {
    let rows = rows.join("\n");
    format!("{options}\nmapData: \\multiline: EndOfMapdata\n{rows}\nEndOfMapdata\n")
}

/// Each diagnostic as `code line:column`.
fn findings(loaded: &Loaded) -> Vec<String> {
    let brief = |found: &xpilot_formats::Diagnostic| match &found.place {
        Some(place) => format!("{} {}:{}", found.code, place.line(), place.column()),
        None => found.code.into(),
    };
    loaded.diagnostics.iter().map(brief).collect()
}

/// Top row first.
fn rows(map: &Map) -> Vec<String> {
    let mut rows = vec![String::new(); map.blocks().unwrap().size().y as usize];
    for (cell, block) in map.blocks().unwrap().cells() {
        rows[cell.y as usize].push(block.symbol());
    }
    rows.reverse();
    rows
}
