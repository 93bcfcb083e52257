//! The saved games in a pickled environment, with their checksum put right. Those that load can go on.
#![no_main]

use xpilot_training::{Action, Batch, OBSERVATION_LEN};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Batch::from_bytes(bytes);
    let state = &bytes[..bytes.len().saturating_sub(4)];
    let Ok(mut batch) = Batch::from_bytes(&[state, &crc32fast::hash(state).to_le_bytes()].concat())
    else {
        return;
    };
    let actions = vec![Action::NOTHING; batch.rows()];
    let mut observations = vec![[0.0; OBSERVATION_LEN]; batch.rows()];
    for _ in 0..20 {
        _ = batch.step(&actions, true, &mut observations);
        assert!(observations.as_flattened().iter().all(|it| it.abs() <= 1.0));
    }
    _ = batch.recording(0);
});
