//! Watching, as XPilot has always done it: pause, and lock on to somebody.

use xpilot_client::{Client, Game};
use xpilot_pilot::{Input, Key};

/// Presses those keys for a visitor who only wants to watch.
#[derive(Default)]
pub(super) struct Watcher {
    /// The tick of the last press.
    pressed: Option<u32>,
    has_paused: bool,
}

impl Watcher {
    /// False once the visitor has chosen to fly after all.
    pub(super) fn follow(&mut self, game: &Game, held: Input, client: &mut Client) -> bool {
        let (tick, hud) = (game.view.tick, &game.view.hud);
        if self.has_paused && !hud.paused {
            return false;
        }
        self.has_paused = hud.paused;
        let key = match hud.lock {
            _ if !hud.paused => Key::Pause,
            None => Key::LockNext,
            Some(_) => return true,
        };
        // The last press has a second to show its effect.
        if (self.pressed).is_none_or(|last| tick.wrapping_sub(last) > game.fps.into()) {
            self.pressed = Some(tick);
            let mut tap = held;
            tap.keys.set(key, true);
            client.input(tap);
            client.input(held);
        }
        true
    }
}
