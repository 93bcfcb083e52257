//! Recordings: as a file, and as the entries of a block whose checksums are right.
#![no_main]

#[path = "../../replay/tests/recordings/forgery.rs"]
mod forgery;

use xpilot_replay::{Playback, Recording};

fn play(file: Vec<u8>) {
    let Ok(mut playback) = Recording::new(file).and_then(Playback::new) else {
        return;
    };
    while playback.step() == Ok(true) {
        if let Some(player) = playback.players().first() {
            assert!((playback.world().view(player.id, Default::default())).is_some());
        }
    }
    playback.seek(playback.recording().duration() / 2);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    play(bytes.to_vec());
    play(forgery::pack(bytes));
});
