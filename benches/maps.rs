//! How long a map takes from the bytes of its file to a world.
//!
//! `XPILOT_BENCH_MAP` names a file, or a folder of them. Without it, a large map is generated.

use std::path::PathBuf;
use std::{env, fs};

use divan::Bencher;
use xpilot_formats::options::Layers;
use xpilot_formats::{Source, map};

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

fn chosen() -> Option<PathBuf> {
    env::var_os("XPILOT_BENCH_MAP").map(PathBuf::from)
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

/// 600 x 450 blocks of team play around a point source, one in twenty a gravity symbol.
fn generated() -> String {
    let mut text = String::from(
        "teamPlay: yes\nedgeWrap: yes\ngravityPointSource: yes\nmapData: \\multiline: End\n",
    );
    for block in 0..600 * 450_usize {
        text.push(match block {
            _ if block % 4999 == 0 => char::from(b"1234"[block % 4]),
            _ if block % 499 == 0 => char::from(b"#*!r"[block % 4]),
            _ if block % 19 == 0 => char::from(b"+-><imjk"[block % 8]),
            _ if block % 7 < 2 => 'x',
            _ => ' ',
        });
        if block % 600 == 599 {
            text.push('\n');
        }
    }
    text + "End\n"
}
