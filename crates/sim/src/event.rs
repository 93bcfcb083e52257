//! What a tick reports.

use glam::IVec2;
use xpilot_pilot::PilotId;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Joined(PilotId),
    /// No base was free, or the id was taken.
    Refused(PilotId),
    Left(PilotId),
    Killed {
        victim: PilotId,
        cause: Cause,
    },
    /// `cell` is the block where the points were won or lost.
    Scored {
        pilot: PilotId,
        points: f32,
        cell: IVec2,
        reason: Reason,
    },
    /// `from` is the pilot who had that base, and has been given another.
    ChangedHome {
        pilot: PilotId,
        from: Option<PilotId>,
    },
    TargetDestroyed {
        index: u16,
        by: PilotId,
    },
}

/// How a ship died. A `by` may be the victim; `None` is nobody who is still in the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    Shot {
        by: Option<PilotId>,
    },
    /// Debris took the last of its fuel.
    Explosion {
        by: Option<PilotId>,
    },
    Ball {
        by: Option<PilotId>,
    },
    /// The other ship survived.
    RunOver {
        by: PilotId,
    },
    /// Both died, so each has an event that names the other.
    Collision {
        with: PilotId,
    },
    Crash {
        obstacle: Obstacle,
        how: Crash,
        /// The first point of its outline hit.
        head_first: bool,
        /// Who had just shoved it.
        pushers: Vec<PilotId>,
    },
    SelfDestruct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    Wall,
    Target,
    Treasure,
    Cannon,
}

/// Why touching an obstacle was fatal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crash {
    /// Too fast, or into something that always kills.
    Smashed,
    /// At too wide an angle.
    Trashed,
    /// With no fuel left.
    Smacked,
    /// Found inside it.
    Embedded,
}

/// What an award was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Killing, or being killed by, this pilot.
    Pilot(PilotId),
    Crash(Obstacle),
    /// A crash after a shove.
    Shove,
    Explosion,
    Ball,
    /// A shot whose owner has left.
    StrayShot,
    SelfDestruct,
    CannonDestroyed,
    TargetDestroyed,
}
