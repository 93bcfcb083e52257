//! Datagrams to the server, in every state of a connection and every version.
#![no_main]

use xpilot_fuzz::link::{End, play};

libfuzzer_sys::fuzz_target!(|script: &[u8]| play(End::Server, script));
