//! What a spectator chooses, and is told.

use crate::PilotId;

/// Whom a spectator wants to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    /// Whoever is most worth watching, as the server sees it.
    Action,
    /// The pilot after the present one, in order of arrival.
    Next,
    Previous,
    Pilot(PilotId),
}

/// How things stand for a spectator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watching {
    /// `None` while there is no ship that may be shown.
    pub followed: Option<PilotId>,
    /// Whether the spectator has left the choice to [`Follow::Action`].
    pub follows_action: bool,
    pub wants_to_play: bool,
    /// From 1, while the spectator waits for a base.
    pub queue_place: Option<u16>,
    /// Why the last request to play has failed.
    pub refusal: Option<String>,
}
