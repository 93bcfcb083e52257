//! The file of bans. What it gives can be written and read again.
#![no_main]

use xpilot_server::parse_bans;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(bans) = parse_bans(text) {
        let lines: String = bans.iter().map(|ban| format!("{ban}\n")).collect();
        assert_eq!(parse_bans(&format!("version: 1\n{lines}")).ok(), Some(bans));
    }
});
