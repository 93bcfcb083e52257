//! Analysis, generation and conversion, through the crate's public face.
#![cfg(test)]

mod analysis;
mod convert;
mod drawings;
mod from_blocks;
mod generate;
mod gravity;
mod polygon_analysis;
mod round_trip;

use std::sync::Arc;

use glam::IVec2;
use xpilot_formats::map::{self, Loaded};
use xpilot_formats::{Source, options::Layers};
use xpilot_motion::{Geometry, Space, Surface};

/// What is solid at a point, which is given in pixels with y up.
fn solids(loaded: &Loaded) -> impl Fn(i32, i32) -> Option<Surface> + use<> {
    let space = Space::new(Arc::new(loaded.map.clone().unwrap()));
    move |x, y| space.walls(|_| true).embedded(IVec2::new(x, y) * 64 + 7)
}

/// The files of one of the reference folder's collections.
fn corpus(name: &str) -> impl Iterator<Item = Source> + use<> {
    let folder = format!(
        "{}/../../../shared/corpus/{name}",
        env!("CARGO_MANIFEST_DIR")
    );
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    paths.sort();
    (paths.into_iter())
        .map(|path| Source::decode(path.to_string_lossy(), &std::fs::read(&path).unwrap()).unwrap())
}

fn load(text: &str) -> Loaded {
    map::load(&Source::new("test.xp", text), &Layers::stock())
}
