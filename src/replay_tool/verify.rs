//! `xp-replay --verify`.

use xpilot_formats::counted;
use xpilot_replay::{Clock, Playback};

/// Plays to the end, or to the first fault, and describes what has passed.
pub(super) fn summary(name: &str, playback: &mut Playback) -> String {
    let (mut maps, mut crowd) = (0, 0);
    while playback.step() == Ok(true) {
        let world = playback.world();
        maps += usize::from(world.tick() == 1);
        crowd = world.pilots().count().max(crowd);
    }
    let recording = playback.recording();
    let header = recording.header();
    format!(
        "{name}: {} verified, on {} with up to {} (XPilot {}, format {}, rules {})",
        Clock(recording.duration()),
        counted(maps, "map"),
        counted(crowd, "ship"),
        header.release,
        header.format_version,
        header.rules_version,
    )
}
