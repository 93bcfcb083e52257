//! Analysis, generation and conversion, through the crate's public face.
#![cfg(test)]

mod analysis;
mod convert;
mod generate;

use xpilot_formats::map::{self, Loaded};
use xpilot_formats::{Source, options::Layers};

fn load(text: &str) -> Loaded {
    map::load(&Source::new("test.xp", text), &Layers::stock())
}
