//! Recordings of both kinds: as a file, and as the entries of a block whose checksums are right.
#![no_main]

#[path = "../../replay/tests/recordings/forgery.rs"]
mod forgery;

use xpilot_replay::{Recording, Replay};

const VIEWS: &[u8] = include_bytes!("../../replay/fixtures/views-1.xpr");
const POLYGON_VIEWS: &[u8] = include_bytes!("../../replay/fixtures/polygon-views-1.xpr");

/// With `is_appended`, only the end is new, so the rest is passed over.
fn play(file: Vec<u8>, is_appended: bool) {
    let Ok(mut replay) = Recording::new(file).and_then(Replay::new) else {
        return;
    };
    if is_appended {
        replay.approach(replay.recording().duration());
    }
    while replay.step() == Ok(true) {
        if let Some(player) = replay.witnesses().first() {
            assert!(replay.game_view(player.id, Default::default()).is_some());
        }
    }
    while !is_appended && !replay.approach(replay.recording().duration() / 2) {}
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    play(bytes.to_vec(), false);
    play(forgery::pack(bytes), false);
    // In a pilot's recording: as a tick, and as a map.
    play(
        forgery::append([VIEWS, POLYGON_VIEWS][bytes.len() % 2], 1, bytes),
        true,
    );
    if let Some((map, tick)) = bytes.split_at_checked(bytes.first().map_or(0, |&it| it.into())) {
        let file = forgery::append(VIEWS, 0, map.get(1..).unwrap_or_default());
        play(forgery::append(&file, 1, tick), true);
    }
});
