//! What a spectator has asked for, and how a server without spectators is made to show it.

use xpilot_pilot::{Follow, Key, PilotId, Player, Status, View, Watching};

/// The seconds that a key is given to show its effect.
const KEY_PATIENCE: f32 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct Watcher {
    /// `None` follows the action.
    pub(crate) choice: Option<PilotId>,
    pub(crate) followed: Option<PilotId>,
    pub(crate) wants_to_play: bool,
    pub(crate) queue_place: Option<u16>,
    pub(crate) refusal: Option<String>,
    /// These two are for a server without spectators: the tick of the last key, and the next key.
    pressed: Option<u32>,
    next_key: Option<Key>,
}

impl Watcher {
    pub(crate) fn watching(&self) -> Watching {
        Watching {
            followed: self.followed,
            follows_action: self.choice.is_none(),
            wants_to_play: self.wants_to_play,
            queue_place: self.queue_place,
            refusal: self.refusal.clone(),
        }
    }

    /// For a new connection, whose pilots have other ids.
    pub(crate) fn start_again(&mut self) {
        (self.choice, self.followed, self.pressed) = (None, None, None);
    }

    pub(crate) fn follow(&mut self, whom: Follow, players: &[Player]) {
        let is_in_play =
            |it: &&Player| matches!(it.standing.status, Status::Playing | Status::Robot);
        let mut ids: Vec<_> = players.iter().filter(is_in_play).map(|it| it.id).collect();
        if whom == Follow::Previous {
            ids.reverse();
        }
        // It goes on from the choice, so that it gets past a pilot who cannot be shown.
        let present = [self.choice, self.followed]
            .into_iter()
            .find_map(|id| ids.iter().position(|&it| Some(it) == id));
        self.choice = match whom {
            Follow::Action => None,
            Follow::Pilot(id) => Some(id),
            Follow::Next | Follow::Previous => present
                .and_then(|at| ids.get(at + 1))
                .or(ids.first())
                .copied(),
        };
        self.next_key = match whom {
            Follow::Previous => Some(Key::LockPrev),
            Follow::Next => Some(Key::LockNext),
            Follow::Action | Follow::Pilot(_) => None,
        };
    }

    /// On a server without spectators, one watches as XPilot always has: by pausing, and locking on
    /// to somebody. This gives the key to tap next, if any.
    pub(crate) fn key(&mut self, view: &View, tick_rate: f32, may_resume: bool) -> Option<Key> {
        let is_wrong =
            self.followed.is_none() || self.choice.is_some_and(|it| Some(it) != self.followed);
        let is_waiting = (self.pressed)
            .is_some_and(|last| view.tick.wrapping_sub(last) as f32 <= KEY_PATIENCE * tick_rate);
        let key = match self.next_key.take().filter(|_| view.hud.paused) {
            Some(key) => key,
            None if is_waiting => return None,
            None if !view.hud.paused || self.wants_to_play && may_resume => Key::Pause,
            None if self.followed.is_none() && view.hud.lock.is_none() => Key::LockClose,
            None if is_wrong => Key::LockNext,
            None => return None,
        };
        self.pressed = Some(view.tick);
        Some(key)
    }
}
