//! Making a tap on Fire count while the shield is up.
//!
//! The gun must reload once the shield is down, and that takes longer than a tap. So the key is held
//! for the pilot until the shot has gone.

use xpilot_client::Game;
use xpilot_formats::options::Rules;

/// A shot that the pilot has asked for. Its times are the game's steps.
pub(crate) struct Trigger {
    pulled: u64,
    /// When a view first showed the shield down.
    unshielded: Option<u64>,
}

impl Trigger {
    pub(crate) fn pull(game: &Game) -> Self {
        Self {
            pulled: game.view.steps(),
            unshielded: None,
        }
    }

    /// To be asked with each game. It gives up after a second, since the ship is bare meanwhile.
    pub(crate) fn is_done(&mut self, game: &Game) -> bool {
        let (view, now) = (&game.view, game.view.steps());
        let Some(ship) = view.ships.iter().find(|ship| ship.pilot == game.me) else {
            return true;
        };
        if now > self.pulled && !ship.devices.shield {
            self.unshielded.get_or_insert(now);
        }
        let steps = |ticks: f32| (ticks * f32::from(view.step.pace().steps())).ceil() as u64;
        let rate = |rules: &Rules| rules.fire_repeat_rate;
        let reload = steps(game.rules().map_or_else(|| rate(&Rules::default()), rate));
        self.unshielded.is_some_and(|since| now >= since + reload)
            || now.abs_diff(self.pulled) > steps(game.tick_rate)
    }
}
