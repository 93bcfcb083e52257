//! What settings and keys switch.

use std::time::Duration;

/// How the game is shown. A change takes effect at the next [draw](crate::Cockpit::draw).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Things move between the server's frames.
    pub smooth: bool,
    /// With smooth motion, the pilot's inputs show before the server has answered them, and ships
    /// are eased to where each frame puts them. Otherwise every frame is drawn as it is.
    pub predicts: bool,
    /// Key hints and advice.
    pub hints: bool,
    /// The page of the help that is shown, from 0.
    pub help: Option<usize>,
    /// The help leaves out its keys, and has only its pages of pictures.
    pub help_is_pictures: bool,
    /// The first seconds of a map name the key of the flight school.
    pub offers_school: bool,
    /// The game stands still, so the help may cover it with all its pages at once.
    pub is_paused: bool,
    /// There is no keyboard, so advice names a control by its [button](crate::Button).
    pub touch: bool,
    /// The HUD's list of the items on board.
    pub items: bool,
    pub messages: bool,
    /// The score list gives `nick=user@host` in place of the figures.
    pub logins: bool,
    /// The meters of the ping and of lost frames.
    pub ping: bool,
    pub loss: bool,
    /// The round trip between the pilot and this cockpit, if they are apart.
    pub added_ping: Duration,
    /// The sign that the pilot is recording.
    pub recording: bool,
    /// The sign that the sound is off.
    pub muted: bool,
    /// The sign that the server has been silent for so many seconds.
    pub silence: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            smooth: true,
            predicts: true,
            hints: true,
            help: None,
            help_is_pictures: false,
            offers_school: false,
            is_paused: false,
            touch: false,
            items: true,
            messages: true,
            logins: false,
            ping: false,
            loss: false,
            added_ping: Duration::ZERO,
            recording: false,
            muted: false,
            silence: None,
        }
    }
}
