//! How long a map takes from the bytes of its file to a world.
//!
//! `XPILOT_BENCH_MAP` names a file, or a folder of them. Without it, a large map is generated.

mod subject;

use std::fs;

use divan::Bencher;
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};

use subject::{chosen, generated};

const GENERATED: &str = "generated";

fn main() {
    divan::main();
}

#[divan::bench(args = maps(), sample_count = 20)]
fn load(bencher: Bencher, name: &str) {
    let bytes = match chosen() {
        Some(path) => fs::read(path.join(name)).or_else(|_| fs::read(&path)),
        None => Ok(generated().into_bytes()),
    };
    let bytes = bytes.expect("XPILOT_BENCH_MAP can be read");
    bencher.bench(|| {
        let source = Source::decode(name, &bytes).expect("the map is text");
        map::load(&source, &Layers::stock())
            .map
            .expect("the file has a grid")
    });
}

fn maps() -> Vec<String> {
    let Some(path) = chosen() else {
        return vec![GENERATED.into()];
    };
    match fs::read_dir(&path) {
        Ok(files) => (files.flatten())
            .map(|file| file.file_name().to_string_lossy().into_owned())
            .collect(),
        Err(_) => vec![path.display().to_string()],
    }
}
