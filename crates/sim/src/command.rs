//! What enters the world from outside.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_pilot::{Control, HandlingSet, Heading, Input, PilotId};

/// Commands take effect in the order given, so a tap between two ticks is not lost. One for a pilot
/// who is not in the game is ignored.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Answered by [`Event::Joined`](crate::Event::Joined) or [`Event::Refused`](crate::Event::Refused).
    Join(PilotId, Entrant),
    Leave(PilotId),
    Input(PilotId, Input),
    /// Changes one handling setting.
    Tune(PilotId, HandlingSet, Control, f32),
    /// Gives the pilot a fresh ship in this state, for scenarios and training. A raised shield counts
    /// as held.
    Place(PilotId, Placement),
}

/// The state of a ship, in pixels and displayed units of fuel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec2,
    pub velocity: Vec2,
    pub heading: Heading,
    pub fuel: f32,
    pub shield: bool,
}

/// A pilot who asks for a base.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Entrant {
    pub ship: Arc<Ship>,
    /// In team play, `None` takes any free base and joins its team. Ignored otherwise.
    pub team: Option<Team>,
    /// Shows in the score list, and earns no favours.
    pub robot: bool,
}

impl Entrant {
    pub fn human(ship: Arc<Ship>, team: Option<Team>) -> Self {
        Self {
            ship,
            team,
            robot: false,
        }
    }

    pub fn robot(ship: Arc<Ship>, team: Option<Team>) -> Self {
        Self {
            ship,
            team,
            robot: true,
        }
    }
}
