//! Whole sets of keys, each told as its difference from the classic one. A key that types is named
//! here as on a US keyboard, and is bound by its place.

use xpilot_pilot::{Control, Key};

use super::Action::{self, *};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// The classic keys, with the arrows for flying and Escape for the menu.
    #[default]
    Default,
    /// The original client's.
    Classic,
    /// The default keys, with W, A, S, D and Space for flying.
    Wasd,
}

/// Each key here is taken from whatever it did in flight.
type Moves = &'static [(Action, &'static str)];

const ARROWS: Moves = &[
    (Game(Key::TurnLeft), "Left"),
    (Game(Key::TurnRight), "Right"),
    (Game(Key::Thrust), "Up"),
    (Game(Key::Shield), "Down"),
    (Game(Key::LockClose), "y"),
    (Game(Key::LockNextClose), "Insert"),
    (Game(Key::SwapSettings), "0"),
    (Menu, "Escape"),
];

const WASD: Moves = &[
    (Game(Key::TurnLeft), "a"),
    (Game(Key::TurnRight), "d"),
    (Game(Key::Thrust), "w"),
    (Game(Key::Shield), "s"),
    (Game(Key::FireShot), "space"),
    (Game(Key::DropBall), "e"),
    (Game(Key::TankPrev), "9"),
    (Game(Key::TankNext), "minus"),
];

/// In every preset. The function keys are shared with talk macros, which are empty until the pilot fills them.
pub(super) const WINDOW_KEYS: Moves = &[
    (Help, "F1"),
    (Mute, "F8"),
    (Menu, "F10"),
    (FullScreen, "F11"),
    (School, "F6"),
    (Again, "F7"),
    (LinkMeters, "Alt+@g"),
];

/// For an action whose other keys are all of the kinds that laptops lack. They are pressed with Alt,
/// since nearly every key that a laptop has is taken.
pub(super) const LAPTOP_KEYS: Moves = &[
    (Game(Key::Pause), "Alt+p"),
    (Game(Key::SelfDestruct), "Alt+x"),
    (Game(Key::SelectItem), "Alt+i"),
    (Game(Key::LoseItem), "Alt+o"),
    (Game(Key::LockNextClose), "Alt+y"),
    (Game(Key::LockPrev), "Alt+j"),
    (Game(Key::LockNext), "Alt+k"),
    (Game(Key::ToggleCompass), "Alt+l"),
    (Increase(Control::Power), "Alt+equal"),
    (Decrease(Control::Power), "Alt+minus"),
    (Increase(Control::TurnSpeed), "Alt+bracketright"),
    (Decrease(Control::TurnSpeed), "Alt+bracketleft"),
    (PointerControl, "Alt+m"),
    (ToggleOwnedItems, "Alt+u"),
    (ToggleMessages, "Alt+n"),
    (PrintMessages, "Alt+b"),
    (Record, "Alt+v"),
];

/// Where the window's keys go when a macro needs their key. F5 is left out, since it ends a test flight.
pub(super) const SPARE_KEYS: &str = "F2 F3 F4 F9 F12";

/// What the left, middle and right buttons do while the mouse steers.
pub(super) const BUTTONS: [Key; 3] = [Key::FireShot, Key::Thrust, Key::Shield];

impl Preset {
    pub const ALL: [Self; 3] = [Self::Default, Self::Classic, Self::Wasd];

    /// As settings spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Classic => "classic",
            Self::Wasd => "wasd",
        }
    }

    pub(super) fn moves(self) -> impl Iterator<Item = (Action, &'static str)> {
        let layers: &[Moves] = match self {
            Self::Default => &[ARROWS],
            Self::Classic => &[],
            Self::Wasd => &[ARROWS, WASD],
        };
        layers.iter().flat_map(|moves| moves.iter().copied())
    }
}
