//! The turning keys on their way to the server and back. Times are in ticks.

use std::collections::VecDeque;

use xpilot_pilot::{Key, Keys};

#[derive(Default)]
pub(super) struct KeysOnTheWay {
    /// Those that the next frame will show the effect of.
    pub(super) arrived: Keys,
    /// Each later change, with its time.
    changes: VecDeque<(f64, Keys)>,
}

impl KeysOnTheWay {
    /// Notes the keys that are down `now`, and lets older changes than a `round_trip` arrive. Tells
    /// whether either is news.
    pub(super) fn follow(&mut self, keys: Keys, now: f64, round_trip: f32) -> bool {
        let (latest, arrived) = (self.latest(), self.arrived);
        if side(keys) != side(latest) {
            self.changes.push_back((now, keys));
        }
        let is_old = |change: &mut (f64, Keys)| change.0 <= now - f64::from(round_trip);
        while let Some((_, keys)) = self.changes.pop_front_if(is_old) {
            self.arrived = keys;
        }
        side(keys) != side(latest) || self.arrived != arrived
    }

    fn latest(&self) -> Keys {
        self.changes.back().map_or(self.arrived, |change| change.1)
    }

    /// For how much of the last `round_trip` the ship has been asked to turn left, less right, and
    /// how much that grows in a tick.
    pub(super) fn unanswered(&self, now: f64, round_trip: f32) -> (f32, f32) {
        let (mut sum, mut before) = (side(self.arrived) * round_trip, self.arrived);
        for &(time, keys) in &self.changes {
            sum += (side(keys) - side(before)) * ((now - time) as f32).clamp(0.0, round_trip);
            before = keys;
        }
        (sum, side(before) - side(self.arrived))
    }
}

fn side(keys: Keys) -> f32 {
    f32::from(keys.contains(Key::TurnLeft)) - f32::from(keys.contains(Key::TurnRight))
}
