//! The viewer's keys. Those that type go by their places, as in the game.

use std::time::Duration;

use eframe::egui::{Context, Event, Key};
use xpilot_client::controls::Keysym;
use xpilot_scene::KeyHint;

use super::deck::Wish;
use crate::keyboard::Keyboard;

const SKIP: Duration = Duration::from_secs(10);
const LONG_SKIP: Duration = Duration::from_secs(60);

/// For the line at the foot of the view, by the names that settings give keys.
const KEY_LINE: [(&str, &str); 7] = [
    ("space", "pause"),
    ("Left Right", "seek"),
    ("Up Down", "speed"),
    ("@n @p", "pilot"),
    ("@comma @period", "one tick"),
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
pub(super) fn wishes(context: &Context, keyboard: &mut Keyboard) -> Vec<Wish> {
    let events = context.input(|input| input.events.clone());
    let mut wishes = Vec::new();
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
        wishes.push(match (physical_key, key) {
            (Some(Key::Comma), _) => Wish::TickBack,
            (Some(Key::Period), _) => Wish::TickOn,
            (Some(Key::N), _) => Wish::NextPilot,
            (Some(Key::P), _) => Wish::PreviousPilot,
            (Some(Key::OpenBracket), _) | (_, Key::Home) => Wish::GoTo(Duration::ZERO),
            (Some(Key::CloseBracket), _) | (_, Key::End) => Wish::GoTo(Duration::MAX),
            (_, Key::Space) => Wish::TogglePause,
            (_, Key::ArrowLeft) => Wish::Back(skip),
            (_, Key::ArrowRight) => Wish::On(skip),
            (_, Key::ArrowUp) => Wish::Faster,
            (_, Key::ArrowDown) => Wish::Slower,
            _ => continue,
        });
    }
    wishes
}
