//! What a key can do.

use xpilot_pilot::{Control, Handling, Key};

use super::table::{GROUPS, rows};
use Action::*;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// The server hears of it. All the others are the client's own affair.
    Game(Key),
    Increase(Control),
    Decrease(Control),
    Talk,
    Menu,
    /// Mouse steering on or off.
    PointerControl,
    /// Whether the score list shows nicks, or users and hosts.
    IdMode,
    ToggleOwnedItems,
    ToggleMessages,
    /// Ping and loss on or off.
    LinkMeters,
    PrintMessages,
    /// Starts or stops a recording of what the pilot sees.
    Record,
    Help,
    /// To the flight school, or to its next lesson.
    School,
    /// Starts the lesson afresh.
    Again,
    FullScreen,
    Mute,
    /// To the other scale of the view.
    SwapScale,
    /// A spectator asks to play. It has no key of its own: the cockpit gives it in place of Fire.
    Join,
    /// Sends a talk macro. They count from 0.
    Macro(u8),
    /// Acts only in the chat line, where no other action does.
    TalkCursor(Cursor),
}

/// Up and down walk through what was said before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    Left,
    Right,
    Up,
    Down,
}

impl Action {
    /// Each action, with the name of the option that binds it, such as `keyThrust`.
    pub fn options() -> impl Iterator<Item = (&'static str, Self)> {
        rows().map(|&(name, action, ..)| (name, action))
    }

    /// The actions by purpose, each group with its heading.
    pub fn groups() -> impl Iterator<Item = (&'static str, impl Iterator<Item = Self>)> {
        GROUPS
            .iter()
            .map(|(heading, rows)| (*heading, rows.iter().map(|row| row.1)))
    }

    /// What a list of keys calls it.
    pub fn label(self) -> &'static str {
        rows().find(|row| row.1 == self).map_or("", |row| row.3)
    }

    /// What the server hears of it.
    pub fn game_key(self) -> Option<Key> {
        match self {
            Game(key) => Some(key),
            _ => None,
        }
    }

    /// Whether one press of a key would do both.
    pub fn competes_with(self, other: Self) -> bool {
        matches!(self, TalkCursor(_)) == matches!(other, TalkCursor(_))
    }

    /// The setting that this action changes, and its new value.
    pub fn tuning(self, mut handling: Handling) -> Option<(Control, f32)> {
        let (control, factor) = match self {
            Increase(Control::Power) => (Control::Power, 1.1),
            Decrease(Control::Power) => (Control::Power, 0.9),
            Increase(control) => (control, 1.05),
            Decrease(control) => (control, 0.95),
            _ => return None,
        };
        handling.set(control, handling.get(control) * factor);
        Some((control, handling.get(control)))
    }
}
