//! Analysis, generation and conversion, through the crate's public face.
#![cfg(test)]

mod analysis;
mod convert;
mod generate;

use proptest::test_runner::{Config, RngSeed};
use xpilot_formats::map::{self, Loaded};
use xpilot_formats::{Source, options::Layers};

fn load(text: &str) -> Loaded {
    map::load(&Source::new("test.xp", text), &Layers::stock())
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1991),
        failure_persistence: None,
        ..Config::default()
    }
}
