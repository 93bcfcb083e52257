//! `xp-replay --verify`.

use std::sync::Arc;

use xpilot_formats::counted;
use xpilot_replay::{Replay, Timestamp};

/// Plays to the end, or to the first fault, and describes what has passed.
pub(super) fn summary(name: &str, replay: &mut Replay) -> String {
    let (mut maps, mut crowd) = (0, 0);
    let details = match replay {
        Replay::Game(playback) => {
            while playback.step() == Ok(true) {
                let world = playback.world();
                maps += usize::from(world.steps() == 1);
                crowd = world.pilots().count().max(crowd);
            }
            format!("with up to {}", counted(crowd, "ship"))
        }
        _ => {
            let (pilot, mut map) = (replay.witnesses().pop(), Arc::clone(replay.map()));
            maps = 1;
            while replay.step() == Ok(true) {
                maps += usize::from(!Arc::ptr_eq(&map, replay.map()));
                map = Arc::clone(replay.map());
            }
            format!("as {} saw it", pilot.map_or("a pilot".into(), |it| it.nick))
        }
    };
    let header = replay.recording().header();
    format!(
        "{name}: {} verified, on {} {details} (XPilot {}, format {}, rules {})",
        Timestamp(replay.recording().duration()),
        counted(maps, "map"),
        header.release,
        header.format_version,
        header.rules_version,
    )
}
