//! A spectator's keys. They are those of flight, so they follow the pilot's bindings.

use xpilot_client::controls::{Action, Controls};
use xpilot_pilot::{Follow, Key, Watching};
use xpilot_scene::KeyHint;

use crate::{Link, hints};

/// Gives what is left to do.
pub(crate) fn act(action: Action, watching: &Watching, link: &mut impl Link) -> Option<Action> {
    let Action::Game(key) = action else {
        // The handling on the instruments is another pilot's.
        return (!matches!(action, Action::Increase(_) | Action::Decrease(_))).then_some(action);
    };
    match key {
        Key::TurnLeft | Key::LockPrev => link.follow(Follow::Previous),
        Key::TurnRight | Key::LockNext => link.follow(Follow::Next),
        Key::Thrust | Key::LockClose => link.follow(Follow::Action),
        Key::FireShot | Key::Pause if !watching.wants_to_play => return Some(Action::Join),
        Key::Shield if watching.wants_to_play => link.stop_waiting(),
        _ => {}
    }
    None
}

/// The most needed come first.
pub(crate) fn key_hints(watching: &Watching, controls: &Controls) -> Vec<KeyHint> {
    use Action::Game as Press;
    let (waits, chooses) = (watching.wants_to_play, !watching.follows_action);
    let entries: [(bool, &[Action], _); _] = [
        (!waits, &[Press(Key::FireShot)], "join"),
        (waits, &[Press(Key::Shield)], "leave queue"),
        (
            true,
            &[Press(Key::TurnLeft), Press(Key::TurnRight)],
            "choose",
        ),
        (chooses, &[Press(Key::Thrust)], "follow the action"),
        (true, &[Action::Menu], "menu"),
    ];
    let hint = |(matters, actions, does)| hints::hint(actions, does, controls).filter(|_| matters);
    entries.into_iter().filter_map(hint).collect()
}
