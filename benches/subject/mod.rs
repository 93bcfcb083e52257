//! The map that a benchmark runs on.

use std::env;
use std::path::PathBuf;

pub(crate) fn chosen() -> Option<PathBuf> {
    env::var_os("XPILOT_BENCH_MAP").map(PathBuf::from)
}

/// 600 x 450 blocks of team play around a point source, one in twenty a gravity symbol.
pub(crate) fn generated() -> String {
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
