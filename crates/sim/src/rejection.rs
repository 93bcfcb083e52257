//! Why the world would not do as it was told.

use thiserror::Error;
use xpilot_formats::options::{Spec, Value};
use xpilot_pilot::PilotId;

/// Why a command did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum Rejection {
    /// A released tank takes no command but [`Leave`](crate::Command::Leave).
    #[error("pilot {} is not in the game", .0.0)]
    NoSuchPilot(PilotId),
    #[error("the id {} is in use, or is kept for released tanks", .0.0)]
    IdTaken(PilotId),
    #[error("no base is free")]
    NoFreeBase,
    #[error("the map has no other team of that number")]
    NoSuchTeam,
    #[error("there is no bank {0}")]
    NoSuchBank(u8),
    /// It names the number.
    #[error("the {0} is not a number, or is out of its range")]
    BadNumber(&'static str),
    #[error("{} cannot change during a game", .0.name())]
    FixedRule(&'static Spec),
    #[error("{} is an option of the server, and no rule of the game", .0.name())]
    NotARule(&'static Spec),
    #[error("{} has no effect on this kind of map", .0.name())]
    OtherKindOfMap(&'static Spec),
    #[error("this game has no alliances")]
    NoAlliances,
    #[error("there is no such invitation or alliance")]
    NoSuchTie,
    #[error("they are on the same side already")]
    FriendsAlready,
    #[error("the pilot is paused already")]
    PausedAlready,
}

/// A rule that a world cannot be made with.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The nearest value in its range takes its place, or the default for a NaN.
    #[error("{given} is out of the range of {}", .option.name())]
    OutOfRange { option: &'static Spec, given: Value },
    /// The map's own value takes its place. Set it with `Layers::set`, before the map is loaded.
    #[error("{} is not what the map was loaded with", .0.name())]
    BuiltIntoMap(&'static Spec),
}
