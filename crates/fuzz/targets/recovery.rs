//! The editors' recovery files. The work in them is a map or ships, which have their own targets.
#![no_main]

use xpilot_workshop::recovery::Work;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(Work::parse(bytes).is_none_or(|work| bytes.ends_with(&work.bytes)));
});
