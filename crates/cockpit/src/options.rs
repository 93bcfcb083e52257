//! What settings and keys switch.

/// How the game is shown. A change takes effect at the next [draw](crate::Cockpit::draw).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Things move between the game's ticks.
    pub smooth: bool,
    /// Key hints and advice.
    pub hints: bool,
    /// The page of the help that is shown, from 0.
    pub help: Option<usize>,
    /// The game stands still, so the help may cover it with all its pages at once.
    pub is_paused: bool,
    /// There is no keyboard, so advice names a control by its purpose.
    pub touch: bool,
    /// The HUD's list of the items on board.
    pub items: bool,
    pub messages: bool,
    /// The score list gives `nick=user@host` in place of the figures.
    pub logins: bool,
    /// The sign that the pilot is recording.
    pub recording: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            smooth: true,
            hints: true,
            help: None,
            is_paused: false,
            touch: false,
            items: true,
            messages: true,
            logins: false,
            recording: false,
        }
    }
}
