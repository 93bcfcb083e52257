//! What enters the world from outside.

use std::sync::Arc;

use glam::Vec2;
use xpilot_formats::Ship;
use xpilot_formats::map::Team;
use xpilot_formats::options::Setting;
use xpilot_pilot::{Control, HandlingSet, Heading, Input, Item, Modifiers, PilotId};

/// Commands take effect in the order given, so a tap between two steps is not lost. One that
/// cannot be carried out does nothing, and is answered by [`Event::Rejected`](crate::Event::Rejected).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Answered by [`Event::Joined`](crate::Event::Joined) or [`Event::Refused`](crate::Event::Refused).
    Join(PilotId, Entrant),
    Leave(PilotId),
    Input(PilotId, Input),
    /// Changes one handling setting, which is held to its control's range.
    Tune(PilotId, HandlingSet, Control, f32),
    /// Fills one of the [`Modifiers::BANKS`], counted from 0.
    Bank(PilotId, u8, Modifiers),
    Ally(PilotId, Diplomacy),
    /// Needs a free base there, and is answered by [`Event::ChangedTeam`](crate::Event::ChangedTeam).
    /// Where lives are limited, the pilot sits out a round that has opponents in it.
    ChangeTeam(PilotId, Team),
    /// Gives the pilot's next ship another shape. One that is in flight keeps its own.
    Reshape(PilotId, Arc<Ship>),
    /// Takes the ship away, unscored, and pauses the pilot.
    Pause(PilotId),
    /// The same for a pilot whose link has failed. A pause is free for its first ten seconds, and
    /// this starts them again for one who is paused already.
    Shelter(PilotId),
    /// Ends a pause at once. The career is the one that the pilot had just before it: if that round
    /// is still on, the pilot has those lives again, and keeps any progress in a race.
    Resume(PilotId, Career),
    /// Changes a rule that [is tunable](xpilot_formats::options::Spec::is_tunable). A new number of
    /// lives or laps starts a new round, and a new time limit starts its clock again.
    Set(Setting),
    /// Starts a new round with no winner, even after the game is over.
    NewRound,
    /// The same, with every score and the count of rounds back at 0.
    NewGame,
    /// Gives the pilot a fresh ship in this state, for scenarios and training. A raised shield counts
    /// as held. The position is held to the map, and the fuel to what the tanks take.
    Place(PilotId, Placement),
    /// Puts something in the world, for scenarios and training.
    Spawn {
        thing: Thing,
        position: Vec2,
        velocity: Vec2,
    },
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Thing {
    /// It feels gravity only if it is moving, and `maxItemDensity` does not hold it back.
    Pack { item: Item, count: u8 },
    /// `size` is from 1 to 4.
    Asteroid { size: u8 },
}

/// A pilot has one invitation out at a time, and inviting back counts as accepting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diplomacy {
    Invite(PilotId),
    Cancel,
    Accept(PilotId),
    Refuse(PilotId),
    Leave,
}

/// A pilot who asks for a base.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Entrant {
    pub ship: Arc<Ship>,
    /// In team play, `None` takes any free base and joins its team. Ignored otherwise.
    pub team: Option<Team>,
    /// A robot flies by the same rules, but some rounds end once no human is left in them.
    pub robot: bool,
    /// For a pilot who has been in this world before.
    pub career: Option<Career>,
}

impl Entrant {
    pub fn human(ship: Arc<Ship>, team: Option<Team>) -> Self {
        Self {
            ship,
            team,
            robot: false,
            career: None,
        }
    }

    pub fn robot(ship: Arc<Ship>, team: Option<Team>) -> Self {
        Self {
            ship,
            team,
            robot: true,
            career: None,
        }
    }
}

/// What a pilot who leaves can come back with. [`World::career`](crate::World::career) gives it. The
/// score holds until a new game starts, and the rest until a new round does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Career {
    /// The world's tick when the pilot left.
    pub tick: u32,
    pub score: f32,
    pub lives: i16,
    /// In this round.
    pub deaths: u16,
    /// Whether the pilot must wait for the next round.
    pub is_out: bool,
}
