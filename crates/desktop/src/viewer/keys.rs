//! The viewer's keys. Those that type go by their places, as in the game.

use std::time::Duration;

use eframe::egui::{Context, Event, Key};
use xpilot_client::controls::Keysym;
use xpilot_scene::KeyHint;

use super::playhead::ViewerAction;
use crate::keyboard::Keyboard;

const SKIP: Duration = Duration::from_secs(10);
const LONG_SKIP: Duration = Duration::from_secs(60);

/// For the line at the foot of the view, by the names that settings give keys.
const KEY_LINE: [(&str, &str); 7] = [
    ("space", "pause"),
    ("Left Right", "seek"),
    ("Up Down", "speed"),
    ("@n @p", "pilot"),
    ("@comma @period", "one step"),
    ("Escape", "quit"),
    ("@bracketleft @bracketright", "start, end"),
];

pub(super) fn hints(keyboard: &mut Keyboard) -> Vec<KeyHint> {
    let keymap = keyboard.keymap();
    let hint = |(names, does): (&str, _)| {
        let keys = names.split(' ').filter_map(Keysym::from_name);
        let labels: Vec<_> = keys.map(|key| keymap.label(key)).collect();
        KeyHint::new(labels.join(" "), does)
    };
    KEY_LINE.map(hint).into()
}

/// What the keys of this frame ask for.
pub(super) fn actions(context: &Context, keyboard: &mut Keyboard) -> Vec<ViewerAction> {
    let events = context.input(|input| input.events.clone());
    let mut actions = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let &Event::Key {
            key,
            physical_key,
            pressed: true,
            modifiers,
            ..
        } = event
        else {
            continue;
        };
        // What a key has typed follows it, which is all that some platforms tell of the layout.
        if let (Some(place), Some(Event::Text(text))) = (physical_key, events.get(index + 1))
            && let Ok(us) = place.symbol_or_name().parse()
            && let Some(place) =
                Keysym::from_name(&format!("@{}", Keysym::from_char(us).spelling()))
            && let (Ok(typed), true) = (text.parse(), modifiers.is_none())
        {
            keyboard.keymap().learn(place, Keysym::from_char(typed));
        }
        let skip = if modifiers.shift { LONG_SKIP } else { SKIP };
        actions.push(match (physical_key, key) {
            (Some(Key::Comma), _) => ViewerAction::StepBack,
            (Some(Key::Period), _) => ViewerAction::StepOn,
            (Some(Key::N), _) => ViewerAction::NextPilot,
            (Some(Key::P), _) => ViewerAction::PreviousPilot,
            (Some(Key::OpenBracket), _) | (_, Key::Home) => ViewerAction::GoTo(Duration::ZERO),
            (Some(Key::CloseBracket), _) | (_, Key::End) => ViewerAction::GoTo(Duration::MAX),
            (_, Key::Space) => ViewerAction::TogglePause,
            (_, Key::ArrowLeft) => ViewerAction::Back(skip),
            (_, Key::ArrowRight) => ViewerAction::On(skip),
            (_, Key::ArrowUp) => ViewerAction::Faster,
            (_, Key::ArrowDown) => ViewerAction::Slower,
            _ => continue,
        });
    }
    actions
}
