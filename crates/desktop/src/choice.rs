//! What the menu and the dialogs hand to the screens.

use std::net::SocketAddr;
use std::sync::Arc;

use xpilot_cockpit::Lesson;
use xpilot_formats::Ship;

/// As what a game is joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Pilot,
    Spectator,
}

/// What the pilot asks for in the menu or a dialog.
pub(crate) enum Choice {
    Menu,
    Resume,
    /// Join again, after the connection has ended.
    Retry,
    /// A game of one's own on this map, with the robots of the settings.
    Play(String),
    Learn(Arc<Lesson>),
    /// The lesson, from its start.
    Again,
    /// To the next lesson, from a game or from a lesson.
    Next,
    /// Go on with leaving a game, now that its summary has been read.
    Leave,
    Fly(Box<Ship>),
    Host,
    Join(String, SocketAddr, Role),
    ShipEditor,
    MapEditor,
    /// From a test flight to its editor.
    Back,
    Quit,
}
